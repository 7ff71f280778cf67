// The local simplifications behind Builder::fold. Float arithmetic is left to the device.
#include "ir/builder.h"
#include "ir/effects.h"

#include <algorithm>

namespace cudafy::ir {
namespace {

template <typename T>
bool compare(Op op, T left, T right) {
    switch (op) {
    case Op::Less: return left < right;
    case Op::LessOrEqual: return left <= right;
    case Op::Greater: return left > right;
    case Op::GreaterOrEqual: return left >= right;
    case Op::Equal: return left == right;
    default: return left != right;
    }
}

std::optional<std::int64_t> evaluate(Op op, const Expr& left, const Expr& right) {
    const auto a = static_cast<std::uint64_t>(left.bits);
    const auto b = static_cast<std::uint64_t>(right.bits);
    const bool is_signed = left.type->is_signed();
    if (is_comparison(op)) {
        if (left.type->is_float()) {
            return compare(op, left.real(), right.real());
        }
        return is_signed ? compare(op, left.bits, right.bits) : compare(op, a, b);
    }
    if (!left.type->is_integral()) {
        return std::nullopt;
    }
    // Such a division is in code that a guard keeps from running.
    if ((op == Op::Divide || op == Op::Remainder) && (b == 0 || (is_signed && right.bits == -1))) {
        return std::nullopt;
    }
    switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return is_signed ? left.bits / right.bits : static_cast<std::int64_t>(a / b);
    case Op::Remainder: return is_signed ? left.bits % right.bits : static_cast<std::int64_t>(a % b);
    case Op::ShiftLeft: return a << b;
    case Op::ShiftRight: return is_signed ? left.bits >> b : static_cast<std::int64_t>(a >> b);
    case Op::And:
    case Op::AndAlso: return a & b;
    case Op::Xor: return a ^ b;
    default: return a | b;
    }
}

bool is_never_null(const Expr& pointer) {
    const Op root = address_root(pointer).op;
    return root == Op::AddressOf || root == Op::GlobalAddress || root == Op::Text || root == Op::FunctionId ||
           address_root(pointer).is(Intrinsic::NotNull);
}

bool is_never_negative(const Expr& integer) {
    const Type* source = integer.op == Op::Convert ? integer.operands[0]->type : integer.type;
    return !integer.type->is_signed() || (!source->is_signed() && source->size < integer.type->size);
}

Expr* fold_equality(Builder& build, Expr* expr) {
    Expr* left = expr->operands[0];
    Expr* right = expr->operands[1];
    const bool equal = expr->op == Op::Equal;
    if (!right->is_constant()) {
        return expr;
    }
    if (left->type->is_bool()) {
        return (right->bits != 0) == equal ? left : build.negation(left);
    }
    if (right->bits == 0 && is_never_null(*left) && is_removable(*left)) {
        return build.boolean(!equal);
    }
    if (right->bits == 0 && local_object(*left) && is_removable(*left)) {
        Expr* inner = left->operands[left->op == Op::Select ? 1 : 0];
        Expr* exists = build.binary(Op::NotEqual, inner, build.zero(inner->type));
        exists = left->op == Op::Select ? build.binary(Op::AndAlso, left->operands[0], exists) : exists;
        return equal ? build.negation(exists) : exists;
    }
    if (left->op == Op::Convert && left->operands[0]->type->is_bool() && left->type->is_integer() &&
        (right->bits == 0 || right->bits == 1)) {
        return build.binary(expr->op, left->operands[0], build.boolean(right->bits != 0));
    }
    return expr;
}

Expr* fold_binary(Builder& build, Expr* expr) {
    Expr* left = expr->operands[0];
    Expr* right = expr->operands[1];
    const Op op = expr->op;
    if (left->op == Op::Old) {
        return expr;
    }
    if (left->is_constant() && right->is_constant()) {
        const auto value = evaluate(op, *left, *right);
        return value ? build.constant(expr->type, *value) : expr;
    }
    if (op == Op::Equal || op == Op::NotEqual) {
        return fold_equality(build, expr);
    }
    if (op == Op::AndAlso || op == Op::OrElse) {
        const std::int64_t neutral = op == Op::AndAlso ? 1 : 0;
        if (left->is_constant()) {
            return left->bits == neutral ? right : left;
        }
        return right->is_constant(neutral) ? left : right->is_constant() && is_removable(*left) ? right : expr;
    }
    if (!left->type->is_integer()) {
        return expr;
    }
    if (op == Op::Greater && right->is_constant(0) && !left->type->is_signed()) {
        return build.binary(Op::NotEqual, left, right);
    }
    // Generic code asks whether an unsigned number is negative.
    const bool is_sign_test = ((op == Op::Less || op == Op::GreaterOrEqual) && right->is_constant(0)) ||
                              ((op == Op::Greater || op == Op::LessOrEqual) && left->is_constant(0));
    if (is_sign_test && is_never_negative(right->is_constant() ? *left : *right) && is_removable(*expr)) {
        return build.boolean(op == Op::GreaterOrEqual || op == Op::LessOrEqual);
    }
    const bool zero_is_neutral = op == Op::Add || op == Op::Or || op == Op::Xor;
    const bool zero_is_neutral_second = op == Op::Subtract || op == Op::ShiftLeft || op == Op::ShiftRight;
    if (((zero_is_neutral || zero_is_neutral_second) && right->is_constant(0)) ||
        ((op == Op::Multiply || op == Op::Divide) && right->is_constant(1))) {
        return left;
    }
    if ((zero_is_neutral && left->is_constant(0)) || (op == Op::Multiply && left->is_constant(1))) {
        return right;
    }
    if (op == Op::And && right->is_constant() && left->op == Op::And && left->operands[1]->is_constant()) {
        return build.binary(op, left->operands[0], build.constant(expr->type, right->bits & left->operands[1]->bits));
    }
    return expr;
}

// How many more `!` the negation of a condition has than the condition.
int negation_cost(const Expr& condition) {
    if (condition.op == Op::AndAlso || condition.op == Op::OrElse) {
        return negation_cost(*condition.operands[0]) + negation_cost(*condition.operands[1]);
    }
    if (condition.op == Op::Not) {
        return -1;
    }
    return opposite(condition) ? 0 : 1;
}

Expr* fold_not(Builder& build, Expr* expr) {
    Expr* value = expr->operands[0];
    if (value->is_constant()) {
        return build.boolean(value->bits == 0);
    }
    if (value->op == Op::Not) {
        return value->operands[0];
    }
    if (const auto op = opposite(*value)) {
        return build.binary(*op, value->operands[0], value->operands[1]);
    }
    if ((value->op == Op::AndAlso || value->op == Op::OrElse) && negation_cost(*value) <= 1) {
        return build.binary(value->op == Op::AndAlso ? Op::OrElse : Op::AndAlso, build.negation(value->operands[0]),
                            build.negation(value->operands[1]));
    }
    return expr;
}

Expr* convert_constant(Builder& build, const Type* to, const Expr& value) {
    if (!to->is_float()) {
        return build.constant(to, value.bits);
    }
    if (value.type->is_float()) {
        return build.real(to, value.real());
    }
    // Going through double would round twice.
    const auto as_unsigned = static_cast<std::uint64_t>(value.bits);
    if (to->size == 4) {
        return build.real(to,
                          value.type->is_signed() ? static_cast<float>(value.bits) : static_cast<float>(as_unsigned));
    }
    return build.real(to, value.type->is_signed() ? static_cast<double>(value.bits) : static_cast<double>(as_unsigned));
}

Expr* fold_convert(Builder& build, Expr* expr) {
    Expr* value = expr->operands[0];
    const Type* to = expr->type;
    if (value->type == to) {
        return value;
    }
    if (value->is_constant()) {
        return convert_constant(build, to, *value);
    }
    if (to->is_bool()) {
        return build.binary(Op::NotEqual, value, build.zero(value->type));
    }
    if (value->op == Op::Convert && value->type->is_integer() && value->operands[0]->type->is_integral()) {
        Expr* inner = value->operands[0];
        if (value->type->holds(*inner->type) || (to->is_integer() && to->size <= value->type->size)) {
            return build.convert(to, inner);
        }
    }
    return expr;
}

Expr* fold_bit_cast(Builder& build, Expr* expr) {
    Expr* value = expr->operands[0];
    const Type* to = expr->type;
    if (value->type == to) {
        return value;
    }
    if (value->op == Op::BitCast && !value->type->is_struct() && !value->type->is_bool()) {
        return build.bit_cast(to, value->operands[0]);
    }
    if (to->is_integer() && value->type->is_integer()) {
        return build.convert(to, value);
    }
    if (value->is_constant() && (value->bits == 0 || to->is_integer() || to->is_float())) {
        return build.constant(to, value->bits);
    }
    if (to->is_pointer() && value->type->is_pointer() && !value->type->element->fields.empty()) {
        // An inline array is reached by casting its address to its element type.
        const Field& first = value->type->element->fields.front();
        if (first.count != 0 && first.offset == 0 && first.type == to->element) {
            return build.field_address(value, first);
        }
    }
    return expr;
}

// Code has seen to it that a reference is not null before it follows it.
Expr* fold_followed(Builder& build, Expr* expr) {
    const Expr* reference = expr->operands[0];
    Variable* object = local_object(*reference);
    if (!object || is_never_null(*reference) || !is_removable(*reference)) {
        return expr;
    }
    return expr->op == Op::Load
               ? build.load(build.bit_cast(reference->type, build.address_of(object)))
               : build.field_address(build.bit_cast(reference->type, build.address_of(object)), *expr->field);
}

Expr* fold_load(Builder& build, Expr* expr) {
    Expr* address = expr->operands[0];
    const Expr* root = address;
    while (root->op == Op::FieldAddress && root->field->count == 0) {
        root = root->operands[0];
    }
    if (root->op != Op::AddressOf || root->variable->count != 0) {
        return fold_followed(build, expr);
    }
    return root == address ? build.get(root->variable)
                           : build.member(build.load(address->operands[0]), *address->field);
}

Expr* fold_member(Builder& build, Expr* expr) {
    Expr* value = expr->operands[0];
    if (value->is_constant()) {
        return build.zero(expr->type);
    }
    if (value->op == Op::MakeStruct && is_removable(*value)) {
        return value->operands[expr->field->index];
    }
    return expr;
}

// A struct that is put together again from its own fields.
Expr* fold_make_struct(Expr* expr) {
    const auto parts = expr->operands;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (parts[i]->op != Op::Member || parts[i]->field != &expr->type->fields[i] ||
            parts[i]->operands[0]->op != Op::Get || !same_tree(*parts[i]->operands[0], *parts[0]->operands[0])) {
            return expr;
        }
    }
    return parts.empty() ? expr : parts[0]->operands[0];
}

Expr* fold_byte_offset(Builder& build, Expr* expr) {
    Expr* pointer = expr->operands[0];
    Expr* bytes = expr->operands[1];
    const std::int64_t size = expr->type->element->size;
    const auto offset = [&](Expr* elements) { return build.make(Op::Offset, expr->type, {pointer, elements}); };
    if (size == 1) {
        return offset(bytes);
    }
    if (size != 0 && bytes->is_constant() && bytes->bits % size == 0) {
        return offset(build.constant(long_type(), bytes->bits / size));
    }
    if (size != 0 && bytes->op == Op::Multiply && bytes->operands[1]->is_constant(size)) {
        return offset(bytes->operands[0]);
    }
    return expr;
}

Expr* fold_select(Builder& build, Expr* expr) {
    Expr* condition = expr->operands[0];
    Expr* then = expr->operands[1];
    Expr* otherwise = expr->operands[2];
    if (condition->is_constant()) {
        return condition->bits != 0 ? then : otherwise;
    }
    if (expr->type->is_bool() && then->is_constant()) {
        return then->bits != 0 ? build.binary(Op::OrElse, condition, otherwise)
                               : build.binary(Op::AndAlso, build.negation(condition), otherwise);
    }
    if (expr->type->is_bool() && otherwise->is_constant()) {
        return otherwise->bits != 0 ? build.binary(Op::OrElse, build.negation(condition), then)
                                    : build.binary(Op::AndAlso, condition, then);
    }
    if (condition->op == Op::Not) {
        return build.make(Op::Select, expr->type, {condition->operands[0], otherwise, then});
    }
    return expr;
}

Expr* fold_element(Expr* expr) {
    const std::size_t rank = expr->operands.size() / 2;
    for (std::size_t i = 1; i <= rank; ++i) {
        const Expr& index = *expr->operands[i];
        const Expr& length = *expr->operands[i + rank];
        if (!index.is_constant() || !length.is_constant() || index.bits < 0 || index.bits >= length.bits) {
            return expr;
        }
    }
    expr->site = nullptr;
    return expr;
}

// `op` is what the checked arithmetic becomes once its operands are known to be harmless.
Expr* fold_checked(Builder& build, Expr* expr, Op op) {
    Expr* left = expr->operands.front();
    Expr* right = expr->operands.back();
    if (op == Op::Divide || op == Op::Remainder) {
        const bool harmless =
            right->is_constant() && right->bits != 0 && (right->bits != -1 || !right->type->is_signed());
        return harmless ? build.binary(op, left, right) : expr;
    }
    // Enough for the sizes of arrays, which must become constants.
    const auto is_small = [](const Expr* value) {
        return value->is_constant() && value->type->is_integer() && value->bits >= 0 && value->bits <= INT32_MAX;
    };
    if (!is_small(left) || !is_small(right)) {
        return expr;
    }
    const std::int64_t exact = op == Op::Convert ? left->bits : evaluate(op, *left, *right).value_or(-1);
    Expr* result = build.constant(expr->type, exact);
    return exact >= 0 && result->bits == exact ? result : expr;
}

Expr* fold_intrinsic(Builder& build, Expr* expr) {
    switch (expr->intrinsic) {
    case Intrinsic::Require:
    case Intrinsic::Check: return expr->operands[0]->is_constant(1) ? expr->operands[0] : expr;
    case Intrinsic::NotNull: {
        Variable* object = local_object(*expr->operands[0]);
        return object ? build.bit_cast(expr->type, build.address_of(object)) : expr;
    }
    case Intrinsic::TypeOf: {
        const std::uint32_t id = evident_type(*expr->operands[0]);
        return id != 0 && is_removable(*expr->operands[0]) ? build.constant(expr->type, id) : expr;
    }
    case Intrinsic::CheckedAdd: return fold_checked(build, expr, Op::Add);
    case Intrinsic::CheckedSubtract: return fold_checked(build, expr, Op::Subtract);
    case Intrinsic::CheckedMultiply: return fold_checked(build, expr, Op::Multiply);
    case Intrinsic::CheckedConvert: return fold_checked(build, expr, Op::Convert);
    case Intrinsic::CheckedDivide: return fold_checked(build, expr, Op::Divide);
    case Intrinsic::CheckedRemainder: return fold_checked(build, expr, Op::Remainder);
    default: return expr;
    }
}

} // namespace

Expr* Builder::fold(Expr* expr) {
    if (is_binary(expr->op)) {
        return fold_binary(*this, expr);
    }
    switch (expr->op) {
    case Op::Not: return fold_not(*this, expr);
    case Op::Convert: return fold_convert(*this, expr);
    case Op::BitCast: return fold_bit_cast(*this, expr);
    case Op::Load: return fold_load(*this, expr);
    case Op::FieldAddress: return fold_followed(*this, expr);
    case Op::Member: return fold_member(*this, expr);
    case Op::MakeStruct: return fold_make_struct(expr);
    case Op::ByteOffset: return fold_byte_offset(*this, expr);
    case Op::Offset: return expr->operands[1]->is_constant(0) ? expr->operands[0] : expr;
    case Op::Select: return fold_select(*this, expr);
    case Op::Element: return fold_element(expr);
    case Op::Intrinsic: return fold_intrinsic(*this, expr);
    case Op::Negate:
    case Op::Complement: {
        const Expr& value = *expr->operands[0];
        if (!value.is_constant() || !value.type->is_integer()) {
            return expr;
        }
        const auto flipped = ~static_cast<std::uint64_t>(value.bits);
        return constant(expr->type, static_cast<std::int64_t>(expr->op == Op::Negate ? flipped + 1 : flipped));
    }
    default: return expr;
    }
}

} // namespace cudafy::ir
