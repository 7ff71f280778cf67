#include "import/uses.h"

#include "analysis/points_to.h"
#include "ir/call_graph.h"

#include <algorithm>

namespace cudafy::import {

using ir::Op;

Uses::Uses(std::span<ir::Function* const> bodies) : functions(reachable_from(bodies)) {
    for (const ir::Function* function : functions) {
        for (const ir::Block* block : function->blocks) {
            const auto note_all = [&](const ir::Expr* tree, ir::Location location) {
                for_each_node(*tree, [&](const ir::Expr& node) { note(node, location); });
            };
            for (const ir::Statement& statement : block->statements) {
                for_each_tree_of(statement, [&](const ir::Expr* tree) { note_all(tree, statement.location); });
                if (statement.kind == ir::StatementKind::Store && !statement.value->is_constant()) {
                    note_store(*statement.address);
                }
            }
            if (block->exit.value) {
                note_all(block->exit.value, block->exit.location);
            }
        }
    }
}

void Uses::note(const ir::Expr& node, ir::Location location) {
    if (node.op == Op::FieldAddress || node.op == Op::Member) {
        ir::Location& first = fields[node.field];
        first = first.file ? first : location;
    } else if (node.op == Op::Equal || node.op == Op::NotEqual) {
        compares_pointers |= node.operands[0]->type->is_pointer() && !node.operands[1]->is_constant();
    } else if (node.op == Op::GlobalAddress && std::ranges::count(globals, node.global) == 0) {
        globals.push_back(node.global);
    }
    for (std::size_t i = 0; node.op == Op::Intrinsic && i < node.operands.size(); ++i) {
        if (intrinsic_info(node.intrinsic).operand(i).is_written) {
            note_store(*node.operands[i]);
        }
    }
}

void Uses::note_store(const ir::Expr& address) {
    if (address.type->element->has_pointers && address_root(address).op != Op::AddressOf) {
        stores.push_back({address.op == Op::FieldAddress ? address.field : nullptr, address.type->element});
    }
}

// Of any function, since a delegate's is not yet known to be called.
template <typename Test>
bool Uses::any_accesses(std::span<const ir::Field* const> watched, Test test) const {
    find_accesses(functions, watched);
    bool found = false;
    for (ir::Function* function : functions) {
        // They mean nothing to those who do not know what was watched.
        found |= test(*std::exchange(function->accesses, std::nullopt));
    }
    return found;
}

std::vector<const ir::Field*> Uses::changed_among(std::span<const ir::Field* const> watched) const {
    const auto changes = [](const ir::Accesses& accesses) {
        return accesses.stored_to.contains(ir::place::watched) || accesses.lost.contains(ir::place::watched);
    };
    if (watched.empty() || !any_accesses(watched, changes)) {
        return {};
    }
    if (watched.size() == 1) {
        return {watched.front()};
    }
    std::vector<const ir::Field*> changed = changed_among(watched.first(watched.size() / 2));
    std::ranges::copy(changed_among(watched.subspan(watched.size() / 2)), std::back_inserter(changed));
    return changed;
}

bool Uses::may_change_statics(bool or_lose) const {
    return any_accesses({}, [&](const ir::Accesses& accesses) {
        return accesses.stored_to.contains(ir::place::statics) ||
               (or_lose && accesses.lost.contains(ir::place::statics));
    });
}

} // namespace cudafy::import
