#include "ir/effects.h"

#include <algorithm>

namespace cudafy::ir {
namespace {

Effects intrinsic_effects(const Expr& expr) {
    const IntrinsicInfo& info = intrinsic_info(expr.intrinsic);
    Effects effects = info.involves_other_threads() ? effect::synchronizes : effect::none;
    if (info.action == Action::Mark || info.action == Action::Print) {
        effects |= effect::writes;
    }
    for (const Slot& operand : info.operands) {
        effects |=
            (operand.is_read ? effect::reads : effect::none) | (operand.is_written ? effect::writes : effect::none);
    }
    return effects;
}

} // namespace

Effects own_effects(const Expr& expr) {
    switch (expr.op) {
    case Op::Get: return expr.variable->is_in_memory ? effect::reads : effect::none;
    case Op::Load:
    case Op::Old: return effect::reads;
    case Op::Element: return expr.site ? effect::bad_index : effect::none;
    case Op::Call: return expr.function->effects;
    case Op::Invoke: return effect::all;
    case Op::Intrinsic:
        return intrinsic_effects(expr) | (expr.site && !expr.is(Intrinsic::SiteNumber) ? effect::faults : effect::none);
    case Op::Foreign:
        return expr.foreign->is_statement ? effect::all : effect::reads | effect::writes | effect::synchronizes;
    default: return effect::none;
    }
}

Effects effects_of(const Expr& expr) {
    Effects effects = effect::none;
    for_each_node(expr, [&](const Expr& node) { effects |= own_effects(node); });
    return effects;
}

Effects effects_of(const Statement& statement) {
    Effects effects = effect::none;
    for_each_tree_of(statement, [&](const Expr* tree) { effects |= effects_of(*tree); });
    if (statement.kind == StatementKind::Store || statement.kind == StatementKind::Reserve ||
        (statement.assigns() && statement.variable->is_in_memory)) {
        effects |= effect::writes;
    }
    return statement.kind == StatementKind::Refuse ? effect::all : effects;
}

Effects effects_of(const Function& function) {
    Effects effects = effect::none;
    for_each_node(function,
                  [&](const Expr& node) { effects |= node.op == Op::Get ? effect::none : own_effects(node); });
    for (const Block* block : function.blocks) {
        for (const Statement& statement : block->statements) {
            if (statement.kind == StatementKind::Refuse) {
                return effect::all;
            }
            if (statement.kind == StatementKind::Store && address_root(*statement.address).op != Op::AddressOf) {
                effects |= effect::writes;
            }
        }
        if (block->exit.site) {
            effects |= effect::faults;
        }
    }
    return effects;
}

bool may_fault(const Block& block) {
    return block.exit.site || std::ranges::any_of(block.statements, [](const Statement& statement) {
               return (effects_of(statement) & (effect::faults | effect::bad_index)) != 0;
           });
}

bool commute(Effects first, Effects second) {
    const auto blocks = [](Effects one, Effects other) {
        return ((one & (effect::writes | effect::synchronizes)) != 0 && other != effect::none) ||
               ((one & effect::faults) != 0 && (other & (effect::faults | effect::bad_index)) != 0);
    };
    return !blocks(first, second) && !blocks(second, first);
}

void find_taken_addresses(Function& function) {
    for (Variable* variable : function.variables) {
        variable->is_in_memory = variable->is_pinned || variable->count != 0;
    }
    for_each_node(function, [](const Expr& node) {
        if (node.op == Op::AddressOf) {
            node.variable->is_in_memory = true;
        }
    });
}

} // namespace cudafy::ir
