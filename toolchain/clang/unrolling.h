// LLVM unrolls far less than nvcc, and so leaves small arrays in local memory that nvcc keeps in registers.
#pragma once

namespace llvm {
class Function;
}

namespace cudafy {

// Asks for each short loop of known length to be unrolled whole, unless the source has asked for something.
void ask_for_unrolling(llvm::Function& function);

} // namespace cudafy
