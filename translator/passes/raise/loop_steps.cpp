#include "raise/loop_steps.h"

#include "analysis/loops.h"
#include "ir/flow.h"

namespace cudafy::passes {

using namespace ir;

namespace {

constexpr std::size_t max_step_statements = 2;

// How many statements at the end of the latch advance the loop.
std::size_t count_steps(const Block& latch, const Expr& condition) {
    std::size_t count = 0;
    bool affects_condition = false;
    for (auto at = latch.statements.rbegin(); at != latch.statements.rend() && count < max_step_statements;
         ++at, ++count) {
        if (!at->assigns() || !mentions(*at->value, at->variable) || at->variable->type->is_struct() ||
            (count != 0 && (at->location.line != latch.statements.back().location.line || !is_binary(at->value->op) ||
                            !at->value->operands[1]->is_constant()))) {
            break;
        }
        affects_condition |= mentions(condition, at->variable);
    }
    return affects_condition ? count : 0;
}

} // namespace

std::set<const Block*> separate_steps(Program& program, Function& function) {
    const Loops loops(function, Dominators(function));
    std::vector<std::pair<Block*, std::size_t>> latches;
    for (const Block* header : function.blocks) {
        Block* latch = loops.is_header(header) ? loops.latch(header) : nullptr;
        if (!latch || latch->exit.kind != ExitKind::Jump || !header->statements.empty() ||
            header->exit.kind != ExitKind::Branch ||
            loops.contains(header, header->exit.targets[0]) == loops.contains(header, header->exit.targets[1])) {
            continue;
        }
        if (const std::size_t count = count_steps(*latch, *header->exit.value)) {
            // A loop that does nothing else reads better as a `while`.
            if (count < latch->statements.size() || latch->predecessors != std::vector{function.blocks[header->id]}) {
                latches.emplace_back(latch, count);
            }
        }
    }
    std::set<const Block*> steps;
    for (auto [latch, count] : latches) {
        if (count < latch->statements.size()) {
            Block* step = program.new_block(function, latch->order);
            step->statements.assign(latch->statements.end() - static_cast<std::ptrdiff_t>(count),
                                    latch->statements.end());
            latch->statements.resize(latch->statements.size() - count);
            step->exit = std::exchange(latch->exit, jump_to(step));
            latch = step;
        }
        steps.insert(latch);
    }
    order_blocks(function);
    return steps;
}

} // namespace cudafy::passes
