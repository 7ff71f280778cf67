#include "ir/copier.h"

#include "ir/flow.h"

namespace cudafy::ir {

Variable* Copier::duplicate(const Variable* variable) {
    Variable* made = build_.program().new_variable(target_, variable->type, variable->name);
    made->count = variable->count;
    made->alignment = variable->alignment;
    made->class_id = variable->class_id;
    made->is_named = variable->is_named;
    made->is_in_memory = variable->is_in_memory;
    return variables_[variable->id] = made;
}

std::vector<Block*> Copier::copy(std::span<Block* const> blocks) {
    std::vector<Block*> copies;
    std::unordered_map<const Block*, Block*> copy_of;
    for (const Block* original : blocks) {
        Block* block = copy_of[original] = copies.emplace_back(build_.program().new_block(target_, 0));
        *block = *original;
        for (Statement& statement : block->statements) {
            statement.variable = statement.variable ? copy(statement.variable) : nullptr;
        }
        for_each_tree(*block, [&](Expr*& tree) {
            tree = build_.clone(tree);
            rewrite(tree, [&](Expr* node) {
                if (node->names_variable()) {
                    node->variable = copy(node->variable);
                }
                return node;
            });
        });
    }
    const auto follow = [&](Block*& target) {
        const auto copied = copy_of.find(target);
        target = copied != copy_of.end() ? copied->second : target;
    };
    for (Block* block : copies) {
        std::ranges::for_each(block->exit.targets, follow);
        follow(block->handler);
    }
    return copies;
}

Function* clone_function(Program& program, const Function& function) {
    Function& clone = *program.new_function() = function;
    clone.variables.clear();
    clone.blocks.clear();
    Copier copier(program, function, clone);
    for (const Variable* variable : function.variables) {
        *copier.duplicate(variable) = *variable;
    }
    for (Variable*& parameter : clone.parameters) {
        parameter = copier.copy(parameter);
    }
    copier.copy(function.blocks);
    order_blocks(clone);
    return &clone;
}

void redirect(std::span<Block* const> blocks, const Block* from, Block* to) {
    for (Block* block : blocks) {
        std::ranges::replace(block->exit.targets, from, to);
    }
}

} // namespace cudafy::ir
