using System.Text.Json;
using System.Text.Json.Serialization;
using Cudafy.Host;

namespace Cudafy.Tests.Marshalling;

/// <summary>Runs one lambda in .NET and on the device, and compares.</summary>
internal static class Oracle
{
    private static readonly JsonSerializerOptions WithIdentities = new() { IncludeFields = true, ReferenceHandler = ReferenceHandler.Preserve };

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

    public static void Agree<T>(Func<int, T> element, int count = 8)
        where T : unmanaged
    {
        var results = new T[count];
        Gpu.For(0, count, i => results[i] = element(i));
        Assert.Equal(Enumerable.Range(0, count).Select(element), results);
    }

    /// <summary>Runs a body on one state in .NET and on another on the device. They must end alike, in their identities too.</summary>
    public static void AgreeOn<TState>(Func<TState> make, Func<TState, Action<int>> body, int count = 8)
    {
        (TState expected, TState actual) = (make(), make());
        Action<int> onHost = body(expected);
        for (int i = 0; i < count; i++)
        {
            onHost(i);
        }
        Gpu.For(0, count, body(actual));
        Assert.NotEqual(Show(make()), Show(expected));
        Assert.Equal(Show(expected), Show(actual));
    }

    public static void Refused(Action<int> body, params string[] parts)
    {
        string message = Assert.Throws<CudafyLanguageException>(() => Gpu.For(0, 1, body)).Message;
        Assert.All(parts, part => Assert.True(message.Contains(part, StringComparison.Ordinal), message));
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

    private static string Show<T>(T state) => JsonSerializer.Serialize(state, WithIdentities);
}
