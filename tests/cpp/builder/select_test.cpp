#include "../testing/unit_module.h"
#include "builder/select.h"
#include "module/cdfy.h"
#include "module/units.h"

#include <gtest/gtest.h>

namespace cudafy {
namespace {

FunctionInfo kernel(const std::string& type, const std::string& name) {
    return {.name = type + "_" + name,
            .source_name = name,
            .symbol = type + "_" + name,
            .origin = {type, "App"},
            .is_kernel = true};
}

Module built() {
    Module module{.is_built = true};
    Manifest& manifest = module.manifest;
    manifest.functions = {kernel("A", "Add"), kernel("AB", "Add"), kernel("A+Inner", "Scale"), kernel("B", "Add")};
    manifest.variables = {{.name = "A_Table", .field_name = "Table", .origin = {"A", "App"}},
                          {.name = "B_Table", .field_name = "Table", .origin = {"B", "App"}, .kernels = {3}},
                          {.name = "Common", .field_name = "Common", .origin = {"C", "App"}, .kernels = {1, 2}}};
    manifest.fault_sites = {{.kernels = {3}}, {.kernels = {1, 2}}};
    manifest.deferred = {{"Later", {"B", "App"}}};
    return module;
}

template <typename Member>
std::string names(const std::vector<Member>& members) {
    std::string text;
    for (const Member& member : members)
        text += member.name + " ";
    return text;
}

TEST(Select, GivesJustThoseTypesMembersUnderBareNames) {
    const Module module = select_types(built(), {{"A", "App"}});
    EXPECT_EQ(names(module.manifest.functions), "Add Scale ");
    EXPECT_EQ(module.manifest.functions[0].symbol, "A_Add");
    EXPECT_EQ(names(module.manifest.variables), "Table Common ");
    EXPECT_TRUE(module.manifest.deferred.empty());
    EXPECT_FALSE(module.is_built);
}

TEST(Select, FaultSitesKeepTheirNumbersAndFollowTheirKernels) {
    const std::vector<FaultSite> sites = KernelSelector(built()).select(2).manifest.fault_sites;
    EXPECT_EQ(sites, (std::vector<FaultSite>{{}, {.kernels = {0}}}));
}

// Kernel `n` has a fault site, a variable and a struct of its own.
Module of_many_kernels(std::uint32_t count) {
    test_support::UnitModule units;
    Manifest& manifest = units.module.manifest;
    std::string ptx;
    for (std::uint32_t n = 0; n < count; ++n) {
        const ValueType outer{ValueKind::Struct, fmt::format("Outer{}", n), 4, 4};
        const ValueType inner{ValueKind::Struct, fmt::format("Inner{}", n), 4, 4};
        units.kernel(fmt::format("k{}", n)).parameters[0].type = outer;
        units.variant(fmt::format("k{}_alone", n), {.no_overlap = true}, 1);
        units.variable(fmt::format("v{}", n), 1, {n});
        manifest.types.push_back({.type = inner});
        manifest.types.push_back({.type = outer, .fields = {{.type = inner}}});
        manifest.fault_sites.push_back({.line = n, .kernels = {n}});
        ptx += fmt::format(".const .b8 v{0}[4];\n.entry k{0}() {{ }}\n.entry k{0}_alone() {{ }}\n", n);
    }
    units.add_ptx(ptx);
    return units.module;
}

TEST(Select, AKernelIsTheSameWhateverElseItsModuleHolds) {
    EXPECT_EQ(KernelSelector(of_many_kernels(3)).select(2), KernelSelector(of_many_kernels(300)).select(2));
}

TEST(Select, AKernelIsAWholeModuleWithCurrentCode) {
    const Module whole = of_many_kernels(5);
    const Module part = KernelSelector(whole).select(2);
    const FunctionInfo& kernel = part.manifest.functions.at(0);
    ASSERT_TRUE(has_units(part));
    EXPECT_EQ(compile_unit(part, kernel.source).source, compile_unit(whole, whole.manifest.functions[2].source).source);
    EXPECT_EQ(compile_unit(part, kernel.variants.at(0).source).source,
              compile_unit(whole, whole.manifest.functions[2].variants[0].source).source);
    EXPECT_TRUE(
        current_images(part).at(0)->data.ends_with("64\n.const .b8 v2[4];\n.entry k2() { }\n.entry k2_alone() { }\n"));
    EXPECT_EQ(names(part.manifest.variables), "v2 ");
    EXPECT_EQ(part.manifest.types, std::vector(whole.manifest.types.begin() + 4, whole.manifest.types.begin() + 6));
    EXPECT_EQ(part.manifest.fault_sites, (std::vector<FaultSite>{{.line = 2, .kernels = {0}}}));
    EXPECT_EQ(part.site_numbers, std::vector{2U});
    EXPECT_EQ(read_cdfy(write_cdfy(part), ""), part);
}

TEST(Select, AForeignKernelKeepsOnlyItselfWhole) {
    Module whole = of_many_kernels(5);
    whole.manifest.functions[0].source.clear();
    const KernelSelector selector(whole);
    EXPECT_EQ(selector.select(0).sources, whole.sources);
    EXPECT_TRUE(has_units(selector.select(2)));
    EXPECT_LT(selector.select(2).sources.at(0).text.size(), whole.sources.at(0).text.size());
}

TEST(Select, NamesThatStillClashStayQualified) {
    const Module module = select_types(built(), {{"A", "App"}, {"B", "App"}});
    EXPECT_EQ(names(module.manifest.functions), "A_Add Scale B_Add ");
    EXPECT_EQ(module.manifest.deferred.size(), 1U);
}

TEST(Select, SameTypeNameInAnotherAssemblyIsAnotherType) {
    EXPECT_TRUE(select_types(built(), {{"A", "Library"}}).manifest.functions.empty());
}

} // namespace
} // namespace cudafy
