// What trials have found, kept in the cache for each kernel, kind of launch and card.
#pragma once

#include "variants/trial.h"

namespace cudafy::variants {

struct CachedChoice {
    // None if the built code is best.
    std::optional<Recipe> recipe;
    std::string reason;
};

std::optional<CachedChoice> find_choice(const KernelForms& forms, const LaunchKind& kind);
void keep_choice(const KernelForms& forms, const LaunchKind& kind, const CachedChoice& choice);

} // namespace cudafy::variants
