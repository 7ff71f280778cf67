// Which functions reach which. A delegate that names a function counts as reaching it.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

// Each once, in the order of first use.
std::vector<Function*> callees(const Function& function);

// The roots and all that they reach, each after its callees but for recursion.
std::vector<Function*> reachable_from(std::span<Function* const> roots);
inline std::vector<Function*> reachable_from(Function* root) {
    return reachable_from(std::span(&root, 1));
}

// Sets `program.functions` from its roots and their variants, and each function's is_recursive.
// The calls that a function `dispatches` can be left out of the order and of the cycles, as many turn out impossible.
void collect_functions(Program& program, bool with_dispatch = true);

} // namespace cudafy::ir
