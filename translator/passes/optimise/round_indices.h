// The elements that a round picks by its own index. One test of the loop's range can stand for all their checks, which
// would keep neighbouring rounds from sharing an access.
#pragma once

#include "analysis/any_order_loop.h"
#include "ir/builder.h"

#include <unordered_map>

namespace cudafy::passes {

class RoundIndices {
public:
    // `body` is the loop's, or a copy of it.
    RoundIndices(const ir::AnyOrderLoop& loop, std::span<ir::Block* const> body);

    // Adds to the condition that the whole range lies within each of those arrays.
    ir::Expr* also_in_range(ir::Builder& build, ir::Expr* condition) const;
    void drop_checks(ir::Builder& build) const;

private:
    bool is_round_index(const ir::Expr& value) const;
    bool is_covered(const ir::Expr& node) const;

    const ir::AnyOrderLoop& loop_;
    std::span<ir::Block* const> body_;
    // The value of each variable that the body assigns, or null if it has several.
    std::unordered_map<const ir::Variable*, const ir::Expr*> assigned_;
};

} // namespace cudafy::passes
