// Votes, and shuffles and matches for a value of any type, one 32-bit word at a time.
#pragma once

namespace cudafy {

template <typename T>
struct WarpWords {
    static constexpr int count = (sizeof(T) + 3) / 4;
    unsigned word[count];

    __device__ explicit WarpWords(T value) : word{} { memcpy(word, &value, sizeof(T)); }
};

template <typename T, typename Exchange>
__device__ inline T exchange_words(T value, Exchange exchange) {
    WarpWords<T> words(value);
#pragma unroll
    for (int i = 0; i < words.count; ++i)
        words.word[i] = exchange(words.word[i]);
    memcpy(&value, words.word, sizeof(T));
    return value;
}

template <typename T>
__device__ inline T shuffle(unsigned mask, T value, int lane, int width) {
    return exchange_words(value, [=](unsigned word) { return __shfl_sync(mask, word, lane, width); });
}

template <typename T>
__device__ inline T shuffle_up(unsigned mask, T value, unsigned delta, int width) {
    return exchange_words(value, [=](unsigned word) { return __shfl_up_sync(mask, word, delta, width); });
}

template <typename T>
__device__ inline T shuffle_down(unsigned mask, T value, unsigned delta, int width) {
    return exchange_words(value, [=](unsigned word) { return __shfl_down_sync(mask, word, delta, width); });
}

template <typename T>
__device__ inline T shuffle_xor(unsigned mask, T value, int bits, int width) {
    return exchange_words(value, [=](unsigned word) { return __shfl_xor_sync(mask, word, bits, width); });
}

// CUDAfy.NET's shuffles have no mask.
template <typename T>
__device__ __forceinline__ T shuffle(T value, int lane, int width) {
    return __shfl_sync(__activemask(), value, lane, width);
}

template <typename T>
__device__ __forceinline__ T shuffle_up(T value, unsigned delta, int width) {
    return __shfl_up_sync(__activemask(), value, delta, width);
}

template <typename T>
__device__ __forceinline__ T shuffle_down(T value, unsigned delta, int width) {
    return __shfl_down_sync(__activemask(), value, delta, width);
}

template <typename T>
__device__ __forceinline__ T shuffle_xor(T value, int bits, int width) {
    return __shfl_xor_sync(__activemask(), value, bits, width);
}

__device__ __forceinline__ bool any(unsigned mask, bool predicate) {
    return __any_sync(mask, predicate);
}

__device__ __forceinline__ bool all(unsigned mask, bool predicate) {
    return __all_sync(mask, predicate);
}

__device__ inline unsigned match_word(unsigned mask, unsigned word) {
#if defined(CUDAFY_EMULATOR) || !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
    return __match_any_sync(mask, word);
#else
    unsigned lanes = __ballot_sync(mask, true);
    for (int bit = 0; bit < 32; ++bit) {
        const unsigned set = __ballot_sync(mask, word >> bit & 1);
        lanes &= word >> bit & 1 ? set : ~set;
    }
    return lanes;
#endif
}

template <typename T>
__device__ inline unsigned match_any(unsigned mask, T value) {
    const WarpWords<T> words(value);
    unsigned lanes = mask;
#pragma unroll
    for (int i = 0; i < words.count; ++i)
        lanes &= match_word(mask, words.word[i]);
    return lanes;
}

template <typename T>
__device__ inline bool match_all(unsigned mask, T value) {
    const unsigned same = match_any(mask, value);
    return same == __ballot_sync(mask, true);
}

} // namespace cudafy
