using Cudafy.Host;
using static Cudafy.Tests.Host.Refusal;
using static Cudafy.Tests.Marshalling.Oracle;

namespace Cudafy.Tests.Marshalling;

public unsafe class PointerTests
{
    [Fact]
    public void APointerToHostMemoryIsRefused()
    {
        fixed (int* pinned = new int[1])
        {
            int* pointer = pinned;
            nint number = (nint)pinned;
            Refused(() => Gpu.For(0, 1, i => pointer[i] = 1), "'pointer'", "host memory");
            Refused(() => Gpu.For(0, 1, i => ((int*)number)[i] = 1), "'number'", "host memory");
        }
    }

    [Fact]
    public void OneToDeviceMemoryIsFollowedAndANumberIsLeftAlone()
    {
        using DeviceArray<long> values = Gpu.CreateArray<long>(2);
        nint start = Gpu.GetDevicePointer((long[])values), offset = 1, large = nint.MaxValue;
        Gpu.For(0, 1, i => ((long*)start)[offset] = 7);
        Gpu.For(0, 1, i => values[i] = large);
        Assert.Equal([long.MaxValue, 7], values.ToArray());
    }
}
