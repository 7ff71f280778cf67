#include "ir/call_graph.h"
#include "lower/passes.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

// What a loop does with one variable that its iterations share.
class Uses {
public:
    struct PlainStore {
        Function* function;
        Location location;
        const Expr* value;
    };

    bool is_read = false;
    // Those outside any lock.
    std::vector<PlainStore> stores;

    void follow(Function& function, const Variable* pointer, bool is_locked) {
        if (!seen_.emplace(pointer, is_locked).second) {
            return;
        }
        const auto is_ours = [&](const Expr* address) { return address_root(*address).is_get(pointer); };
        for_each_node(function, [&](const Expr& node) {
            is_read |= (node.op == Op::Load || node.op == Op::Intrinsic) && std::ranges::any_of(node.operands, is_ours);
        });
        for (const Block* block : function.blocks) {
            for (const Statement& statement : block->statements) {
                const bool is_safe = is_locked || statement.location.locks != 0;
                if (statement.kind == StatementKind::Store && is_ours(statement.address) && !is_safe) {
                    stores.push_back({&function, statement.location, statement.value});
                } else if (statement.assigns() && is_ours(statement.value)) {
                    follow(function, statement.variable, is_locked);
                }
                const Expr* call = statement.value && statement.value->op == Op::Call ? statement.value : nullptr;
                for (std::size_t i = 0; call && i < call->operands.size(); ++i) {
                    if (is_ours(call->operands[i])) {
                        follow(*call->function, call->function->parameters[i], is_safe);
                    }
                }
            }
        }
    }

    // As `found = true` does, which no order of the iterations can spoil.
    bool stores_one_constant() const {
        return std::ranges::all_of(stores, [&](const PlainStore& store) {
            return store.value->is_constant() && same_tree(*store.value, *stores.front().value);
        });
    }

private:
    std::set<std::pair<const Variable*, bool>> seen_;
};

} // namespace

void check_races(Program& program, Function& function) {
    for (const Variable* parameter : function.parameters) {
        Uses uses;
        if (parameter->is_shared_variable) {
            uses.follow(function, parameter, false);
        }
        if (!uses.is_read || uses.stores_one_constant()) {
            continue;
        }
        for (const Uses::PlainStore& store : uses.stores) {
            store.function->blocks.front()->statements.push_back(program.refusal(
                Problem::Race,
                fmt::format("The iterations read and change '{}' with no lock, and would lose each other's changes",
                            parameter->name),
                store.location));
        }
    }
}

} // namespace cudafy::passes
