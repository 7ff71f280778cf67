#include "raise/passes.h"

namespace cudafy::passes {

using namespace ir;

void place_globals(Program& program) {
    constexpr std::uint64_t max_constant_bytes = 64 << 10;
    std::uint64_t used = 0;
    for (Global* global : program.symbols.globals) {
        if (global->storage != Storage::Constant) {
            continue;
        }
        const std::uint64_t end = align_up(used, std::max(global->alignment, global->type->alignment)) +
                                  std::uint64_t{global->type->size} * std::max(global->count, 1U);
        if (end <= max_constant_bytes) {
            used = end;
        } else {
            global->storage = Storage::Device;
        }
    }
}

} // namespace cudafy::passes
