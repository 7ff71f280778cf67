// The loop of a For: `while (HasRound(from, to)) { ... RoundIndex() ... }`.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

struct AnyOrderLoop {
    // Its last statement assigns HasRound, on which it branches.
    Block* header = nullptr;
    const Expr* from = nullptr;
    const Expr* to = nullptr;
    // A round starts at the first, and ends at an edge to the header. There is none if every round faults.
    std::vector<Block*> body;
    Block* after = nullptr;
};

std::optional<AnyOrderLoop> find_any_order_loop(const Function& function);

} // namespace cudafy::ir
