// CUDA's operations on the 16-bit or 8-bit lanes of a word, for our Clang. NVIDIA's compilers have their own.
#if (defined(CUDAFY_EMULATOR) || defined(CUDAFY_CLANG)) && !defined(CUDAFY_SIMD_CUH)
#define CUDAFY_SIMD_CUH

namespace cudafy {

enum class LaneResult { Wrap, Saturate, Sum };

template <typename Lane, LaneResult how, typename Operation>
__device__ inline unsigned map_lanes(unsigned a, unsigned b, Operation operation) {
    constexpr int bits = 8 * sizeof(Lane);
    constexpr int mask = (1 << bits) - 1;
    constexpr int lowest = Lane(-1) < 0 ? -(1 << (bits - 1)) : 0;
    constexpr int highest = lowest + mask;
    unsigned result = 0;
#pragma unroll
    for (int shift = 0; shift < 32; shift += bits) {
        int value = operation(Lane(a >> shift), Lane(b >> shift));
        if (how == LaneResult::Saturate)
            value = value < lowest ? lowest : value > highest ? highest : value;
        result += unsigned(value & mask) << (how == LaneResult::Sum ? 0 : shift);
    }
    return result;
}

} // namespace cudafy

#define CUDAFY_SIMD(name, parameters, second, Lane, how, expression)                                                   \
    __device__ inline unsigned name parameters {                                                                       \
        return cudafy::map_lanes<Lane, cudafy::LaneResult::how>(a, second, [](int x, int y) { return expression; });   \
    }
#define CUDAFY_SIMD_UNARY(stem, sign, how, expression)                                                                 \
    CUDAFY_SIMD(stem##2, (unsigned a), 0, sign short, how, expression)                                                 \
    CUDAFY_SIMD(stem##4, (unsigned a), 0, sign char, how, expression)
#define CUDAFY_SIMD_BINARY(stem, sign, how, expression)                                                                \
    CUDAFY_SIMD(stem##2, (unsigned a, unsigned b), b, sign short, how, expression)                                     \
    CUDAFY_SIMD(stem##4, (unsigned a, unsigned b), b, sign char, how, expression)

CUDAFY_SIMD_UNARY(__vabs, signed, Wrap, x < 0 ? -x : x)
CUDAFY_SIMD_UNARY(__vabsss, signed, Saturate, x < 0 ? -x : x)
CUDAFY_SIMD_UNARY(__vneg, signed, Wrap, -x)
CUDAFY_SIMD_UNARY(__vnegss, signed, Saturate, -x)
CUDAFY_SIMD_BINARY(__vadd, unsigned, Wrap, x + y)
CUDAFY_SIMD_BINARY(__vaddss, signed, Saturate, x + y)
CUDAFY_SIMD_BINARY(__vaddus, unsigned, Saturate, x + y)
CUDAFY_SIMD_BINARY(__vsub, unsigned, Wrap, x - y)
CUDAFY_SIMD_BINARY(__vsubss, signed, Saturate, x - y)
CUDAFY_SIMD_BINARY(__vsubus, unsigned, Saturate, x - y)
CUDAFY_SIMD_BINARY(__vavgs, signed, Wrap, (x + y + (x + y < 0 ? 0 : 1)) >> 1)
CUDAFY_SIMD_BINARY(__vavgu, unsigned, Wrap, (x + y + 1) >> 1)
CUDAFY_SIMD_BINARY(__vhaddu, unsigned, Wrap, (x + y) >> 1)
CUDAFY_SIMD_BINARY(__vabsdiffs, signed, Wrap, x < y ? y - x : x - y)
CUDAFY_SIMD_BINARY(__vabsdiffu, unsigned, Wrap, x < y ? y - x : x - y)
CUDAFY_SIMD_BINARY(__vsads, signed, Sum, x < y ? y - x : x - y)
CUDAFY_SIMD_BINARY(__vsadu, unsigned, Sum, x < y ? y - x : x - y)
CUDAFY_SIMD_BINARY(__vmaxs, signed, Wrap, x < y ? y : x)
CUDAFY_SIMD_BINARY(__vmaxu, unsigned, Wrap, x < y ? y : x)
CUDAFY_SIMD_BINARY(__vmins, signed, Wrap, x < y ? x : y)
CUDAFY_SIMD_BINARY(__vminu, unsigned, Wrap, x < y ? x : y)
CUDAFY_SIMD_BINARY(__vcmpeq, unsigned, Wrap, x == y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vcmpne, unsigned, Wrap, x != y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vcmpges, signed, Wrap, x >= y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vcmpgeu, unsigned, Wrap, x >= y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vcmpgts, signed, Wrap, x > y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vcmpgtu, unsigned, Wrap, x > y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vcmples, signed, Wrap, x <= y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vcmpleu, unsigned, Wrap, x <= y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vcmplts, signed, Wrap, x < y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vcmpltu, unsigned, Wrap, x < y ? -1 : 0)
CUDAFY_SIMD_BINARY(__vseteq, unsigned, Wrap, x == y ? 1 : 0)
CUDAFY_SIMD_BINARY(__vsetne, unsigned, Wrap, x != y ? 1 : 0)
CUDAFY_SIMD_BINARY(__vsetges, signed, Wrap, x >= y ? 1 : 0)
CUDAFY_SIMD_BINARY(__vsetgeu, unsigned, Wrap, x >= y ? 1 : 0)
CUDAFY_SIMD_BINARY(__vsetgts, signed, Wrap, x > y ? 1 : 0)
CUDAFY_SIMD_BINARY(__vsetgtu, unsigned, Wrap, x > y ? 1 : 0)
CUDAFY_SIMD_BINARY(__vsetles, signed, Wrap, x <= y ? 1 : 0)
CUDAFY_SIMD_BINARY(__vsetleu, unsigned, Wrap, x <= y ? 1 : 0)
CUDAFY_SIMD_BINARY(__vsetlts, signed, Wrap, x < y ? 1 : 0)
CUDAFY_SIMD_BINARY(__vsetltu, unsigned, Wrap, x < y ? 1 : 0)

#undef CUDAFY_SIMD
#undef CUDAFY_SIMD_UNARY
#undef CUDAFY_SIMD_BINARY
#endif
