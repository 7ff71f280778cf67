#include "ir/validate.h"

#include "ir/print.h"
#include "support/error.h"

#include <algorithm>

namespace cudafy::ir {
namespace {

bool owns(const Function& function, const Variable* variable) {
    return variable->id < function.variables.size() && function.variables[variable->id] == variable;
}

bool has_field(const Type* type, const Field* field) {
    return type && field->index < type->fields.size() && &type->fields[field->index] == field;
}

bool is_valid_binary(const Expr& expr) {
    const Type* left = expr.operands[0]->type;
    const Type* right = expr.operands[1]->type;
    if (expr.op == Op::ShiftLeft || expr.op == Op::ShiftRight) {
        return left == expr.type && left->is_integer() && right->is_integer();
    }
    return left == right && !left->is_struct() && expr.type == (is_comparison(expr.op) ? bool_type() : left);
}

bool is_valid(const Function& function, const Expr& expr) {
    if (is_binary(expr.op)) {
        return expr.operands.size() == 2 && is_valid_binary(expr);
    }
    const Type* first = expr.operands.empty() ? nullptr : expr.operands[0]->type;
    const auto same_type = [](const Expr* operand, const auto& slot) { return operand->type == slot.type; };
    switch (expr.op) {
    case Op::Get: return owns(function, expr.variable) && expr.type == expr.variable->type;
    case Op::AddressOf: return owns(function, expr.variable) && expr.type->element == expr.variable->type;
    case Op::Load: return first && first->is_pointer() && first->element == expr.type;
    case Op::FieldAddress: return first && first->is_pointer() && has_field(first->element, expr.field);
    case Op::Member: return has_field(first, expr.field) && expr.field->count == 0;
    case Op::MakeStruct: return std::ranges::equal(expr.operands, expr.type->fields, same_type);
    case Op::Element:
    case Op::Offset:
    case Op::ByteOffset: return first == expr.type && first->is_pointer() && expr.operands[1]->type->is_integer();
    case Op::Convert: return first && (first->is_integral() || (first->is_float() && expr.type->is_float()));
    case Op::BitCast: return first && first->size == expr.type->size;
    case Op::Select:
        return first == bool_type() && expr.operands[1]->type == expr.type && expr.operands[2]->type == expr.type;
    case Op::Not: return first == bool_type();
    case Op::Call:
        return std::ranges::equal(expr.operands, expr.function->parameters,
                                  [&](const Expr* operand, const Variable* slot) { return same_type(operand, *slot); });
    case Op::Intrinsic: return fits_signature(expr.intrinsic, expr.type, expr.operands);
    default: return true;
    }
}

bool is_valid(const Function& function, const Statement& statement) {
    switch (statement.kind) {
    case StatementKind::Assign:
        return owns(function, statement.variable) && statement.variable->type == statement.value->type;
    case StatementKind::Store:
        return statement.address->type->is_pointer() && statement.address->type->element == statement.value->type;
    default: return true;
    }
}

bool is_valid(const Function& function, const Exit& exit) {
    const bool edges_are_ours = std::ranges::all_of(exit.targets, [&](const Block* target) {
        return target->id != 0 && target->id < function.blocks.size() && function.blocks[target->id] == target;
    });
    switch (exit.kind) {
    case ExitKind::Jump: return edges_are_ours && exit.targets.size() == 1;
    case ExitKind::Branch: return edges_are_ours && exit.targets.size() == 2 && exit.value->type->is_bool();
    case ExitKind::Switch: return edges_are_ours && !exit.targets.empty() && exit.value->type->is_integer();
    case ExitKind::Return: return (exit.value ? exit.value->type : void_type()) == function.result;
    case ExitKind::Resume: return exit.site && exit.value->type->is_struct();
    default: return exit.site != nullptr;
    }
}

} // namespace

void validate(const Function& function, std::string_view stage) {
    const auto reject = [&](const std::string& what) {
        fail(ErrorKind::Internal, "After the stage '{}', {} is invalid in this IR:\n{}", stage, what,
             to_string(function));
    };
    for_each_node(function, [&](const Expr& node) {
        if (!is_valid(function, node)) {
            reject(fmt::format("a {}",
                               node.op == Op::Intrinsic ? intrinsic_info(node.intrinsic).name : op_info(node.op).name));
        }
    });
    for (const Block* block : function.blocks) {
        const auto valid = [&](const Statement& statement) { return is_valid(function, statement); };
        if (!std::ranges::all_of(block->statements, valid) || !is_valid(function, block->exit)) {
            reject(fmt::format("block b{}", block->id));
        }
    }
}

} // namespace cudafy::ir
