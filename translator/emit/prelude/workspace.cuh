// What the threads of a loop wait for. The host's Workspace lays it out, and starts it as zeros but for the levels.
#pragma once

#include "faults.cuh"

namespace cudafy {

// Blocks of one size. Threads get them in the order of their tickets.
struct Level {
    unsigned long long first_block, block_bytes;
    // For each block, how often it has been given back.
    unsigned* turns;
    // A power of two, so that tickets may wrap.
    unsigned blocks, tickets;
};

struct Queue {
    unsigned tickets, turn;
};

struct Workspace {
    static constexpr int level_count = 5, lock_count = 4096;

    Level levels[level_count];
    Queue locks[lock_count];
};

// Waits until the count is `wanted`, in the bits of the mask. False if it has stood still for about a minute.
__device__ inline bool await_turn(const unsigned* count, unsigned wanted, unsigned mask, bool gives_up) {
    constexpr unsigned nanoseconds_ahead = 1024, most_ahead = 512, most_stalls = 1u << 26;
    unsigned last = wanted, stalls = 0;
    for (unsigned spins = 0;; spins = count_spin(spins)) {
        const unsigned seen = *(const volatile unsigned*)count, ahead = (wanted - seen) & mask;
        if (ahead == 0) {
            __threadfence();
            return true;
        }
        stalls = seen == last && ahead == 1 ? stalls + 1 : 0;
        last = seen;
        if (gives_up && stalls == most_stalls) {
            return false;
        }
#if __CUDA_ARCH__ >= 700 && !defined(CUDAFY_EMULATOR)
        asm volatile(
            "nanosleep.u32 %0;" ::"r"(ahead == 1 && !gives_up ? 0 : min(ahead, most_ahead) * nanoseconds_ahead));
#else
        (void)(nanoseconds_ahead + most_ahead);
#endif
    }
}

__device__ __forceinline__ void pass_turn(unsigned* count) {
    __threadfence();
    atomicAdd(count, 1u);
}

} // namespace cudafy
