#include "module/kernel_names.h"

#include <gtest/gtest.h>

#include <array>

namespace cudafy {
namespace {

using Places = std::vector<KernelPlace>;

FunctionInfo kernel(const char* name, const char* source_name, const char* symbol) {
    return {.name = name, .source_name = source_name, .symbol = symbol, .is_kernel = true};
}

class KernelNames : public testing::Test {
protected:
    const Manifest first_{.functions = {kernel("A.Fill", "Fill", "A_Fill"),
                                        kernel("Copy", "Copy", "Move"),
                                        {.name = "Helper", .source_name = "Helper"}}};
    const Manifest second_{.functions = {kernel("B.Fill", "Fill", "B_Fill"), kernel("Move", "Move", "Move_1")},
                           .deferred = {{.source_name = "Later", .reason = "It needs a size."}}};
    const std::array<const Manifest*, 2> both_{&first_, &second_};
};

TEST_F(KernelNames, ABareNameMeansAllItsNamesakes) {
    EXPECT_EQ(kernels_named(both_, "Fill"), (Places{{0, 0}, {1, 0}}));
    EXPECT_EQ(kernels_named(both_, "B.Fill"), (Places{{1, 0}}));
}

TEST_F(KernelNames, ASymbolCountsOnlyWhereNoKernelHasThatName) {
    EXPECT_EQ(kernels_named(both_, "A_Fill"), (Places{{0, 0}}));
    EXPECT_EQ(kernels_named(both_, "Move"), (Places{{1, 1}}));
}

TEST_F(KernelNames, EachReasonForFindingNoneIsTold) {
    EXPECT_EQ(kernels_named(both_, "Helper"), Places{});
    EXPECT_EQ(why_no_kernel(both_, "Helper", "these"),
              "'Helper' is a device function, not a kernel, so it cannot be launched.");
    EXPECT_EQ(why_no_kernel(both_, "Later", "these"), "Kernel 'Later' was left out of its module. It needs a size.");
    EXPECT_EQ(why_no_kernel(both_, "Other", "these"),
              "There is no kernel 'Other' in these. The kernels are: A.Fill, Copy, B.Fill, Move.");
}

} // namespace
} // namespace cudafy
