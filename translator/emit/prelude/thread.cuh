// What a thread knows of itself beyond its indices.
#pragma once

namespace cudafy {

__device__ inline int lane_id() {
#ifdef CUDAFY_EMULATOR
    return int(__cudafy_lane());
#else
    int lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
#endif
}

__device__ inline unsigned dynamic_shared_bytes() {
#ifdef CUDAFY_EMULATOR
    return __cudafy_dynamic_shared_size();
#else
    unsigned bytes;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
    return bytes;
#endif
}

template <typename Pointer>
__device__ inline Pointer dynamic_shared() {
    extern __shared__ __align__(16) unsigned char dynamic_shared_memory[];
    return reinterpret_cast<Pointer>(dynamic_shared_memory);
}

} // namespace cudafy
