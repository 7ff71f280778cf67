// An operation that may fault, taken apart into what it requires and what it then gives.
#pragma once

#include "ir/builder.h"

namespace cudafy::passes {

struct Requirement {
    ir::Expr* condition = nullptr;
    const ir::Site* site = nullptr;
    // For the fault's record, as 64-bit numbers.
    ir::Expr* index = nullptr;
    ir::Expr* length = nullptr;
    std::uint32_t dimension = 0;
};

struct SplitCheck {
    std::vector<Requirement> requirements;
    ir::Expr* result = nullptr;
};

// The node has a site, and operands that may be evaluated more than once. Nothing if it is of no known kind.
std::optional<SplitCheck> split_check(ir::Builder& build, const ir::Expr& check);

} // namespace cudafy::passes
