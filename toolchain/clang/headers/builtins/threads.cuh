// The operations in which threads meet: barriers, shuffles and votes.
#pragma once

constexpr int warpSize = 32;

__device__ __forceinline__ int __syncthreads_count(int predicate) {
    return __cudafy_barrier_count(predicate != 0);
}
__device__ __forceinline__ int __syncthreads_and(int predicate) {
    return __cudafy_barrier_count(!predicate) == 0;
}
__device__ __forceinline__ int __syncthreads_or(int predicate) {
    return __cudafy_barrier_count(predicate != 0) != 0;
}

__device__ __forceinline__ unsigned __activemask() {
    return __cudafy_active_mask(0);
}
__device__ __forceinline__ unsigned __ballot_sync(unsigned mask, int predicate) {
    return __cudafy_ballot(mask, predicate);
}
__device__ __forceinline__ int __any_sync(unsigned mask, int predicate) {
    return __cudafy_ballot(mask, predicate) != 0;
}
__device__ __forceinline__ int __all_sync(unsigned mask, int predicate) {
    return __cudafy_ballot(mask, !predicate) == 0;
}
__device__ __forceinline__ int __uni_sync(unsigned mask, int predicate) {
    return !__any_sync(mask, predicate) | __all_sync(mask, predicate);
}

namespace __cudafy {

template <typename T>
__device__ __forceinline__ unsigned long long bits_of(T value) {
    if constexpr (sizeof(T) == 8)
        return __builtin_bit_cast(unsigned long long, value);
    else
        return __builtin_bit_cast(unsigned, value);
}

template <typename T>
__device__ __forceinline__ T shuffle(unsigned mask, T value, unsigned lane) {
    const unsigned long long bits = bits_of(value);
    const unsigned low = __cudafy_shuffle(mask, (unsigned)bits, lane);
    if constexpr (sizeof(T) == 8)
        return __builtin_bit_cast(T, (unsigned long long)__cudafy_shuffle(mask, bits >> 32, lane) << 32 | low);
    else
        return __builtin_bit_cast(T, low);
}

// The lane that each kind of shuffle reads. One that would leave its group of `width` lanes reads itself.
__device__ __forceinline__ unsigned group_start(int width) {
    return __cudafy_lane() & (32 - width);
}
__device__ __forceinline__ unsigned lane_at(int index, int width) {
    return group_start(width) | (index & 31 & ~(32 - width));
}
__device__ __forceinline__ unsigned lane_up(unsigned delta, int width) {
    const int lane = __cudafy_lane() - (delta & 31);
    return lane >= (int)group_start(width) ? lane : __cudafy_lane();
}
__device__ __forceinline__ unsigned lane_down(unsigned delta, int width) {
    const unsigned lane = __cudafy_lane() + (delta & 31);
    return lane <= lane_at(31, width) ? lane : __cudafy_lane();
}
__device__ __forceinline__ unsigned lane_xor(int bits, int width) {
    const unsigned lane = __cudafy_lane() ^ (bits & 31);
    return lane <= lane_at(31, width) ? lane : __cudafy_lane();
}

template <typename T, typename Combine>
__device__ __forceinline__ T reduce(unsigned mask, T value, Combine combine) {
    unsigned lanes = __cudafy_ballot(mask, 1);
    T result = shuffle(mask, value, __builtin_ctz(lanes));
    while ((lanes &= lanes - 1) != 0)
        result = combine(result, shuffle(mask, value, __builtin_ctz(lanes)));
    return result;
}

} // namespace __cudafy

#define CUDAFY_WARP_FUNCTIONS(T)                                                                                       \
    __device__ __forceinline__ T __shfl_sync(unsigned mask, T value, int lane, int width = 32) {                       \
        return __cudafy::shuffle(mask, value, __cudafy::lane_at(lane, width));                                         \
    }                                                                                                                  \
    __device__ __forceinline__ T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32) {              \
        return __cudafy::shuffle(mask, value, __cudafy::lane_up(delta, width));                                        \
    }                                                                                                                  \
    __device__ __forceinline__ T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32) {            \
        return __cudafy::shuffle(mask, value, __cudafy::lane_down(delta, width));                                      \
    }                                                                                                                  \
    __device__ __forceinline__ T __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32) {                   \
        return __cudafy::shuffle(mask, value, __cudafy::lane_xor(bits, width));                                        \
    }                                                                                                                  \
    __device__ __forceinline__ unsigned __match_any_sync(unsigned mask, T value) {                                     \
        return __cudafy_match(mask, __cudafy::bits_of(value));                                                         \
    }                                                                                                                  \
    __device__ __forceinline__ unsigned __match_all_sync(unsigned mask, T value, int* all_equal) {                     \
        const unsigned lanes = __cudafy_ballot(mask, 1);                                                               \
        *all_equal = __match_any_sync(mask, value) == lanes;                                                           \
        return *all_equal ? lanes : 0;                                                                                 \
    }

CUDAFY_WARP_FUNCTIONS(int)
CUDAFY_WARP_FUNCTIONS(unsigned)
CUDAFY_WARP_FUNCTIONS(long)
CUDAFY_WARP_FUNCTIONS(unsigned long)
CUDAFY_WARP_FUNCTIONS(long long)
CUDAFY_WARP_FUNCTIONS(unsigned long long)
CUDAFY_WARP_FUNCTIONS(float)
CUDAFY_WARP_FUNCTIONS(double)
#undef CUDAFY_WARP_FUNCTIONS

#define CUDAFY_WARP_REDUCTION(name, T, expression)                                                                     \
    __device__ __forceinline__ T __reduce_##name##_sync(unsigned mask, T value) {                                      \
        return __cudafy::reduce(mask, value, [](T a, T b) { return expression; });                                     \
    }

CUDAFY_WARP_REDUCTION(add, int, a + b)
CUDAFY_WARP_REDUCTION(add, unsigned, a + b)
CUDAFY_WARP_REDUCTION(min, int, a < b ? a : b)
CUDAFY_WARP_REDUCTION(min, unsigned, a < b ? a : b)
CUDAFY_WARP_REDUCTION(max, int, a > b ? a : b)
CUDAFY_WARP_REDUCTION(max, unsigned, a > b ? a : b)
CUDAFY_WARP_REDUCTION(and, unsigned, (a & b))
CUDAFY_WARP_REDUCTION(or, unsigned, a | b)
CUDAFY_WARP_REDUCTION(xor, unsigned, a ^ b)
#undef CUDAFY_WARP_REDUCTION
