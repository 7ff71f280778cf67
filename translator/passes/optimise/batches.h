// Runs the rounds of a loop several at a time, so that their loads are under way together.
#pragma once

#include "analysis/counted_loops.h"

namespace cudafy::passes {

// `for (; counter < bound; counter += step)`, where nothing else changes any of the three.
struct Batching {
    ir::CountedLoop loop;
    ir::Expr* step;
    ir::Expr* bound;
    // How many to run between tests.
    std::int64_t rounds;
    std::vector<const ir::Variable*> own;
};

// For each innermost loop that is short and reads global memory.
std::vector<Batching> plan_batches(ir::Builder& build, const ir::Function& function);

struct Batch {
    // It branches to the first round if a whole batch is left, and else to the loop itself, which runs the rest.
    ir::Block* test;
    // The copy of the loop's blocks for each round. The last goes back to the test.
    std::vector<std::vector<ir::Block*>> rounds;
};
Batch make_batch(ir::Builder& build, ir::Function& function, const Batching& plan);

} // namespace cudafy::passes
