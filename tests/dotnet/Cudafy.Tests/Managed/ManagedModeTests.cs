using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using Cudafy.Host;
using Cudafy.Tests.DeviceLibrary;

namespace Cudafy.Tests.Managed;

public sealed class ManagedModeTests : IDisposable
{
    [Cudafy]
    private static readonly int[] Constants = [1, 2];

    private readonly EmulatedGPU _gpu = new(eGPUType.Emulator, 0) { Mode = eEmulatorMode.Managed };

    public ManagedModeTests() => _gpu.LoadModule(TestDevice.Translate(typeof(ManagedModeTests)));

    public void Dispose() => _gpu.Dispose();

    [Theory]
    [InlineData(eEmulatorMode.Managed, true)]
    [InlineData(eEmulatorMode.Fast, false)]
    public void ADebuggerSeesTheKernelsOwnException(eEmulatorMode mode, bool seen)
    {
        Assert.SkipWhen(!seen && Device.EmulatorProblem is not null, "Fast mode needs the emulator's compiler.");
        _gpu.Mode = mode;
        Assert.Equal(seen, ThrowsAsCSharp(() => _gpu.Launch(1, 2, Fail, _gpu.Allocate<int>(1))));
        Assert.Equal(seen, ThrowsAsCSharp(() => _gpu.For(0, 2, i => Reject(i))));
        Assert.Equal(seen, ThrowsAsCSharp(() => _gpu.Sum(0, 2, i => Reject(i))));
    }

    [Fact]
    public void AKernelSeesTheDevicesConstantsAndTheHostKeepsItsOwn()
    {
        _gpu.CopyToConstantMemory([30, 40], Constants);
        Assert.Equal([30, 40], _gpu.Results<int>(new(1, 2), nameof(ReadConstants), 2));
        Assert.Equal([1, 2], Constants);
    }

    [Theory]
    [InlineData(0, new[] { 3, 0, 0 })]
    [InlineData(1, new[] { 1, 2, 0 })]
    public void ArgumentsThatOverlapShareTheirMemory(int start, int[] expected)
    {
        using DeviceArray<int> a = _gpu.CreateArray<int>(3);
        if (start > 0 && Device.EmulatorProblem is not null)
        {
            Host.Refusal.Refused(() => _gpu.Launch(1, 1, nameof(AddToBoth), a, a[start..]), "cannot run as C#: its arrays overlap in part");
            return;
        }
        _gpu.Launch(1, 1, nameof(AddToBoth), a, a[start..]);
        Assert.Equal(expected, a.ToArray());
    }

    private static bool ThrowsAsCSharp(Action launch)
    {
        bool seen = false;
        // Other tests' exceptions come here too, on their own threads, and must not write.
        void Watch(object? sender, FirstChanceExceptionEventArgs thrown)
        {
            if (thrown.Exception.TargetSite is MethodInfo { Name: nameof(Reject) })
            {
                seen = true;
            }
        }
        AppDomain.CurrentDomain.FirstChanceException += Watch;
        try
        {
            string message = Assert.Throws<CudafyHostException>(launch).Message;
            Assert.Contains(nameof(InvalidOperationException), message);
            Assert.Contains("ManagedModeTests.cs:", message);
            return seen;
        }
        finally
        {
            AppDomain.CurrentDomain.FirstChanceException -= Watch;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Reject(int i) => i == 1 ? throw new InvalidOperationException() : i;

    [Cudafy]
    private static void Fail(GThread t, int[] r) => r[0] = Reject(t.threadIdx.x);

    [Cudafy]
    private static void ReadConstants(GThread t, int[] r) => r[t.threadIdx.x] = Constants[t.threadIdx.x];

    [Cudafy]
    private static void AddToBoth(int[] first, int[] second)
    {
        first[0] += 1;
        second[0] += 2;
    }
}
