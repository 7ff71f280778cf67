// Conversions to and from the bits of a System.Half, rounding to nearest even.
// The emulator's <cuda_fp16.h> holds a copy, which a dummy's file may include.
#ifndef CUDAFY_HALF_CUH
#define CUDAFY_HALF_CUH

namespace cudafy {

#ifndef CUDAFY_EMULATOR

__device__ __forceinline__ float from_half(unsigned short bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

__device__ __forceinline__ unsigned short to_half(float value) {
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

__device__ __forceinline__ unsigned short to_half(double value) {
    unsigned short bits;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
    return bits;
}

#else

__device__ __forceinline__ float from_half(unsigned short bits) {
    unsigned shifted = (bits & 0x7fffu) << 13;
    // The product moves the exponent's bias from 15 to 127, and normalises a subnormal.
    unsigned finite = __float_as_uint(__uint_as_float(shifted) * 0x1p112f);
    unsigned magnitude = (bits & 0x7c00) == 0x7c00 ? shifted | 0x7f800000u : finite;
    return __uint_as_float(magnitude | (bits & 0x8000u) << 16);
}

__device__ __forceinline__ unsigned short to_half(double value) {
    // Anything from 65536 up becomes infinity, and subnormals share the least exponent.
    double magnitude = fabs(value) < 65536 ? fabs(value) : 65536;
    long long exponent = max((__double_as_longlong(magnitude) >> 52) - 1023, -14LL);
    // In units of the last place. Its leading bit, or a carry out of it, adds to the exponent.
    int significand = (int)rint(magnitude * __longlong_as_double((1023 + 10 - exponent) << 52));
    int bits = isnan(value) ? 0x7e00 : ((int)(exponent + 14) << 10) + significand;
    return bits | (signbit(value) ? 0x8000 : 0);
}

__device__ __forceinline__ unsigned short to_half(float value) {
    return to_half((double)value);
}

#endif

} // namespace cudafy
#endif
