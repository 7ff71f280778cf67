// Finds the CUDA toolkit's parts on this machine.
#pragma once

#include "toolchain/compiler.h"

#include <optional>
#include <string>
#include <vector>

namespace cudafy {

struct CompilerSearch {
    // Null when none was found.
    std::shared_ptr<const Compiler> compiler;
    // The places that gave none.
    std::vector<std::string> tried;
};

// Looks at `hint` (a program, a library or a folder), CUDA_PATH, CUDA_HOME, the conda prefix, the system's search
// path and the usual folders of an installation.
CompilerSearch find_compiler(CompilerKind kind, const std::string& hint = {});

// A sentence that lists the places tried.
std::string not_found_message(CompilerKind kind, const CompilerSearch& search);

// The path of a toolkit program, such as "nvcc" or "ptxas", from the same places.
std::optional<std::string> find_toolkit_program(const std::string& name);

} // namespace cudafy
