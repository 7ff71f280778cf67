// C#'s `lock`, among the threads of one loop. A thread holds at most one of the workspace's locks, any number of times.
#pragma once

#include "workspace.cuh"

namespace cudafy {

struct Locks {
    unsigned long long workspace;
    unsigned held, depth;
};

__device__ __forceinline__ Queue* queue_of(const Locks* locks) {
    return reinterpret_cast<Workspace*>(locks->workspace)->locks + locks->held;
}

__device__ __forceinline__ void enter_lock(Locks* locks, const void* object) {
    if (locks->depth++ == 0) {
        locks->held = unsigned(reinterpret_cast<unsigned long long>(object) * 0x9E3779B97F4A7C15ULL >> 32) %
                      Workspace::lock_count;
        Queue* queue = queue_of(locks);
        await_turn(&queue->turn, atomicAdd(&queue->tickets, 1u), ~0u, false);
    }
}

__device__ __forceinline__ void exit_lock(Locks* locks) {
    if (--locks->depth == 0) {
        pass_turn(&queue_of(locks)->turn);
    }
}

} // namespace cudafy
