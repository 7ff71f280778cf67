// Turns a kernel into the function that the engine calls, for one thread so far, and flattens its calls.
#pragma once

#include "contract/native_abi.h"

namespace llvm {
class Function;
}

namespace cudafy::emulator {

// Adds an Entry that unpacks the arguments and calls the kernel. Sets `info.argument_bytes`.
llvm::Function& add_entry(llvm::Function& kernel, KernelInfo& info);

// Marks for inlining all that the entry reaches, except recursive functions and what would grow too large.
void choose_inlining(llvm::Function& entry, bool is_translated);

} // namespace cudafy::emulator
