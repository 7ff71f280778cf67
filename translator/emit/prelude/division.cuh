// Integer division, checked when checks are on. The site after the given one is that of the overflow.
#pragma once

#include "faults.cuh"

namespace cudafy {

template <typename T>
__device__ __forceinline__ void check_division(T x, T y, Site site) {
    check(y != 0, site);
    if constexpr (T(-1) < T(0)) {
        check((y != -1) | (x != T(1ULL << (8 * sizeof(T) - 1))), {site.number + 1, site.round});
    }
}

template <typename T>
__device__ __forceinline__ T divide(T x, T y, Site site) {
    check_division(x, y, site);
    return x / y;
}

template <typename T>
__device__ __forceinline__ T modulo(T x, T y, Site site) {
    check_division(x, y, site);
    return x % y;
}

} // namespace cudafy
