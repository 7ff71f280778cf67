#include "analysis/counted_loops.h"
#include "ir/builder.h"
#include "ir/call_graph.h"
#include "raise/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

// Relaxed reads and writes are those of our prefix sum, whose threads cannot fail.
bool is_between_threads(const Expr& node) {
    return node.scope != Scope::Thread &&
           (node.does(Action::Atomic) || (node.does(Action::Volatile) && node.ordering != Ordering::Relaxed));
}

bool may_hear(Function* callee) {
    return callee->accesses->synchronizes && std::ranges::any_of(reachable_from(callee), [](const Function* reached) {
               return has_node(*reached, is_between_threads);
           });
}

// An operation whose result is dropped tells it nothing.
bool hears_from_others(Block* block) {
    std::ptrdiff_t heard = -std::ranges::count_if(block->statements, [](const Statement& statement) {
        return statement.kind == StatementKind::Evaluate && is_between_threads(*statement.value);
    });
    for_each_tree(*block, [&](const Expr* tree) {
        for_each_node(*tree, [&](const Expr& node) {
            heard += (node.op == Op::Call ? may_hear(node.function) : is_between_threads(node)) ? 1 : 0;
        });
    });
    return heard > 0;
}

// Blocks are in order, so every cycle has an edge that goes back, even one with several ways in.
bool may_close_spin(const Function& function, const Block* latch, const Block* header) {
    if (header->id > latch->id) {
        return false;
    }
    std::vector<bool> seen(function.blocks.size());
    seen[header->id] = seen[latch->id] = true;
    std::vector<Block*> work{function.blocks[latch->id]};
    for (std::size_t next = 0; next < work.size() && latch != header; ++next) {
        for (Block* earlier : work[next]->predecessors) {
            if (!seen[earlier->id]) {
                seen[earlier->id] = true;
                work.push_back(earlier);
            }
        }
    }
    return hears_from_others(function.blocks[header->id]) || std::ranges::any_of(work, hears_from_others);
}

} // namespace

void leave_spins(Program& program, Function& function) {
    if (!function.accesses->synchronizes) {
        return;
    }
    std::set<const Block*> counted;
    for (const CountedLoop& loop : find_counted_loops(function)) {
        counted.insert(loop.blocks.front());
    }
    Builder build(program);
    Variable* rounds = nullptr;
    for (Block* latch : function.blocks) {
        if (std::ranges::none_of(latch->exit.targets, [&](const Block* header) {
                return !counted.contains(header) && may_close_spin(function, latch, header);
            })) {
            continue;
        }
        if (!rounds) {
            rounds = program.new_variable(function, integer_type(4, false), "spins");
            rounds->is_in_memory = false;
            std::vector<Statement>& first = function.blocks.front()->statements;
            first.insert(first.begin(), assignment(rounds, build.zero(rounds->type), function.location));
        }
        latch->statements.push_back(assignment(
            rounds, build.intrinsic(Intrinsic::CountSpin, rounds->type, {build.get(rounds)}), latch->exit.location));
    }
}

} // namespace cudafy::passes
