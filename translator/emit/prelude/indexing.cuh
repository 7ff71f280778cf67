// The place of an element in a row-major array, with each index checked when checks are on.
#pragma once

#include "faults.cuh"

namespace cudafy {

__device__ __forceinline__ int at(int i, int length, Site site, int dimension = 0) {
    if (CUDAFY_CHECKS && unsigned(i) >= unsigned(length)) {
        fault(site, i, length, dimension);
    }
    return i;
}

__device__ __forceinline__ int at(long long i, int length, Site site, int dimension = 0) {
    if (CUDAFY_CHECKS && (i < 0 || i >= length)) {
        fault(site, i, length, dimension);
    }
    return int(i);
}

// An array has fewer than 2^31 elements, so valid indices cannot overflow these.
template <typename I, typename J>
__device__ __forceinline__ int at2(I i, J j, int len0, int len1, Site site) {
    const int row = at(i, len0, site);
    return row * len1 + at(j, len1, site, 1);
}

template <typename I, typename J, typename K>
__device__ __forceinline__ int at3(I i, J j, K k, int len0, int len1, int len2, Site site) {
    const int row = at2(i, j, len0, len1, site);
    return row * len2 + at(k, len2, site, 2);
}

} // namespace cudafy
