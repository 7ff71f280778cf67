// cuRAND's device calls for Marsaglia's XORWOW generator, giving cuRAND's own stream.
// It takes the guard of <curand_kernel.h>, so that a dummy's file can include that header and share these types.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

struct curandStateXORWOW {
    unsigned d;
    unsigned v[5];
    int boxmuller_flag;
    int boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;

namespace cudafy::xorwow {

constexpr unsigned counter_step = 362437;
constexpr int holds_normal = 1;
constexpr int holds_log_normal = 2;

__device__ inline void step(unsigned (&v)[5]) {
    const unsigned t = v[0] ^ (v[0] >> 2);
    v[0] = v[1];
    v[1] = v[2];
    v[2] = v[3];
    v[3] = v[4];
    v[4] ^= (v[4] << 4) ^ t ^ (t << 1);
}

// A step is linear over GF(2), so n steps equal the polynomial x^n, reduced by the step's characteristic polynomial
// of degree 160 and evaluated at the step. Bit k is the coefficient of x^k.
struct Polynomial {
    unsigned long long low, middle, high;

    __device__ bool is_zero() const { return (low | middle | high) == 0; }

    __device__ void add_if(unsigned long long bit, Polynomial other) {
        low ^= other.low & (0 - bit);
        middle ^= other.middle & (0 - bit);
        high ^= other.high & (0 - bit);
    }

    __device__ void divide_by_x() { *this = {low >> 1 | middle << 63, middle >> 1 | high << 63, high >> 1}; }

    __device__ void multiply_by_x() {
        *this = {low << 1, middle << 1 | low >> 63, high << 1 | middle >> 63};
        add_if(high >> 32, {0x0861003000060001, 0x0F3C003500062121, 0x100000F0E});
    }
};

__device__ inline Polynomial multiply(Polynomial a, Polynomial b) {
    Polynomial product{};
    for (; !b.is_zero(); b.divide_by_x(), a.multiply_by_x())
        product.add_if(b.low & 1, a);
    return product;
}

// Takes `count` times the steps that `unit` stands for.
__device__ inline void jump(unsigned (&state)[5], Polynomial unit, unsigned long long count) {
    if (count == 0)
        return;
    Polynomial power = unit;
    for (int bit = 62 - __clzll(static_cast<long long>(count)); bit >= 0; --bit) {
        power = multiply(power, power);
        if (count >> bit & 1)
            power = multiply(power, unit);
    }
    unsigned v[5] = {state[0], state[1], state[2], state[3], state[4]};
    unsigned sum[5] = {};
    for (; !power.is_zero(); power.divide_by_x(), step(v))
        for (int word = 0; word < 5; ++word)
            sum[word] ^= power.low & 1 ? v[word] : 0;
    for (int word = 0; word < 5; ++word)
        state[word] = sum[word];
}

// The Box-Muller transform gives two values, so every second call takes the one kept in the state.
template <typename Real, typename MakePair>
__device__ inline Real next_of_pair(int& held, Real& second, int kind, MakePair make_pair) {
    if (held == kind) {
        held = 0;
        return second;
    }
    const auto pair = make_pair();
    held = kind;
    second = pair.y;
    return pair.x;
}

} // namespace cudafy::xorwow

__device__ inline void skipahead(unsigned long long n, curandStateXORWOW* state) {
    cudafy::xorwow::jump(state->v, {2, 0, 0}, n);
    state->d += unsigned(n) * cudafy::xorwow::counter_step;
}

// A subsequence has 2^67 outputs. The polynomial is x squared 67 times.
__device__ inline void skipahead_sequence(unsigned long long n, curandStateXORWOW* state) {
    cudafy::xorwow::jump(state->v, {0x77BBC24826294934, 0x930052D41A87DAD0, 0x947E6DD2}, n);
}

__device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                   curandStateXORWOW* state) {
    const unsigned low = (unsigned(seed) ^ 0xAAD26B49u) * 1099087573u;
    const unsigned high = (unsigned(seed >> 32) ^ 0xF7DCEFDDu) * 2591861531u;
    *state = {6615241 + low + high,
              {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
              0,
              0,
              0,
              0};
    skipahead_sequence(subsequence, state);
    skipahead(offset, state);
}

__device__ inline unsigned curand(curandStateXORWOW* state) {
    cudafy::xorwow::step(state->v);
    state->d += cudafy::xorwow::counter_step;
    return state->v[4] + state->d;
}

__device__ inline float curand_uniform(curandStateXORWOW* state) {
    return float(curand(state)) * 0x1p-32f + 0x1p-33f;
}

__device__ inline double curand_uniform_double(curandStateXORWOW* state) {
    const unsigned long long low = curand(state);
    const unsigned long long high = curand(state);
    return double(low ^ high << 21) * 0x1p-53 + 0x1p-54;
}

__device__ inline float2 curand_normal2(curandStateXORWOW* state) {
    constexpr float angle_step = 0x1p-32f * 6.2831855f;
    const float radius = sqrtf(-2 * logf(curand_uniform(state)));
    const float angle = float(curand(state)) * angle_step + angle_step / 2;
    return make_float2(radius * __sinf(angle), radius * __cosf(angle));
}

__device__ inline double2 curand_normal2_double(curandStateXORWOW* state) {
    const double radius = sqrt(-2 * log(curand_uniform_double(state)));
    double sine, cosine;
    sincospi(2 * curand_uniform_double(state), &sine, &cosine);
    return make_double2(radius * sine, radius * cosine);
}

__device__ inline float2 curand_log_normal2(curandStateXORWOW* state, float mean, float stddev) {
    const float2 normal = curand_normal2(state);
    return make_float2(expf(mean + stddev * normal.x), expf(mean + stddev * normal.y));
}

__device__ inline double2 curand_log_normal2_double(curandStateXORWOW* state, double mean, double stddev) {
    const double2 normal = curand_normal2_double(state);
    return make_double2(exp(mean + stddev * normal.x), exp(mean + stddev * normal.y));
}

__device__ inline float curand_normal(curandStateXORWOW* state) {
    return cudafy::xorwow::next_of_pair(state->boxmuller_flag, state->boxmuller_extra, cudafy::xorwow::holds_normal,
                                        [=] { return curand_normal2(state); });
}

__device__ inline double curand_normal_double(curandStateXORWOW* state) {
    return cudafy::xorwow::next_of_pair(state->boxmuller_flag_double, state->boxmuller_extra_double,
                                        cudafy::xorwow::holds_normal, [=] { return curand_normal2_double(state); });
}

__device__ inline float curand_log_normal(curandStateXORWOW* state, float mean, float stddev) {
    return cudafy::xorwow::next_of_pair(state->boxmuller_flag, state->boxmuller_extra, cudafy::xorwow::holds_log_normal,
                                        [=] { return curand_log_normal2(state, mean, stddev); });
}

__device__ inline double curand_log_normal_double(curandStateXORWOW* state, double mean, double stddev) {
    return cudafy::xorwow::next_of_pair(state->boxmuller_flag_double, state->boxmuller_extra_double,
                                        cudafy::xorwow::holds_log_normal,
                                        [=] { return curand_log_normal2_double(state, mean, stddev); });
}

#endif
