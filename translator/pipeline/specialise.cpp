#include "pipeline/specialise.h"

#include "emit/emit.h"
#include "ir/stored.h"
#include "lower/passes.h"
#include "optimise/recipes.h"
#include "pipeline/stages.h"

#include <algorithm>

namespace cudafy {
namespace {

// Runs the stages from the first that optimises up to the one that is named, or to the end.
ir::Function& load(ir::Program& program, const FunctionInfo& kernel, const LaunchKind& kind, const Recipe& recipe,
                   std::string_view end = {}) {
    ir::Function& variant = ir::load_kernel(program, kernel.stored);
    variant.name = kernel.symbol + "_tuned";
    variant.plan = std::make_shared<ir::Plan>(kind, recipe);
    variant.plan->require(variant.plan->maths.has_known_inputs());
    passes::analyze_pointers(program);
    run_stages(
        {std::ranges::find(stages(), "make-variants", &Stage::name), std::ranges::find(stages(), end, &Stage::name)},
        program, {});
    return variant;
}

} // namespace

std::optional<VariantInfo> specialise(const FunctionInfo& kernel, const LaunchKind& kind, const Recipe& recipe) {
    ir::Program program;
    load(program, kernel, kind, recipe);
    if (program.roots.empty()) {
        return std::nullopt;
    }
    emit::Output output = emit::emit_program(program);
    VariantInfo& variant = output.manifest.functions.front().variants.front();
    variant.source.clear();
    variant.own_source = std::move(output.source);
    return std::move(variant);
}

std::vector<Recipe> first_recipes(const FunctionInfo& kernel, const LaunchKind& kind) {
    ir::Program program;
    return passes::first_recipes(load(program, kernel, kind, {}, "place-work"));
}

std::vector<Recipe> nearby_recipes(const FunctionInfo& kernel, const LaunchKind& kind, const Recipe& best) {
    ir::Program program;
    return passes::nearby_recipes(load(program, kernel, kind, {}, "place-work"), best);
}

} // namespace cudafy
