using System.Threading.Tasks;

namespace Cudafy.Loops;

internal static class LoopStates
{
    public static ParallelLoopState Of(ulong[] ending, long index) => new(ending, index);
}
