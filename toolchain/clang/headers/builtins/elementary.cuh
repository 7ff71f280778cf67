// The commonest maths functions as plain arithmetic, so that they vectorise and give the same bits in scalar and in
// vector code. The polynomials are Chebyshev fits over the reduced ranges.
#pragma once

namespace __cudafy {

template <typename T>
struct Format;

template <>
struct Format<float> {
    using Bits = int;
    static constexpr int fraction = 23, bias = 127;
    // Constants as sums of parts.
    static constexpr float ln2 = 0x1.62e43p-1f, ln2_rest = -0x1.05c61p-29f;
    static constexpr float quarter_turn = 0x1.921fb6p+0f, quarter_turn_rest = -0x1.777a5cp-25f,
                           quarter_turn_last = -0x1.ee59dap-50f;
    // Beyond these, the exponential is 0 or infinite, and angles need more parts.
    static constexpr float largest_power = 105, largest_angle = 1e5f;
};

template <>
struct Format<double> {
    using Bits = long long;
    static constexpr int fraction = 52, bias = 1023;
    static constexpr double ln2 = 0x1.62e42fefa39efp-1, ln2_rest = 0x1.abc9e3b39803fp-56;
    static constexpr double quarter_turn = 0x1.921fb54442d18p+0, quarter_turn_rest = 0x1.1a62633145c07p-54,
                            quarter_turn_last = -0x1.f1976b7ed8fbcp-110;
    static constexpr double largest_power = 750, largest_angle = 1e9;
};

template <typename T>
CUDAFY_BUILTIN T fused(T x, __typeof__(x) y, __typeof__(x) z) {
    return __builtin_elementwise_fma(x, y, z);
}

// The constant term comes first.
template <typename T, typename... Rest>
CUDAFY_BUILTIN T polynomial(T x, double first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0)
        return first;
    else
        return fused(polynomial(x, rest...), x, first);
}

// The whole number nearest to x * factor. Adding a large constant leaves it in the low bits of the sum.
template <typename T>
struct Nearest {
    using Bits = typename Format<T>::Bits;
    static constexpr T shift = Bits(3) << (Format<T>::fraction - 1);
    T sum;
    CUDAFY_BUILTIN Nearest(T x, T factor) : sum(fused(x, factor, shift)) {}
    CUDAFY_BUILTIN T real() const { return sum - shift; }
    CUDAFY_BUILTIN Bits whole() const { return __builtin_bit_cast(Bits, sum) - __builtin_bit_cast(Bits, shift); }
};

// Keeps a NaN.
template <typename T>
CUDAFY_BUILTIN T clamp(T x, T limit) {
    const T capped = x > limit ? limit : x;
    return capped < -limit ? -limit : capped;
}

// e^r * 2^n, for |r| up to ln(2) / 2.
template <typename T>
CUDAFY_BUILTIN T scaled_exp(T r, Nearest<T> n) {
    using F = Format<T>;
    const T tail = sizeof(T) == 4 ? polynomial(r, 0.5, 0.166665763, 0.0416665524, 0.00836324692, 0.00139262679)
                                  : polynomial(r, 0.5, 0.1666666666666667, 0.04166666666666667, 0.00833333333332607,
                                               0.0013888888888883703, 0.00019841269875048905, 2.480158732571076e-05,
                                               2.755725511097889e-06, 2.755727343657049e-07, 2.510533724466521e-08,
                                               2.091477283224809e-09);
    // In two steps, since the result may be subnormal or infinite.
    const typename F::Bits half = n.whole() >> 1;
    return (1 + fused(r * r, tail, r)) * __builtin_bit_cast(T, (half + F::bias) << F::fraction) *
           __builtin_bit_cast(T, (n.whole() - half + F::bias) << F::fraction);
}

template <typename T>
CUDAFY_BUILTIN T exp(T x) {
    x = clamp(x, Format<T>::largest_power);
    const Nearest<T> n(x, 1.4426950408889634);
    return scaled_exp(fused(n.real(), -Format<T>::ln2_rest, fused(n.real(), -Format<T>::ln2, x)), n);
}

template <typename T>
CUDAFY_BUILTIN T exp2(T x) {
    x = clamp(x, Format<T>::largest_power * T(1.5));
    const Nearest<T> n(x, 1);
    const T rest = x - n.real();
    return scaled_exp(fused(rest, Format<T>::ln2, rest * Format<T>::ln2_rest), n);
}

// Splits x into 2^n * (1 + f), with 1 + f within a factor of sqrt(2) from 1.
template <typename T, bool IsBinary>
CUDAFY_BUILTIN T logarithm(T x) {
    using F = Format<T>;
    using Bits = typename F::Bits;
    constexpr T boost = Bits(1) << F::fraction;
    const bool is_subnormal = x < __builtin_bit_cast(T, Bits(1) << F::fraction);
    const Bits bits = __builtin_bit_cast(Bits, x * (is_subnormal ? boost : T(1)));
    const Bits power = (bits - __builtin_bit_cast(Bits, T(0.7071067811865476))) >> F::fraction;
    const T f = __builtin_bit_cast(T, bits - (power << F::fraction)) - 1;
    constexpr T shift = Nearest<T>::shift;
    const T n =
        __builtin_bit_cast(T, __builtin_bit_cast(Bits, shift) + power) - (is_subnormal ? shift + F::fraction : shift);
    // ln(1 + f) = 2 atanh(s), and 2s = f - s * f.
    const T s = f / (2 + f);
    const T z = s * s;
    const T tail = sizeof(T) == 4
                       ? polynomial(z, 0.666666865, 0.39988777, 0.295800447)
                       : polynomial(z, 0.666666666666667, 0.3999999999989945, 0.28571428626001427, 0.22222211130560726,
                                    0.18182889433757515, 0.15331711346672997, 0.14616576421644387);
    const T correction = fused(z, tail, -f);
    constexpr T log2_e = 1.4426950408889634;
    const T result = IsBinary ? fused(f, log2_e, s * correction * log2_e) + n
                              : fused(n, F::ln2, f + fused(s, correction, n * F::ln2_rest));
    constexpr T infinity = __builtin_inf();
    const T special = x == 0 ? -infinity : x < 0 ? T(__builtin_nan("")) : x;
    return (x > 0) & (x < infinity) ? result : special;
}

// sin(x + quarter_turns * pi / 2), for an x that is not too large.
template <typename T>
CUDAFY_BUILTIN T turned_sin(T x, int quarter_turns) {
    using F = Format<T>;
    const Nearest<T> n(x, 0.6366197723675814);
    const T r = fused(n.real(), -F::quarter_turn_last,
                      fused(n.real(), -F::quarter_turn_rest, fused(n.real(), -F::quarter_turn, x)));
    const T z = r * r;
    const T sine_tail = sizeof(T) == 4
                            ? polynomial(z, -0.166666642, 0.00833272282, -0.00019582524)
                            : polynomial(z, -0.16666666666666663, 0.008333333333330684, -0.00019841269836362113,
                                         2.755731589908745e-06, -2.5051089888500053e-08, 1.591513837397633e-10);
    const T cosine = sizeof(T) == 4
                         ? polynomial(z, 1, -0.5, 0.0416666642, -0.0013888278, 2.45425636e-05)
                         : polynomial(z, 1, -0.5, 0.041666666666666664, -0.001388888888888723, 2.480158729851767e-05,
                                      -2.755731714444461e-07, 2.0876120020701785e-09, -1.1380761312687717e-11);
    const T sine = x == 0 ? x : fused(r * z, sine_tail, r);
    const typename F::Bits quadrant = n.whole() + quarter_turns;
    const T magnitude = quadrant & 1 ? cosine : sine;
    return quadrant & 2 ? -magnitude : magnitude;
}

template <typename T>
CUDAFY_BUILTIN bool is_small_angle(T x) {
    return __builtin_elementwise_abs(x) <= Format<T>::largest_angle;
}

} // namespace __cudafy
