#include "harness.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <random>

namespace cudafy::emulator {
namespace {

struct Function {
    const char* call;
    long double (*exact)(long double x, long double y);
    double most_ulps;
};

// The bounds hold for 2^24 samples of floats.
const Function functions[] = {
    {"exp(x)", [](long double x, long double) { return std::exp(x); }, 1.1},
    {"exp2(x)", [](long double x, long double) { return std::exp2(x); }, 1.1},
    {"log(x)", [](long double x, long double) { return std::log(x); }, 1},
    {"log2(x)", [](long double x, long double) { return std::log2(x); }, 1.2},
    {"sin(x)", [](long double x, long double) { return std::sin(x); }, 2},
    {"cos(x)", [](long double x, long double) { return std::cos(x); }, 2},
    {"tan(x)", [](long double x, long double) { return std::tan(x); }, 1},
    {"tanh(x)", [](long double x, long double) { return std::tanh(x); }, 2.5},
    {"pow(x, y)", [](long double x, long double y) { return std::pow(x, y); }, 1},
    {"atan2(x, y)", [](long double x, long double y) { return std::atan2(x, y); }, 2},
};

// Edge values, numbers of ordinary sizes, and any bits at all.
template <typename T>
void fill_samples(std::span<T> samples, unsigned period) {
    using Limits = std::numeric_limits<T>;
    const T edges[] = {0,
                       -T(0),
                       1,
                       -1,
                       2,
                       0.5,
                       3,
                       Limits::infinity(),
                       -Limits::infinity(),
                       Limits::quiet_NaN(),
                       Limits::max(),
                       Limits::min(),
                       Limits::denorm_min(),
                       88.7,
                       -103.5,
                       -745};
    std::mt19937_64 random(period);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::uint64_t bits = random();
        if (i < 256)
            samples[i] = edges[i / period % 16];
        else if (i % 4 != 0)
            samples[i] = std::ldexp(std::uniform_real_distribution<T>(-1, 1)(random), bits % 16 == 0 ? 17 : bits % 10);
        else
            std::memcpy(&samples[i], &bits, sizeof(T));
    }
}

template <typename T>
double ulps_from(long double exact, T value) {
    const T rounded = static_cast<T>(exact);
    if (!std::isfinite(rounded) || exact == 0)
        return (std::isnan(rounded) && std::isnan(value)) ||
                       (rounded == value && std::signbit(rounded) == std::signbit(value))
                   ? 0
                   : HUGE_VAL;
    const int exponent = std::max(std::ilogb(exact), std::numeric_limits<T>::min_exponent - 1);
    return static_cast<double>(std::ldexp(std::fabs(value - exact), std::numeric_limits<T>::digits - 1 - exponent));
}

template <typename T>
void check_functions(const char* type) {
    std::string source;
    for (const Function& function : functions)
        source += fmt::format("KERNEL f{0}({1}* xs, {1}* ys, {1}* out) {{ int i = blockIdx.x * 64 + threadIdx.x; "
                              "{1} x = xs[i], y = ys[i]; out[i] = {2}; }}\n",
                              &function - functions, type, function.call);
    Emulated scalar(source, "never");
    Emulated vector(source, "always");
    const std::uint32_t sample_count = setting("CUDAFY_MATH_SAMPLES", "65536") / 64 * 64;
    const auto x = scalar.array<T>(sample_count);
    const auto y = scalar.array<T>(sample_count);
    const auto one_by_one = scalar.array<T>(sample_count);
    const auto together = scalar.array<T>(sample_count);
    fill_samples(x, 1);
    fill_samples(y, 16);
    for (const Function& function : functions) {
        const std::string name = fmt::format("f{}", &function - functions);
        scalar.launch(name, line(sample_count / 64, 64), x, y, one_by_one);
        EXPECT_EQ(vector.launch(name, line(sample_count / 64, 64), x, y, together), Path::Vectors);
        double worst = 0;
        std::size_t where = 0;
        for (std::size_t i = 0; i < sample_count; ++i) {
            ASSERT_EQ(ulps_from(one_by_one[i], together[i]), 0) << function.call << " of " << x[i] << ", " << y[i];
            if (const double error = ulps_from(function.exact(x[i], y[i]), together[i]); !(error <= worst))
                std::tie(worst, where) = std::pair(std::isnan(error) ? HUGE_VAL : error, i);
        }
        EXPECT_LE(worst, function.most_ulps) << function.call << " of " << x[where] << ", " << y[where];
    }
}

} // namespace

TEST(Maths, FloatsAreAccurateAndAlikeOnBothPaths) {
    check_functions<float>("float");
}

TEST(Maths, DoublesAreAccurateAndAlikeOnBothPaths) {
    check_functions<double>("double");
}

TEST(Maths, TheRestOfTheBuiltins) {
    const std::pair<const char*, double> cases[] = {
        {"powf(one * 3, 4)", 81},
        {"log2f(one * 1024)", 10},
        {"sinpi(one * 2.5)", 1},
        {"cospi(one * 0.5)", 0},
        {"erf(erfinv(one * 0.25))", 0.25},
        {"erfcinv(erfc(one * 5.0))", 5},
        {"normcdf(normcdfinv(one * 0.125))", 0.125},
        {"erfcx(one * 20.0)", 0.028174348741051319},
        {"cyl_bessel_i0(one * 2.0)", 2.2795853023360673},
        {"cyl_bessel_i1(one * -2.0)", -1.5906368546373291},
        {"norm3d(one, 2, 2)", 3},
        {"ldexp(one, 5)", 32},
        {"__fadd_ru(one, 1e-20f)", 1 + 0x1p-23},
        {"__fsub_rd(one, 1e-20f)", 1 - 0x1p-24},
        {"__fmul_rz(one * 3e38f, 2)", 0x1.fffffep127},
        {"__double2float_ru(one + 1e-12)", 1 + 0x1p-23},
        {"__ll2float_rz((long long)one + (1ll << 40))", 0x1p40},
        {"__float2int_rd(one * -0.5f)", -1},
        {"__float2int_rn(one * 2.5f)", 2},
        {"(int)(one * 1e20f)", 2147483647},
        {"(unsigned)-one", 0},
        {"fminf(nanf(\"\"), one)", 1},
        {"copysign(1.0, fmin(one * 0.0, -0.0))", -1},
        {"__saturatef(one * 7)", 1},
        {"__clz((int)one - 1)", 32},
        {"__ffs((int)one * 8)", 4},
        {"__brev((int)one)", 0x80000000},
        {"__mul24((int)one << 23, 2)", -0x1000000},
        {"__umulhi(~0u, (int)one * 16)", 15},
        {"__byte_perm(0x33221100, 0x77665544, (int)one * 0x0527)", 0x00552277},
        {"__funnelshift_l(1u << 31, 2, (int)one)", 5},
        {"__sad((int)one, 5, 10)", 14},
        {"__dp4a((int)one * 0x01ff0203, 0x01010101, 0)", 5},
        {"__fns(0b101100, 0, (int)one * 2)", 3},
    };
    std::string source = "KERNEL all(double* out, float one) {\n";
    for (const auto& [expression, expected] : cases)
        source += fmt::format("*out++ = {};\n", expression);
    Emulated gpu(source + "}", "never");
    const auto out = gpu.array<double>(std::size(cases));
    gpu.launch("all", {}, out, 1.0F);
    for (std::size_t i = 0; i < out.size(); ++i)
        EXPECT_DOUBLE_EQ(out[i], cases[i].second) << cases[i].first;
}

} // namespace cudafy::emulator
