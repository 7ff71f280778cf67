#include "import/arithmetic.h"

#include "import/boxes.h"

namespace cudafy::import {
namespace {

using ir::Expr;
using ir::Intrinsic;
using ir::Op;
using ir::Type;

constexpr const char* overflow = "System.OverflowException";

const Type* type_of(const Value& value) {
    if (!value.is_runtime() || value.expr->type->is_struct()) {
        refuse_use(value);
    }
    return value.expr->type;
}

bool is_unsigned(const Value& value) {
    const Type* type = type_of(value);
    return !value.is_constant() && type->size >= 4 && !type->is_signed();
}

// The type in which an operation on the two is done.
const Type* common_type(Sign sign, const Value& left, const Value& right) {
    const Type* first = type_of(left);
    const Type* second = type_of(right);
    if (first->is_float() != second->is_float()) {
        invalid_il("an operation mixes a float and an integer");
    }
    if (first->is_float()) {
        return first->size >= second->size ? first : second;
    }
    const bool as_unsigned = sign == Sign::Either ? is_unsigned(left) || is_unsigned(right) : sign == Sign::Unsigned;
    return ir::integer_type(std::max({first->size, second->size, 4U}), !as_unsigned);
}

bool is_flag(const Value& value) {
    return type_of(value)->is_bool() ||
           (value.expr->type == ir::int_type() && (value.expr->is_constant(0) || value.expr->is_constant(1)));
}

bool are_flags(const Value& left, const Value& right) {
    return is_flag(left) && is_flag(right) && (left.expr->type->is_bool() || right.expr->type->is_bool());
}

Value import_shift(Writer& writer, Op op, Sign sign, const Value& value, const Value& count) {
    const Type* type = common_type(sign, value, value);
    if (type->is_float()) {
        invalid_il("a float is shifted");
    }
    Expr* masked =
        writer.build.binary(Op::And, writer.read_as(count, ir::int_type()), writer.build.integer(type->size * 8 - 1));
    return writer.hold(writer.build.binary(op, writer.read_as(value, type), masked));
}

Value import_division(Writer& writer, Op op, Expr* left, Expr* right) {
    const Type* type = left->type;
    if (type->is_float()) {
        return writer.hold(op == Op::Divide ? writer.build.binary(op, left, right)
                                            : writer.intrinsic(Intrinsic::Fmod, type, {left, right}));
    }
    ir::Site site = writer.site("System.DivideByZeroException");
    site.only_with_checks = true;
    site.next_exception = type->is_signed() ? writer.site(overflow).exception : "";
    const Intrinsic checked = op == Op::Divide ? Intrinsic::CheckedDivide : Intrinsic::CheckedRemainder;
    return writer.hold(writer.intrinsic(checked, type, {left, right}, site));
}

// The identity of a reference, or null if only its being there is known.
Expr* identity_of(Writer& writer, const Value& value) {
    if (value.kind == Value::Kind::Poison) {
        refuse_use(value);
    }
    if (value.is_boxed_nullable()) {
        return writer.build.member(writer.build.clone(value.expr), 0);
    }
    if (!value.is_runtime()) {
        return nullptr;
    }
    Expr* expr = writer.read(value);
    // An array, a delegate and a struct that stands for a class each have it first.
    while (expr->type->is_struct() && !expr->type->fields.empty() && expr->type->fields[0].count == 0) {
        expr = writer.build.member(expr, 0);
    }
    return expr;
}

Op reversed_for_nan(Op op) {
    switch (op) {
    case Op::Less: return Op::GreaterOrEqual;
    case Op::LessOrEqual: return Op::Greater;
    case Op::Greater: return Op::LessOrEqual;
    default: return Op::Less;
    }
}

// An integer as the instruction sees it: at least 32 bits, with the given sign.
Expr* read_integer(Writer& writer, const Value& value, Sign sign) {
    return writer.read_as(value, common_type(sign, value, value));
}

} // namespace

Value import_binary(Writer& writer, Op op, Sign sign, const Value& left, const Value& right) {
    ir::Builder& build = writer.build;
    if (op == Op::ShiftLeft || op == Op::ShiftRight) {
        return import_shift(writer, op, sign, left, right);
    }
    const bool left_points = type_of(left)->is_pointer();
    if ((op == Op::Add || (op == Op::Subtract && left_points)) && left_points != type_of(right)->is_pointer()) {
        Expr* pointer = writer.read(left_points ? left : right);
        Expr* bytes = writer.read_as(left_points ? right : left, ir::long_type());
        return writer.hold(build.make(Op::ByteOffset, pointer->type,
                                      {pointer, op == Op::Add ? bytes : build.unary(Op::Negate, bytes)}));
    }
    const bool is_bitwise = op == Op::And || op == Op::Or || op == Op::Xor;
    const Type* type = is_bitwise && are_flags(left, right) ? ir::bool_type() : common_type(sign, left, right);
    if (is_bitwise && type->is_float()) {
        invalid_il("a bitwise operation has floats");
    }
    Expr* first = writer.read_as(left, type);
    Expr* second = writer.read_as(right, type);
    return op == Op::Divide || op == Op::Remainder ? import_division(writer, op, first, second)
                                                   : writer.hold(build.binary(op, first, second));
}

Value import_checked(Writer& writer, Op op, Sign sign, const Value& left, const Value& right) {
    const Type* type = common_type(sign, left, right);
    if (type->is_float() || type_of(left)->is_pointer() || type_of(right)->is_pointer()) {
        return import_binary(writer, op, Sign::Either, left, right);
    }
    const Intrinsic checked = op == Op::Add        ? Intrinsic::CheckedAdd
                              : op == Op::Subtract ? Intrinsic::CheckedSubtract
                                                   : Intrinsic::CheckedMultiply;
    return writer.hold(writer.intrinsic(checked, type, {writer.read_as(left, type), writer.read_as(right, type)},
                                        writer.site(overflow)));
}

Value import_unary(Writer& writer, Op op, const Value& value) {
    const Type* type = common_type(Sign::Either, value, value);
    if (op == Op::Complement && type->is_float()) {
        invalid_il("a bitwise operation has a float");
    }
    return writer.hold(writer.build.unary(op, writer.read_as(value, type)));
}

Expr* import_truth(Writer& writer, const Value& value) {
    Expr* identity = identity_of(writer, value);
    if (!identity) {
        return writer.build.boolean(value.kind != Value::Kind::Null);
    }
    if (identity->type->is_struct()) {
        refuse_use(value);
    }
    return writer.build.binary(Op::NotEqual, identity, writer.build.zero(identity->type));
}

Expr* import_comparison(Writer& writer, Op op, Sign sign, const Value& left, const Value& right) {
    ir::Builder& build = writer.build;
    const auto is_nothing = [](const Value& value) {
        return value.kind == Value::Kind::Null ||
               (value.is_constant() && value.expr->bits == 0 && value.expr->type->is_integer());
    };
    // Compilers write `x != 0` and `x != null` as an unsigned `x > 0`.
    if (op == Op::Greater && sign == Sign::Unsigned && is_nothing(right)) {
        op = Op::NotEqual;
    }
    const bool is_equality = op == Op::Equal || op == Op::NotEqual;
    const auto answer = [&](Expr* differs) { return op == Op::Equal ? build.negation(differs) : differs; };
    if (is_equality && (is_nothing(left) || is_nothing(right))) {
        return answer(import_truth(writer, is_nothing(right) ? left : right));
    }
    if (is_equality && left.kind == Value::Kind::TypeHandle && right.kind == Value::Kind::TypeHandle) {
        return answer(build.boolean(left.type != right.type));
    }
    if (is_equality && (left.kind == Value::Kind::TypeHandle || right.kind == Value::Kind::TypeHandle)) {
        const Type* id = ir::scalar_type(ir::TypeKind::UInt32);
        return build.binary(op, writer.read_as(left, id), writer.read_as(right, id));
    }
    const auto is_any_object = [&](const Value& value) {
        return value.kind == Value::Kind::Boxed || (value.is_runtime() && value.expr->type == writer.object_type());
    };
    if (is_equality && (is_any_object(left) || is_any_object(right))) {
        return build.binary(op, object_identity(writer, left), object_identity(writer, right));
    }
    if (is_equality && left.is_runtime() && left.expr->type->is_array()) {
        writer.context.observations[&writer.function].compared_arrays.insert(left.expr->type);
        return build.binary(op, build.member(writer.read(left), 0),
                            build.member(writer.read_as(right, left.expr->type), 0));
    }
    if (is_equality && left.is_runtime() && left.expr->type == build.program().types.delegate()) {
        refuse(Problem::UnsupportedMember, "Whether two delegates are one object cannot be told on a device");
    }
    const Type* type = is_equality && are_flags(left, right)
                           ? ir::bool_type()
                           : common_type(is_equality ? Sign::Either : sign, left, right);
    if (type_of(left)->is_pointer() && type_of(right)->is_pointer()) {
        type = type_of(left);
    }
    Expr* first = writer.read_as(left, type);
    Expr* second = writer.read_as(right, type);
    if (type->is_float() && sign == Sign::Unsigned && !is_equality) {
        return build.negation(build.binary(reversed_for_nan(op), first, second));
    }
    return build.binary(op, first, second);
}

Value import_conversion(Writer& writer, const Type* to, Sign sign, const Value& value) {
    if (value.kind == Value::Kind::Null) {
        return writer.hold(writer.build.zero(to));
    }
    if (value.is_runtime() && value.expr->type->is_array() && to->is_integer() && to->size == 8) {
        // .NET Framework's `fixed` on a string.
        return writer.hold(writer.build.member(writer.read(value), 0));
    }
    const Type* from = type_of(value);
    if (from->is_pointer() && to->is_integer() && to->size == 8) {
        // Most often a ref that becomes a pointer. It is made a number where it is used as one.
        return value;
    }
    if (!from->is_float()) {
        return writer.hold(writer.build.convert(to, read_integer(writer, value, sign)));
    }
    if (to->is_float()) {
        return writer.hold(writer.build.convert(to, writer.read(value)));
    }
    const Type* wide = to->size < 4 ? ir::int_type() : to;
    const Intrinsic saturating = wide->size == 4 ? (wide->is_signed() ? Intrinsic::ToInt : Intrinsic::ToUInt)
                                                 : (wide->is_signed() ? Intrinsic::ToLong : Intrinsic::ToULong);
    return writer.hold(writer.build.convert(to, writer.intrinsic(saturating, wide, {writer.read(value)})));
}

Value import_checked_conversion(Writer& writer, const Type* to, Sign sign, const Value& value) {
    Expr* source = type_of(value)->is_float() ? writer.read(value) : read_integer(writer, value, sign);
    const Type* narrowest = source->op == Op::Convert && source->type->holds(*source->operands[0]->type)
                                ? source->operands[0]->type
                                : source->type;
    if (to->holds(*narrowest)) {
        return writer.hold(writer.build.convert(to, source));
    }
    return writer.hold(writer.intrinsic(Intrinsic::CheckedConvert, to, {source}, writer.site(overflow)));
}

} // namespace cudafy::import
