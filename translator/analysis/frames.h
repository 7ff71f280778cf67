// How much of a thread's stack its arrays and structs take. The compiler adds room for registers.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

// How far recursion may take a GPU thread's stack below its kernel's frame.
inline constexpr std::uint32_t recursion_bytes = 16 << 10;

std::uint64_t frame_bytes(const Function& function);

} // namespace cudafy::ir
