// Variants that are made while a program runs, from a kernel's stored IR.
#pragma once

#include "manifest/recipe.h"

#include <optional>
#include <string_view>

namespace cudafy {

// With its own source. Nothing if the kernel does not allow the recipe for such launches.
std::optional<VariantInfo> specialise(const FunctionInfo& kernel, const LaunchKind& kind, const Recipe& recipe);

// Those worth timing, the likeliest first. One of them leaves the threads as they are, and is always allowed.
std::vector<Recipe> first_recipes(const FunctionInfo& kernel, const LaunchKind& kind);
// Those that differ a little from the fastest of the first.
std::vector<Recipe> nearby_recipes(const FunctionInfo& kernel, const LaunchKind& kind, const Recipe& best);

} // namespace cudafy
