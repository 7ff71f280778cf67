// Loops of the form `for (; counter < bound; counter += step)`, with any comparison and with + or -.
#pragma once

#include "ir/builder.h"

namespace cudafy::ir {

struct CountedLoop {
    // The header, which makes the test, is first.
    std::vector<Block*> blocks;
    // Nothing in the loop assigns it but the step, which ends each round.
    Variable* counter = nullptr;
    // The comparison that holds in each round, with the counter on its left.
    Op test = Op::Less;
    const Expr* bound = nullptr;
    // The Add or Subtract, whose first operand is the counter.
    Expr* step = nullptr;
};

std::vector<CountedLoop> find_counted_loops(const Function& function);

bool only_reads(const CountedLoop& loop);

// What an invariant form may have besides.
struct Freedoms {
    bool may_load = false;
    // The loop's counter, as it is before the step.
    bool may_count = false;
};

// A new expression that gives, at the start of any round, the value that `expr` has in every round. Null if that may
// change, or if computing it has an effect.
Expr* invariant_form(Builder& build, const Function& function, const CountedLoop& loop, const Expr& expr,
                     Freedoms freedoms = {});

} // namespace cudafy::ir
