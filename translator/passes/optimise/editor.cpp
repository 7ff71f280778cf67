#include "optimise/editor.h"

#include "ir/flow.h"

namespace cudafy::passes {

using namespace ir;

Block* Editor::new_block() {
    return program().new_block(function_, ++order_);
}

Block* Editor::new_entry() {
    Block* entry = new_block();
    entry->exit = jump_to(function_.blocks.front());
    std::swap(function_.blocks.front(), function_.blocks.back());
    return entry;
}

Variable* Editor::assign(Block* block, const char* name, Expr* value) {
    Variable* variable = program().new_variable(function_, value->type, name);
    variable->is_named = !variable->name.empty();
    variable->is_in_memory = false;
    block->statements.push_back(assignment(variable, value, function_.location));
    return variable;
}

void Editor::branch(Block* block, Expr* condition, Block* then, Block* otherwise) const {
    block->exit = {ExitKind::Branch, condition, {then, otherwise}, nullptr, block->exit.location};
}

Expr* Editor::launch_value(Formula formula) {
    Plan& plan = *function_.plan;
    plan.require(plan.maths.both(plan.maths.at_least(formula, INT32_MIN), plan.maths.at_most(formula, INT32_MAX)));
    if (const std::optional<std::int64_t> known = plan.maths.constant_of(formula)) {
        return integer(*known);
    }
    if (std::ranges::count(plan.arguments, formula) == 0) {
        plan.arguments.push_back(formula);
        Variable* parameter = function_.parameters.emplace_back(program().new_variable(function_, int_type(), "given"));
        parameter->is_parameter = parameter->is_named = true;
        parameter->is_in_memory = false;
    }
    return get(function_.parameters.end()[std::ranges::find(plan.arguments, formula) - plan.arguments.end()]);
}

void Editor::limit_work(std::uint32_t axis, Formula extent) {
    Plan& plan = *function_.plan;
    const std::uint32_t tile = plan.recipe.lanes[axis] * plan.recipe.block[axis];
    plan.extent[axis] = extent;
    plan.work[axis] = plan.maths.multiply(plan.maths.divide_up(extent, tile), plan.maths.constant(tile));
    plan.require(plan.maths.at_most(plan.work[axis], INT32_MAX));
    if (plan.work[axis] != extent) {
        Block* entry = new_entry();
        branch(entry, binary(Op::Less, index(Intrinsic::WorkX, axis), launch_value(extent)), entry->exit.targets[0],
               new_block());
    }
    order_blocks(function_);
}

} // namespace cudafy::passes
