using Cudafy.Host;

namespace Cudafy.Tests.Marshalling;

/// <summary>Runs one lambda in .NET and on the device, and compares.</summary>
internal static class Oracle
{
    public static GPGPU Gpu => TestDevice.With(typeof(Oracle));

    /// <summary>The body fills <paramref name="results"/>, an element for each index.</summary>
    public static void Agree(int[] results, Action<int> body)
    {
        Array.Fill(results, -1);
        for (int i = 0; i < results.Length; i++)
        {
            body(i);
        }
        int[] expected = [.. results];
        Array.Fill(results, -1);
        Gpu.For(0, results.Length, body);
        Assert.Equal(expected, results);
    }

    /// <summary>Gives the device's message.</summary>
    public static string BothThrow<TException>(Action<int> body)
        where TException : Exception
    {
        Assert.Throws<TException>(() => body(0));
        // On a shared GPU, another test's call could be the first to wait.
        using GPGPU gpu = TestDevice.Create();
        string message = Assert.Throws<CudafyHostException>(() =>
        {
            gpu.For(0, 1, body);
            gpu.Synchronize();
        }).Message;
        Assert.Contains(typeof(TException).FullName!, message);
        return message;
    }
}
