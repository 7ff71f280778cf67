#include "optimise/round_indices.h"

#include <algorithm>

namespace cudafy::passes {

using namespace ir;

RoundIndices::RoundIndices(const AnyOrderLoop& loop, std::span<Block* const> body) : loop_(loop), body_(body) {
    for (const Block* block : body) {
        for (const Statement& statement : block->statements) {
            if (statement.assigns()) {
                const bool is_only = !assigned_.contains(statement.variable);
                assigned_[statement.variable] = is_only ? statement.value : nullptr;
            }
        }
    }
}

bool RoundIndices::is_round_index(const Expr& value) const {
    if (value.op != Op::Get) {
        return value.is(Intrinsic::RoundIndex);
    }
    const auto found = assigned_.find(value.variable);
    return !value.variable->is_in_memory && found != assigned_.end() && found->second &&
           found->second->is(Intrinsic::RoundIndex);
}

bool RoundIndices::is_covered(const Expr& node) const {
    if (node.op != Op::Element || node.operands.size() != 3 || !is_round_index(*node.operands[1])) {
        return false;
    }
    const Expr& length = *node.operands[2];
    return length.op == Op::Get && length.variable->is_parameter && !length.variable->is_in_memory &&
           !assigned_.contains(length.variable);
}

Expr* RoundIndices::also_in_range(Builder& build, Expr* condition) const {
    std::vector<Variable*> lengths;
    for (Block* block : body_) {
        for_each_tree(*block, [&](const Expr* tree) {
            for_each_node(*tree, [&](const Expr& node) {
                if (is_covered(node) && std::ranges::count(lengths, node.operands[2]->variable) == 0) {
                    lengths.push_back(node.operands[2]->variable);
                }
            });
        });
    }
    const auto also = [&](Expr* least, Expr* most) {
        condition = build.binary(Op::AndAlso, condition, build.binary(Op::LessOrEqual, least, most));
    };
    if (!lengths.empty()) {
        also(build.integer(0), build.clone(loop_.from));
    }
    for (Variable* length : lengths) {
        also(build.clone(loop_.to), build.get(length));
    }
    return condition;
}

void RoundIndices::drop_checks(Builder& build) const {
    for (Block* block : body_) {
        for_each_tree(*block, [&](Expr*& tree) {
            rewrite(tree, [&](Expr* node) {
                return is_covered(*node) ? build.make(Op::Offset, node->type, node->operands.first(2)) : node;
            });
        });
    }
}

} // namespace cudafy::passes
