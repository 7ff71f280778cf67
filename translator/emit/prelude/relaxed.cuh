// Accesses that other threads see, but that order nothing else.
#pragma once

namespace cudafy {

__device__ __forceinline__ unsigned long long relaxed_read(const volatile unsigned long long* location) {
    return *location;
}

__device__ __forceinline__ void relaxed_write(volatile unsigned long long* location, unsigned long long value) {
    *location = value;
}

} // namespace cudafy
