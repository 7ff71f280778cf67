// Takes part of a built module. The source and the images stay whole, so nothing needs compiling.
#pragma once

#include "module/module.h"

namespace cudafy {

// The members of these types and of the types nested in them, under their bare names where those are unique,
// and the statics that their kernels use.
Module select_types(const Module& built, const std::vector<Origin>& types);

// One kernel, by its index among the functions, and the statics that it uses.
Module select_kernel(const Module& built, std::uint32_t index);

} // namespace cudafy
