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

// A fence orders the thread's other accesses. These count, unless they are to its own variables or read what no one
// writes meanwhile.
std::size_t count_ordered_accesses(const Function& function) {
    PointsTo points_to(function);
    const auto is_own = [&](const Expr& address) { return points_to.space_of(address) == AddressSpace::Local; };
    std::size_t count = 0;
    for_each_node(function, [&](const Expr& node) {
        if (node.op == Op::Load) {
            count += points_to.is_unshared(*node.operands[0]) ? 0 : 1;
        } else if (node.op == Op::Foreign || node.scope != Scope::Thread) {
            ++count;
        } else if (node.op == Op::Intrinsic) {
            for (std::size_t i = 0; i < node.operands.size(); ++i) {
                const Slot slot = intrinsic_info(node.intrinsic).operand(i);
                const Expr& operand = *node.operands[i];
                count += (slot.is_written ? !is_own(operand) : slot.is_read && !points_to.is_unshared(operand)) ? 1 : 0;
            }
        }
    });
    for (const Block* block : function.blocks) {
        count += std::ranges::count_if(block->statements, [&](const Statement& statement) {
            return statement.kind == StatementKind::Store && !is_own(*statement.address);
        });
    }
    return count;
}

// Its update is then all that it does to memory that others see, and has nothing to be ordered with.
bool only_counts(std::span<Function* const> reached) {
    std::size_t count = 0;
    for (const Function* function : reached) {
        count += count_ordered_accesses(*function);
    }
    return count == 1;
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
    for (Function* form : program.functions) {
        if (!form->is_kernel || !form->accesses->synchronizes) {
            continue;
        }
        const std::vector<Function*> reached = reachable_from(form);
        in_kernels.insert(reached.begin(), reached.end());
        if (!only_counts(reached)) {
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
