#include "analysis/loops.h"

#include <algorithm>

namespace cudafy::ir {

Loops::Loops(const Function& function, const Dominators& dominators)
    : innermost_(function.blocks.size()), outer_(function.blocks.size()) {
    // Inner headers come later in the order, and are done first.
    for (auto at = function.blocks.rbegin(); at != function.blocks.rend(); ++at) {
        const Block* header = *at;
        std::vector<const Block*> work;
        std::ranges::copy_if(header->predecessors, std::back_inserter(work), [&](const Block* from) {
            return from->id >= header->id && dominators.dominates(header, from);
        });
        if (!work.empty()) {
            innermost_[header->id] = header;
        }
        while (!work.empty()) {
            const Block* block = work.back();
            work.pop_back();
            if (const Block* known = innermost(block)) {
                while (outer(known)) {
                    known = outer(known);
                }
                if (known == header) {
                    continue;
                }
                outer_[known->id] = header;
                block = known;
            } else {
                innermost_[block->id] = header;
            }
            work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
        }
    }
}

bool Loops::contains(const Block* header, const Block* block) const {
    const Block* loop = innermost(block);
    while (loop && loop != header) {
        loop = outer(loop);
    }
    return loop != nullptr;
}

Block* Loops::latch(const Block* header) const {
    const auto is_inside = [&](const Block* from) { return contains(header, from); };
    return std::ranges::count_if(header->predecessors, is_inside) == 1
               ? *std::ranges::find_if(header->predecessors, is_inside)
               : nullptr;
}

std::vector<Block*> Loops::blocks(const Function& function, const Block* header) const {
    std::vector<Block*> inside;
    std::copy_if(function.blocks.begin() + header->id, function.blocks.end(), std::back_inserter(inside),
                 [&](const Block* block) { return contains(header, block); });
    return inside;
}

bool is_in_cycle(const Function& function, const Block* block) {
    std::vector<bool> seen(function.blocks.size());
    std::vector<Block*> stack = block->exit.targets;
    while (!stack.empty()) {
        const Block* next = stack.back();
        stack.pop_back();
        if (!seen[next->id]) {
            seen[next->id] = true;
            stack.insert(stack.end(), next->exit.targets.begin(), next->exit.targets.end());
        }
    }
    return seen[block->id];
}

} // namespace cudafy::ir
