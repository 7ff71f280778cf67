using Cudafy.Host;
using static Cudafy.Tests.Host.Refusal;

namespace Cudafy.Tests.Host;

/// <summary>A launch by delegate runs that very method, whatever is loaded.</summary>
public sealed class DelegateLaunchTests : IDisposable
{
    private readonly GPGPU _gpu = TestDevice.Create();

    public void Dispose() => _gpu.Dispose();

    [Fact]
    public void ItNeedsNoModuleAndLoadsNoneForNames()
    {
        Assert.Equal((1, 2, 3), (Result(A.Run), Result(B.Run), Result(Unmarked)));
        Assert.Empty(_gpu.Modules);
        Refused(() => _gpu.Launch(1, 1, "Run", _gpu.Allocate<int>(1)), "No module");
    }

    [Fact]
    public void ANamesakeInALaterModuleDoesNotStandForIt()
    {
        _gpu.LoadModule(TestDevice.Translate(typeof(A)));
        _gpu.LoadModule(TestDevice.Translate(typeof(B)));
        Assert.Equal((1, 2, 4), (Result(A.Run), Result(B.Run), Result(Run)));
    }

    [Fact]
    public void AReplacedModuleStillGivesItsOwnCodeUntilAnotherHasItsKernels()
    {
        Assert.SkipWhen(_gpu is EmulatedGPU { Mode: eEmulatorMode.Managed }, "The C# runs, whatever the module's source says.");
        CudafyModule edited = TestDevice.Translate(typeof(A));
        edited.SourceCode = "extern \"C\" __global__ void Run(int* result, int length) { result[0] = 9; }";
        _gpu.LoadModule(edited);
        _gpu.LoadModule(TestDevice.Translate(typeof(B)));
        Assert.Equal(9, Result(A.Run));
        _gpu.LoadModule(TestDevice.Translate(typeof(A)));
        Assert.Equal(1, Result(A.Run));
        Assert.Equal(2, _gpu.Core.Programs.All.Length);
    }

    [Fact]
    public async Task LoadingOnAnotherThreadDisturbsNone()
    {
        CudafyModule module = TestDevice.Translate(typeof(A));
        Task loading = Task.Run(
            () =>
            {
                for (int i = 0; i < 50; i++)
                {
                    _gpu.LoadModule(module);
                }
            },
            TestContext.Current.CancellationToken);
        do
        {
            Assert.Equal(1, Result(A.Run));
        }
        while (!loading.IsCompleted);
        await loading;
    }

    [Fact]
    public void ALambdaIsNoKernel() => Refused(() => Result((thread, result) => result[0] = 1), "static method", "For");

    private static void Unmarked(GThread thread, int[] result) => result[0] = 3;

    private static void Run(GThread thread, int[] result) => result[0] = 4;

    private int Result(Action<GThread, int[]> kernel)
    {
        int[] result = _gpu.Allocate<int>(1);
        _gpu.Launch(1, 1, kernel, result);
        return _gpu.GetValue(result, 0);
    }

    private static class A
    {
        [Cudafy]
        public static void Run(GThread thread, int[] result) => result[0] = 1;
    }

    private static class B
    {
        [Cudafy]
        public static void Run(GThread thread, int[] result) => result[0] = 2;
    }
}
