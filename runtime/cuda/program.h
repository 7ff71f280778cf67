// A module loaded on a GPU, with its kernels.
#pragma once

#include "cuda/graph.h"

namespace cudafy::cuda {

// Translated code is loaded by kernel, when it is launched; other code is loaded now, and compiled if need be.
// The arguments outlive the program.
std::unique_ptr<Program> load_program(Device& device, const PrimaryContext& context, const Capture& capture,
                                      const Module& module);

} // namespace cudafy::cuda
