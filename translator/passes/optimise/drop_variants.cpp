#include "ir/call_graph.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

namespace cudafy::passes {

void drop_variants(ir::Program& program) {
    for (ir::Function* root : program.roots) {
        std::erase_if(root->variants, [](const ir::Function* variant) {
            const ir::Plan& plan = *variant->plan;
            return !plan.is_alive() ||
                   (plan.kind.facts == LaunchFacts() && !plan.has_dropped_checks && !plan.has_batches);
        });
    }
    std::erase_if(program.roots, [](const ir::Function* root) { return root->plan && !is_planned(*root); });
    collect_functions(program);
}

} // namespace cudafy::passes
