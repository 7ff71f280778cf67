#include "ir/builder.h"
#include "ir/flow.h"
#include "raise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

bool is_private(const Block* block) {
    return block->predecessors.size() == 1;
}

bool fit(const Expr& first, const Expr& second) {
    return node_count(first) + node_count(second) <= max_tree_nodes;
}

// Two tests in a row that share a target.
bool join_tests(Builder& build, Block& block, std::size_t side) {
    Exit& outer = block.exit;
    const Block* next = outer.targets[side];
    Block* shared = outer.targets[1 - side];
    const Exit& inner = next->exit;
    if (!is_private(next) || !next->statements.empty() || inner.kind != ExitKind::Branch ||
        (inner.targets[0] != shared && inner.targets[1] != shared) || !fit(*outer.value, *inner.value)) {
        return false;
    }
    const bool leaves_when_true = inner.targets[0] == shared;
    Expr* first = side == 0 ? outer.value : build.negation(outer.value);
    Expr* second = leaves_when_true ? build.negation(inner.value) : inner.value;
    outer.value = build.binary(Op::AndAlso, first, second);
    outer.targets = {inner.targets[leaves_when_true ? 1 : 0], shared};
    return true;
}

Expr* choice(Builder& build, const Exit& branch, Expr* then, Expr* otherwise) {
    return comes_before(branch.targets[0], branch.targets[1])
               ? build.make(Op::Select, then->type, {branch.value, then, otherwise})
               : build.make(Op::Select, then->type, {build.negation(branch.value), otherwise, then});
}

// Both ways assign one variable of the compiler's, and meet again.
bool join_assignments(Builder& build, Block& block) {
    const Block* then = block.exit.targets[0];
    const Block* otherwise = block.exit.targets[1];
    const auto is_arm = [](const Block* arm) {
        return is_private(arm) && arm->statements.size() == 1 && arm->statements[0].assigns() &&
               arm->exit.kind == ExitKind::Jump;
    };
    if (!is_arm(then) || !is_arm(otherwise) || then->exit.targets != otherwise->exit.targets) {
        return false;
    }
    const Statement& first = then->statements[0];
    const Statement& second = otherwise->statements[0];
    if (first.variable != second.variable || first.variable->is_named || first.variable->is_in_memory ||
        !fit(*first.value, *second.value)) {
        return false;
    }
    block.statements.push_back(
        assignment(first.variable, choice(build, block.exit, first.value, second.value), block.exit.location));
    block.exit = then->exit;
    return true;
}

// `if (a) return b; return false;` was `return a && b;`.
bool join_returns(Builder& build, Block& block) {
    const Exit& then = block.exit.targets[0]->exit;
    const Exit& otherwise = block.exit.targets[1]->exit;
    const auto is_arm = [](const Block* arm) {
        return arm->statements.empty() && arm->exit.kind == ExitKind::Return && arm->exit.value &&
               (is_private(arm) || arm->exit.value->is_constant());
    };
    if (!is_arm(block.exit.targets[0]) || !is_arm(block.exit.targets[1]) || !fit(*then.value, *otherwise.value) ||
        (!then.value->type->is_bool() && then.location.line != otherwise.location.line)) {
        return false;
    }
    Expr* value = choice(build, block.exit, build.clone(then.value), build.clone(otherwise.value));
    block.exit = {.kind = ExitKind::Return, .value = value, .location = block.exit.location};
    return true;
}

} // namespace

bool form_conditionals(Program& program, Function& function) {
    Builder build(program);
    bool changed = false;
    // From the end, so that inner conditionals come first. A join never adds a predecessor, so the lists stay safe.
    for (auto block = function.blocks.rbegin(); block != function.blocks.rend(); ++block) {
        const Exit& exit = (*block)->exit;
        while (exit.kind == ExitKind::Branch && exit.targets[0] != exit.targets[1] &&
               (join_tests(build, **block, 0) || join_tests(build, **block, 1) || join_assignments(build, **block) ||
                join_returns(build, **block))) {
            changed = true;
        }
    }
    order_blocks(function);
    return changed;
}

} // namespace cudafy::passes
