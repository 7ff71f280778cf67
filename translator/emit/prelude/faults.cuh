// What becomes of an exception: the first thread to fail leaves a record for the host, and each one that fails ends.
#pragma once

#ifndef CUDAFY_CHECKS
#define CUDAFY_CHECKS 0
#endif

#ifndef CUDAFY_EMULATOR
__device__ struct cudafy_fault_record {
    int site, block[3], thread[3], dimension;
    long long index, length;
    int round_rank, round[2];
} cudafy_fault;
#endif

namespace cudafy {

// The indices that a loop's lambda was called with. Outside one there are none.
struct Round {
    int rank, first, second;

    __device__ __forceinline__ void enter(int indices, int i, int j) { *this = {indices, i, j}; }
};

struct Site {
    // An index into the module's table of fault sites.
    int number;
    Round round;

    __device__ __forceinline__ Site(int number, Round round = {}) : number(number), round(round) {}
};

// For a thread whose other lanes go on.
__device__ __forceinline__ void note_fault(long long index, long long length, int dimension, int rank, int first,
                                           int second, Site site) {
#ifdef CUDAFY_EMULATOR
    __cudafy_note_fault((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, site.number, index, length,
                        dimension, rank, first, second);
#else
    if (atomicCAS(&cudafy_fault.site, 0, site.number + 1) == 0) {
        cudafy_fault = {site.number + 1,
                        {int(blockIdx.x), int(blockIdx.y), int(blockIdx.z)},
                        {int(threadIdx.x), int(threadIdx.y), int(threadIdx.z)},
                        dimension,
                        index,
                        length,
                        rank,
                        {first, second}};
    }
#endif
}

[[noreturn]] __device__ __forceinline__ void fault(Site site, long long index = 0, long long length = 0,
                                                   int dimension = 0) {
    const Round round = site.round;
#ifdef CUDAFY_EMULATOR
    __cudafy_fault_in_round(site.number, index, length, dimension, round.rank, round.first, round.second);
#else
    note_fault(index, length, dimension, round.rank, round.first, round.second, site);
    // A trap would destroy the context.
    asm volatile("exit;" ::: "memory");
#ifdef __clang__
    // On the way to unreachable code, LLVM may drop the thread's last stores to a __restrict__ array.
    for (;;) {
        asm volatile("");
    }
#endif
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

__device__ __forceinline__ void require(bool holds, Site site) {
    if (!holds) {
        fault(site);
    }
}

__device__ __forceinline__ bool has_checks() {
    return CUDAFY_CHECKS;
}

__device__ __forceinline__ void check(bool holds, Site site) {
    require(holds || !CUDAFY_CHECKS, site);
}

} // namespace cudafy
