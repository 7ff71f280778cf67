#include "analysis/points_to.h"
#include "lower/passes.h"

namespace cudafy::passes {

void analyze_pointers(ir::Program& program) {
    find_accesses(program.functions);
}

} // namespace cudafy::passes
