using System.Runtime.InteropServices.Marshalling;
using Cudafy.Host;

namespace Cudafy.Interop;

/// <summary>Passes memory as its cudafy_array, and keeps the garbage collector from freeing it during the call.</summary>
[CustomMarshaller(typeof(DevicePtrEx), MarshalMode.ManagedToUnmanagedIn, typeof(ArrayMarshaller))]
internal struct ArrayMarshaller
{
    private DevicePtrEx _memory;

    public void FromManaged(DevicePtrEx memory) => _memory = memory;

    public readonly ulong ToUnmanaged() => _memory.Id;

    public readonly void Free() => GC.KeepAlive(_memory);
}
