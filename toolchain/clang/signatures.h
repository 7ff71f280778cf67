// Reads kernels, variables, host functions and the layouts of their types from a syntax tree, which may have errors.
#pragma once

#include "toolchain/outline.h"

#include <functional>
#include <optional>

namespace clang {
class ASTContext;
class SourceLocation;
} // namespace clang

namespace cudafy::handwritten {

// Gives nothing for a location outside the user's files.
using RangeFinder = std::function<std::optional<TextRange>(clang::SourceLocation)>;

// Fills the outline's names, instantiations, manifest, host functions and enums.
void read_signatures(clang::ASTContext& context, const RangeFinder& find_range, Outline& outline);

} // namespace cudafy::handwritten
