// Interlocked and Volatile. In .NET they order the accesses around them, which CUDA's atomics alone do not.
#pragma once

#include "core.cuh"

namespace cudafy {

template <int Size>
struct Word;
template <>
struct Word<1> {
    using Type = unsigned char;
};
template <>
struct Word<2> {
    using Type = unsigned short;
};
template <>
struct Word<4> {
    using Type = unsigned;
};
template <>
struct Word<8> {
    using Type = unsigned long long;
};

// A ref may be to a local, where a GPU has no atomic instructions and needs none.
__device__ __forceinline__ bool is_local([[maybe_unused]] const void* address) {
#ifdef CUDAFY_EMULATOR
    return false;
#else
    return __isLocal(address);
#endif
}

// Only its own block can see shared memory.
__device__ __forceinline__ void fence_for([[maybe_unused]] const void* address) {
#ifndef CUDAFY_EMULATOR
    if (__isShared(address))
        return __threadfence_block();
#endif
    __threadfence();
}

template <typename W>
__device__ __forceinline__ W compare_and_swap(W* address, W expected, W value) {
#ifdef CUDAFY_EMULATOR
    return __sync_val_compare_and_swap(address, expected, value);
#else
#if __CUDA_ARCH__ >= 700
    using Smallest = unsigned short;
#else
    using Smallest = unsigned;
#endif
    if constexpr (sizeof(W) >= sizeof(Smallest)) {
        return atomicCAS(address, expected, value);
    } else {
        // There is none of this size, so swap the word that holds it.
        int offset = (int)((unsigned long long)address % sizeof(Smallest)), shift = 8 * offset;
        auto* word = (Smallest*)((char*)address - offset);
        const unsigned others = ~((unsigned)(W)-1 << shift);
        Smallest seen = *(volatile Smallest*)word, assumed;
        do {
            assumed = (Smallest)((seen & others) | (unsigned)expected << shift);
            seen = atomicCAS(word, assumed, (Smallest)((seen & others) | (unsigned)value << shift));
        } while (seen != assumed && (W)(seen >> shift) == expected);
        return (W)(seen >> shift);
    }
#endif
}

template <typename W>
__device__ __forceinline__ W exchange(W* address, W value) {
    if constexpr (sizeof(W) >= 4) {
        return atomicExch(address, value);
    } else {
        W expected = 0, seen;
        while ((seen = compare_and_swap(address, expected, value)) != expected)
            expected = seen;
        return seen;
    }
}

// The threads that can see the location.
enum class Scope { thread, block, device };

template <Scope Within>
__device__ __forceinline__ void fence(const void* address) {
    Within == Scope::block ? __threadfence_block() : fence_for(address);
}

// Runs `atomic` on T's bits, or for a local stores what `plain` makes of them. Gives the old value.
// Neither may be a generic lambda, which NVRTC takes for host code.
template <Scope Within, bool Fenced, typename T, typename Atomic, typename Plain>
__device__ __forceinline__ T interlocked(T* location, [[maybe_unused]] Atomic atomic, Plain plain) {
    using W = typename Word<sizeof(T)>::Type;
    if constexpr (Within != Scope::thread) {
        if (!is_local(location)) {
            if (Fenced)
                fence<Within>(location);
            W old = atomic((W*)location);
            if (Fenced)
                fence<Within>(location);
            return bit_cast<T>(old);
        }
    }
    T old = *location;
    *location = bit_cast<T>((W)plain(bit_cast<W>(old)));
    return old;
}

template <Scope Within = Scope::device, bool Fenced = true, typename T>
__device__ __forceinline__ T interlocked_add(T* location, T value) {
    using W = typename Word<sizeof(T)>::Type;
    W bits = bit_cast<W>(value);
    return interlocked<Within, Fenced>(
        location, [=](W* word) { return atomicAdd(word, bits); }, [=](W old) { return old + bits; });
}

template <Scope Within = Scope::device, bool Fenced = true, typename T>
__device__ __forceinline__ T interlocked_and(T* location, T value) {
    using W = typename Word<sizeof(T)>::Type;
    W bits = bit_cast<W>(value);
    return interlocked<Within, Fenced>(
        location, [=](W* word) { return atomicAnd(word, bits); }, [=](W old) { return old & bits; });
}

template <Scope Within = Scope::device, bool Fenced = true, typename T>
__device__ __forceinline__ T interlocked_or(T* location, T value) {
    using W = typename Word<sizeof(T)>::Type;
    W bits = bit_cast<W>(value);
    return interlocked<Within, Fenced>(
        location, [=](W* word) { return atomicOr(word, bits); }, [=](W old) { return old | bits; });
}

template <Scope Within = Scope::device, bool Fenced = true, typename T>
__device__ __forceinline__ T interlocked_exchange(T* location, T value) {
    using W = typename Word<sizeof(T)>::Type;
    W bits = bit_cast<W>(value);
    return interlocked<Within, Fenced>(
        location, [=](W* word) { return exchange(word, bits); }, [=](W) { return bits; });
}

template <Scope Within = Scope::device, bool Fenced = true, typename T>
__device__ __forceinline__ T interlocked_compare_exchange(T* location, T value, T comparand) {
    using W = typename Word<sizeof(T)>::Type;
    W bits = bit_cast<W>(value), expected = bit_cast<W>(comparand);
    return interlocked<Within, Fenced>(
        location, [=](W* word) { return compare_and_swap(word, expected, bits); },
        [=](W old) { return old == expected ? bits : old; });
}

template <typename T>
__device__ __forceinline__ T volatile_read(const T* location) {
    T value = *(const volatile T*)location;
    fence_for(location);
    return value;
}

template <typename T>
__device__ __forceinline__ void volatile_write(T* location, T value) {
    fence_for(location);
    *(volatile T*)location = value;
}

} // namespace cudafy
