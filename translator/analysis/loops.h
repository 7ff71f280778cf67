// The natural loops of a function.
#pragma once

#include "analysis/dominators.h"

namespace cudafy::ir {

// A loop is known by its header, the block that its back edges go to.
class Loops {
public:
    Loops(const Function& function, const Dominators& dominators);

    bool is_header(const Block* block) const { return innermost_[block->id] == block; }
    // Null outside all loops.
    const Block* innermost(const Block* block) const { return innermost_[block->id]; }
    const Block* outer(const Block* header) const { return outer_[header->id]; }
    bool contains(const Block* header, const Block* block) const;
    // The only block that goes back to the header, or null.
    Block* latch(const Block* header) const;
    // In order, so the header is first.
    std::vector<Block*> blocks(const Function& function, const Block* header) const;

private:
    std::vector<const Block*> innermost_;
    std::vector<const Block*> outer_;
};

// Also in one that has several ways in, and so is no natural loop.
bool is_in_cycle(const Function& function, const Block* block);

} // namespace cudafy::ir
