#include "analysis/independence.h"
#include "ir/call_graph.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

namespace cudafy::passes {

void find_reach(ir::Program&, ir::Function&) {}

} // namespace cudafy::passes
