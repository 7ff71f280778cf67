#include "../testing/sandbox.h"
#include "module/included_files.h"
#include "module/source.h"
#include "toolchain/staging.h"

#include <set>

namespace cudafy {
namespace {

using namespace cudafy::test_support;

class Sources : public Sandbox {
protected:
    Module with_dummy() {
        Module module{.sources = {{"#include \"Add.cu\"\n"}}, .include_folders = {path("a"), path("b")}};
        module.manifest.includes = {"Add.cu"};
        gather_included_files(module);
        return module;
    }
};

std::string key_of(const std::string& text, const CodeOptions& options = {}) {
    return code_key(compile_unit({.options = options, .sources = {{text}}}));
}

TEST_F(Sources, KeyIgnoresLinesUnlessTheyReachTheCode) {
    const std::string first = "#line 10 \"A.cs\"\nint a;\n";
    const std::string moved = "  #line 12 \"B.cs\"\nint a;\n#line 13\n";
    EXPECT_EQ(key_of(first), key_of(moved));
    EXPECT_NE(key_of(first, {.line_info = true}), key_of(moved, {.line_info = true}));
    EXPECT_NE(key_of(first, {.debug = true}), key_of(moved, {.debug = true}));
    EXPECT_NE(key_of(first + "int b = __LINE__;"), key_of(moved + "int b = __LINE__;"));
    EXPECT_NE(key_of(first), key_of(first + "int b;"));
}

TEST_F(Sources, EveryOptionIsInTheKey) {
    const CodeOptions all[] = {{},
                               {FloatMode::Exact},
                               {FloatMode::Fast},
                               {.checks = false},
                               {.debug = true},
                               {.line_info = true},
                               {.arguments = {"-DA"}}};
    std::set<std::string> keys;
    for (const CodeOptions& options : all)
        keys.insert(key_of("int a;", options));
    EXPECT_EQ(keys.size(), std::size(all));
}

TEST_F(Sources, IncludedFilesAreCopiedThroughCyclesAndParentFolders) {
    write("b/Add.cu", "\xEF\xBB\xBF # include \"..\\common\\x.h\" // note\r\n#include <stdio.h>\n");
    write("common/x.h", "#pragma once\n#include <Add.cu>\n");
    const CompileUnit unit = compile_unit(with_dummy());
    ASSERT_EQ(unit.headers.size(), 2U);
    const StagedUnit staged(unit);
    EXPECT_TRUE(
        contains(platform::read_file(staged.folder.file(staged.include_folders.at(1) + "/../common/x.h")), "once"));
}

TEST_F(Sources, StagedFilesStayInTheirFolderAndCommandsGetPlainNames) {
    const StagedUnit staged({.headers = {{"/a/$(b)/x y.h", "x"}, {"/a/../../z.h", "z"}},
                             .folder = "/a/c`d",
                             .include_folders = {"/a/$(b)"}});
    EXPECT_EQ(staged.source, "c_60d/module.cu");
    EXPECT_EQ(platform::read_file(staged.folder.file(staged.include_folders.at(0) + "/x y.h")), "x");
    EXPECT_EQ(staged.include_folders.at(0), "_24_28b_29");
    EXPECT_EQ(platform::read_file(staged.folder.file("_2e_2e/_2e_2e/z.h")), "z");
}

TEST_F(Sources, EditedOrShadowedFileIsAChangeAndAMissingOneIsNot) {
    write("b/Add.cu", "#include \"x.h\"\n");
    write("b/x.h", "int a;");
    const Module module = with_dummy();
    EXPECT_FALSE(files_changed(module, {}));
    write("b/x.h", "int b;");
    EXPECT_TRUE(files_changed(module, {}));
    platform::remove_file(path("b/x.h"));
    EXPECT_FALSE(files_changed(module, {}));
    write("moved/Add.cu", "#include \"x.h\"\n");
    write("moved/x.h", "int a;");
    EXPECT_FALSE(files_changed(module, {path("moved")}));
    write("a/Add.cu", "int c;");
    EXPECT_TRUE(files_changed(module, {}));
}

TEST_F(Sources, MissingDummyFileNamesThePlacesTried) {
    const std::string message = error_of([&] { compile_unit(with_dummy()); });
    EXPECT_TRUE(contains(message, "Add.cu"));
    EXPECT_TRUE(contains(message, path("b")));
}

TEST_F(Sources, ImageGoesStaleWithItsSourceOrOptions) {
    Module module{.sources = {{"int a;"}}, .images = {{.key = key_of("int a;")}}};
    EXPECT_EQ(current_images(module).size(), 1U);
    module.options.checks = false;
    EXPECT_TRUE(current_images(module).empty());
    module.sources.clear();
    EXPECT_EQ(current_images(module).size(), 1U);
}

} // namespace
} // namespace cudafy
