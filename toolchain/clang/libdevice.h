// NVIDIA's maths library, which is embedded as bitcode. Its licence allows it only for NVIDIA's GPUs.
#pragma once

namespace llvm {
class Module;
}

namespace cudafy {

struct MathsOptions {
    int architecture = 0;
    // As nvcc's fast math.
    bool is_fast = false;
};

// Gives each function of our headers the library's body, where it has one, and links in what is then used.
void link_libdevice(llvm::Module& module, MathsOptions options);

} // namespace cudafy
