// The way into libcudafy_llvm.so, which holds Clang and LLVM and is loaded on first use.
// The two libraries are built together, so C++ types and cudafy::Error pass between them.
#pragma once

// Declares a function of that library. Its name must start with cudafy_llvm_.
#define CUDAFY_LLVM_EXPORT extern "C" __attribute__((visibility("default")))

// A pointer to a function declared that way. Throws a Compile error if the library cannot be loaded.
#define CUDAFY_LLVM_FUNCTION(name) reinterpret_cast<decltype(&(name))>(::cudafy::llvm_library_symbol(#name))

namespace cudafy {

void* llvm_library_symbol(const char* name);

} // namespace cudafy
