// Reads the text that ir/print.h writes of functions that still have blocks.
#pragma once

#include "ir/program.h"

namespace cudafy::test_support {

// A line such as `struct Pair(i32 a, f32 b) dissolves` declares a type, and `packed` puts its fields end to end. A
// function is declared before it is called. The roots are the kernels and the last function.
void parse_ir(ir::Program& program, const std::string& text);

} // namespace cudafy::test_support
