// Vector code must do exactly what scalar code does. CUDAFY_RANDOM_KERNELS and CUDAFY_RANDOM_SEED make a longer run.
#include "harness.h"
#include "random_kernel.h"

#include <random>

namespace cudafy::emulator {
namespace {

struct Outcome {
    std::vector<int> memory;
    std::optional<int> failing_block;
    Path path = Path::None;
};

Outcome run(Emulated& gpu, const std::string& kernel, const Shape& shape, unsigned seed) {
    const std::size_t results = std::size_t{random_kernel_slots} * shape.grid[0] * shape.block[0] * shape.block[1];
    const auto in = gpu.array<int>(random_kernel_inputs);
    const auto out = gpu.array<int>(results + 9);
    std::mt19937 random(seed);
    for (int& value : in)
        value = static_cast<int>(random()) >> random() % 32;
    const Path path = gpu.launch(kernel, shape, in, out, out.subspan(results), static_cast<int>(seed % 11));
    const std::optional<FaultRecord> fault = gpu.program().take_fault({});
    return {{out.begin(), out.end()}, fault ? std::optional(fault->block[0]) : std::nullopt, path};
}

void compare_paths(unsigned first_seed, unsigned count) {
    const Shape shapes[] = {
        line(3, 64), line(2, 100),           {{2, 1, 1}, {16, 4, 1}}, line(50, 1), {{3, 1, 1}, {5, 7, 1}},
        line(5, 32), {{2, 1, 1}, {20, 3, 1}}};
    constexpr unsigned batch = 20;
    unsigned vectorised = 0;
    for (unsigned start = first_seed; start < first_seed + count; start += batch) {
        std::string source = random_kernel_support;
        for (unsigned seed = start; seed < start + batch; ++seed)
            source += random_kernel("k" + std::to_string(seed), seed);
        Emulated scalar(source, "never");
        Emulated vector(source, "always");
        for (unsigned seed = start; seed < start + batch; ++seed) {
            const std::string name = "k" + std::to_string(seed);
            const Shape& shape = shapes[seed % std::size(shapes)];
            const Outcome expected = run(scalar, name, shape, seed);
            const Outcome actual = run(vector, name, shape, seed);
            vectorised += actual.path == Path::Vectors ? 1 : 0;
            ASSERT_TRUE(actual.memory == expected.memory && actual.failing_block == expected.failing_block)
                << random_kernel(name, seed);
        }
    }
    EXPECT_GT(vectorised, count / 2);
    testing::Test::RecordProperty("vectorised", static_cast<int>(vectorised));
}

} // namespace

TEST(Agreement, RandomKernels) {
    compare_paths(setting("CUDAFY_RANDOM_SEED", "0"), setting("CUDAFY_RANDOM_KERNELS", "40"));
}

TEST(Agreement, RandomKernelsWithoutAvx) {
    const ScopedVariable cpu("CUDAFY_EMULATOR_CPU", "x86-64");
    compare_paths(1000, 20);
}

TEST(Agreement, RandomKernelsWithAvx512) {
    if (!__builtin_cpu_supports("avx512bw"))
        GTEST_SKIP() << "This processor has no AVX-512.";
    const ScopedVariable cpu("CUDAFY_EMULATOR_CPU", "x86-64-v4");
    compare_paths(2000, 20);
}

} // namespace cudafy::emulator
