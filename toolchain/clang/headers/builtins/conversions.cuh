// Bit casts, and the conversions and arithmetic that name their rounding: _rn to nearest, _rz towards zero,
// _ru up and _rd down.
#pragma once

#define CUDAFY_BIT_CAST(name, To, From)                                                                                \
    CUDAFY_BUILTIN To name(From x) {                                                                                   \
        return __builtin_bit_cast(To, x);                                                                              \
    }

CUDAFY_BIT_CAST(__float_as_int, int, float)
CUDAFY_BIT_CAST(__float_as_uint, unsigned, float)
CUDAFY_BIT_CAST(__int_as_float, float, int)
CUDAFY_BIT_CAST(__uint_as_float, float, unsigned)
CUDAFY_BIT_CAST(__double_as_longlong, long long, double)
CUDAFY_BIT_CAST(__longlong_as_double, double, long long)
#undef CUDAFY_BIT_CAST

CUDAFY_BUILTIN int __double2hiint(double x) {
    return __double_as_longlong(x) >> 32;
}
CUDAFY_BUILTIN int __double2loint(double x) {
    return (int)__double_as_longlong(x);
}
CUDAFY_BUILTIN double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}
CUDAFY_BUILTIN double __int2double_rn(int x) {
    return x;
}
CUDAFY_BUILTIN double __uint2double_rn(unsigned x) {
    return x;
}

// Casts to integers saturate, as on a GPU.
#define CUDAFY_TO_INTEGER(name, To, From)                                                                              \
    CUDAFY_BUILTIN To name##_rn(From x) {                                                                              \
        return (To)__builtin_elementwise_rint(x);                                                                      \
    }                                                                                                                  \
    CUDAFY_BUILTIN To name##_rz(From x) {                                                                              \
        return (To)x;                                                                                                  \
    }                                                                                                                  \
    CUDAFY_BUILTIN To name##_ru(From x) {                                                                              \
        return (To)__builtin_elementwise_ceil(x);                                                                      \
    }                                                                                                                  \
    CUDAFY_BUILTIN To name##_rd(From x) {                                                                              \
        return (To)__builtin_elementwise_floor(x);                                                                     \
    }

CUDAFY_TO_INTEGER(__float2int, int, float)
CUDAFY_TO_INTEGER(__float2uint, unsigned, float)
CUDAFY_TO_INTEGER(__float2ll, long long, float)
CUDAFY_TO_INTEGER(__float2ull, unsigned long long, float)
CUDAFY_TO_INTEGER(__double2int, int, double)
CUDAFY_TO_INTEGER(__double2uint, unsigned, double)
CUDAFY_TO_INTEGER(__double2ll, long long, double)
CUDAFY_TO_INTEGER(__double2ull, unsigned long long, double)
#undef CUDAFY_TO_INTEGER

// `rounding` is 'z', 'u' or 'd'. `operation` is '+', '*', '/', 'r' for a square root, 'f' for x * y + z, or '='
// for x itself.
extern "C" {
__host__ __device__ float __cudafy_rounded_float(int rounding, int operation, double x, float y, float z)
    __attribute__((const));
__host__ __device__ double __cudafy_rounded_double(int rounding, int operation, double x, double y, double z)
    __attribute__((const));
}

#define CUDAFY_ROUNDED(T, name, parameters, nearest, ...)                                                              \
    CUDAFY_BUILTIN T name##_rn parameters {                                                                            \
        return nearest;                                                                                                \
    }                                                                                                                  \
    CUDAFY_BUILTIN T name##_rz parameters {                                                                            \
        return __cudafy_rounded_##T('z', __VA_ARGS__);                                                                 \
    }                                                                                                                  \
    CUDAFY_BUILTIN T name##_ru parameters {                                                                            \
        return __cudafy_rounded_##T('u', __VA_ARGS__);                                                                 \
    }                                                                                                                  \
    CUDAFY_BUILTIN T name##_rd parameters {                                                                            \
        return __cudafy_rounded_##T('d', __VA_ARGS__);                                                                 \
    }

#define CUDAFY_ROUNDED_ARITHMETIC(T, prefix, fma)                                                                      \
    CUDAFY_ROUNDED(T, prefix##add, (T x, T y), x + y, '+', x, y, 0)                                                    \
    CUDAFY_ROUNDED(T, prefix##sub, (T x, T y), x - y, '+', x, -y, 0)                                                   \
    CUDAFY_ROUNDED(T, prefix##mul, (T x, T y), (x * y), '*', x, y, 0)                                                  \
    CUDAFY_ROUNDED(T, prefix##div, (T x, T y), x / y, '/', x, y, 0)                                                    \
    CUDAFY_ROUNDED(T, prefix##rcp, (T x), 1 / x, '/', 1, x, 0)                                                         \
    CUDAFY_ROUNDED(T, prefix##sqrt, (T x), __builtin_elementwise_sqrt(x), 'r', x, 0, 0)                                \
    CUDAFY_ROUNDED(T, fma, (T x, T y, T z), __builtin_elementwise_fma(x, y, z), 'f', x, y, z)

// Both parts are exact as operands, so the sum is the only step that rounds.
#define CUDAFY_ROUNDED_INTEGER(T, name, From, low_bits)                                                                \
    CUDAFY_ROUNDED(T, name, (From x), (T)x, '+', (double)(x & ~(From)low_bits), (T)(x & low_bits), 0)

CUDAFY_ROUNDED_ARITHMETIC(float, __f, __fmaf)
CUDAFY_ROUNDED_ARITHMETIC(double, __d, __fma)
CUDAFY_ROUNDED(float, __double2float, (double x), (float)x, '=', x, 0, 0)
CUDAFY_ROUNDED(float, __int2float, (int x), (float)x, '=', x, 0, 0)
CUDAFY_ROUNDED(float, __uint2float, (unsigned x), (float)x, '=', x, 0, 0)
CUDAFY_ROUNDED_INTEGER(float, __ll2float, long long, 0xffff)
CUDAFY_ROUNDED_INTEGER(float, __ull2float, unsigned long long, 0xffff)
CUDAFY_ROUNDED_INTEGER(double, __ll2double, long long, 0xffff)
CUDAFY_ROUNDED_INTEGER(double, __ull2double, unsigned long long, 0xffff)
#undef CUDAFY_ROUNDED_INTEGER
#undef CUDAFY_ROUNDED_ARITHMETIC
#undef CUDAFY_ROUNDED
