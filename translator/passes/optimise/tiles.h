// Writes new code round a merged variant's own, whose blocks then each take many tiles.
#pragma once

#include "optimise/editor.h"

#include <functional>

namespace cudafy::passes {

class TileWriter : public Editor {
public:
    // It starts in a new entry.
    TileWriter(ir::Program& program, ir::Function& function) : Editor(program, function), end(new_entry()) {}

    // Where the next code goes.
    ir::Block* end;

    // Counts the block's threads from 0.
    ir::Expr* thread();
    void repeat(const char* name, ir::Expr* first, ir::Expr* limit, ir::Expr* step,
                const std::function<void(ir::Variable*)>& write_round);
    // Runs the blocks, with what `replace` makes of each node, and goes on where they returned.
    void run(std::span<ir::Block* const> blocks, const std::function<ir::Expr*(ir::Expr*)>& replace);
};

} // namespace cudafy::passes
