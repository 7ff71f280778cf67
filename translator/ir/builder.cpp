#include "ir/builder.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace cudafy::ir {

Expr* Builder::constant(const Type* type, std::int64_t value) {
    Expr* expr = program_.new_expr(Op::Constant, type, {});
    if (type->is_bool()) {
        expr->bits = value != 0 ? 1 : 0;
    } else if (type->size < 8 && (type->is_integer() || type->is_float())) {
        const std::uint32_t spare = 64 - 8 * type->size;
        const std::uint64_t top = static_cast<std::uint64_t>(value) << spare;
        expr->bits =
            type->is_signed() ? static_cast<std::int64_t>(top) >> spare : static_cast<std::int64_t>(top >> spare);
    } else {
        expr->bits = value;
    }
    return expr;
}

Expr* Builder::from_bytes(const Type* type, std::span<const std::uint8_t> bytes) {
    std::int64_t bits = 0;
    std::memcpy(&bits, bytes.data(), std::min<std::size_t>({type->size, bytes.size(), sizeof bits}));
    return constant(type, bits);
}

Expr* Builder::real(const Type* type, double value) {
    return constant(type, type->size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                          : std::bit_cast<std::int64_t>(value));
}

Expr* Builder::string(std::u16string text) {
    const Type* unit = scalar_type(TypeKind::UInt16);
    Expr* length = integer(static_cast<std::int64_t>(text.size()));
    Expr* data = program_.new_expr(Op::Text, program_.types.pointer_to(unit), {});
    data->text = program_.keep(std::move(text));
    return make(Op::MakeStruct, program_.types.array_of(unit, 1), {data, length});
}

Expr* Builder::bytes(std::string_view text) {
    Expr* expr = program_.new_expr(Op::Bytes, program_.types.pointer_to(scalar_type(TypeKind::Int8)), {});
    expr->bytes = program_.keep_bytes(text);
    return expr;
}

Expr* Builder::function_id(Function* function) {
    Expr* expr = program_.new_expr(Op::FunctionId, int_type(), {});
    expr->function = function;
    return expr;
}

Expr* Builder::array(const Type* type, std::vector<Expr*> parts) {
    while (parts.size() < type->fields.size()) {
        parts.push_back(integer(0));
    }
    return make(Op::MakeStruct, type, parts);
}

Expr* Builder::lower_bound(Expr* array, std::size_t dimension) {
    const std::size_t field = 1 + array->type->rank + dimension;
    return field < array->type->fields.size() ? member(array, field) : integer(0);
}

Expr* Builder::get(Variable* variable) {
    Expr* expr = program_.new_expr(Op::Get, variable->type, {});
    expr->variable = variable;
    return expr;
}

Expr* Builder::address_of(Variable* variable) {
    Expr* expr = program_.new_expr(Op::AddressOf, program_.types.pointer_to(variable->type), {});
    expr->variable = variable;
    return expr;
}

Expr* Builder::address_of(Global* global) {
    Expr* expr = program_.new_expr(Op::GlobalAddress, program_.types.pointer_to(global->type), {});
    expr->global = global;
    return expr;
}

Expr* Builder::field_address(Expr* address, const Field& field) {
    Expr* expr = program_.new_expr(Op::FieldAddress, program_.types.pointer_to(field.type), {&address, 1});
    expr->field = &field;
    return fold(expr);
}

Expr* Builder::member(Expr* value, const Field& field) {
    Expr* expr = program_.new_expr(Op::Member, field.type, {&value, 1});
    expr->field = &field;
    return fold(expr);
}

Expr* Builder::binary(Op op, Expr* left, Expr* right) {
    return make(op, is_comparison(op) ? bool_type() : left->type, {left, right});
}

Expr* Builder::exact(Op op, Expr* left, Expr* right) {
    Expr* result = binary(op, left, right);
    result->cannot_wrap |= result != left && result != right;
    return result;
}

Expr* Builder::unchecked(const Expr& element) {
    const std::size_t rank = element.operands.size() / 2;
    Expr* flat = element.operands[1];
    for (std::size_t axis = 2; axis <= rank; ++axis) {
        flat = exact(Op::Add, exact(Op::Multiply, convert(int_type(), flat), element.operands[rank + axis]),
                     convert(int_type(), element.operands[axis]));
    }
    return make(Op::Offset, element.type, {element.operands[0], flat});
}

Expr* Builder::call(Function* function, std::span<Expr* const> arguments) {
    Expr* expr = program_.new_expr(Op::Call, function->result, arguments);
    expr->function = function;
    return expr;
}

Expr* Builder::foreign(const Foreign* code, const Type* type, std::span<Expr* const> arguments) {
    Expr* expr = program_.new_expr(Op::Foreign, type, arguments);
    expr->foreign = code;
    return expr;
}

Expr* Builder::intrinsic(Intrinsic which, const Type* type, std::span<Expr* const> arguments, const Site* site) {
    Expr* expr = program_.new_expr(Op::Intrinsic, type, arguments);
    expr->intrinsic = which;
    expr->ordering = intrinsic_info(which).ordering;
    expr->scope = intrinsic_info(which).scope;
    expr->site = site;
    return fold(expr);
}

Expr* Builder::clone(const Expr* expr) {
    Expr* copy = program_.new_expr(expr->op, expr->type, expr->operands);
    const std::span<Expr*> operands = copy->operands;
    *copy = *expr;
    copy->operands = operands;
    for (Expr*& operand : copy->operands) {
        operand = clone(operand);
    }
    return copy;
}

} // namespace cudafy::ir
