#include "harness.h"

#include <climits>
#include <csignal>

namespace cudafy::emulator {

CUDAFY_ON_BOTH_PATHS(Faults);

namespace {

const std::string checked_index = R"(
    extern "C" [[noreturn]] __device__ void __cudafy_fault(int, long long, long long, int);
    __device__ int at(int index, int length) {
        if ((unsigned)index >= (unsigned)length)
            __cudafy_fault(4, index, length, 1);
        return index;
    })";

} // namespace

TEST_P(Faults, OnlyTheFailingThreadsStop) {
    Emulated gpu = load(checked_index + R"(
        KERNEL fill(int* out, int length) {
            int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
            out[i] = 1;
            out[at(i, length)] = 2;
            __syncthreads();
            out[i] += 10;
        })");
    const auto out = gpu.array<int>(512);
    EXPECT_EQ(gpu.launch("fill", {{8, 1, 1}, {16, 4, 1}}, out, 165), vectors_or(Path::Loops));
    for (int i = 0; i < 512; ++i)
        ASSERT_EQ(out[i], i < 165 ? 12 : 1) << i;
    const FaultRecord fault = gpu.program().take_fault({}).value();
    EXPECT_EQ(std::tuple(fault.site, fault.index, fault.length, fault.dimension), std::tuple(5, 165, 165, 1));
    EXPECT_EQ(std::tuple(fault.block[0], fault.thread[0], fault.thread[1]), std::tuple(2, 5, 2));
    EXPECT_FALSE(gpu.program().take_fault({}));
}

TEST_P(Faults, InBlocksOfOneThreadAndInRecursion) {
    Emulated gpu = load(checked_index + R"(
        KERNEL single(int* out, int length) { out[at(blockIdx.x, length)] = 1; }
        __device__ int walk(int i, int depth) { return depth == 0 ? at(i, 3) : walk(i, depth - 1) + 1; }
        KERNEL deep(int* out, int depth) { int value = walk(threadIdx.x, depth); __syncthreads(); out[threadIdx.x] = value; })");
    const auto out = gpu.array<int>(100);
    EXPECT_EQ(gpu.launch("single", line(100, 1), out, 77), vectors_or(Path::Loops));
    const FaultRecord fault = gpu.program().take_fault({}).value();
    EXPECT_EQ(std::tuple(fault.block[0], fault.thread[0]), std::tuple(77, 0));
    gpu.launch("deep", line(2, 64), out, 10);
    EXPECT_EQ(gpu.program().take_fault({})->thread[0], 3);
    EXPECT_EQ(std::tuple(out[2], out[3]), std::tuple(12, 1));
}

TEST_P(Faults, Division) {
    Emulated gpu = load("KERNEL divide(int* x, int* y) { int i = threadIdx.x; x[i] = x[i] / y[i] + x[i] % y[i]; }");
    const auto x = gpu.array<int>(32, INT_MIN);
    const auto y = gpu.array<int>(32, -1);
    y[9] = 0;
    y[10] = 7;
    EXPECT_EQ(gpu.failure_of("divide", line(1, 32), x, y),
              "Kernel 'divide' failed in block (0, 0, 0), thread (9, 0, 0): integer division by zero.");
    EXPECT_EQ(x[0], INT_MIN);
    EXPECT_EQ(x[10], INT_MIN / 7 + INT_MIN % 7);
}

TEST_P(Faults, NothingThatAKernelDoesEndsTheProcess) {
    Emulated gpu = load(R"(
        KERNEL wild(int* out, int index) { out[index + (int)threadIdx.x] = 1; }
        KERNEL wild_shared(int* out, int index) { __shared__ int tile[4]; tile[index] = 1; __syncthreads(); *out = tile[0]; }
        KERNEL smash(int* out, int count) {
            int local[4];
            for (int i = 0; i < count; ++i)
                local[i] = -1;
            *out = local[*out & 3];
        }
        __device__ int endless(int n) { int local[100]; local[n % 100] = n; return endless(n + 1) + local[7]; }
        KERNEL recurse(int* out) { *out = endless(0); }
        KERNEL claim(int n) { assert(n > threadIdx.x); }
        KERNEL trap() { __trap(); })");
    const auto out = gpu.array<int>(32);
    for (int round = 0; round < 2; ++round) {
        EXPECT_TRUE(contains(gpu.failure_of("wild", line(64, 32), nullptr, 0), "illegal memory access"));
        EXPECT_TRUE(contains(gpu.failure_of("wild", line(64, 32), out, INT_MIN), "illegal memory access"));
        EXPECT_TRUE(contains(gpu.failure_of("wild_shared", line(4, 32), out, -100000), "illegal memory access"));
        EXPECT_TRUE(contains(gpu.failure_of("smash", line(4, 32), out, 100000000), "illegal memory access"));
        EXPECT_TRUE(contains(gpu.failure_of("recurse", line(2, 2), out), "StackOverflowException"));
        EXPECT_TRUE(contains(gpu.failure_of("claim", line(1, 32), 20),
                             "thread (20, 0, 0): the assertion `n > threadIdx.x` failed"));
        EXPECT_TRUE(contains(gpu.failure_of("trap", line(1, 32)), "executed a trap"));
    }
    gpu.launch("wild", line(1, 32), out, 0);
    EXPECT_EQ(out[31], 1);
}

TEST(FaultsDeathTest, TheHostsOwnStillEndIt) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    Emulated gpu("KERNEL empty() {}", "never");
    gpu.launch("empty", {});
    EXPECT_DEATH(std::raise(SIGSEGV), "");
}

} // namespace cudafy::emulator
