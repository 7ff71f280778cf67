#include "ir/effects.h"
#include "raise/passes.h"

namespace cudafy::passes {

using namespace ir;

bool form_compound_stores(Program&, Function& function) {
    bool changed = false;
    for (Block* block : function.blocks) {
        for (Statement& statement : block->statements) {
            if (statement.kind != StatementKind::Store) {
                continue;
            }
            const Expr& value = *statement.value;
            if (has_compound_form(value) && value.operands[0]->op == Op::Load &&
                effects_of(*statement.address) == effect::none &&
                same_tree(*value.operands[0]->operands[0], *statement.address)) {
                value.operands[0]->op = Op::Old;
                value.operands[0]->operands = {};
                changed = true;
            }
        }
    }
    return changed;
}

} // namespace cudafy::passes
