// C#'s checked arithmetic. T is a 32-bit or 64-bit integer.
#pragma once

#include "faults.cuh"

namespace cudafy {

template <typename T>
inline constexpr bool is_signed = T(-1) < T(0);

template <typename T>
__device__ __forceinline__ bool add_fits(T x, T y) {
    const T sum = T(static_cast<unsigned long long>(x) + y);
    if constexpr (is_signed<T>) {
        return ((x ^ sum) & (y ^ sum)) >= 0;
    } else {
        return sum >= x;
    }
}

template <typename T>
__device__ __forceinline__ bool subtract_fits(T x, T y) {
    if constexpr (is_signed<T>) {
        return ((x ^ y) & (x ^ T(static_cast<unsigned long long>(x) - y))) >= 0;
    } else {
        return x >= y;
    }
}

template <typename T>
__device__ __forceinline__ bool multiply_fits(T x, T y) {
    const unsigned long long low = static_cast<unsigned long long>(x) * y;
    const T product = T(low);
    if constexpr (sizeof(T) == 4) {
        return static_cast<unsigned long long>(product) == low;
    } else if constexpr (is_signed<T>) {
        return __mul64hi(x, y) == product >> 63;
    } else {
        return __umul64hi(x, y) == 0;
    }
}

template <typename From, typename To>
__device__ __forceinline__ bool convert_fits(From x, To) {
    if constexpr (From(0.5) != From(0)) {
        constexpr double half_range = double(1ULL << (8 * sizeof(To) - 1));
        const double whole = trunc(double(x));
        return is_signed<To> ? whole >= -half_range && whole < half_range : whole >= 0 && whole < 2 * half_range;
    } else {
        // The value must survive the way back, and keep its sign.
        const To result = To(x);
        return From(result) == x && (is_signed<To> == is_signed<From> ||
                                     (is_signed<To> ? static_cast<long long>(result) : static_cast<long long>(x)) >= 0);
    }
}

template <typename T>
__device__ __forceinline__ T checked_add(T x, T y, Site site) {
    require(add_fits(x, y), site);
    return T(static_cast<unsigned long long>(x) + y);
}

template <typename T>
__device__ __forceinline__ T checked_subtract(T x, T y, Site site) {
    require(subtract_fits(x, y), site);
    return T(static_cast<unsigned long long>(x) - y);
}

template <typename T>
__device__ __forceinline__ T checked_multiply(T x, T y, Site site) {
    require(multiply_fits(x, y), site);
    return T(static_cast<unsigned long long>(x) * y);
}

template <typename To, typename From>
__device__ __forceinline__ To checked_cast(From x, Site site) {
    require(convert_fits(x, To()), site);
    return To(x);
}

} // namespace cudafy
