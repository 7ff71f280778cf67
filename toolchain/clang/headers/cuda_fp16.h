// Half-precision numbers and pairs of them: conversions, arithmetic, comparisons, shuffles and atomicAdd.
// A sum, product, quotient or square root that is rounded to float and then to half is correctly rounded.
#pragma once

#include <half_bits.h>

struct __half {
    unsigned short __x;

    __half() = default;
    template <typename T, typename = __cudafy::Promoted<T>>
    CUDAFY_BUILTIN __half(T value) : __x(cudafy::to_half((double)value)) {}
    CUDAFY_BUILTIN operator float() const { return cudafy::from_half(__x); }
};

struct __align__(4) __half2 {
    __half x, y;

    __half2() = default;
    CUDAFY_BUILTIN __half2(__half x, __half y) : x(x), y(y) {}
};

typedef __half half;
typedef __half2 half2;

#define CUDAFY_HALF(Result, name, parameters, ...)                                                                     \
    CUDAFY_BUILTIN Result name parameters {                                                                            \
        return __VA_ARGS__;                                                                                            \
    }

CUDAFY_HALF(half, __float2half, (float a), a)
CUDAFY_HALF(half, __float2half_rn, (float a), a)
CUDAFY_HALF(half, __double2half, (double a), a)
CUDAFY_HALF(half, __int2half_rn, (int a), a)
CUDAFY_HALF(half, __uint2half_rn, (unsigned a), a)
CUDAFY_HALF(float, __half2float, (half a), a)
CUDAFY_HALF(int, __half2int_rn, (half a), __float2int_rn(a))
CUDAFY_HALF(int, __half2int_rz, (half a), __float2int_rz(a))
CUDAFY_HALF(unsigned short, __half_as_ushort, (half a), a.__x)
CUDAFY_HALF(short, __half_as_short, (half a), a.__x)
CUDAFY_HALF(half, __ushort_as_half, (unsigned short a), __builtin_bit_cast(half, a))
CUDAFY_HALF(half, __short_as_half, (short a), __builtin_bit_cast(half, a))

CUDAFY_HALF(half2, make_half2, (half a, half b), {a, b})
CUDAFY_HALF(half2, __halves2half2, (half a, half b), {a, b})
CUDAFY_HALF(half2, __half2half2, (half a), {a, a})
CUDAFY_HALF(half2, __floats2half2_rn, (float a, float b), {a, b})
CUDAFY_HALF(half2, __float2half2_rn, (float a), {a, a})
CUDAFY_HALF(half2, __float22half2_rn, (float2 a), {a.x, a.y})
CUDAFY_HALF(float2, __half22float2, (half2 a), {a.x, a.y})
CUDAFY_HALF(half, __low2half, (half2 a), a.x)
CUDAFY_HALF(half, __high2half, (half2 a), a.y)
CUDAFY_HALF(float, __low2float, (half2 a), a.x)
CUDAFY_HALF(float, __high2float, (half2 a), a.y)

#define CUDAFY_HALF_BINARY(name, ...)                                                                                  \
    CUDAFY_HALF(half, name, (half a, half b), __VA_ARGS__)                                                             \
    CUDAFY_HALF(half2, name##2, (half2 a, half2 b), {name(a.x, b.x), name(a.y, b.y)})

#define CUDAFY_HALF_OPERATOR(name, op)                                                                                 \
    CUDAFY_HALF_BINARY(name, (float)a op(float) b)                                                                     \
    CUDAFY_HALF(half, operator op, (half a, half b), name(a, b))                                                       \
    CUDAFY_HALF(half2, operator op, (half2 a, half2 b), name##2(a, b))                                                 \
    CUDAFY_HALF(half&, operator op##=, (half & a, half b), a = name(a, b))                                             \
    CUDAFY_HALF(half2&, operator op##=, (half2 & a, half2 b), a = name##2(a, b))

CUDAFY_HALF_OPERATOR(__hadd, +)
CUDAFY_HALF_OPERATOR(__hsub, -)
CUDAFY_HALF_OPERATOR(__hmul, *)
CUDAFY_HALF_OPERATOR(__hdiv, /)
CUDAFY_HALF_BINARY(__hmin, fminf(a, b))
CUDAFY_HALF_BINARY(__hmax, fmaxf(a, b))
CUDAFY_HALF(half2, __h2div, (half2 a, half2 b), a / b)
CUDAFY_HALF(half, __hfma, (half a, half b, half c), fma((double)a, (double)b, (double)c))
CUDAFY_HALF(half2, __hfma2, (half2 a, half2 b, half2 c), {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)})
CUDAFY_HALF(half, operator-, (half a), -(float)a)

#define CUDAFY_HALF_UNARY(name, pair_name, function)                                                                   \
    CUDAFY_HALF(half, name, (half a), function((float)a))                                                              \
    CUDAFY_HALF(half2, pair_name, (half2 a), {name(a.x), name(a.y)})

CUDAFY_HALF_UNARY(__hneg, __hneg2, -)
CUDAFY_HALF_UNARY(__habs, __habs2, fabsf)
CUDAFY_HALF_UNARY(hrcp, h2rcp, 1 /)
CUDAFY_HALF_UNARY(hsqrt, h2sqrt, sqrtf)
CUDAFY_HALF_UNARY(hrsqrt, h2rsqrt, rsqrtf)
CUDAFY_HALF_UNARY(hexp, h2exp, expf)
CUDAFY_HALF_UNARY(hlog, h2log, logf)
CUDAFY_HALF_UNARY(hsin, h2sin, sinf)
CUDAFY_HALF_UNARY(hcos, h2cos, cosf)
CUDAFY_HALF_UNARY(hfloor, h2floor, floorf)
CUDAFY_HALF_UNARY(hceil, h2ceil, ceilf)
CUDAFY_HALF_UNARY(htrunc, h2trunc, truncf)
CUDAFY_HALF_UNARY(hrint, h2rint, rintf)

CUDAFY_HALF(bool, __heq, (half a, half b), a == b)
CUDAFY_HALF(bool, __hne, (half a, half b), (a < b) || (a > b))
CUDAFY_HALF(bool, __hlt, (half a, half b), a < b)
CUDAFY_HALF(bool, __hle, (half a, half b), a <= b)
CUDAFY_HALF(bool, __hgt, (half a, half b), a > b)
CUDAFY_HALF(bool, __hge, (half a, half b), a >= b)
CUDAFY_HALF(bool, __hisnan, (half a), isnan((float)a))

#define CUDAFY_HALF_SHUFFLE(name, Lane)                                                                                \
    __device__ __forceinline__ half name(unsigned mask, half a, Lane lane, int width = 32) {                           \
        return __ushort_as_half(name(mask, (unsigned)a.__x, lane, width));                                             \
    }                                                                                                                  \
    __device__ __forceinline__ half2 name(unsigned mask, half2 a, Lane lane, int width = 32) {                         \
        return __builtin_bit_cast(half2, name(mask, __builtin_bit_cast(unsigned, a), lane, width));                    \
    }

CUDAFY_HALF_SHUFFLE(__shfl_sync, int)
CUDAFY_HALF_SHUFFLE(__shfl_up_sync, unsigned)
CUDAFY_HALF_SHUFFLE(__shfl_down_sync, unsigned)
CUDAFY_HALF_SHUFFLE(__shfl_xor_sync, int)

__device__ __forceinline__ half atomicAdd(half* address, half value) {
    for (unsigned short seen = 0, expected;;) {
        expected = seen;
        seen = atomicCAS(&address->__x, expected, (__ushort_as_half(expected) + value).__x);
        if (seen == expected)
            return __ushort_as_half(seen);
    }
}

__device__ __forceinline__ half2 atomicAdd(half2* address, half2 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}

#undef CUDAFY_HALF_SHUFFLE
#undef CUDAFY_HALF_UNARY
#undef CUDAFY_HALF_OPERATOR
#undef CUDAFY_HALF_BINARY
#undef CUDAFY_HALF
