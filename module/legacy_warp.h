// Lets CUDA C from CUDAfy.NET's time call __shfl, __ballot, __any and __all without a mask.
#pragma once

#include "toolchain/compile_unit.h"

namespace cudafy {

// Puts a definition of each one that the unit calls before its source.
void define_old_warp_functions(CompileUnit& unit);

} // namespace cudafy
