#include "lower/passes.h"
#include "raise/passes.h"

namespace cudafy::passes {

void form_expressions(ir::Program& program, ir::Function& function) {
    for (bool changed = true; changed;) {
        changed = simplify_flow(program, function);
        changed |= propagate_copies(program, function);
        changed |= remove_dead_code(program, function);
        changed |= nest_expressions(program, function);
        changed |= form_compound_stores(program, function);
        changed |= form_conditionals(program, function);
    }
}

} // namespace cudafy::passes
