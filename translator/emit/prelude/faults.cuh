// What becomes of an exception: the first thread to fail leaves a record for the host, and each one that fails ends.
// A site is an index into the module's table of fault sites.
#pragma once

#ifndef CUDAFY_CHECKS
#define CUDAFY_CHECKS 0
#endif

#ifdef CUDAFY_EMULATOR
extern "C" [[noreturn]] __device__ void __cudafy_fault(int site, long long index, long long length, int dimension);
#else
__device__ struct cudafy_fault_record {
    int site, block[3], thread[3], dimension;
    long long index, length;
} cudafy_fault;
#endif

namespace cudafy {

[[noreturn]] __device__ __forceinline__ void fault(int site, long long index = 0, long long length = 0,
                                                   int dimension = 0) {
#ifdef CUDAFY_EMULATOR
    __cudafy_fault(site, index, length, dimension);
#else
    if (atomicCAS(&cudafy_fault.site, 0, site + 1) == 0) {
        cudafy_fault = {site + 1,
                        {int(blockIdx.x), int(blockIdx.y), int(blockIdx.z)},
                        {int(threadIdx.x), int(threadIdx.y), int(threadIdx.z)},
                        dimension,
                        index,
                        length};
    }
    // A trap would destroy the context.
    asm volatile("exit;" ::: "memory");
    __builtin_unreachable();
#endif
}

// The thread that this one waits for may have failed. A loop that only retries is done long before the first look.
// The emulator sees a spin by itself.
__device__ __forceinline__ unsigned count_spin(unsigned rounds) {
#ifndef CUDAFY_EMULATOR
    if (rounds % 4096 == 4095 && *(volatile int*)&cudafy_fault.site != 0) {
        asm volatile("exit;" ::: "memory");
    }
#endif
    return rounds + 1;
}

__device__ __forceinline__ void require(bool holds, int site) {
    if (!holds) {
        fault(site);
    }
}

__device__ __forceinline__ void check(bool holds, int site) {
    require(holds || !CUDAFY_CHECKS, site);
}

} // namespace cudafy
