// Ways round optimisations that CUDA 13.0's assembler gets wrong.
#pragma once

namespace cudafy {

// Keeps nvcc from computing in 16 bits, where negation, ~, min and max can go wrong. It costs no instruction.
__device__ __forceinline__ int opaque(int x) {
#ifndef CUDAFY_EMULATOR
    asm("" : "+r"(x));
#endif
    return x;
}

// A plain negation of a choice between 0 and 1 loses the sign of the zero.
__device__ __forceinline__ float flip_sign(float x) {
#ifdef CUDAFY_EMULATOR
    return -x;
#else
    asm("xor.b32 %0, %0, 0x80000000;" : "+f"(x));
    return x;
#endif
}

} // namespace cudafy
