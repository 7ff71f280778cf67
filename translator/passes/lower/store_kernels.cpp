#include "ir/stored.h"
#include "lower/passes.h"

namespace cudafy::passes {

void store_kernels(ir::Program& program) {
    for (ir::Function* root : program.roots) {
        root->stored = root->is_kernel ? store_kernel(program, *root) : nullptr;
    }
}

} // namespace cudafy::passes
