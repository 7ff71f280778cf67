#include "lower/passes.h"

namespace cudafy::passes {

void simplify(ir::Program& program, ir::Function& function) {
    for (bool changed = true; changed;) {
        changed = simplify_flow(program, function);
        changed |= propagate_copies(program, function);
        changed |= remove_dead_code(program, function);
        changed |= split_structs(program, function);
        changed = changed || resolve_sizes(program, function);
    }
}

} // namespace cudafy::passes
