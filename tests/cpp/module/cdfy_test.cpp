#include "../testing/sample_module.h"
#include "../testing/sandbox.h"
#include "module/cdfy.h"
#include "module/legacy.h"
#include "module/source.h"
#include "module/xml_text.h"

namespace cudafy {
namespace {

using namespace cudafy::test_support;
using Cdfy = Sandbox;

std::string fixture(const std::string& name) {
    return platform::read_file("fixtures/modules/" + name);
}

std::string refusal(const std::string& bytes) {
    return error_of([&] { read_cdfy(bytes, "M.cdfy"); });
}

TEST_F(Cdfy, EveryFieldSurvivesWriting) {
    EXPECT_EQ(read_cdfy(write_cdfy(sample_module()), ""), sample_module());
    EXPECT_EQ(read_cdfy(write_cdfy({}), ""), Module());
}

TEST_F(Cdfy, TheStoredFileOfThisFormatReads) {
    EXPECT_EQ(read_cdfy(fixture(fmt::format("format-{}.cdfy", cdfy_format_version)), ""), sample_module());
}

TEST_F(Cdfy, Format1ReadsWithAllThatItHeld) {
    Module expected = sample_module();
    FunctionInfo& kernel = expected.manifest.functions[0];
    kernel.source.clear();
    kernel.variants = {{.symbol = "Tint_Apply_restricted", .facts = {.no_overlap = true}}};
    kernel.integers.clear();
    kernel.stored.clear();
    kernel.reach = {};
    kernel.objects.clear();
    kernel.bound_calls.clear();
    kernel.initialized_types.clear();
    expected.manifest.variables[0].row_lengths.clear();
    kernel.stack_bytes = 0;
    kernel.makes_pointers = false;
    expected.is_checked_on_emulator = true;
    expected.manifest.types[0].fields[0].depth = 0;
    expected.site_numbers.clear();
    EXPECT_EQ(read_cdfy(fixture("format-1.cdfy"), ""), expected);
}

TEST_F(Cdfy, Format1ImagesOfASourceWithIncludesStayInUse) {
    Module module = sample_module();
    module.images[0].source_id = module.sources[0].id;
    module.images[1].source_id = "another";
    const std::string other_key = module.images[1].key;
    migrate_format_1(module);
    EXPECT_EQ(module.images[0].key, code_key(compile_unit(module)));
    EXPECT_EQ(module.images[1].key, other_key);
}

TEST_F(Cdfy, RangesAndIndicesMustPointAtSomething) {
    const auto refusal_after = [](const std::function<void(Module&, FunctionInfo&)>& change) {
        Module module = sample_module();
        module.sources[0].id = source_id(module.sources[0].text);
        change(module, module.manifest.functions[0]);
        return refusal(write_cdfy(module));
    };
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.source[1].length = 40; }), "part of the source"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.source[1].length = ~0U; }), "part of the source"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.source[1].offset = 5; }), "order"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.variants[1].source[0].offset = 99; }), "Apply_wide"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.variants[1].source.clear(); }), "variant"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.variants[1].lanes = 0; }), "variant"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.variants[1].formulas.steps[2].second = 2; }), "variant"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.reach.steps[0].first = 8; }), "reach"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.reach.results.push_back(0); }), "reach"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.integers[1].offset = 3; }), "integers"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.objects[1].same_as = 1; }), "captured object"));
    EXPECT_TRUE(contains(refusal_after([](auto&, auto& f) { f.objects[0].lambda = 1; }), "captured object"));
    EXPECT_TRUE(contains(refusal_after([](auto& m, auto&) { m.site_numbers = {1, 2}; }), "numbering"));
}

TEST_F(Cdfy, WhatGitAndEditorsDoChangesNothing) {
    const std::string file = write_cdfy(sample_module());
    const std::string source = encode_base64(sample_module().sources[0].text);
    const std::string variants[] = {
        replaced(file, "\n", "\r\n"),
        "\xEF\xBB\xBF" + file,
        replaced(file, "  ", "\t"),
        replaced(replaced(file, "  ", ""), "\n", ""),
        replaced(file, source, "\n   " + source.substr(0, 21) + "\r\n   " + source.substr(21) + "\n"),
        replaced(file, "<Type>App.Tint<", "<Type>\n App.Tint\n<"),
        replaced(file, "<Functions>", "<!-- note --><Functions>"),
        replaced(file, R"(Float="exact" Checks="true")", "Checks='true'\n Float='exact'"),
        file + "\n\n",
    };
    for (const std::string& variant : variants) {
        ASSERT_NE(variant, file);
        EXPECT_EQ(read_cdfy(variant, ""), sample_module());
    }
}

TEST_F(Cdfy, NoCutOrChangedByteGivesAnotherModule) {
    const std::string file = write_cdfy(sample_module());
    for (size_t at = 0; at + 1 < file.size(); ++at) {
        ASSERT_TRUE(refusal(file.substr(0, at)).starts_with("M.cdfy is ")) << at;
        std::string changed = file;
        changed[at] = static_cast<char>(changed[at] ^ 1);
        if (!refusal(changed).starts_with("M.cdfy is ")) {
            ASSERT_EQ(read_cdfy(changed, ""), sample_module()) << at;
        }
    }
}

TEST_F(Cdfy, RefusalsNameTheCause) {
    const std::string file = write_cdfy(sample_module());
    EXPECT_TRUE(
        contains(refusal(replaced(file, "FormatVersion=\"2\"", "FormatVersion=\"3\"")), "newer format (version 3)"));
    EXPECT_TRUE(contains(refusal(replaced(file, "FormatVersion=\"2\"", "")), "no format version"));
    EXPECT_TRUE(contains(refusal(replaced(file, "Offset=\"4\"", "Offset=\"0\"")), "checksum"));
    EXPECT_TRUE(contains(refusal(file.substr(0, 900)), "cut short"));
    EXPECT_TRUE(contains(refusal(file + file), "something follows"));
    EXPECT_TRUE(contains(refusal(""), "empty"));
    EXPECT_TRUE(contains(refusal("MZ.."), "an assembly"));
    EXPECT_TRUE(contains(refusal("<Project/>"), "no <CudafyModule>"));
    const std::string levels(100'000, 'x');
    EXPECT_TRUE(contains(
        refusal(replaced(file, "<Types>", "<Types>" + replaced(levels, "x", "<a>") + replaced(levels, "x", "</a>"))),
        "nest"));
    const std::string many = replaced(levels, "x", replaced(std::string(20, 'x'), "x", "<a/>"));
    EXPECT_TRUE(contains(refusal(replaced(file, "<Types>", "<Types>" + many)), "limit of 2000000 XML tags"));
    Module wrong = sample_module();
    wrong.manifest.fault_sites[0].kernels = {2};
    EXPECT_TRUE(contains(refusal(write_cdfy(wrong)), "kernel list"));
}

TEST_F(Cdfy, OnlyABuiltModuleReplacesABuiltOne) {
    Module module = sample_module();
    ASSERT_TRUE(save_cdfy(module, path("App.cdfy")));
    EXPECT_FALSE(save_cdfy({}, path("App.cdfy")));
    EXPECT_EQ(load_cdfy(path("App.cdfy")), module);
    module.name = "Rebuilt";
    EXPECT_TRUE(save_cdfy(module, path("App.cdfy")));
    EXPECT_EQ(load_cdfy(path("App.cdfy")), module);
}

TEST_F(Cdfy, Base64IsTheStandardOne) {
    EXPECT_EQ(encode_base64("foob"), "Zm9vYg==");
    EXPECT_EQ(encode_base64("\xFB\xFF"), "+/8=");
    EXPECT_EQ(decode_base64("Zm9v\nYmFy"), "foobar");
    for (const char* bad : {"Zm9vY", "Zm9vYg=", "Zg==Zg==", "Zm9*"})
        EXPECT_FALSE(decode_base64(bad)) << bad;
}

TEST_F(Cdfy, FileOfCudafyNet129Opens) {
    const Module module = read_cdfy(fixture("Tint.cdfy"), "");
    EXPECT_EQ(module.kind, ModuleKind::Legacy);
    EXPECT_EQ(module.manifest.assemblies.at(0).checksum, 413160015U);
    EXPECT_EQ(module.manifest.assemblies.at(0).path, R"(C:\Projects\Tint\Tint.exe)");
    EXPECT_EQ(module.manifest.variables.at(0).symbol, "Gains");
    const std::vector<Parameter>& parameters = module.manifest.functions.at(0).parameters;
    EXPECT_EQ(parameters.at(0).passing, Passing::Thread);
    EXPECT_EQ(parameters.at(1).rank, 2);
    EXPECT_EQ(parameters.at(2).type.kind, ValueKind::Float32);
    EXPECT_TRUE(contains(module.sources.at(0).text, "int imageLen1"));
    EXPECT_EQ(read_cdfy(write_cdfy(module), ""), module);
}

TEST_F(Cdfy, OlderLayoutOpensAndItsPtxIsNotUsed) {
    const Module module = read_cdfy(fixture("old-layout.cdfy"), "");
    EXPECT_EQ(module.images.at(0).architecture, 13);
    EXPECT_TRUE(current_images(module).empty());
    EXPECT_TRUE(contains(compile_unit(module).source, "__ballot_sync(__activemask()"));
}

TEST_F(Cdfy, OldVersionsBinariesAndDummies) {
    const std::string tint = fixture("Tint.cdfy");
    EXPECT_EQ(read_cdfy(replaced(tint, "1.29.0.0", "9.0.0.0"), "").translator, "9.0.0.0");
    EXPECT_TRUE(contains(refusal(replaced(tint, "1.29.0.0", "1.10.0.0")), "1.22 to 1.29"));
    for (const char* name : {"BinaryModule", "BinaryModules"}) {
        const std::string file = replaced(
            tint, "<BinaryModules />",
            fmt::format(R"(<BinaryModules><{0} Platform="x86" Arch="sm_35">Zm9v</{0}></BinaryModules>)", name));
        EXPECT_TRUE(read_cdfy(file, "").images.empty());
        const Image image = read_cdfy(replaced(file, "HasBinary=\"false\"", "HasBinary=\"true\""), "").images.at(0);
        EXPECT_EQ(image, (Image{.kind = ImageKind::Cubin, .architecture = 35, .data = "foo", .key = unusable_key}));
    }
    const Module dummy = read_cdfy(replaced(tint, "IsDummy=\"false\"", "IsDummy=\"true\""), "");
    EXPECT_EQ(dummy.manifest.functions.at(0).parameters.at(1).passing, Passing::Pointer);
    const Module opencl = read_cdfy(replaced(tint, "Language=\"Cuda\"", "Language=\"OpenCL\""), "");
    EXPECT_TRUE(contains(error_of([&] { compile_unit(opencl); }), "only OpenCL"));
}

} // namespace
} // namespace cudafy
