// Guesses at what will make a kernel faster. The passes refuse what would be wrong, and timing finds what is slow.
#pragma once

#include "ir/program.h"

namespace cudafy::passes {

// The function is a variant whose facts have been applied.
std::vector<Recipe> first_recipes(const ir::Function& variant);
std::vector<Recipe> nearby_recipes(const ir::Function& variant, const Recipe& best);

} // namespace cudafy::passes
