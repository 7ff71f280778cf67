// A product and a sum that the translator has chosen to fuse. The compiler's own fusing is off, so that every variant
// of a kernel rounds alike.
#pragma once

namespace cudafy {

template <typename T>
__device__ __forceinline__ T fused(T x, T y, T z) {
#if defined(CUDAFY_EMULATOR) || defined(CUDAFY_FLOAT_EXACT)
    return x * y + z;
#else
    return fma(x, y, z);
#endif
}

} // namespace cudafy
