#include "analysis/points_to.h"
#include "ir/builder.h"
#include "ir/call_graph.h"
#include "lower/bindings.h"
#include "lower/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

std::vector<const Statement*> entries_in(const Function& function) {
    std::vector<const Statement*> entries;
    for (const Block* block : function.blocks) {
        for (const Statement& statement : block->statements) {
            if (statement.value && statement.value->is(Intrinsic::EnterLock)) {
                entries.push_back(&statement);
            }
        }
    }
    return entries;
}

// Objects share the locks of a table, so a thread must hold only one. And all threads must agree on an object's
// address, as they do not for their own copies.
bool can_lock_by_address(Function& loop, std::span<Function* const> reached) {
    if (std::ranges::any_of(reached,
                            [&](const Function* other) { return other != &loop && !entries_in(*other).empty(); })) {
        return false;
    }
    find_accesses(reached);
    PointsTo points_to(loop);
    return std::ranges::all_of(entries_in(loop), [&](const Statement* entry) {
        return entry->location.locks == 0 && points_to.is_callers(*entry->value->operands[1]);
    });
}

void bind_locks(Program& program, Function& loop, Global* locks) {
    Builder build(program);
    Variable* state = program.new_variable(loop, locks->type, "locks");
    Expr* table = build.field_address(build.address_of(state), state->type->fields.front());
    start_with(loop, {assignment(state, build.zero(state->type), loop.location),
                      {.kind = StatementKind::Store, .address = table, .value = build.get(workspace_of(program, loop))},
                      binding(program, locks, build.address_of(state))});
}

} // namespace

void choose_locks(Program& program) {
    for (Function* loop : program.roots) {
        const std::vector<Function*> reached = is_loop(*loop) ? reachable_from(loop) : std::vector<Function*>();
        std::vector<const Statement*> entries;
        for (const Function* function : reached) {
            std::ranges::copy(entries_in(*function), std::back_inserter(entries));
        }
        if (entries.empty()) {
            continue;
        }
        if (!can_lock_by_address(*loop, reached)) {
            for (const Statement* entry : entries) {
                Expr*& key = entry->value->operands[1];
                key = Builder(program).zero(key->type);
            }
        }
        bind_locks(program, *loop, entries.front()->value->operands[0]->global);
    }
}

} // namespace cudafy::passes
