// What makes a function a variant: what it assumes of its launches, and how the host must change them.
#pragma once

#include "ir/expr.h"
#include "ir/launch_maths.h"
#include "manifest/recipe.h"

namespace cudafy::ir {

// An array whose counters each block keeps in shared memory.
struct PrivateCounters {
    Variable* array = nullptr;
    Global* copy = nullptr;
    // What adds the copy to the array, and what it starts as.
    Intrinsic update{};
    std::int64_t start = 0;
};

struct Plan {
    explicit Plan(const LaunchKind& launches, const Recipe& how = {})
        : kind(launches), recipe(how), maths(kind.inputs, kind.known) {}

    LaunchKind kind;
    Recipe recipe;
    LaunchMaths maths;
    // What must hold for the variant to be right. A pass that cannot follow the recipe makes it `never`.
    Formula guard = always;
    bool has_dropped_checks = false;
    bool has_batches = false;

    // Once its threads are reshaped: how much work there is across and down, and how far whole tiles take WorkX and
    // WorkY.
    std::array<Formula, 2> extent{};
    std::array<Formula, 2> work{};
    // The sizes of its own grid and block.
    std::vector<Formula> shape;
    // The values of the parameters that it has after the kernel's own.
    std::vector<Formula> arguments;
    std::vector<PrivateCounters> counters;
    // The code as it was, if a loop was spread whose rounds can fail.
    const Function* unspread = nullptr;

    void require(Formula condition) { guard = maths.both(guard, condition); }
    // Requires it if it is likely, and says so.
    bool assume(Formula condition) {
        const bool is_likely = maths.is_likely(condition);
        require(is_likely ? condition : always);
        return is_likely;
    }
    void give_up() { guard = never; }
    bool is_alive() const { return maths.is_likely(guard); }
};

} // namespace cudafy::ir
