// The translator's stages, in order.
#pragma once

#include "ir/program.h"
#include "manifest/request.h"

namespace cudafy {

struct Stage {
    std::string_view name;
    void (*run)(ir::Program&, const TranslationRequest&);
    // It adds refusals, facts or names at most, so the IR needs no validating after it.
    bool only_inspects = false;
};

std::span<const Stage> stages();

} // namespace cudafy
