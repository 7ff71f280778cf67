#include "lower/escapes.h"

#include "analysis/loops.h"

#include <algorithm>
#include <set>

namespace cudafy::passes {

using namespace ir;

bool makes_storage(const Statement& statement) {
    return statement.zeroing == Zeroing::Fresh && statement.variable->is_in_memory;
}

Escapes::Escapes(const Function& function) : function_(function), points_to_(function), liveness_(function) {
    for (const Block* block : function.blocks) {
        for (std::size_t i = 0; i < block->statements.size(); ++i) {
            const Statement& statement = block->statements[i];
            const bool is_unsized = statement.kind == StatementKind::Reserve && statement.address->op == Op::AddressOf;
            Variable* storage = is_unsized                                      ? statement.address->variable
                                : makes_storage(statement) && escapes(block, i) ? statement.variable
                                                                                : nullptr;
            if (!storage ||
                std::ranges::count(homeless_, storage) + std::ranges::count(moves_, storage, &Move::storage) != 0) {
                continue;
            }
            if (Variable* holder = only_holder(storage)) {
                moves_.push_back({storage, holder});
            } else {
                homeless_.push_back(storage);
            }
        }
    }
}

bool Escapes::any_outlives_call() const {
    return std::ranges::any_of(homeless_, [&](const Variable* storage) {
        return points_to_.is_returned(storage) || points_to_.is_stored(storage);
    });
}

bool Escapes::all_end_with_round(std::span<Block* const> loop) const {
    return std::ranges::all_of(loop, [&](const Block* block) {
        return std::ranges::none_of(block->statements, [&](const Statement& statement) {
            const Variable* storage = statement.variable;
            return makes_storage(statement) && std::ranges::count(homeless_, storage) != 0 &&
                   (points_to_.is_stored(storage) || !holders(storage, loop.front(), 0).empty());
        });
    });
}

bool Escapes::escapes(const Block* block, std::size_t index) const {
    const Variable* storage = block->statements[index].variable;
    const bool is_stored = points_to_.is_stored(storage);
    return points_to_.is_returned(storage) || (is_stored && !function_.is_kernel) ||
           (is_in_cycle(function_, block) && (is_stored || !holders(storage, block, index).empty()));
}

// Null unless it is an object that no memory refers to, and one reference alone wherever the next is made.
Variable* Escapes::only_holder(const Variable* storage) const {
    const auto refers_to_it = [&](const Variable* other) {
        return other->is_in_memory && points_to_.leads_to(other, storage);
    };
    if (storage->class_id == 0 || points_to_.is_stored(storage) || points_to_.is_returned(storage) ||
        std::ranges::any_of(function_.variables, refers_to_it)) {
        return nullptr;
    }
    std::set<Variable*> all;
    for (const Block* block : function_.blocks) {
        for (std::size_t i = 0; i < block->statements.size(); ++i) {
            if (makes_storage(block->statements[i]) && block->statements[i].variable == storage) {
                std::ranges::copy(holders(storage, block, i), std::inserter(all, all.end()));
            }
        }
    }
    const Type* held = all.size() == 1 && (*all.begin())->type->is_pointer() ? (*all.begin())->type->element : nullptr;
    return held && held->is_class ? *all.begin() : nullptr;
}

// The other variables that lead to it before that statement.
std::vector<Variable*> Escapes::holders(const Variable* storage, const Block* block, std::size_t index) const {
    std::vector<Variable*> found;
    std::ranges::copy_if(function_.variables, std::back_inserter(found), [&](const Variable* variable) {
        return variable != storage && variable->type->has_pointers &&
               liveness_.is_live_before(block, index, variable) && points_to_.leads_to(variable, storage) &&
               !was_just_cleared(variable, std::span(block->statements).first(index), storage);
    });
    return found;
}

// As a constructor's struct is, just before its arrays are made.
bool Escapes::was_just_cleared(const Variable* variable, std::span<const Statement> before,
                               const Variable* storage) const {
    for (auto statement = before.rbegin(); statement != before.rend(); ++statement) {
        if (statement->variable == variable && statement->value->is_constant()) {
            return true;
        }
        if (statement->value && mentions_holder(*statement->value, storage)) {
            return false;
        }
    }
    return false;
}

bool Escapes::mentions_holder(const Expr& expr, const Variable* storage) const {
    return (expr.names_variable() && points_to_.leads_to(expr.variable, storage)) ||
           std::ranges::any_of(expr.operands, [&](const Expr* operand) { return mentions_holder(*operand, storage); });
}

} // namespace cudafy::passes
