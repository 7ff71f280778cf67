// Lets the host find kernels and variables that are private to their file.
#pragma once

#include "handwritten/editor.h"
#include "toolchain/outline.h"

namespace cudafy::handwritten {

// Compilers name static and const things, and those in unnamed namespaces, each in its own way, and may drop them.
// With external linkage, all follow one ABI.
void give_external_linkage(const Outline& outline, Editor& editor);

} // namespace cudafy::handwritten
