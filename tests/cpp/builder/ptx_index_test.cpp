#include "../testing/toolkit.h"
#include "builder/compile.h"
#include "module/source.h"
#include "toolchain/ptx.h"
#include "toolchain/ptx_index.h"

namespace cudafy {
namespace {

using namespace cudafy::test_support;

constexpr const char* source = R"(
__constant__ float table[4] = {1, 2, 3, 4};
__constant__ int other[2];
__device__ const float* rows[1] = {table};
__shared__ int tile[32];
extern __shared__ int extra[];
__device__ int odd(int n);
__device__ __noinline__ int even(int n) { return n < 2 ? n : odd(n - 1) + odd(n - 2); }
__device__ __noinline__ int odd(int n) { return n < 2 ? other[n] : even(n - 1) * even(n - 2); }
extern "C" __global__ void calls(int* x) { tile[x[1]] = extra[x[2]]; __syncthreads(); x[0] = even(tile[3]); }
extern "C" __global__ __launch_bounds__(256) void prints(double* x) {
    tile[int(x[1])] = 1; __syncthreads(); printf("} {%f;\n", sin(x[0]) + rows[0][tile[2]]);
}
extern "C" __global__ void alone(int* x) { *x = 1; }
)";

class CutPtx : public Sandbox, public ::testing::WithParamInterface<CompilerChoice> {
protected:
    void SetUp() override {
        REQUIRE_COMPILER(CompilerKind::Nvcc);
        REQUIRE_COMPILER(CompilerKind::Nvrtc);
    }

    static Image compiled(const CodeOptions& options) {
        return compile_image({.options = options, .sources = {{source, source_id(source)}}}, ImageKind::Ptx, 0,
                             {GetParam()})
            .image.value();
    }
};

TEST_P(CutPtx, EachEntryPointAssemblesWithWhatItNeedsAndNoMore) {
    for (const bool line_info : {false, true}) {
        const Image image = compiled({.line_info = line_info});
        ASSERT_TRUE(PtxIndex::can_cut(image.data));
        const PtxIndex index(image.data);
        for (const KernelResources& in_whole : kernel_resources(image.data, image.architecture)) {
            const std::string part = index.cut({in_whole.symbol});
            const std::vector<KernelResources> kernels = kernel_resources(part, image.architecture);
            ASSERT_EQ(kernels.size(), 1U);
            EXPECT_EQ(kernels[0].symbol, in_whole.symbol);
            EXPECT_EQ(kernels[0].registers, in_whole.registers);
            EXPECT_EQ(bool(contains(part, "table[")), in_whole.symbol == "prints");
            EXPECT_EQ(bool(contains(part, "other[")), in_whole.symbol == "calls");
        }
        EXPECT_TRUE(kernel_resources(index.cut({"table"}), image.architecture).empty());
    }
}

TEST_P(CutPtx, CodeForADebuggerStaysWhole) {
    EXPECT_FALSE(PtxIndex::can_cut(compiled({.debug = true}).data));
}

INSTANTIATE_TEST_SUITE_P(Compilers, CutPtx, ::testing::Values(CompilerChoice::Nvcc, CompilerChoice::Nvrtc));

} // namespace
} // namespace cudafy
