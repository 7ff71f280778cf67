// Reads what PTX and cubins say about themselves, and what ptxas says about their kernels.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudafy {

// The number in the .target directive, or 0.
int ptx_architecture(std::string_view ptx);

// The oldest CUDA version, in the driver's form, that knows the .version directive's PTX; 0 if it has none.
int ptx_cuda_version(std::string_view ptx);

struct KernelResources {
    std::string symbol;
    int registers = 0;
    int shared_bytes = 0;
    int local_bytes = 0;
};

// Assembles the PTX with the toolkit's ptxas. Throws a Compile error if there is none or it fails.
std::vector<KernelResources> kernel_resources(const std::string& ptx, int architecture);

} // namespace cudafy
