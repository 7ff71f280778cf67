// An exception that has passed through a catch or a finally knows its site by number.
#pragma once

#include "faults.cuh"

namespace cudafy {

__device__ __forceinline__ int number_of(Site site) {
    return site.number;
}

__device__ __forceinline__ void raise(int number, long long index, long long length, int dimension, Site here) {
    fault({number, here.round}, index, length, dimension);
}

} // namespace cudafy
