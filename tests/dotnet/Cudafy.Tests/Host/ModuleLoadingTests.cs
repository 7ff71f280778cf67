using Cudafy.Host;
using static Cudafy.Tests.Host.Readback;
using static Cudafy.Tests.Host.Refusal;

namespace Cudafy.Tests.Host;

public sealed class ModuleLoadingTests : IDisposable
{
    private readonly GPGPU _gpu = TestDevice.Create();
    private readonly CudafyModule _constants = TestDevice.Translate(typeof(Constants));
    private readonly CudafyModule _other = TestDevice.Translate(typeof(Other));

    public void Dispose() => _gpu.Dispose();

    [Fact]
    public void SeveralModulesLiveSideBySide()
    {
        int[] data = _gpu.CopyToDevice(new int[4]);
        Refused(() => _gpu.Launch(1, 1, "Bump", data), "No module");
        _gpu.LoadModule(_constants);
        _gpu.LoadModule(_other, unload: false);
        Assert.Equal([_constants, _other], _gpu.Modules);
        Assert.Equal(["Gather", "Bump"], _gpu.GetFunctionNames());
        Assert.True(_gpu.IsModuleLoaded(nameof(Other)));
        _gpu.Launch(1, 1, "Gather", data);
        Assert.Same(_constants, _gpu.CurrentModule);

        _gpu.LoadModule(_other, unload: false);
        _gpu.LoadModule(TestDevice.Translate(typeof(Other)), unload: false);
        Assert.Equal([_constants, _other], _gpu.Modules);
        Refused(() => _gpu.LoadModule(TestDevice.Translate(typeof(Other), typeof(Empty)), unload: false), "'Bump'");
        _gpu.UnloadModule();
        Refused(() => _gpu.Launch(1, 1, "Gather", data), "no kernel 'Gather'");
        Refused(() => _gpu.UnloadModule(_constants), "not loaded");
        _gpu.Launch(1, 1, "Bump", data);
        Assert.Equal(3, _gpu.GetValue(data, 0));
    }

    [Fact]
    public void LoadingReplacesEarlierModulesAndKeepsArrays()
    {
        _gpu.LoadModule(_other);
        int[] data = _gpu.CopyToDevice([5]);
        _gpu.Launch(1, 1, Other.Bump, data);
        _gpu.LoadModule(_constants);
        Refused(() => _gpu.Launch(1, 1, "Bump", data), "no kernel 'Bump'");
        _gpu.LoadModule(_other);
        _gpu.Launch(1, 1, Other.Bump, data);
        Assert.Equal([7], _gpu.Read(data));
    }

    [Fact]
    public void ChangesToALoadedModuleWaitForTheNextLoad()
    {
        int[] data = _gpu.CopyToDevice([5]);
        _gpu.LoadModule(_other);
        _other.Functions.Remove("Bump", out KernelMethodInfo? bump);
        _other.Functions.Add("Raise", bump!);
        _other.Serialize(Stream.Null);
        Refused(() => _gpu.Launch(1, 1, "Raise", data), "no kernel 'Raise'");
        _gpu.Launch(1, 1, "Bump", data);
        _gpu.LoadModule(_other);
        _gpu.Launch(1, 1, "Raise", data);
        Assert.Equal([7], _gpu.Read(data));
    }

    [Fact]
    public void StaticFieldsStartWithTheirDotNetValues()
    {
        _gpu.LoadModule(_constants);
        Assert.Equal([2, 9, 4, 8], Gather());
    }

    [Fact]
    public void ConstantMemoryChangesOnTheDeviceAlone()
    {
        _gpu.LoadModule(_constants);
        _gpu.CopyToConstantMemory([20], 0, Constants.Literal, 1, 0);
        _gpu.CopyToConstantMemory(new[,] { { 0, 0 }, { 40, 0 } }, Constants.Grid);
        IntPtr pinned = _gpu.HostAllocate<int>(1);
        pinned.Set(0, 90);
        _gpu.CopyToConstantMemoryAsync(pinned, 0, Constants.Computed, 2, 1, 1);
        _gpu.WriteVariable(nameof(Constants.Scalar), 80);
        Assert.Equal([20, 90, 40, 80], Gather());
        Assert.Equal([1, 2], Constants.Literal);

        _gpu.LoadModule(_constants);
        Assert.Equal([2, 9, 4, 8], Gather());
    }

    [Fact]
    public void VariablesAreReadByNameEvenIfNoKernelUsesThem()
    {
        _gpu.LoadModule(_constants);
        var computed = new int[3];
        _gpu.ReadVariable(nameof(Constants.Computed), computed);
        Assert.Equal([1, 4, 9], computed);
        _gpu.CopyToConstantMemory([2.5f], Constants.Unread);
        Assert.Equal(2.5f, _gpu.ReadVariable<float>(nameof(Constants.Unread)));
    }

    [Fact]
    public void BadUsesOfVariablesAreRefused()
    {
        _gpu.LoadModule(_constants);
        Refused(() => _gpu.CopyToConstantMemory(new int[3], Constants.Literal), "3 elements", "has 2");
        Refused(() => _gpu.CopyToConstantMemory(new int[2], new int[2]), "static field");
        Refused(() => _gpu.WriteVariable(nameof(Constants.Scalar), 1f), "System.Int32", "System.Single");
        Refused(() => _gpu.ReadVariable<int>("missing"), "no variable 'missing'");
    }

    [Fact]
    public void AFieldThatChangedSizeSinceTranslationIsNamed()
    {
        CudafyModule module = TestDevice.Translate(typeof(Resized));
        Resized.Values = new int[5];
        Refused(() => _gpu.LoadModule(module), "Values has 5 elements", "had 3");
    }

    private int[] Gather()
    {
        int[] data = _gpu.Allocate<int>(4);
        _gpu.Launch(1, 1, Constants.Gather, data);
        return _gpu.Read(data);
    }

    private static class Constants
    {
        [Cudafy]
        public static int[] Literal = [1, 2];

        [Cudafy]
        public static int[] Computed = [.. Enumerable.Range(1, 3).Select(i => i * i)];

        [Cudafy]
        public static int[,] Grid = { { 2, 3 }, { 4, 5 } };

        [Cudafy]
        public static int Scalar = "computed".Length;

        [Cudafy]
        public static float[] Unread = new float[2];

        [Cudafy]
        public static void Gather(GThread thread, int[] data) =>
            (data[0], data[1], data[2], data[3]) = (Literal[1], Computed[2], Grid[1, 0], Scalar);
    }

    private static class Other
    {
        [Cudafy]
        public static void Bump(GThread thread, int[] data) => data[0]++;
    }

    private static class Empty;

    private static class Resized
    {
        [Cudafy]
        public static int[] Values = Counting(3);

        [Cudafy]
        public static void First(int[] data) => data[0] = Values[0];
    }
}
