#include "ir/builder.h"
#include "ir/effects.h"
#include "ir/flow.h"
#include "lower/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

bool fold_exit(Block& block) {
    Exit& exit = block.exit;
    if (exit.kind != ExitKind::Branch && exit.kind != ExitKind::Switch) {
        return false;
    }
    std::size_t taken = 0;
    if (exit.value->is_constant()) {
        const auto value = static_cast<std::uint64_t>(exit.value->bits);
        taken = exit.kind == ExitKind::Branch ? 1 - value : std::min<std::uint64_t>(value, exit.targets.size() - 1);
    } else if (std::ranges::count(exit.targets, exit.targets[0]) == std::ssize(exit.targets)) {
        block.statements.push_back({.value = exit.value, .location = exit.location});
    } else {
        return false;
    }
    exit = jump_to(exit.targets[taken], exit.location);
    return true;
}

bool only_jumps(const Block* block) {
    return block->statements.empty() && block->exit.kind == ExitKind::Jump;
}

// The block itself if the jumps go round for ever.
Block* final_target(Block* block, std::size_t block_count) {
    Block* target = block;
    for (std::size_t steps = 0; only_jumps(target); ++steps) {
        if (steps == block_count) {
            return block;
        }
        target = target->exit.targets[0];
    }
    for (Block* passed = block; passed != target;) {
        passed = std::exchange(passed->exit.targets[0], target);
    }
    return target;
}

// A compiler's variable that only carries a result to the `return` or the `if` that follows.
bool skip_carrier(Builder& build, Block& block) {
    const Block* target = block.exit.kind == ExitKind::Jump ? block.exit.targets[0] : nullptr;
    if (!target || !target->statements.empty() || !target->exit.value || block.statements.empty()) {
        return false;
    }
    const Statement& last = block.statements.back();
    const Exit& exit = target->exit;
    const bool is_negated = exit.value->op == Op::Not;
    if (!last.assigns() || last.variable->is_named ||
        !(is_negated ? exit.value->operands[0] : exit.value)->is_get(last.variable)) {
        return false;
    }
    if (exit.kind == ExitKind::Return) {
        block.exit = {.kind = ExitKind::Return, .value = build.clone(exit.value), .location = last.location};
        return true;
    }
    if (exit.kind == ExitKind::Branch && last.value->is_constant()) {
        Block* next = exit.targets[(last.value->bits != 0) != is_negated ? 0 : 1];
        return std::exchange(block.exit.targets[0], next) != next;
    }
    return false;
}

// As when its finally was an empty Dispose.
bool only_passes_on(const Block& handler) {
    if (handler.exit.kind != ExitKind::Resume || handler.statements.size() != 1) {
        return false;
    }
    const Statement& first = handler.statements.front();
    return first.value && first.value->is(Intrinsic::Caught) && handler.exit.value->is_get(first.variable);
}

bool drop_handler(Block& block) {
    if (!block.handler || (may_fault(block) && !only_passes_on(*block.handler))) {
        return false;
    }
    block.handler = may_fault(block) ? block.handler->handler : nullptr;
    return true;
}

bool can_join(const Block& first, const Block& second) {
    return first.handler == second.handler || !may_fault(first) || !may_fault(second);
}

bool join_blocks(Function& function) {
    bool changed = false;
    for (Block* block : function.blocks) {
        while (block->exit.kind == ExitKind::Jump && block->exit.targets[0]->predecessors.size() == 1 &&
               can_join(*block, *block->exit.targets[0])) {
            Block& next = *block->exit.targets[0];
            if (next.handler != block->handler && may_fault(next)) {
                block->handler = next.handler;
            }
            block->statements.insert(block->statements.end(), next.statements.begin(), next.statements.end());
            block->has_finally |= next.has_finally;
            block->exit = std::exchange(next.exit, {});
            next.statements = {};
            changed = true;
        }
    }
    return changed;
}

} // namespace

bool simplify_flow(Program& program, Function& function) {
    Builder build(program);
    bool changed = false;
    for (Block* block : function.blocks) {
        for (Block*& target : block->exit.targets) {
            Block* final = final_target(target, function.blocks.size());
            changed |= std::exchange(target, final) != final;
        }
        changed |= drop_handler(*block);
        changed |= fold_exit(*block);
        changed |= skip_carrier(build, *block);
    }
    order_blocks(function);
    if (join_blocks(function)) {
        order_blocks(function);
        changed = true;
    }
    return changed;
}

} // namespace cudafy::passes
