// Bound globals: what a kernel's thread has for itself, and any function may use.
#pragma once

#include "ir/program.h"

namespace cudafy::passes {

// Puts what the kernel binds in the place of its own uses, and drops each Bind that no callee needs. Tells whether
// anything changed.
bool use_bindings(ir::Program& program, ir::Function& kernel);

// For a pass that adds Bound globals late: binds them, and finds the effects and Accesses again.
void settle_bindings(ir::Program& program);

// The statement by which a kernel says where the global is.
ir::Statement binding(ir::Program& program, ir::Global* global, ir::Expr* address);

// The loop's parameter that holds the address of its workspace, which this adds if there is none.
ir::Variable* workspace_of(ir::Program& program, ir::Function& loop);

// Puts the statements before all others of the function.
void start_with(ir::Function& function, const std::vector<ir::Statement>& statements);

} // namespace cudafy::passes
