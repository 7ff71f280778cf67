#include "analysis/points_to.h"
#include "lower/passes.h"

namespace cudafy::passes {

using namespace ir;

void check_static_writes(Program& program, Function& function) {
    if (!function.accesses->stored_to.contains(place::statics)) {
        return;
    }
    const PointsTo points_to(function);
    for (const Location& location : points_to.static_writes()) {
        function.blocks.front()->statements.push_back(
            program.refusal(Problem::StaticWrite, "A kernel cannot change a static field or its elements", location));
    }
}

} // namespace cudafy::passes
