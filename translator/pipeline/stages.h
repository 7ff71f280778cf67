// The translator's stages, in order.
#pragma once

#include "ir/program.h"
#include "manifest/request.h"

#include <variant>

namespace cudafy {

struct Stage {
    using OnProgram = void (*)(ir::Program&, const TranslationRequest&);
    using OnFunction = void (*)(ir::Program&, ir::Function&);

    std::string_view name;
    std::variant<OnProgram, OnFunction> run;
    // It adds refusals, facts or names at most, so the IR needs no validating after it.
    bool only_inspects = false;
};

std::span<const Stage> stages();
void run_stages(std::span<const Stage> stages, ir::Program& program, const TranslationRequest& request);

} // namespace cudafy
