// What code does besides giving a value, and so what may be moved or removed.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

// Of the node alone, without its operands.
Effects own_effects(const Expr& expr);
Effects effects_of(const Expr& expr);
Effects effects_of(const Statement& statement);
// As a caller sees them: a function's writes to its own variables do not count.
Effects effects_of(const Function& function);

inline bool is_removable(const Expr& expr) {
    return (effects_of(expr) & ~effect::reads) == 0;
}

// It may end in an exception.
bool may_fault(const Block& block);

// Whether two pieces of code may run in either order. Two bad indices may: they raise the same exception.
bool commute(Effects first, Effects second);

// Sets each variable's is_in_memory.
void find_taken_addresses(Function& function);

} // namespace cudafy::ir
