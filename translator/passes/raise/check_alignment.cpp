#include "raise/passes.h"

#include <algorithm>

namespace cudafy::passes {
namespace {

using namespace ir;

// The compiler knows a packed field's alignment only while it sees the field's name.
const Field* find_loose_pointer(const Expr& expr, bool is_accessed) {
    if (!is_accessed && is_misaligned(expr)) {
        return expr.field;
    }
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
        const bool is_access = i == 0 && (expr.op == Op::Load || expr.op == Op::FieldAddress ||
                                          (is_accessed && (expr.op == Op::Element || expr.op == Op::Offset)));
        if (const Field* field = find_loose_pointer(*expr.operands[i], is_access)) {
            return field;
        }
    }
    return nullptr;
}

} // namespace

void check_alignment(Program& program, Function& function) {
    for (Block* block : function.blocks) {
        std::vector<Statement> refusals;
        const auto check = [&](const Expr* tree, bool is_accessed, Location location) {
            if (const Field* field = tree ? find_loose_pointer(*tree, is_accessed) : nullptr) {
                refusals.push_back(program.refusal(Problem::Misaligned,
                                                   "The field '" + field->name +
                                                       "' is packed below its alignment, so a GPU cannot point to it",
                                                   location));
            }
        };
        for (const Statement& statement : block->statements) {
            check(statement.value, false, statement.location);
            check(statement.address, true, statement.location);
        }
        check(block->exit.value, false, block->exit.location);
        block->statements.insert(block->statements.end(), refusals.begin(), refusals.end());
    }
}

} // namespace cudafy::passes
