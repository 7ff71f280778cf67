#include "analysis/liveness.h"
#include "ir/effects.h"
#include "lower/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

// Walks a block backwards, knowing which variables are still to be read.
class Sweeper {
public:
    explicit Sweeper(const Function& function) : liveness_(function), states_(function.variables.size()) {}

    bool sweep(Block& block) {
        block_ = &block;
        if (block.exit.value) {
            use(block.exit.value);
        }
        bool changed = false;
        auto kept = block.statements.end();
        for (auto statement = kept; statement != block.statements.begin();) {
            --statement;
            if (statement->assigns() && is_dead(*statement)) {
                *statement = {.value = statement->value, .location = statement->location};
                changed = true;
            }
            if (statement->kind == StatementKind::Evaluate && is_removable(*statement->value)) {
                changed = true;
                continue;
            }
            if (statement->assigns()) {
                states_[statement->variable->id] = {block_, false};
            }
            for_each_tree_of(*statement, [&](const Expr* tree) { use(tree); });
            *--kept = *statement;
        }
        block.statements.erase(block.statements.begin(), kept);
        return changed;
    }

private:
    struct State {
        const Block* block = nullptr;
        bool is_live = false;
    };

    bool is_dead(const Statement& statement) const {
        const Variable* variable = statement.variable;
        // A pointer taken earlier may still read a variable in memory.
        if (variable->is_pinned || (variable->is_in_memory && statement.zeroing == Zeroing::No)) {
            return false;
        }
        const State& state = states_[variable->id];
        return statement.value->is_get(variable) ||
               !((state.block == block_ ? state.is_live : liveness_.is_live_after(block_, variable)) ||
                 liveness_.is_live_in_handler(block_, variable));
    }

    void use(const Expr* tree) {
        for_each_node(*tree, [&](const Expr& node) {
            if (node.names_variable()) {
                states_[node.variable->id] = {block_, true};
            }
        });
    }

    Liveness liveness_;
    std::vector<State> states_;
    const Block* block_ = nullptr;
};

void drop_unused_variables(Function& function) {
    const std::vector<std::uint32_t> assignments = count_assignments(function);
    std::vector<bool> is_used(assignments.size());
    for_each_node(function, [&](const Expr& node) {
        if (node.names_variable()) {
            is_used[node.variable->id] = true;
        }
    });
    std::erase_if(function.variables,
                  [&](const Variable* variable) { return !is_used[variable->id] && assignments[variable->id] == 0; });
    std::uint32_t id = 0;
    for (Variable* variable : function.variables) {
        variable->id = id++;
    }
}

} // namespace

bool remove_dead_code(Program&, Function& function) {
    find_taken_addresses(function);
    Sweeper sweeper(function);
    bool changed = false;
    for (Block* block : function.blocks) {
        changed |= sweeper.sweep(*block);
    }
    drop_unused_variables(function);
    return changed;
}

} // namespace cudafy::passes
