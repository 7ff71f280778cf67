// Keeps recursion inside a GPU thread's stack, which grows down. The emulator's stacks end in a guard page instead.
#pragma once

#ifndef CUDAFY_EMULATOR
// An address in local memory, and so the same for all of a kernel's threads. Kernels that are loaded together may run
// together, and each has the stack that the deepest needs, so the lowest floor holds for all.
__device__ unsigned cudafy_stack_floor = ~0u;
#endif

namespace cudafy {

#ifdef CUDAFY_EMULATOR
__device__ __forceinline__ void limit_stack(int) {}

__device__ __forceinline__ bool has_stack() {
    return true;
}
#else
__device__ __forceinline__ unsigned stack_pointer() {
    unsigned pointer;
    asm volatile("stacksave.u32 %0;" : "=r"(pointer));
    return pointer;
}

__device__ __forceinline__ void limit_stack(int bytes) {
    const unsigned floor = stack_pointer() - bytes;
    if (floor < cudafy_stack_floor) {
        atomicMin(&cudafy_stack_floor, floor);
    }
}

__device__ __forceinline__ bool has_stack() {
    return stack_pointer() >= cudafy_stack_floor;
}
#endif

} // namespace cudafy
