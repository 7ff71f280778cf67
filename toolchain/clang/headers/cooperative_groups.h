// Blocks, their tiles of up to a warp and the active lanes as cooperative groups, and a thread's place in the grid.
#pragma once

#define CUDAFY_GROUP __device__ __forceinline__

namespace cooperative_groups {

struct thread_block {
    static CUDAFY_GROUP void sync() { __syncthreads(); }
    static CUDAFY_GROUP unsigned thread_rank() {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    static CUDAFY_GROUP unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static CUDAFY_GROUP unsigned size() { return num_threads(); }
    static CUDAFY_GROUP dim3 group_index() { return blockIdx; }
    static CUDAFY_GROUP dim3 thread_index() { return threadIdx; }
    static CUDAFY_GROUP dim3 dim_threads() { return blockDim; }
    static CUDAFY_GROUP dim3 group_dim() { return blockDim; }
};

struct grid_group {
    static CUDAFY_GROUP unsigned long long block_rank() {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static CUDAFY_GROUP unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static CUDAFY_GROUP unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static CUDAFY_GROUP unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    static CUDAFY_GROUP unsigned long long size() { return num_threads(); }
};

template <unsigned Size, typename Parent = void>
class thread_block_tile {
    static_assert(Size <= 32 && (Size & (Size - 1)) == 0, "On the emulator, a tile has 1, 2, 4, 8, 16 or 32 threads");

    static CUDAFY_GROUP unsigned first_lane() { return __cudafy_lane() & (32 - Size); }
    static CUDAFY_GROUP unsigned mask() { return 0xffffffffU >> (32 - Size) << first_lane(); }

public:
    static CUDAFY_GROUP void sync() { __syncwarp(mask()); }
    static CUDAFY_GROUP unsigned thread_rank() { return __cudafy_lane() % Size; }
    static CUDAFY_GROUP constexpr unsigned num_threads() { return Size; }
    static CUDAFY_GROUP constexpr unsigned size() { return Size; }
    static CUDAFY_GROUP unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
    static CUDAFY_GROUP unsigned meta_group_size() { return (thread_block::size() + Size - 1) / Size; }
    static CUDAFY_GROUP int any(int predicate) { return __any_sync(mask(), predicate); }
    static CUDAFY_GROUP int all(int predicate) { return __all_sync(mask(), predicate); }
    static CUDAFY_GROUP unsigned ballot(int predicate) { return __ballot_sync(mask(), predicate) >> first_lane(); }

    template <typename T>
    static CUDAFY_GROUP T shfl(T value, int rank) {
        return __shfl_sync(mask(), value, rank, Size);
    }
    template <typename T>
    static CUDAFY_GROUP T shfl_up(T value, unsigned delta) {
        return __shfl_up_sync(mask(), value, delta, Size);
    }
    template <typename T>
    static CUDAFY_GROUP T shfl_down(T value, unsigned delta) {
        return __shfl_down_sync(mask(), value, delta, Size);
    }
    template <typename T>
    static CUDAFY_GROUP T shfl_xor(T value, unsigned bits) {
        return __shfl_xor_sync(mask(), value, bits, Size);
    }
};

// The lanes that run together, ranked in their order.
class coalesced_group {
    unsigned mask_ = __activemask();

    CUDAFY_GROUP unsigned lane_of(unsigned rank) const {
        unsigned rest = mask_;
        for (unsigned i = 0; i < rank; ++i)
            rest &= rest - 1;
        return rest == 0 ? __cudafy_lane() : __ffs(rest) - 1;
    }

public:
    CUDAFY_GROUP void sync() const { __syncwarp(mask_); }
    CUDAFY_GROUP unsigned thread_rank() const { return __popc(mask_ & ~(~0U << __cudafy_lane())); }
    CUDAFY_GROUP unsigned num_threads() const { return __popc(mask_); }
    CUDAFY_GROUP unsigned size() const { return num_threads(); }
    CUDAFY_GROUP int any(int predicate) const { return __any_sync(mask_, predicate); }
    CUDAFY_GROUP int all(int predicate) const { return __all_sync(mask_, predicate); }

    template <typename T>
    CUDAFY_GROUP T shfl(T value, unsigned rank) const {
        return __shfl_sync(mask_, value, lane_of(rank));
    }
    template <typename T>
    CUDAFY_GROUP T shfl_up(T value, unsigned delta) const {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <typename T>
    CUDAFY_GROUP T shfl_down(T value, unsigned delta) const {
        return shfl(value, thread_rank() + delta);
    }
};

CUDAFY_GROUP coalesced_group coalesced_threads() {
    return coalesced_group();
}
CUDAFY_GROUP thread_block this_thread_block() {
    return {};
}
CUDAFY_GROUP grid_group this_grid() {
    return {};
}
template <unsigned Size>
CUDAFY_GROUP thread_block_tile<Size> tiled_partition(const thread_block&) {
    return {};
}
template <typename Group>
CUDAFY_GROUP void sync(const Group& group) {
    group.sync();
}

} // namespace cooperative_groups

#undef CUDAFY_GROUP
