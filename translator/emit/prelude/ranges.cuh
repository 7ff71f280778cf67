// Array.Clear and Array.Copy.
#pragma once
#include "faults.cuh"

namespace cudafy {

template <typename T>
__device__ __forceinline__ T* range(T* array, int length, long long start, long long count, Site site) {
    check(start >= 0 && count >= 0 && count <= length - start, site);
    return array + start;
}

template <typename T>
__device__ __forceinline__ void clear_range(T* first, long long count) {
    for (int i = 0; i < count; ++i) {
        first[i] = T{};
    }
}

// The two may overlap.
template <typename T>
__device__ __forceinline__ void move_range(T* to, const T* from, long long count) {
    const bool backwards = (unsigned long long)to - (unsigned long long)from < count * sizeof(T);
    for (int i = 0; i < count; ++i) {
        const long long next = backwards ? count - 1 - i : i;
        to[next] = from[next];
    }
}

} // namespace cudafy
