#include "analysis/points_to.h"
#include "ir/call_graph.h"
#include "optimise/passes.h"

#include <unordered_set>

namespace cudafy::passes {
namespace {

using namespace ir;

bool is_fenced_update(const Expr& expr) {
    return expr.does(Action::Atomic) && expr.ordering == Ordering::Fenced;
}

// An Interlocked operation whose result is dropped.
bool is_blind_update(const Statement& statement) {
    return statement.kind == StatementKind::Evaluate && is_fenced_update(*statement.value);
}

// Only its own thread sees a variable, and only its own block sees shared memory.
void narrow_scopes(Function& function) {
    PointsTo points_to(function);
    rewrite(function, [&](Expr* node) {
        const AddressSpace space = is_fenced_update(*node) ? points_to.space_of(*node->operands[0]) : AddressSpace::Any;
        if (space == AddressSpace::Local) {
            node->scope = Scope::Thread;
            node->ordering = Ordering::None;
        } else if (space == AddressSpace::Shared) {
            node->scope = Scope::Block;
        }
        return node;
    });
}

// A thread learns in what order another wrote only through an atomic's result, a volatile access, a fence or its warp.
bool may_observe_order(const Function* function) {
    std::ptrdiff_t count = 0;
    for_each_node(*function, [&](const Expr& node) {
        const bool is_block_barrier = node.does(Action::Barrier) && node.scope == Scope::Block;
        count += node.op == Op::Foreign || (node.scope != Scope::Thread && !is_block_barrier) ? 1 : 0;
    });
    for (const Block* block : function->blocks) {
        count -= std::ranges::count_if(block->statements, is_blind_update);
    }
    return count > 0;
}

} // namespace

void relax_atomics(Program& program) {
    std::vector<Function*> updaters;
    std::ranges::copy_if(program.functions, std::back_inserter(updaters), [](const Function* function) {
        return function->accesses->synchronizes && has_node(*function, is_fenced_update);
    });
    if (updaters.empty()) {
        return;
    }
    for (Function* function : updaters) {
        narrow_scopes(*function);
    }
    std::unordered_set<const Function*> in_kernels;
    std::unordered_set<const Function*> observed;
    for (Function* root : program.roots) {
        const std::vector<Function*> reached = root->is_kernel ? reachable_from(root) : std::vector<Function*>();
        in_kernels.insert(reached.begin(), reached.end());
        if (std::ranges::any_of(reached, may_observe_order)) {
            observed.insert(reached.begin(), reached.end());
        }
    }
    std::erase_if(updaters, [&](const Function* function) {
        return !in_kernels.contains(function) || observed.contains(function);
    });
    for (const Function* function : updaters) {
        for (Block* block : function->blocks) {
            for (Statement& statement : block->statements) {
                if (is_blind_update(statement)) {
                    statement.value->ordering = Ordering::Relaxed;
                }
            }
        }
    }
}

} // namespace cudafy::passes
