// Takes the host code out of hand-written CUDA C, so that its kernels compile where the host code would not: without
// Windows' or a library's headers, under NVRTC, and on the emulator.
#pragma once

#include "handwritten/editor.h"
#include "toolchain/outline.h"

namespace cudafy::handwritten {

// Leaves the device code and the declarations that it names, directly or not. Kernel templates that only host code
// instantiated are instantiated at the end. Tells whether Clang reported an error in what is left.
bool remove_host_code(const Outline& outline, Editor& editor);

} // namespace cudafy::handwritten
