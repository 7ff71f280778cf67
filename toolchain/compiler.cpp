#include "toolchain/compiler.h"

#include <algorithm>

namespace cudafy {

std::string Compiler::description() const {
    return fmt::format("{} {}", kind() == CompilerKind::Clang ? "Clang for CUDA" : compiler_name(kind()),
                       cuda_version_text(version()));
}

int Compiler::architecture_from(int minimum) const {
    const auto found = std::ranges::lower_bound(architectures(), minimum);
    return found == architectures().end() ? architectures().back() : *found;
}

int Compiler::architecture_for(int device) const {
    const auto above = std::ranges::upper_bound(architectures(), device);
    return above == architectures().begin() ? 0 : *(above - 1);
}

std::string_view compiler_name(CompilerKind kind) {
    return kind == CompilerKind::Nvcc ? "nvcc" : kind == CompilerKind::Nvrtc ? "NVRTC" : "Clang";
}

std::string cuda_version_text(int version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

} // namespace cudafy
