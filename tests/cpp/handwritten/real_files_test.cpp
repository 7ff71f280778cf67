// What nvcc takes, we take.
#include "../testing/sandbox.h"
#include "fixtures.h"
#include "module/cdfy.h"

namespace cudafy {
namespace {

using Names = std::vector<std::string>;

const std::string kernel = "\n__global__ void k(int* a) { a[0] = 1; }\n";

Names kernels_of(const HandWrittenModule& built) {
    return shapes_of(built.module.manifest, &FunctionInfo::name);
}

class RealFiles : public ::testing::TestWithParam<CompilerChoice> {
protected:
    void SetUp() override { CUDAFY_NEED_COMPILER(CompilerKind::Nvcc) }

    void write(const std::string& name, const std::string& text) const {
        platform::create_folder(platform::parent_folder(folder_.file(name)));
        platform::write_file_atomically(folder_.file(name), text);
    }

    HandWrittenModule build(const std::string& text, std::vector<std::string> arguments = {}) const {
        HandWrittenModule built = build_hand_written({.bytes = text,
                                                      .path = folder_.file("a $b/k.cu"),
                                                      .arguments = std::move(arguments),
                                                      .compiler = {GetParam()}});
        EXPECT_EQ(built.problems, "");
        return built;
    }

    std::string ptx_of(const std::string& text, std::vector<std::string> arguments = {}) const {
        return build(text, std::move(arguments)).module.images.at(0).data;
    }

    platform::TemporaryFolder folder_;
};

TEST_P(RealFiles, HostCodeUnderTheToolkitsMacrosIsNoObstacle) {
    for (const char* macro : {"__CUDA_RUNTIME_H__", "__NVCC__", "__GNUC__", "__CUDACC_RTC__"}) {
        const std::string helper = fmt::format(
            "inline int one() {{ return 1; }}\n#ifdef {}\ninline int two() {{ return one() + 1; }}\n#endif", macro);
        EXPECT_PRED2(has, ptx_of(helper + kernel), "_Z1kPi");
        EXPECT_PRED2(has, ptx_of("#include <windows.h>\n" + helper + kernel), "_Z1kPi");
    }
}

TEST_P(RealFiles, ThePreprocessorDecidesWhatIsIncluded) {
    write("a $b/asked.h", "");
    write("a $b/sub/named.h", "#include \"../../other/math.h\"\n");
    write("other/math.h", "#pragma once\nconstexpr int far = 4000;\n");
    write("a $b/late.h", "constexpr int late = 200;\n");
    write("a $b/unused.h", "");
    const HandWrittenModule built = build(R"(
        #define QUOTED(name) #name
        #include QUOTED(sub/named.h)
        /* why */ #include <late.h>
        // #include "unused.h"
        #if __has_include("asked.h")
        __global__ void k(int* a) { a[0] = far + late + 42; }
        #endif)");
    EXPECT_PRED2(has, built.module.images.at(0).data, "4242");
    EXPECT_EQ(built.module.included_files.size(), 4U);
}

TEST_P(RealFiles, EachBranchHasItsFiles) {
    write("a $b/new.h", "#define VALUE 4242\n");
    write("a $b/in/old.h", "#include \"..\\old.h\"\n");
    write("a $b/old.h", "#define VALUE 1717\n");
    const std::string text = "#if __CUDA_ARCH__ == 860\n#include \"new.h\"\n#else\n#include \"in\\old.h\"\n#endif\n"
                             "__global__ void k(int* a) { a[0] = VALUE; }";
    EXPECT_PRED2(has, ptx_of(text, {"-arch=sm_86"}), "4242");
    EXPECT_PRED2(has, ptx_of(text), "1717");
}

TEST_P(RealFiles, AHeaderBesideTheFileDoesNotHideTheSystems) {
    write("a $b/math.h", "constexpr int own = 4242;\n");
    EXPECT_PRED2(has,
                 ptx_of("#include \"math.h\"\n__global__ void k(float* a) { *a = sinf(*a); *(int*)(a + 1) = own; }"),
                 "4242");
}

TEST_P(RealFiles, OddHostTypesAndBytesAreNoObstacle) {
    EXPECT_EQ(kernels_of(build("#include <glob.h>\ntypedef struct { glob_t g; } Files;" + kernel)), Names{"k: 8"});
    EXPECT_PRED2(has, ptx_of("#include <stdio.h>\n__global__ void k() { printf(\"caf\xE9\"); }"), "vprintf");
}

TEST_P(RealFiles, ANewerArchitectureIsTakenIfTheLowestWillNotDo) {
    EXPECT_EQ(build("#if __CUDA_ARCH__ < 800\n#error too old\n#endif" + kernel).module.images.at(0).architecture, 80);
}

TEST_P(RealFiles, AllOfCubMayBeIncluded) {
    EXPECT_PRED2(has, ptx_of(R"(
        #include <cub/cub.cuh>
        __global__ void k(int* a) {
            __shared__ cub::WarpReduce<int>::TempStorage room;
            *a = cub::WarpReduce<int>(room).Sum(a[threadIdx.x] + SHRT_MAX);
        })"),
                 "shfl");
}

TEST_P(RealFiles, TheDeviceRuntimeNeedsNoInclude) {
    if (GetParam() == CompilerChoice::Clang)
        GTEST_SKIP() << "It needs a toolkit's compiler.";
    EXPECT_PRED2(has, ptx_of(kernel + "__global__ void parent(int* a) { k<<<1, 1, 0, cudaStreamTailLaunch>>>(a); }"),
                 "__cudaCDP2LaunchDevice");
}

TEST_P(RealFiles, AWrongTemplateThatOnlyHostCodeLaunchesIsAnError) {
    for (const char* body : {"typo other;", "*a = a->typo;"}) {
        const std::string text = fmt::format("{}template <class T> __global__ void wrong(T* a) {{ {} }}\n"
                                             "int main() {{ wrong<float><<<1, 1>>>(nullptr); }}",
                                             kernel, body);
        EXPECT_PRED2(has, test_support::error_of([&] { build(text); }), "typo");
    }
}

TEST_P(RealFiles, AFileThatDoesNotCompileFailsWithItsDeviceError) {
    const auto failure = [&](const std::string& text) { return test_support::error_of([&] { build(text); }); };
    const std::string message =
        failure("#include <unistd.h>\nvoid host() { oops(); }\n__global__ void k() { typo(); }");
    EXPECT_PRED2(has, message, "typo");
    EXPECT_FALSE(has(message, "oops") || has(message, "unistd")) << message;
    EXPECT_PRED2(has, failure("texture<float, 1> t;\n__global__ void k(float* a) { *a = tex1Dfetch(t, 0); }"),
                 "CUDA 12 removed");
}

INSTANTIATE_TEST_SUITE_P(Compilers, RealFiles,
                         ::testing::Values(CompilerChoice::Nvcc, CompilerChoice::Nvrtc, CompilerChoice::Clang));

const std::string hidden_launch = R"(
    #include <sys/time.h>
    #include <thrust/device_vector.h>
    #include <thrust/sort.h>
    template <class T> __global__ void fill(T* a, T value) { a[threadIdx.x] = value; }
    __global__ void plain() {}
    template <class T> void run() {
        timeval now;
        thrust::device_vector<T> values(gettimeofday(&now, 0) + 32);
        fill<<<1, 32>>>(values.data().get(), T(1));
        thrust::sort(values.begin(), values.end());
    }
    int main() { run<short>(); })";

TEST(Instances, NvccFindsThoseThatClangCannotAndTheyGetTheirTypes) {
    CUDAFY_NEED_COMPILER(CompilerKind::Nvcc)
    const HandWrittenModule built = build_text(hidden_launch, CompilerChoice::Nvcc);
    EXPECT_EQ(kernels_of(built), (Names{"fill: 8 2", "plain:"}));
    EXPECT_EQ(std::ranges::find(built.module.manifest.functions, "fill", &FunctionInfo::name)->parameters.at(1).name,
              "value");
    EXPECT_EQ(built.description.doubtful_templates, Names{});
    EXPECT_EQ(built.module.manifest.variables.size(), 0U);
}

TEST(Instances, WithoutNvccTheDoubtIsTold) {
    EXPECT_EQ(build_text(hidden_launch).description.doubtful_templates, Names{"fill"});
}

} // namespace
} // namespace cudafy
