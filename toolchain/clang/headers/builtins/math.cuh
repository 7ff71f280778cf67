// The maths library: name(double), namef(float), and C++'s overloads for float and for integers.
#pragma once

#include "elementary.cuh"

namespace __cudafy {

// double, if every argument is arithmetic.
template <bool Arithmetic>
struct Promotion {};
template <>
struct Promotion<true> {
    using Type = double;
};
template <typename... T>
using Promoted = typename Promotion<(__is_arithmetic(T) && ...)>::Type;

} // namespace __cudafy

#define CUDAFY_OVERLOADS_1(name)                                                                                       \
    CUDAFY_BUILTIN float name(float x) {                                                                               \
        return name##f(x);                                                                                             \
    }                                                                                                                  \
    template <typename X>                                                                                              \
    CUDAFY_BUILTIN __cudafy::Promoted<X> name(X x) {                                                                   \
        return name((double)x);                                                                                        \
    }

#define CUDAFY_OVERLOADS_2(name)                                                                                       \
    CUDAFY_BUILTIN float name(float x, float y) {                                                                      \
        return name##f(x, y);                                                                                          \
    }                                                                                                                  \
    template <typename X, typename Y>                                                                                  \
    CUDAFY_BUILTIN __cudafy::Promoted<X, Y> name(X x, Y y) {                                                           \
        return name((double)x, (double)y);                                                                             \
    }

// One expression in x, or in x and y, for both types.
#define CUDAFY_MATH_1(name, ...)                                                                                       \
    CUDAFY_BUILTIN float name##f(float x) {                                                                            \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    CUDAFY_BUILTIN double name(double x) {                                                                             \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    CUDAFY_OVERLOADS_1(name)

#define CUDAFY_MATH_2(name, ...)                                                                                       \
    CUDAFY_BUILTIN float name##f(float x, float y) {                                                                   \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    CUDAFY_BUILTIN double name(double x, double y) {                                                                   \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    CUDAFY_OVERLOADS_2(name)

// The host's C library, under a name of ours so that user code may define the plain one.
#define CUDAFY_HOST_FUNCTION(Result, name, ...)                                                                        \
    __host__ __device__ Result __cudafy_libm_##name(__VA_ARGS__) __attribute__((const))

#define CUDAFY_HOST_1(name)                                                                                            \
    extern "C" CUDAFY_HOST_FUNCTION(float, name##f, float);                                                            \
    extern "C" CUDAFY_HOST_FUNCTION(double, name, double);                                                             \
    CUDAFY_MATH_1(name, sizeof x == 4 ? __cudafy_libm_##name##f(x) : __cudafy_libm_##name(x))

#define CUDAFY_HOST_2(name)                                                                                            \
    extern "C" CUDAFY_HOST_FUNCTION(float, name##f, float, float);                                                     \
    extern "C" CUDAFY_HOST_FUNCTION(double, name, double, double);                                                     \
    CUDAFY_MATH_2(name, sizeof x == 4 ? __cudafy_libm_##name##f(x, y) : __cudafy_libm_##name(x, y))

CUDAFY_MATH_1(fabs, __builtin_elementwise_abs(x))
CUDAFY_MATH_1(sqrt, __builtin_elementwise_sqrt(x))
CUDAFY_MATH_1(floor, __builtin_elementwise_floor(x))
CUDAFY_MATH_1(ceil, __builtin_elementwise_ceil(x))
CUDAFY_MATH_1(trunc, __builtin_elementwise_trunc(x))
CUDAFY_MATH_1(round, __builtin_elementwise_round(x))
CUDAFY_MATH_1(rint, __builtin_elementwise_rint(x))
CUDAFY_MATH_1(nearbyint, rint(x))
CUDAFY_MATH_1(rsqrt, 1 / sqrt(x))
CUDAFY_MATH_2(copysign, __builtin_elementwise_copysign(x, y))
// A GPU orders -0 below 0, and ignores one NaN.
CUDAFY_MATH_2(fmin, x == y ? (__builtin_signbit(x) ? x : y) : x < y || y != y ? x : y)
CUDAFY_MATH_2(fmax, x == y ? (__builtin_signbit(x) ? y : x) : x > y || y != y ? x : y)
CUDAFY_MATH_2(fdim, x <= y ? 0 : x - y)
CUDAFY_BUILTIN float fmaf(float x, float y, float z) {
    return __builtin_fmaf(x, y, z);
}
CUDAFY_BUILTIN float fma(float x, float y, float z) {
    return __builtin_fmaf(x, y, z);
}
CUDAFY_BUILTIN double fma(double x, double y, double z) {
    return __builtin_fma(x, y, z);
}

extern "C" {
CUDAFY_HOST_FUNCTION(double, sin, double);
CUDAFY_HOST_FUNCTION(double, cos, double);
CUDAFY_HOST_FUNCTION(double, tan, double);
CUDAFY_HOST_FUNCTION(double, tanh, double);
CUDAFY_HOST_FUNCTION(double, pow, double, double);
}

CUDAFY_MATH_1(exp, __cudafy::exp(x))
CUDAFY_MATH_1(exp2, __cudafy::exp2(x))
CUDAFY_MATH_1(log, __cudafy::logarithm<decltype(x), false>(x))
CUDAFY_MATH_1(log2, __cudafy::logarithm<decltype(x), true>(x))
CUDAFY_MATH_1(sin, __cudafy::is_small_angle(x) ? __cudafy::turned_sin(x, 0) : (decltype(x))__cudafy_libm_sin(x))
CUDAFY_MATH_1(cos, __cudafy::is_small_angle(x) ? __cudafy::turned_sin(x, 1) : (decltype(x))__cudafy_libm_cos(x))

// For floats, working in doubles makes the plain formulas accurate.
CUDAFY_BUILTIN double tan(double x) {
    return __cudafy_libm_tan(x);
}
CUDAFY_BUILTIN float tanf(float x) {
    return sin((double)x) / cos((double)x);
}
CUDAFY_OVERLOADS_1(tan)
CUDAFY_BUILTIN double tanh(double x) {
    return __cudafy_libm_tanh(x);
}
CUDAFY_BUILTIN float tanhf(float x) {
    const float result = 1 - 2 / (exp(2.0 * x) + 1);
    return fabs(x) < 1e-4f ? x : result;
}
CUDAFY_OVERLOADS_1(tanh)
CUDAFY_BUILTIN double pow(double x, double y) {
    return y == 2 ? x * x : __cudafy_libm_pow(x, y);
}
CUDAFY_BUILTIN float powf(float x, float y) {
    const bool is_plain = (x > 0) & (x < __builtin_inff()) & (fabs(y) < __builtin_inff()) & (y != 2);
    return is_plain ? exp(y * log((double)x)) : pow((double)x, (double)y);
}
CUDAFY_OVERLOADS_2(pow)

CUDAFY_HOST_1(exp10)
CUDAFY_HOST_1(log10)
CUDAFY_HOST_1(acos)
CUDAFY_HOST_1(acosh)
CUDAFY_HOST_1(asin)
CUDAFY_HOST_1(asinh)
CUDAFY_HOST_1(atan)
CUDAFY_HOST_1(atanh)
CUDAFY_HOST_1(cbrt)
CUDAFY_HOST_1(cosh)
CUDAFY_HOST_1(erf)
CUDAFY_HOST_1(erfc)
CUDAFY_HOST_1(expm1)
CUDAFY_HOST_1(j0)
CUDAFY_HOST_1(j1)
CUDAFY_HOST_1(lgamma)
CUDAFY_HOST_1(log1p)
CUDAFY_HOST_1(logb)
CUDAFY_HOST_1(sinh)
CUDAFY_HOST_1(tgamma)
CUDAFY_HOST_1(y0)
CUDAFY_HOST_1(y1)
CUDAFY_HOST_2(atan2)
CUDAFY_HOST_2(fmod)
CUDAFY_HOST_2(hypot)
CUDAFY_HOST_2(nextafter)
CUDAFY_HOST_2(remainder)

// These are not in the C library. The emulator computes them in extended precision.
#define CUDAFY_SPECIAL(name)                                                                                           \
    extern "C" __host__ __device__ double __cudafy_##name(double) __attribute__((const));                              \
    CUDAFY_MATH_1(name, __cudafy_##name(x))

CUDAFY_SPECIAL(sinpi)
CUDAFY_SPECIAL(cospi)
CUDAFY_SPECIAL(erfinv)
CUDAFY_SPECIAL(erfcinv)
CUDAFY_SPECIAL(erfcx)
CUDAFY_SPECIAL(normcdf)
CUDAFY_SPECIAL(cyl_bessel_i0)
CUDAFY_SPECIAL(cyl_bessel_i1)
CUDAFY_MATH_1(normcdfinv, -1.4142135623730951 * erfcinv(2.0 * x))
CUDAFY_MATH_1(rcbrt, 1 / cbrt((double)x))
CUDAFY_MATH_2(rhypot, 1 / hypot((double)x, (double)y))

extern "C" {
CUDAFY_HOST_FUNCTION(double, scalbn, double, int);
CUDAFY_HOST_FUNCTION(int, ilogb, double);
CUDAFY_HOST_FUNCTION(double, jn, int, double);
CUDAFY_HOST_FUNCTION(double, yn, int, double);
__host__ __device__ double __cudafy_libm_remquo(double, double, int*);
}

// The functions with other signatures. `f` ends their names.
#define CUDAFY_MATH_REST(T, f)                                                                                         \
    CUDAFY_BUILTIN T scalbn##f(T x, int n) {                                                                           \
        return __cudafy_libm_scalbn(x, n);                                                                             \
    }                                                                                                                  \
    CUDAFY_BUILTIN T scalbln##f(T x, long n) {                                                                         \
        return scalbn##f(x, max(-9999L, min(n, 9999L)));                                                               \
    }                                                                                                                  \
    CUDAFY_BUILTIN T ldexp##f(T x, int n) {                                                                            \
        return scalbn##f(x, n);                                                                                        \
    }                                                                                                                  \
    CUDAFY_BUILTIN int ilogb##f(T x) {                                                                                 \
        return __cudafy_libm_ilogb(x);                                                                                 \
    }                                                                                                                  \
    CUDAFY_BUILTIN T frexp##f(T x, int* exponent) {                                                                    \
        *exponent = x != 0 && __builtin_isfinite(x) ? ilogb##f(x) + 1 : 0;                                             \
        return scalbn##f(x, -*exponent);                                                                               \
    }                                                                                                                  \
    CUDAFY_BUILTIN T modf##f(T x, T* whole) {                                                                          \
        *whole = trunc(x);                                                                                             \
        return copysign(__builtin_isinf(x) ? 0 : x - *whole, x);                                                       \
    }                                                                                                                  \
    CUDAFY_BUILTIN T remquo##f(T x, T y, int* quotient) {                                                              \
        return __cudafy_libm_remquo(x, y, quotient);                                                                   \
    }                                                                                                                  \
    CUDAFY_BUILTIN void sincos##f(T x, T* sine, T* cosine) {                                                           \
        *sine = sin(x), *cosine = cos(x);                                                                              \
    }                                                                                                                  \
    CUDAFY_BUILTIN void sincospi##f(T x, T* sine, T* cosine) {                                                         \
        *sine = sinpi(x), *cosine = cospi(x);                                                                          \
    }                                                                                                                  \
    CUDAFY_BUILTIN T jn##f(int n, T x) {                                                                               \
        return __cudafy_libm_jn(n, x);                                                                                 \
    }                                                                                                                  \
    CUDAFY_BUILTIN T yn##f(int n, T x) {                                                                               \
        return __cudafy_libm_yn(n, x);                                                                                 \
    }                                                                                                                  \
    CUDAFY_BUILTIN long lrint##f(T x) {                                                                                \
        return rint(x);                                                                                                \
    }                                                                                                                  \
    CUDAFY_BUILTIN long lround##f(T x) {                                                                               \
        return round(x);                                                                                               \
    }                                                                                                                  \
    CUDAFY_BUILTIN long long llrint##f(T x) {                                                                          \
        return rint(x);                                                                                                \
    }                                                                                                                  \
    CUDAFY_BUILTIN long long llround##f(T x) {                                                                         \
        return round(x);                                                                                               \
    }                                                                                                                  \
    CUDAFY_BUILTIN T norm3d##f(T x, T y, T z) {                                                                        \
        return hypot(hypot((double)x, y), z);                                                                          \
    }                                                                                                                  \
    CUDAFY_BUILTIN T norm4d##f(T x, T y, T z, T w) {                                                                   \
        return hypot(hypot((double)x, y), hypot((double)z, w));                                                        \
    }                                                                                                                  \
    CUDAFY_BUILTIN T rnorm3d##f(T x, T y, T z) {                                                                       \
        return 1 / norm3d##f(x, y, z);                                                                                 \
    }                                                                                                                  \
    CUDAFY_BUILTIN T rnorm4d##f(T x, T y, T z, T w) {                                                                  \
        return 1 / norm4d##f(x, y, z, w);                                                                              \
    }                                                                                                                  \
    CUDAFY_BUILTIN T norm##f(int count, const T* values) {                                                             \
        double length = 0;                                                                                             \
        for (int i = 0; i < count; ++i)                                                                                \
            length = hypot(length, values[i]);                                                                         \
        return length;                                                                                                 \
    }                                                                                                                  \
    CUDAFY_BUILTIN T rnorm##f(int count, const T* values) {                                                            \
        return 1 / norm##f(count, values);                                                                             \
    }                                                                                                                  \
    CUDAFY_BUILTIN T nan##f(const char*) {                                                                             \
        return __builtin_nan("");                                                                                      \
    }

CUDAFY_MATH_REST(double, )
CUDAFY_MATH_REST(float, f)
CUDAFY_BUILTIN float scalbn(float x, int n) {
    return scalbnf(x, n);
}
CUDAFY_BUILTIN float ldexp(float x, int n) {
    return ldexpf(x, n);
}
CUDAFY_BUILTIN float frexp(float x, int* exponent) {
    return frexpf(x, exponent);
}
CUDAFY_BUILTIN float modf(float x, float* whole) {
    return modff(x, whole);
}
CUDAFY_BUILTIN void sincos(float x, float* sine, float* cosine) {
    sincosf(x, sine, cosine);
}
CUDAFY_BUILTIN void sincospi(float x, float* sine, float* cosine) {
    sincospif(x, sine, cosine);
}
CUDAFY_BUILTIN float pow(float x, int n) {
    return powf(x, n);
}

#define CUDAFY_CLASSIFY(name)                                                                                          \
    CUDAFY_BUILTIN bool name(float x) {                                                                                \
        return __builtin_##name(x);                                                                                    \
    }                                                                                                                  \
    CUDAFY_BUILTIN bool name(double x) {                                                                               \
        return __builtin_##name(x);                                                                                    \
    }

CUDAFY_CLASSIFY(isnan)
CUDAFY_CLASSIFY(isinf)
CUDAFY_CLASSIFY(isfinite)
CUDAFY_CLASSIFY(signbit)

// A GPU's quick forms are less accurate, so the ordinary ones meet their bounds.
CUDAFY_BUILTIN float __expf(float x) {
    return expf(x);
}
CUDAFY_BUILTIN float __exp10f(float x) {
    return exp10f(x);
}
CUDAFY_BUILTIN float __logf(float x) {
    return logf(x);
}
CUDAFY_BUILTIN float __log2f(float x) {
    return log2f(x);
}
CUDAFY_BUILTIN float __log10f(float x) {
    return log10f(x);
}
CUDAFY_BUILTIN float __sinf(float x) {
    return sinf(x);
}
CUDAFY_BUILTIN float __cosf(float x) {
    return cosf(x);
}
CUDAFY_BUILTIN float __tanf(float x) {
    return tanf(x);
}
CUDAFY_BUILTIN float __tanhf(float x) {
    return tanhf(x);
}
CUDAFY_BUILTIN float __powf(float x, float y) {
    return powf(x, y);
}
CUDAFY_BUILTIN void __sincosf(float x, float* sine, float* cosine) {
    sincosf(x, sine, cosine);
}
CUDAFY_BUILTIN float __fdividef(float x, float y) {
    return x / y;
}
CUDAFY_BUILTIN float fdividef(float x, float y) {
    return x / y;
}
CUDAFY_BUILTIN float __frsqrt_rn(float x) {
    return rsqrt((double)x);
}
CUDAFY_BUILTIN float __saturatef(float x) {
    return x > 0 ? (x < 1 ? x : 1) : 0;
}

#undef CUDAFY_CLASSIFY
#undef CUDAFY_MATH_REST
#undef CUDAFY_SPECIAL
#undef CUDAFY_HOST_2
#undef CUDAFY_HOST_1
#undef CUDAFY_HOST_FUNCTION
#undef CUDAFY_MATH_2
#undef CUDAFY_MATH_1
#undef CUDAFY_OVERLOADS_2
#undef CUDAFY_OVERLOADS_1
