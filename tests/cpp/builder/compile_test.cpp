#include "../testing/toolkit.h"
#include "builder/compile.h"
#include "builder/edit.h"
#include "builder/loadable.h"
#include "module/cdfy.h"
#include "module/source.h"
#include "toolchain/ptx.h"

namespace cudafy {
namespace {

using namespace cudafy::test_support;

Module kernel_module(const std::string& body = "a[0] = a[1] * a[2] + a[3];") {
    return {.sources = {{"#line 7 \"A.cs\"\nextern \"C\" __global__ void k(float* a) { " + body + " }\n"}}};
}

Compilation ptx_of(const Module& module, int minimum = 0, const CompileSettings& settings = {}) {
    return compile_image(module, ImageKind::Ptx, minimum, settings);
}

using Compile = FakeToolkit;

TEST_F(Compile, ArchitectureIsAMinimum) {
    install_nvcc();
    for (const auto& [asked, given] : {std::pair{0, 75}, {11, 75}, {35, 75}, {80, 80}, {87, 90}, {150, 100}}) {
        const Image image = ptx_of(kernel_module(), asked).image.value();
        EXPECT_EQ(image.architecture, given);
        EXPECT_TRUE(contains(image.data, fmt::format("-arch=sm_{} ", given)));
    }
}

TEST_F(Compile, TheDefaultIsSm70ButAnOlderOneIsHonoured) {
    install_nvcc("echo code > module.out", "12.4");
    for (const auto& [asked, given] : {std::pair{0, 70}, {20, 70}, {50, 50}, {61, 61}})
        EXPECT_EQ(ptx_of(kernel_module(), asked).image.value().architecture, given);
}

TEST_F(Compile, MovedLinesStartNoCompilerButOtherOptionsDo) {
    install_nvcc();
    Module module = kernel_module();
    const Image first = ptx_of(module).image.value();
    const std::string log = nvcc_log();
    module.sources[0].text = replaced(module.sources[0].text, "#line 7", "#line 9");
    EXPECT_EQ(ptx_of(module).image, first);
    EXPECT_EQ(nvcc_log(), log);
    module.options.float_mode = FloatMode::Exact;
    EXPECT_TRUE(contains(ptx_of(module).image.value().data, "-DCUDAFY_FLOAT_EXACT=1 -fmad=false"));
}

TEST_F(Compile, AnotherToolkitMissesTheCache) {
    install_nvcc();
    ptx_of(kernel_module());
    install_nvcc("echo new > module.out", "13.1");
    EXPECT_EQ(ptx_of(kernel_module()).image.value().compiler, "nvcc 13.1");
}

TEST_F(Compile, ToolkitIsFoundByEachVariableAndDespiteADeadPath) {
    const std::string nvcc = platform::real_path(install_nvcc());
    for (const char* variable : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"}) {
        for (const char* other : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"})
            set(other, path("nothing"));
        set(variable, path("toolkit"));
        EXPECT_EQ(find_compiler(CompilerKind::Nvcc, "C:\\CUDA\\v5.5\\bin\\nvcc").compiler->path(), nvcc) << variable;
    }
}

TEST_F(Compile, WithNoToolkitThePlacesTriedAreListed) {
    for (const char* variable : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX", "PATH"})
        set(variable, path("nothing"));
    if (const auto found = find_compiler(CompilerKind::Nvcc).compiler)
        GTEST_SKIP() << "A toolkit is installed at " << found->path();
    const Compilation compilation = ptx_of(kernel_module(), 0, {.choice = CompilerChoice::Nvcc});
    EXPECT_FALSE(compilation.image);
    EXPECT_TRUE(contains(compilation.problems.missing, "CUDA_HOME (" + path("nothing") + ")"));
    EXPECT_TRUE(contains(compilation.problems.missing, "/usr/local/cuda"));
}

TEST_F(Compile, HangIsStoppedAndLeavesNoFiles) {
    platform::create_folder(path("tmp"));
    set("TMPDIR", path("tmp"));
    install_nvcc("sleep 600");
    EXPECT_TRUE(contains(error_of([] { ptx_of(kernel_module(), 0, {.time_limit = std::chrono::milliseconds(200)}); }),
                         "timed out after 200 ms"));
    EXPECT_TRUE(platform::list_folders(path("tmp")).empty());
}

TEST_F(Compile, MegabytesOfErrorsGiveAShortMessage) {
    install_nvcc("echo 'first error'; yes more | head -c 9000000; exit 1");
    const std::string message = error_of([] { ptx_of(kernel_module()); });
    EXPECT_TRUE(contains(message, "first error"));
    EXPECT_LT(message.size(), 100'000U);
}

TEST_F(Compile, OldToolkitAndSilentCompilerAreNamed) {
    install_nvcc("true");
    EXPECT_TRUE(contains(error_of([] { ptx_of(kernel_module()); }), "wrote no code"));
    install_nvcc("true ", "11.8");
    EXPECT_TRUE(contains(ptx_of(kernel_module()).problems.broken, "CUDA 11.8, and Cudafy needs 12.0"));
}

TEST_F(Compile, OldProgramsArgumentsAreTamed) {
    write("my inc/x.h", "int x;");
    Module module{.sources = {{"#include <x.h>\n"}}};
    set_options(module, {.arguments = split_arguments(R"(-m32 -arch=sm_20 -gencode a,b -I"my inc" -DN=\"1\")")},
                path(""));
    EXPECT_EQ(module.options.arguments, std::vector<std::string>{"-DN=\"1\""});
    EXPECT_EQ(module.included_files.size(), 1U);
}

class Loadable : public FakeToolkit {
protected:
    static Module holding(std::vector<Image> images) {
        Module module = kernel_module();
        for (Image& image : images)
            image.key = code_key(compile_unit(module));
        module.images = std::move(images);
        return module;
    }

    static std::string loadable_image(const Module& module, const DeviceTarget& device) {
        return LoadableCode(module, device).whole();
    }

    static Image ptx(int architecture, const char* version = "9.0") {
        return {ImageKind::Ptx, architecture, fmt::format("//\n.version {}\n.target sm_{}\n", version, architecture)};
    }
};

TEST_F(Loadable, CubinBeatsPtxAndAnUnknownNewerGpuGetsTheNewestPtx) {
    const Module module = holding({ptx(75), ptx(90), {ImageKind::Cubin, 80, "cubin"}});
    EXPECT_EQ(loadable_image(module, {86, 13000}), "cubin");
    EXPECT_EQ(loadable_image(module, {75, 13000}), ptx(75).data);
    EXPECT_EQ(loadable_image(module, {310, 19000}), ptx(90).data);
}

TEST_F(Loadable, WithNoCompilerBothVersionsAreNamed) {
    set("CUDAFY_COMPILER", "none");
    EXPECT_TRUE(
        contains(error_of([] { loadable_image(holding({ptx(90)}), {80, 13000}); }), "for sm_90, and the GPU is sm_80"));
    EXPECT_TRUE(contains(error_of([] { loadable_image(holding({ptx(75)}), {80, 12040}); }),
                         "CUDA 13.0, and the driver is for CUDA 12.4"));
    EXPECT_EQ(loadable_image(holding({ptx(75, "8.4")}), {80, 12040}), ptx(75, "8.4").data);
}

TEST_F(Loadable, ATargetKeepsItsLetterAndSuitsOnlyItsOwnGpus) {
    install_nvcc(R"(echo "$*" > module.out)");
    Module module = kernel_module();
    set_options(module, {.arguments = split_arguments("-arch sm_90a -gencode=arch=compute_100f,code=sm_100f")}, ".");
    module.images = {ptx_of(module, 90).image.value()};
    EXPECT_TRUE(contains(loadable_image(module, {90, 13000}), "-ptx -arch=sm_90a "));
    EXPECT_TRUE(contains(loadable_image(module, {100, 13000}), "-cubin -arch=sm_100f "));
    EXPECT_TRUE(contains(loadable_image(module, {80, 13000}), "-cubin -arch=sm_80 "));
}

TEST_F(Loadable, CodeThatDoesNotFitIsRebuiltOnce) {
    install_nvcc(R"(echo "$*" > module.out)", "12.8");
    for (int round = 0; round < 2; ++round)
        EXPECT_TRUE(contains(loadable_image(holding({ptx(75), ptx(90, "8.0")}), {89, 12040}), "-cubin -arch=sm_86"));
    EXPECT_EQ(compiles(), 1);
    EXPECT_TRUE(contains(loadable_image(kernel_module(), {310, 19000}), "-ptx -arch=sm_100"));
}

TEST_F(Loadable, EditedSourceIsCompiled) {
    install_nvcc("cp module.cu module.out");
    Module module = holding({ptx(75)});
    module.sources[0].text += "// edited\n";
    EXPECT_TRUE(contains(loadable_image(module, {90, 13000}), "// edited"));
}

TEST_F(Loadable, ToolkitThatSuitsNeitherDriverNorGpuSaysSo) {
    install_nvcc();
    EXPECT_TRUE(contains(error_of([] { loadable_image(kernel_module(), {90, 12040}); }),
                         "nvcc 13.0 is newer than the driver, which is for CUDA 12.4"));
    EXPECT_TRUE(contains(error_of([] { loadable_image(kernel_module(), {61, 13000}); }),
                         "sm_75 and later, and the GPU is sm_61"));
}

class RealCompiler : public Sandbox, public ::testing::WithParamInterface<CompilerKind> {
protected:
    void SetUp() override {
        REQUIRE_COMPILER(GetParam());
        set("CUDAFY_COMPILER", GetParam() == CompilerKind::Nvcc ? "nvcc" : "nvrtc");
    }
};

TEST_P(RealCompiler, FloatModesReachTheCode) {
    Module module = kernel_module("a[0] = a[1] * a[2] + a[3]; a[4] /= a[5];");
    EXPECT_TRUE(contains(ptx_of(module).image.value().data, "fma.rn"));
    module.options.float_mode = FloatMode::Exact;
    EXPECT_TRUE(contains(ptx_of(module).image.value().data, "mul.rn"));
    module.options.float_mode = FloatMode::Fast;
    EXPECT_TRUE(contains(ptx_of(module).image.value().data, "div.approx"));
}

TEST_P(RealCompiler, AwkwardPathsBuild) {
    for (const std::string name : {"a b'c é,(x);", "a\"b$c`"}) {
        write(name + "/Add.cu", "#include <stdio.h>\n#define VALUE 42.0f\n");
        set("TMPDIR", path(name));
        set("CUDAFY_CACHE_DIR", path(name + "/cache"));
        Module module = kernel_module("a[0] = VALUE;");
        module.sources[0].text.insert(0, "#include \"Add.cu\"\n");
        add_include_folders(module, {path(name)});
        EXPECT_TRUE(compile_image(module, ImageKind::Cubin, 80, {}).image.value().data.starts_with("\177ELF"));
        EXPECT_EQ(platform::list_files(path(name + "/cache")).size(), 1U);
    }
}

TEST_P(RealCompiler, ErrorPointsAtTheUsersLine) {
    EXPECT_TRUE(contains(error_of([] { ptx_of(kernel_module("nonsense();")); }), "A.cs(7)"));
}

TEST_P(RealCompiler, OldModulesAreRebuiltFromTheirSource) {
    EXPECT_TRUE(contains(ptx_of(load_cdfy("fixtures/modules/Tint.cdfy")).image.value().data, ".entry Apply"));
    EXPECT_TRUE(contains(ptx_of(load_cdfy("fixtures/modules/old-layout.cdfy")).image.value().data, "vote.sync.ballot"));
}

INSTANTIATE_TEST_SUITE_P(, RealCompiler, ::testing::Values(CompilerKind::Nvcc, CompilerKind::Nvrtc),
                         [](const auto& info) { return std::string(compiler_name(info.param)); });

using RealNvcc = Sandbox;

TEST_F(RealNvcc, MissingHostCompilerIsNamed) {
    REQUIRE_COMPILER(CompilerKind::Nvcc);
    const std::string nvcc = find_compiler(CompilerKind::Nvcc).compiler->path();
    set("PATH", path("nothing"));
    const Compilation compilation = ptx_of(kernel_module(), 0, {.compiler_path = nvcc});
    if (compilation.image)
        GTEST_SKIP() << "This toolkit brings its own host compiler.";
    EXPECT_TRUE(contains(compilation.problems.broken, "no host compiler"));
}

TEST(Ptx, ATargetThatIsNoArchitectureCountsAsUnknown) {
    EXPECT_EQ(ptx_architecture(".version 1.4\n.target sm_13\n"), 13);
    EXPECT_EQ(ptx_architecture(".version 1.4\n.target sm_1C\n"), 0);
}

TEST_F(RealNvcc, PtxTellsItsNeedsAndItsKernelsResources) {
    REQUIRE_COMPILER(CompilerKind::Nvcc);
    const Image image =
        ptx_of(kernel_module("__shared__ float s[100]; s[threadIdx.x] = a[0]; __syncthreads(); a[1] = s[5];"), 80,
               {.choice = CompilerChoice::Nvcc})
            .image.value();
    EXPECT_EQ(ptx_architecture(image.data), 80);
    EXPECT_LE(driver_needed(image), find_compiler(CompilerKind::Nvcc).compiler->version());
    EXPECT_GE(driver_needed(image), 12000);
    const KernelResources used = kernel_resources(image.data, 80).at(0);
    EXPECT_EQ(used.symbol, "k");
    EXPECT_EQ(used.shared_bytes, 400);
    EXPECT_GT(used.registers, 0);
}

// Each of our types must convert from the real function, once its enum and handle are spelled as we spell them.
TEST_F(RealNvcc, NvrtcDeclarationsMatchTheToolkits) {
    REQUIRE_COMPILER(CompilerKind::Nvcc);
    std::string source = platform::read_file("toolchain/nvrtc_api.h") + R"(
#include <nvrtc.h>
#include <type_traits>
template <class T> struct Ours { using type = T; };
template <> struct Ours<nvrtcProgram> { using type = cudafy::nvrtc::Program; };
template <> struct Ours<nvrtcProgram*> { using type = cudafy::nvrtc::Program*; };
template <class... A> auto ours(nvrtcResult (*)(A...)) -> int (*)(typename Ours<A>::type...);
static_assert(sizeof(nvrtcResult) == sizeof(int) && NVRTC_SUCCESS == 0);
)";
    const std::pair<const char*, const char*> functions[] = {{"Version", "Version"},
                                                             {"GetNumSupportedArchs", "GetNumbers"},
                                                             {"GetSupportedArchs", "GetNumbers"},
                                                             {"CreateProgram", "CreateProgram"},
                                                             {"DestroyProgram", "DestroyProgram"},
                                                             {"CompileProgram", "CompileProgram"},
                                                             {"GetProgramLogSize", "GetSize"},
                                                             {"GetPTXSize", "GetSize"},
                                                             {"GetCUBINSize", "GetSize"},
                                                             {"GetProgramLog", "GetBytes"},
                                                             {"GetPTX", "GetBytes"},
                                                             {"GetCUBIN", "GetBytes"}};
    for (const auto& [function, type] : functions)
        source += fmt::format("static_assert(std::is_same_v<decltype(ours(nvrtc{})), cudafy::nvrtc::{}*>);\n", function,
                              type);
    EXPECT_EQ(error_of([&] { find_compiler(CompilerKind::Nvcc).compiler->compile({source}, {.architecture = 80}); }),
              "(no error)");
}

} // namespace
} // namespace cudafy
