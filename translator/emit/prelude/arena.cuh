// A thread's objects start on its stack and go on in ever larger blocks of the workspace. It holds at most one of each
// size and asks for them in rising order, so no two threads wait for each other.
#pragma once

#include "workspace.cuh"

namespace cudafy {

// At the start of the thread's own first block.
struct HeldBlocks {
    Workspace* workspace;
    unsigned long long first_end;
    // A bit for each level.
    unsigned levels;
    unsigned numbers[Workspace::level_count];
};

// Assigning an earlier copy gives back all that was taken since.
struct Arena {
    unsigned long long top, end, blocks, level;
};

__device__ __forceinline__ void open_arena(Arena* arena, unsigned long long* first, int bytes,
                                           unsigned long long workspace) {
    const auto start = reinterpret_cast<unsigned long long>(first);
    auto* held = reinterpret_cast<HeldBlocks*>(first);
    held->workspace = reinterpret_cast<Workspace*>(workspace);
    held->first_end = start + bytes;
    held->levels = 0;
    *arena = {start + sizeof(HeldBlocks), start + bytes, start, 0};
}

// The arena in the next block that has the room, or one with no room.
__device__ __noinline__ inline Arena next_block(Arena arena, unsigned long long bytes) {
    auto* held = reinterpret_cast<HeldBlocks*>(arena.blocks);
    for (unsigned index = unsigned(arena.level); held->workspace && index < Workspace::level_count; ++index) {
        Level* level = held->workspace->levels + index;
        const unsigned from_here = held->levels >> index;
        if (level->block_bytes < bytes || (from_here != 0 && from_here % 2 == 0)) {
            continue;
        }
        if (from_here == 0) {
            const unsigned ticket = atomicAdd(&level->tickets, 1u);
            held->numbers[index] = ticket % level->blocks;
            // Only a thread that holds a `lock` can wait in vain.
            if (!await_turn(level->turns + held->numbers[index], ticket / level->blocks, ~0u / level->blocks, true)) {
                break;
            }
            held->levels |= 1u << index;
        }
        const unsigned long long start = level->first_block + held->numbers[index] * level->block_bytes;
        return {start, start + level->block_bytes, arena.blocks, index + 1};
    }
    return {0, 0, arena.blocks, arena.level};
}

__device__ __forceinline__ void* allocate(Arena* arena, unsigned long long bytes, int alignment, unsigned type) {
    const unsigned long long words = (bytes + 7) / 8, room = 8 * words + alignment;
    if (room > arena->end - arena->top) {
        *arena = next_block(*arena, room);
        if (arena->end == 0) {
            return nullptr;
        }
    }
    const unsigned long long start = (arena->top + alignment) & -(unsigned long long)alignment;
    arena->top = start + 8 * words;
    reinterpret_cast<unsigned*>(start)[-1] = type;
    memset(__builtin_assume_aligned(reinterpret_cast<void*>(start), 8), 0, 8 * words);
    return reinterpret_cast<void*>(start);
}

__device__ __noinline__ inline void give_blocks_back(HeldBlocks* held) {
    for (unsigned index = 0; index < Workspace::level_count; ++index) {
        if (held->levels >> index & 1) {
            pass_turn(held->workspace->levels[index].turns + held->numbers[index]);
        }
    }
    held->levels = 0;
}

__device__ __forceinline__ void close_arena(Arena* arena) {
    auto* held = reinterpret_cast<HeldBlocks*>(arena->blocks);
    if (held->levels != 0) {
        give_blocks_back(held);
    }
    *arena = {arena->blocks + sizeof(HeldBlocks), held->first_end, arena->blocks, 0};
}

} // namespace cudafy
