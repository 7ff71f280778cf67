// Reductions over the lanes of a cooperative group.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

#define CUDAFY_OPERATOR(name, expression)                                                                              \
    template <typename T>                                                                                              \
    struct name {                                                                                                      \
        __device__ T operator()(T a, T b) const {                                                                      \
            return expression;                                                                                         \
        }                                                                                                              \
    };
CUDAFY_OPERATOR(plus, a + b)
CUDAFY_OPERATOR(less, b < a ? b : a)
CUDAFY_OPERATOR(greater, a < b ? b : a)
CUDAFY_OPERATOR(bit_and, (a & b))
CUDAFY_OPERATOR(bit_or, a | b)
CUDAFY_OPERATOR(bit_xor, a ^ b)
#undef CUDAFY_OPERATOR

template <unsigned Size, typename Parent, typename T, typename Combine>
__device__ __forceinline__ T reduce(const thread_block_tile<Size, Parent>& tile, T value, Combine combine) {
    for (unsigned step = Size / 2; step > 0; step /= 2)
        value = combine(value, tile.shfl_xor(value, step));
    return value;
}

template <typename T, typename Combine>
__device__ __forceinline__ T reduce(const coalesced_group& group, T value, Combine combine) {
    T result = group.shfl(value, 0);
    for (unsigned rank = 1; rank < group.size(); ++rank)
        result = combine(result, group.shfl(value, rank));
    return result;
}

} // namespace cooperative_groups
