#include "analysis/dominators.h"

namespace cudafy::ir {

Dominators::Dominators(const Function& function) : parents_(function.blocks.size()) {
    const auto common = [&](Block* a, Block* b) {
        while (a != b) {
            Block*& later = a->id > b->id ? a : b;
            later = parents_[later->id];
        }
        return a;
    };
    for (bool changed = true; changed;) {
        changed = false;
        for (const Block* block : function.blocks) {
            Block* parent = nullptr;
            for (Block* predecessor : block->predecessors) {
                if (predecessor->id == 0 || parents_[predecessor->id]) {
                    parent = parent ? common(parent, predecessor) : predecessor;
                }
            }
            changed |= parent != parents_[block->id];
            parents_[block->id] = parent;
        }
    }
}

bool Dominators::dominates(const Block* above, const Block* block) const {
    while (block->id > above->id) {
        block = parents_[block->id];
    }
    return block == above;
}

} // namespace cudafy::ir
