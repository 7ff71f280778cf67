#include "../testing/toolkit.h"
#include "builder/compile.h"
#include "builder/handwritten.h"
#include "builder/loadable.h"
#include "module/cdfy.h"
#include "toolchain/ptx.h"

namespace cudafy {
namespace {

using namespace cudafy::test_support;

Module written_module(const std::string& body, CodeOptions options = {}) {
    return {
        .kind = ModuleKind::HandWritten,
        .options = std::move(options),
        .sources = {{"#line 7 \"A.cs\"\nextern \"C\" __global__ void k(float* a, unsigned* u) { " + body + " }\n"}}};
}

Compilation compiled(const Module& module, ImageKind kind = ImageKind::Ptx) {
    return compile_image(module, kind, 0, {.choice = CompilerChoice::Clang});
}

std::string ptx_of(const std::string& body, CodeOptions options = {}) {
    return compiled(written_module(body, std::move(options))).image.value().data;
}

using BuiltIn = FakeToolkit;

TEST_F(BuiltIn, ItsPtxIsForTheFirstDriverOfCuda12) {
    const Image image = compiled(written_module("a[0] = 1;")).image.value();
    EXPECT_EQ(image.architecture, 70);
    EXPECT_EQ(driver_needed(image), 12000);
}

TEST_F(BuiltIn, AllOnesAsAFloatAreMinusOne) {
    const std::string ptx = ptx_of("int ones = -(u[0] > u[1] | u[2] > u[3]); *(double*)a = ones; u[4] = ones;");
    EXPECT_TRUE(contains(ptx, "0dBFF0000000000000"));
}

TEST_F(BuiltIn, APointerThatMightBeSharedIsStillUsedAsGlobal) {
    const std::string ptx = ptx_of("a[u[1]] = __isShared(a) ? __cvta_generic_to_shared(a) % 16 : 0;");
    EXPECT_NE(ptx.find("cvta.to.global"), ptx.rfind("cvta.to.global")) << "Each parameter needs one.";
}

TEST_F(BuiltIn, FloatModesReachTheCode) {
    const std::string body = "a[0] = a[1] * a[2] + a[3]; a[4] /= a[5]; a[6] = sqrtf(a[6]);";
    for (const char* instruction : {"fma.rn.f32", "div.rn.f32", "sqrt.rn.f32"})
        EXPECT_TRUE(contains(ptx_of(body), instruction));
    EXPECT_TRUE(contains(ptx_of(body, {.float_mode = FloatMode::Exact}), "mul.rn.f32"));
    for (const char* instruction : {"div.approx.ftz", "sqrt.approx.ftz", "sin.approx"})
        EXPECT_TRUE(contains(ptx_of(body + "a[7] = sinf(a[7]);", {.float_mode = FloatMode::Fast}), instruction));
}

TEST_F(BuiltIn, MathsIsLibdevicesButUnsignedMinimaStayUnsigned) {
    EXPECT_TRUE(contains(ptx_of("a[0] = __fadd_rz(a[1], a[2]);"), "add.rz.f32"));
    EXPECT_TRUE(contains(ptx_of("a[0] = expf(a[1]);"), "ex2.approx"));
    EXPECT_TRUE(contains(ptx_of("u[0] = min(u[1], u[2]);"), "min.u32"));
}

TEST_F(BuiltIn, AConstantThatIsOutOfRangeStillSaturates) {
    EXPECT_TRUE(contains(ptx_of("u[0] = __float2uint_rz(-1.0f);"), "cvt.rzi.u32.f32"));
    EXPECT_TRUE(contains(ptx_of("u[0] = __double2ll_rz(1e30) >> 32;"), "cvt.rzi.s64.f64"));
}

TEST_F(BuiltIn, ErrorsNameTheirCause) {
    EXPECT_TRUE(contains(error_of([] { ptx_of("nonsense();"); }), "A.cs:7"));
    EXPECT_TRUE(contains(error_of([] { ptx_of("extern __device__ void lost(); lost();"); }), "'lost' is called"));
    EXPECT_TRUE(contains(compiled(written_module(""), ImageKind::Cubin).problems.broken, "A cubin needs"));
    EXPECT_TRUE(
        contains(compiled(written_module("", {.arguments = {"-maxrregcount=9"}})).problems.broken, "-maxrregcount"));
}

TEST_F(BuiltIn, ItStepsInWhereTheModuleAndTheToolkitAreNewerThanTheDriver) {
    install_nvcc();
    set("CUDAFY_COMPILER", "");
    Module module = written_module("a[0] = 1;");
    module.images = {compile_image(module, ImageKind::Ptx, 0, {.choice = CompilerChoice::Nvcc}).image.value()};
    module.images[0].data = ".version 9.0\n.target sm_75\n";
    EXPECT_TRUE(contains(LoadableCode(module, {86, 12000}).whole(), ".version 8.0\n.target sm_86"));
}

TEST_F(BuiltIn, TheAssemblerTakesItsPtxForHandWrittenAndOldModules) {
    REQUIRE_COMPILER(CompilerKind::Nvcc);
    std::vector<Module> modules{load_cdfy("fixtures/modules/Tint.cdfy"), load_cdfy("fixtures/modules/old-layout.cdfy")};
    for (const char* file :
         {"fixtures/handwritten/libraries.cu", "fixtures/handwritten/habits.cu", "fixtures/check/correct.cu"})
        modules.push_back(
            build_hand_written({.bytes = platform::read_file(file), .path = file, .compiler = {CompilerChoice::None}})
                .module);
    for (const Module& module : modules)
        EXPECT_FALSE(kernel_resources(compiled(module).image.value().data, 90).empty()) << module.name;
}

} // namespace
} // namespace cudafy
