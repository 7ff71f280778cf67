// A GPU's buffer for printf overwrites its oldest lines when it is full, so the host is told how many there were.
#pragma once

#ifndef CUDAFY_EMULATOR
__device__ unsigned long long cudafy_printed;
#endif

namespace cudafy {

template <typename... Values>
__device__ __forceinline__ int print(const char* format, Values... values) {
#ifndef CUDAFY_EMULATOR
    atomicAdd(&cudafy_printed, 1ull);
#endif
    return printf(format, values...);
}

} // namespace cudafy
