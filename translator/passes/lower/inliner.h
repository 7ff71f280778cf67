// Puts a copy of a function's body in the place of a call.
#pragma once

#include "ir/program.h"

namespace cudafy::passes {

// `call` is an Assign or Evaluate of a Call, to be run at the end of `block`, whose exit this sets.
// Gives the block in which the caller goes on. The caller's blocks must be ordered again afterwards.
ir::Block* inline_call(ir::Program& program, ir::Function& caller, ir::Block& block, const ir::Statement& call);

} // namespace cudafy::passes
