using System.Reflection;
using Cudafy.Host;

namespace Cudafy.LanguageTests;

/// <summary>The kernels of fixtures/language/kernels/Overriding.cs give what .NET gives.</summary>
public sealed class OverrideTests
{
    public static MatrixTheoryData<string, string> Kernels() =>
        new(["Debug", "Release"], Class("Debug").GetMethods().Where(method => method.IsDefined(typeof(CudafyAttribute))).Select(method => method.Name));

    [Theory]
    [MemberData(nameof(Kernels))]
    public void CallsRunWhatDotNetRuns(string build, string name)
    {
        MethodInfo kernel = Class(build).GetMethod(name)!;
        object[] objects = [.. kernel.GetParameters().Skip(1).Select(parameter => Activator.CreateInstance(parameter.ParameterType)!)];
        var expected = new int[1];
        kernel.Invoke(null, [expected, .. objects]);
        Assert.NotEqual(0, expected[0]);

        GPGPU gpu = Devices.Shared(build, "Overriding");
        var actual = new int[1];
        int[] result = gpu.CopyToDevice(actual);
        object[] arguments = [result, .. objects.Select(value => DeviceClassHelper.CreateDeviceObject(gpu, value))];
        gpu.Launch(1, 1, name, arguments);
        gpu.CopyFromDevice(result, actual);
        Assert.Equal(expected, actual);
    }

    private static Type Class(string build) => FixtureCatalog.Class($"Language.Kernels.{build}", "Overriding");
}
