// Which blocks lie on every way to another.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

class Dominators {
public:
    explicit Dominators(const Function& function);
    // Null for the entry.
    Block* parent(const Block* block) const { return parents_[block->id]; }
    bool dominates(const Block* above, const Block* block) const;

private:
    std::vector<Block*> parents_;
};

} // namespace cudafy::ir
