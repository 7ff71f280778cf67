#include "optimise/tiles.h"

namespace cudafy::passes {

using namespace ir;

Expr* TileWriter::thread() {
    Expr* rank = index(Intrinsic::ThreadIdxX, 2);
    for (const std::uint32_t axis : {1, 0}) {
        rank = exact(Op::Add, exact(Op::Multiply, rank, integer(function().plan->recipe.block[axis])),
                     index(Intrinsic::ThreadIdxX, axis));
    }
    return rank;
}

void TileWriter::repeat(const char* name, Expr* first, Expr* limit, Expr* step,
                        const std::function<void(Variable*)>& write_round) {
    Variable* counter = assign(end, name, first);
    Block* header = new_block();
    end->exit = jump_to(header);
    Block* round = end = new_block();
    write_round(counter);
    end->statements.push_back(assignment(counter, exact(Op::Add, get(counter), step), {}));
    end->exit = jump_to(header);
    end = new_block();
    branch(header, binary(Op::Less, get(counter), limit), round, end);
    header->unrolling = 1;
}

void TileWriter::run(std::span<Block* const> blocks, const std::function<Expr*(Expr*)>& replace) {
    end->exit = jump_to(blocks.front());
    end = new_block();
    for (Block* block : blocks) {
        block->exit = block->exit.kind == ExitKind::Return ? jump_to(end) : block->exit;
        for_each_tree(*block, [&](Expr*& tree) { rewrite(tree, replace); });
    }
}

} // namespace cudafy::passes
