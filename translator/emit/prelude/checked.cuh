// C#'s checked arithmetic. T is a 32-bit or 64-bit integer.
#pragma once

#include "faults.cuh"

namespace cudafy {

template <typename T>
inline constexpr bool is_signed = T(-1) < T(0);

template <typename T>
__device__ __forceinline__ T checked_add(T x, T y, Site site) {
    const T sum = T(static_cast<unsigned long long>(x) + y);
    if constexpr (is_signed<T>) {
        require(((x ^ sum) & (y ^ sum)) >= 0, site);
    } else {
        require(sum >= x, site);
    }
    return sum;
}

template <typename T>
__device__ __forceinline__ T checked_subtract(T x, T y, Site site) {
    const T difference = T(static_cast<unsigned long long>(x) - y);
    if constexpr (is_signed<T>) {
        require(((x ^ y) & (x ^ difference)) >= 0, site);
    } else {
        require(x >= y, site);
    }
    return difference;
}

template <typename T>
__device__ __forceinline__ T checked_multiply(T x, T y, Site site) {
    const unsigned long long low = static_cast<unsigned long long>(x) * y;
    const T product = T(low);
    if constexpr (sizeof(T) == 4) {
        require(static_cast<unsigned long long>(product) == low, site);
    } else if constexpr (is_signed<T>) {
        require(__mul64hi(x, y) == product >> 63, site);
    } else {
        require(__umul64hi(x, y) == 0, site);
    }
    return product;
}

template <typename To, typename From>
__device__ __forceinline__ To checked_cast(From x, Site site) {
    if constexpr (From(0.5) != From(0)) {
        constexpr double half_range = double(1ULL << (8 * sizeof(To) - 1));
        const double whole = trunc(double(x));
        require(is_signed<To> ? whole >= -half_range && whole < half_range : whole >= 0 && whole < 2 * half_range,
                site);
    } else {
        // The value must survive the way back, and keep its sign.
        const To result = To(x);
        require(From(result) == x &&
                    (is_signed<To> == is_signed<From> ||
                     (is_signed<To> ? static_cast<long long>(result) : static_cast<long long>(x)) >= 0),
                site);
    }
    return To(x);
}

} // namespace cudafy
