// From IL to CUDA C and its manifest. That the result means the same is the differential suite's job.
#include "translated.h"

#include <algorithm>

namespace cudafy::test_support {
namespace {

// Each test translates the class of its own name, from Debug and from Release IL.
class Output : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        const std::string name = ::testing::UnitTest::GetInstance()->current_test_info()->name();
        translation = translate(request_for(GetParam(), name.substr(0, name.find('/'))));
        code = own_code(translation);
    }

    Translation translation;
    std::string code;
};

INSTANTIATE_TEST_SUITE_P(Il, Output, ::testing::Values("Debug", "Release"));

TEST_P(Output, Arrays) {
    EXPECT_TRUE(contains(code, "float tile[64];"));
    EXPECT_TRUE(contains(code, "int digits[5] = {};"));
}

TEST_P(Output, Expressions) {
    EXPECT_TRUE(contains(code, "return cudafy::fused(a + b, c, -(a / b));"));
    // C leaves the order of two operands open.
    EXPECT_TRUE(contains(code, "float t = *x;\n    return t + Take(x);"));
}

TEST_P(Output, Accesses) {
    const auto& copy = translation.manifest.functions.at(0).parameters;
    ASSERT_EQ(copy.size(), 4);
    EXPECT_TRUE(copy[1].read && !copy[1].written);
    EXPECT_TRUE(!copy[2].read && copy[2].written);
    EXPECT_TRUE(!copy[3].read && !copy[3].written);
    EXPECT_TRUE(contains(code, "__restrict__ target"));
    EXPECT_TRUE(contains(code, "__restrict__ source, int sourceLen0, int* board"));
}

TEST_P(Output, ControlFlow) {
    const std::string loops = code.substr(0, code.find("Irreducible"));
    EXPECT_TRUE(contains(loops, "for (int i = 0; i < aLen0; i++) {"));
    EXPECT_TRUE(contains(loops, "while (sum > 10.0f) {"));
    EXPECT_TRUE(contains(loops, "switch (mode) {"));
    EXPECT_FALSE(contains(loops, "goto"));
    EXPECT_TRUE(contains(code, "goto"));
}

std::string refusals_of(const std::string& type) {
    return error_of([&] { translate(request_for("Refused", type)); });
}

TEST(RefusalLine, CheckSizes) {
    EXPECT_TRUE(contains(refusals_of("CheckSizes"), "Refused.cs(9,51): error CDFY0007"));
}

TEST(RefusalLine, CheckLifetimes) {
    EXPECT_TRUE(contains(refusals_of("CheckLifetimes"), "Refused.cs(24,9): error CDFY0008"));
}

TEST(RefusalLine, CheckAlignment) {
    EXPECT_TRUE(contains(refusals_of("CheckAlignment"), "Refused.cs(38,43): error CDFY0019"));
}

TEST(RefusalLine, CheckStaticWrites) {
    EXPECT_TRUE(contains(refusals_of("StaticWrites"), "Refused.cs(46,38): error CDFY0006"));
}

TEST(RefusalLine, ReportRefusals) {
    const std::string refusals = refusals_of("ReportRefusals");
    EXPECT_TRUE(contains(refusals, "Refused.cs(51,40): error CDFY0001"));
    EXPECT_TRUE(contains(refusals, "ReportRefusals.Run -> ReportRefusals.Inner"));
    EXPECT_TRUE(contains(refusals, "Refused.cs(58,9): error CDFY0022"));
    EXPECT_FALSE(contains(refusals, "TickCount"));
}

std::string joined(const Translation& translation, const std::vector<TextRange>& ranges) {
    std::string text;
    for (const TextRange& range : ranges)
        text += translation.source.substr(range.offset, range.length);
    return text;
}

TEST(Pipeline, GivesEachFormOfAKernelOnlyItsOwnCode) {
    const Translation translation = translate({.types = {{FIXTURES "/Release.dll", "Accesses"},
                                                         {FIXTURES "/Release.dll", "Variety"},
                                                         {FIXTURES "/Release.dll", "Foreign"}}});
    const FunctionInfo& copy = *std::ranges::find(translation.manifest.functions, "Copy", &FunctionInfo::name);
    const FunctionInfo& run = *std::ranges::find(translation.manifest.functions, "Variety.Run", &FunctionInfo::name);
    const std::string plain = joined(translation, copy.source);
    const std::string restricted = joined(translation, copy.variants.at(0).source);
    EXPECT_TRUE(contains(plain, "void Copy(") && !contains(plain, "void Copy_restricted("));
    EXPECT_TRUE(contains(restricted, "void Copy_restricted(") && !contains(restricted, "void Copy("));
    for (const char* others : {"Factorial", "struct Point", "Weights", "checked_multiply"}) {
        EXPECT_TRUE(contains(joined(translation, run.source), others)) << others;
        EXPECT_FALSE(contains(plain + restricted, others)) << others;
    }
    EXPECT_TRUE(run.stack_bytes > 0 && copy.stack_bytes == 0);
    EXPECT_TRUE(std::ranges::find(translation.manifest.functions, "Foreign.Run", &FunctionInfo::name)->source.empty());
}

TEST(Pipeline, LeavesNothingToTuneOfAKernelWithForeignCode) {
    const auto kernel_of = [](const char* type) {
        return translate(request_for("Release", type)).manifest.functions.at(0);
    };
    EXPECT_FALSE(kernel_of("Tunable").stored.empty());
    const FunctionInfo foreign = kernel_of("Foreign");
    EXPECT_TRUE(foreign.is_kernel);
    EXPECT_TRUE(foreign.stored.empty());
    EXPECT_TRUE(foreign.variants.empty());
}

TEST(Pipeline, GivesTheSameBytesEachTime) {
    const TranslationRequest request{.assembly = FIXTURES "/Debug.dll"};
    EXPECT_EQ(translate(request).source, translate(request).source);
}

TEST(Pipeline, ShowsEveryStage) {
    for (const std::string_view stage : stage_names())
        EXPECT_TRUE(contains(print_stage(request_for("Release", "Variety"), stage), "Factorial")) << stage;
}

TEST(Pipeline, GivesInsertedCodeTheMarkedEnums) {
    EXPECT_TRUE(contains(translate(request_for("Release", "Foreign")).source,
                         "enum ForeignSide : short {\n    Left = -1,\n    Right = 2,\n};"));
}

TEST(Diagnostics, AreAllInTheManual) {
    const std::string manual = platform::read_file("docs/diagnostics.md");
#define CUDAFY_DIAGNOSTIC(name, number, remedy) EXPECT_TRUE(contains(manual, fmt::format("| CDFY{:04} |", number)));
#include "../../../translator/ir/diagnostics.def"
}

} // namespace
} // namespace cudafy::test_support
