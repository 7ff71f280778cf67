#include "ir/builder.h"
#include "raise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

bool chooses_constants(const Expr& expr) {
    return (expr.op == Op::Convert && expr.operands[0]->type->is_bool()) ||
           (expr.op == Op::Select && expr.operands[1]->is_constant() && expr.operands[2]->is_constant()) ||
           std::ranges::any_of(expr.operands, [](const Expr* operand) { return chooses_constants(*operand); });
}

// Negation and ~ go wrong once nvcc has narrowed the arithmetic to 16 bits.
bool invites_narrowing(const Expr& expr) {
    if (expr.op != Op::Convert && expr.op != Op::Complement) {
        return false;
    }
    const Expr& operand = *expr.operands[0];
    if (expr.op == Op::Complement) {
        return expr.type->size == 4 && operand.op == Op::Convert && operand.operands[0]->type->size < 4;
    }
    return expr.type->is_integer() && expr.type->size == 2 && operand.op != Op::Load &&
           (expr.type->is_signed() ? !expr.type->holds(*operand.type) : operand.type->size > 2);
}

} // namespace

void avoid_assembler_bugs(Program& program, Function& function) {
    Builder build(program);
    rewrite(function, [&](Expr* node) {
        if (node->op == Op::Negate && node->type->kind == TypeKind::Float32 && chooses_constants(*node->operands[0])) {
            return build.intrinsic(Intrinsic::FlipSign, node->type, {node->operands[0]});
        }
        if (invites_narrowing(*node)) {
            Expr* hidden =
                build.intrinsic(Intrinsic::Opaque, int_type(), {build.convert(int_type(), node->operands[0])});
            node->operands[0] = node->op == Op::Convert ? hidden : build.convert(node->type, hidden);
        }
        return node;
    });
}

} // namespace cudafy::passes
