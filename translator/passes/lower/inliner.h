// Puts a copy of a function's body in the place of a call.
#pragma once

#include "ir/program.h"

#include <functional>

namespace cudafy::passes {

// `call` is an Assign or Evaluate of a Call, to be run at the end of `block`, whose exit this sets.
// Gives the block in which the caller goes on. The caller's blocks must be ordered again afterwards.
ir::Block* inline_call(ir::Program& program, ir::Function& caller, ir::Block& block, const ir::Statement& call);

// Its statements and exits.
std::size_t size_of(const ir::Function& function);

// Inlines the calls of the functions that are wanted, and those that this brings, until the caller has that size.
void inline_where(ir::Program& program, ir::Function& caller, std::size_t most_size,
                  const std::function<bool(const ir::Function&)>& is_wanted);

} // namespace cudafy::passes
