// Builds a whole assembly ahead of time, as `cudafy build` and the build step do.
#pragma once

#include "builder/compile.h"
#include "pipeline/translate.h"

namespace cudafy {

struct BuildRequest {
    std::string assembly;
    std::vector<std::string> references;
    // Searched for dummies' files before the current folder and the assembly's.
    std::vector<std::string> include_folders;
    // Each is a minimum. With none, the compiler's lowest is taken.
    std::vector<int> architectures;
    // Adds a cubin beside the PTX of each architecture.
    bool cubins = false;
    CodeOptions options;
    CompileSettings compiler{.choice = CompilerChoice::PreferNvcc};
};

TranslationRequest translation_request(const BuildRequest& request);

// A built module with no members and no source. It takes the project's options to kernels translated at run time.
Module options_module(const BuildRequest& request);

// The assembly's module with source alone, which may have no members.
Module translate_assembly(const BuildRequest& request);

// Adds the images, and returns why any compiler was passed over. If there is no image, none could be used.
// Throws a Compile error if the source does not compile, or if a compiler was forced and cannot be used.
CompilerProblems compile_assembly(Module& module, const BuildRequest& request);

bool has_kernels(const Module& module);
// Throws an Input error if it has none.
void require_kernels(const Module& module, const BuildRequest& request);

// All kernels of a module share 64 KB of constant memory, which those of a whole assembly may exceed.
bool fits_constant_memory(const Module& module);

// The assemblies and included files that gave code.
std::vector<std::string> input_files(const Module& module);

} // namespace cudafy
