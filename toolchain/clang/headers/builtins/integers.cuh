// Integer intrinsics, and min, max and abs for every arithmetic type.
#pragma once

CUDAFY_BUILTIN int __popc(unsigned x) {
    return __builtin_popcount(x);
}
CUDAFY_BUILTIN int __popcll(unsigned long long x) {
    return __builtin_popcountll(x);
}
CUDAFY_BUILTIN int __clz(int x) {
    return __builtin_clzg((unsigned)x, 32);
}
CUDAFY_BUILTIN int __clzll(long long x) {
    return __builtin_clzg((unsigned long long)x, 64);
}
CUDAFY_BUILTIN int __ffs(int x) {
    return __builtin_ffs(x);
}
CUDAFY_BUILTIN int __ffsll(long long x) {
    return __builtin_ffsll(x);
}
CUDAFY_BUILTIN unsigned __brev(unsigned x) {
    return __builtin_bitreverse32(x);
}
CUDAFY_BUILTIN unsigned long long __brevll(unsigned long long x) {
    return __builtin_bitreverse64(x);
}

CUDAFY_BUILTIN int __mul24(int x, int y) {
    return ((int)((unsigned)x << 8) >> 8) * ((int)((unsigned)y << 8) >> 8);
}
CUDAFY_BUILTIN unsigned __umul24(unsigned x, unsigned y) {
    return (x & 0xffffff) * (y & 0xffffff);
}
CUDAFY_BUILTIN int __mulhi(int x, int y) {
    return (long long)x * y >> 32;
}
CUDAFY_BUILTIN unsigned __umulhi(unsigned x, unsigned y) {
    return (unsigned long long)x * y >> 32;
}
CUDAFY_BUILTIN long long __mul64hi(long long x, long long y) {
    return (__int128)x * y >> 64;
}
CUDAFY_BUILTIN unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return (unsigned __int128)x * y >> 64;
}

CUDAFY_BUILTIN int __hadd(int x, int y) {
    return ((long long)x + y) >> 1;
}
CUDAFY_BUILTIN int __rhadd(int x, int y) {
    return ((long long)x + y + 1) >> 1;
}
CUDAFY_BUILTIN unsigned __uhadd(unsigned x, unsigned y) {
    return ((unsigned long long)x + y) >> 1;
}
CUDAFY_BUILTIN unsigned __urhadd(unsigned x, unsigned y) {
    return ((unsigned long long)x + y + 1) >> 1;
}
CUDAFY_BUILTIN unsigned __sad(int x, int y, unsigned sum) {
    return sum + (x > y ? x - y : y - x);
}
CUDAFY_BUILTIN unsigned __usad(unsigned x, unsigned y, unsigned sum) {
    return sum + (x > y ? x - y : y - x);
}

CUDAFY_BUILTIN unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned count) {
    return ((unsigned long long)high << 32 | low) << (count < 32 ? count : 32) >> 32;
}
CUDAFY_BUILTIN unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned count) {
    return ((unsigned long long)high << 32 | low) >> (count < 32 ? count : 32);
}
CUDAFY_BUILTIN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count) {
    return __funnelshift_lc(low, high, count & 31);
}
CUDAFY_BUILTIN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count) {
    return __funnelshift_rc(low, high, count & 31);
}

CUDAFY_BUILTIN unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; ++i)
        result |= (bytes >> (selector >> 4 * i & 7) * 8 & 0xff) << 8 * i;
    return result;
}

// The position of the nth set bit from `start`: upwards for a positive n, downwards for a negative one.
CUDAFY_BUILTIN unsigned __fns(unsigned mask, unsigned start, int n) {
    if (n == 0)
        return mask >> start & 1 ? start : 0xffffffff;
    const int step = n > 0 ? 1 : -1;
    for (unsigned bit = start; bit < 32; bit += step)
        if (mask >> bit & 1 && (n -= step) == 0)
            return bit;
    return 0xffffffff;
}

#define CUDAFY_DOT_PRODUCTS(T, short2, char4)                                                                          \
    CUDAFY_BUILTIN T __dp4a(char4 x, char4 y, T sum) {                                                                 \
        return sum + x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;                                                    \
    }                                                                                                                  \
    CUDAFY_BUILTIN T __dp2a_lo(short2 x, char4 y, T sum) {                                                             \
        return sum + x.x * y.x + x.y * y.y;                                                                            \
    }                                                                                                                  \
    CUDAFY_BUILTIN T __dp2a_hi(short2 x, char4 y, T sum) {                                                             \
        return sum + x.x * y.z + x.y * y.w;                                                                            \
    }                                                                                                                  \
    CUDAFY_BUILTIN T __dp4a(T x, T y, T sum) {                                                                         \
        return __dp4a(__builtin_bit_cast(char4, x), __builtin_bit_cast(char4, y), sum);                                \
    }                                                                                                                  \
    CUDAFY_BUILTIN T __dp2a_lo(T x, T y, T sum) {                                                                      \
        return __dp2a_lo(__builtin_bit_cast(short2, x), __builtin_bit_cast(char4, y), sum);                            \
    }                                                                                                                  \
    CUDAFY_BUILTIN T __dp2a_hi(T x, T y, T sum) {                                                                      \
        return __dp2a_hi(__builtin_bit_cast(short2, x), __builtin_bit_cast(char4, y), sum);                            \
    }

CUDAFY_DOT_PRODUCTS(int, short2, char4)
CUDAFY_DOT_PRODUCTS(unsigned, ushort2, uchar4)
#undef CUDAFY_DOT_PRODUCTS

#define CUDAFY_MIN_MAX(prefix, Result, X, Y)                                                                           \
    CUDAFY_BUILTIN Result prefix##min(X x, Y y) {                                                                      \
        return __builtin_elementwise_min((Result)x, (Result)y);                                                        \
    }                                                                                                                  \
    CUDAFY_BUILTIN Result prefix##max(X x, Y y) {                                                                      \
        return __builtin_elementwise_max((Result)x, (Result)y);                                                        \
    }

// Where the operands differ, the result has the type that C's conversions would give them both.
#define CUDAFY_MIN_MAX_PAIR(Narrow, Wide)                                                                              \
    CUDAFY_MIN_MAX(, Narrow, Narrow, Narrow)                                                                           \
    CUDAFY_MIN_MAX(, Wide, Wide, Wide)                                                                                 \
    CUDAFY_MIN_MAX(, Wide, Narrow, Wide)                                                                               \
    CUDAFY_MIN_MAX(, Wide, Wide, Narrow)

CUDAFY_MIN_MAX_PAIR(int, unsigned)
CUDAFY_MIN_MAX_PAIR(long, unsigned long)
CUDAFY_MIN_MAX_PAIR(long long, unsigned long long)
CUDAFY_MIN_MAX(u, unsigned, unsigned, unsigned)
CUDAFY_MIN_MAX(ll, long long, long long, long long)
CUDAFY_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
CUDAFY_MIN_MAX_PAIR(float, double)
#undef CUDAFY_MIN_MAX_PAIR
#undef CUDAFY_MIN_MAX

CUDAFY_BUILTIN int abs(int x) {
    return x < 0 ? -x : x;
}
CUDAFY_BUILTIN long abs(long x) {
    return x < 0 ? -x : x;
}
CUDAFY_BUILTIN long long abs(long long x) {
    return x < 0 ? -x : x;
}
CUDAFY_BUILTIN float abs(float x) {
    return __builtin_fabsf(x);
}
CUDAFY_BUILTIN double abs(double x) {
    return __builtin_fabs(x);
}
CUDAFY_BUILTIN long labs(long x) {
    return abs(x);
}
CUDAFY_BUILTIN long long llabs(long long x) {
    return abs(x);
}
