// The types and functions of <cuComplex.h>, for inserted and hand-written code.
// It takes that header's guard, so that a dummy's file can include the header as well.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define CUDAFY_COMPLEX_FUNCTION __host__ __device__ inline

// `f` is the suffix of the single-precision names. Division and magnitude scale first, so that squares stay in range.
#define CUDAFY_COMPLEX(Complex, Real, f)                                                                               \
    CUDAFY_COMPLEX_FUNCTION Complex make_##Complex(Real real, Real imaginary) {                                        \
        return Complex{real, imaginary};                                                                               \
    }                                                                                                                  \
    CUDAFY_COMPLEX_FUNCTION Real cuCreal##f(Complex a) {                                                               \
        return a.x;                                                                                                    \
    }                                                                                                                  \
    CUDAFY_COMPLEX_FUNCTION Real cuCimag##f(Complex a) {                                                               \
        return a.y;                                                                                                    \
    }                                                                                                                  \
    CUDAFY_COMPLEX_FUNCTION Complex cuConj##f(Complex a) {                                                             \
        return {a.x, -a.y};                                                                                            \
    }                                                                                                                  \
    CUDAFY_COMPLEX_FUNCTION Complex cuCadd##f(Complex a, Complex b) {                                                  \
        return {a.x + b.x, a.y + b.y};                                                                                 \
    }                                                                                                                  \
    CUDAFY_COMPLEX_FUNCTION Complex cuCsub##f(Complex a, Complex b) {                                                  \
        return {a.x - b.x, a.y - b.y};                                                                                 \
    }                                                                                                                  \
    CUDAFY_COMPLEX_FUNCTION Complex cuCmul##f(Complex a, Complex b) {                                                  \
        return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};                                                         \
    }                                                                                                                  \
    CUDAFY_COMPLEX_FUNCTION Complex cuCfma##f(Complex a, Complex b, Complex c) {                                       \
        return cuCadd##f(cuCmul##f(a, b), c);                                                                          \
    }                                                                                                                  \
    CUDAFY_COMPLEX_FUNCTION Complex cuCdiv##f(Complex a, Complex b) {                                                  \
        const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                          \
        const Complex conjugate{b.x * scale, -b.y * scale};                                                            \
        const Complex product = cuCmul##f(Complex{a.x * scale, a.y * scale}, conjugate);                               \
        const Real factor = 1 / (conjugate.x * conjugate.x + conjugate.y * conjugate.y);                               \
        return {product.x * factor, product.y * factor};                                                               \
    }                                                                                                                  \
    CUDAFY_COMPLEX_FUNCTION Real cuCabs##f(Complex a) {                                                                \
        return hypot##f(a.x, a.y);                                                                                     \
    }

CUDAFY_COMPLEX(cuFloatComplex, float, f)
CUDAFY_COMPLEX(cuDoubleComplex, double, )

CUDAFY_COMPLEX_FUNCTION cuComplex make_cuComplex(float real, float imaginary) {
    return {real, imaginary};
}

CUDAFY_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) {
    return {a.x, a.y};
}

CUDAFY_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
    return {float(a.x), float(a.y)};
}

#undef CUDAFY_COMPLEX
#undef CUDAFY_COMPLEX_FUNCTION
#endif
