// Brings a manifest in line with CUDA C that the translator did not write.
#pragma once

#include "module/module.h"

namespace cudafy {

// For dummy kernels, an edited source and CUDAfy.NET's modules. If the source cannot be parsed, the manifest stays
// as it is: the error shows when the module is compiled.
void read_signatures(Module& module);

} // namespace cudafy
