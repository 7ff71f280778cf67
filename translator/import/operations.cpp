// The members of standins/Op.cs. Only our own stand-ins call them, so their signatures can be trusted.
#include "clr/source_names.h"
#include "import/arithmetic.h"
#include "import/comparers.h"
#include "import/intrinsics.h"
#include "import/memory.h"
#include "import/shared_state.h"

#include <algorithm>

namespace cudafy::import {
namespace {

using ir::Expr;
using ir::Op;

struct Operator {
    std::string_view name;
    Op op;
    bool is_checked = false;
};

constexpr Operator operators[] = {
    {"Add", Op::Add},
    {"Subtract", Op::Subtract},
    {"Multiply", Op::Multiply},
    {"Divide", Op::Divide},
    {"Remainder", Op::Remainder},
    {"AddChecked", Op::Add, true},
    {"SubtractChecked", Op::Subtract, true},
    {"MultiplyChecked", Op::Multiply, true},
    {"Negate", Op::Negate},
    {"And", Op::And},
    {"Or", Op::Or},
    {"Xor", Op::Xor},
    {"Not", Op::Complement},
    {"ShiftLeft", Op::ShiftLeft},
    {"ShiftRight", Op::ShiftRight},
    {"Equal", Op::Equal},
    {"Less", Op::Less},
    {"LessOrEqual", Op::LessOrEqual},
    {"Convert", Op::Convert},
    {"ConvertChecked", Op::Convert, true},
};

Value import_operator(Writer& writer, const Operator& known, const Method& method, const Values& arguments) {
    const ir::Type* type = writer.lower(method.type_arguments[0]);
    const ir::Type* result = writer.lower(method.signature.result);
    if (type->is_struct() || result->is_struct()) {
        refuse(Problem::UnsupportedMember, "This operation is not available for '{}' on a device",
               display_name(*method.type_arguments[type->is_struct() ? 0 : method.type_arguments.size() - 1]));
    }
    const Sign sign = type->is_integer() && type->size >= 4 && !type->is_signed() ? Sign::Unsigned : Sign::Signed;
    if (is_comparison(known.op)) {
        return writer.hold(import_comparison(writer, known.op, sign, arguments[0], arguments[1]));
    }
    Value value = arguments[0];
    if (known.op == Op::Negate || known.op == Op::Complement) {
        value = import_unary(writer, known.op, value);
    } else if (known.op != Op::Convert) {
        value = (known.is_checked ? import_checked : import_binary)(writer, known.op, sign, value, arguments[1]);
    }
    if (known.is_checked && result->is_integer()) {
        return import_checked_conversion(writer, result, sign, value);
    }
    return import_conversion(writer, result, sign, value);
}

Value bit_cast(Writer& writer, const Method& method, const Value& value) {
    const ir::Type* from = writer.lower(method.type_arguments[0]);
    const ir::Type* to = writer.lower(method.type_arguments[1]);
    if (from->size != to->size) {
        writer.require(writer.build.boolean(false), writer.site("System.NotSupportedException"));
        return writer.hold(writer.build.zero(to));
    }
    return writer.hold(writer.build.bit_cast(to, writer.read_as(value, from)));
}

} // namespace

Value import_operation(Writer& writer, const Method& method, const Values& arguments) {
    ir::Builder& build = writer.build;
    const std::string_view name = method.name;
    if (const auto* known = std::ranges::find(operators, name, &Operator::name); known != std::end(operators)) {
        return import_operator(writer, *known, method, arguments);
    }
    if (name == "DefaultEquals" || name == "DefaultCompare") {
        return (name == "DefaultEquals" ? default_equals : default_compare)(writer, method.type_arguments[0],
                                                                            arguments[0], arguments[1]);
    }
    if (name == "ObjectEquals") {
        return equal_as_objects(writer, method.type_arguments[0], arguments[0], arguments[1]);
    }
    if (name == "NotNull") {
        const ir::Type* type = writer.lower(method.type_arguments[0]);
        Value object =
            writer.hold(writer.intrinsic(ir::Intrinsic::NotNull, type, {writer.read_as(arguments[0], type)}));
        object.is_never_null = true;
        return object;
    }
    if (name == "BitCast") {
        return bit_cast(writer, method, arguments[0]);
    }
    if (name == "SizeOf" || name == "AlignmentOf") {
        const ir::Type* type = writer.lower(method.type_arguments[0]);
        return writer.hold(build.integer(name == "SizeOf" ? type->size : type->alignment));
    }
    if (name == "Check") {
        ir::Site site = writer.site(method.type_arguments[0]);
        site.only_with_checks = true;
        writer.require(writer.read_as(arguments[0], ir::bool_type()), site);
        return {Value::Kind::Erased};
    }
    if (const std::optional<Value> result = import_shared_state(writer, method)) {
        return *result;
    }
    if (name == "Refuse" && arguments[0].literal()) {
        refuse(Problem::UnsupportedMember, "{}", to_utf8(*arguments[0].literal()));
    }
    const ir::Type* result = writer.lower(method.signature.result);
    if (name == "As" || name == "Address" || name == "Reference") {
        return writer.hold(writer.read_as(arguments[0], result));
    }
    if (name == "Offset") {
        return writer.hold(build.make(Op::Offset, result,
                                      {writer.read_as(arguments[0], result),
                                       writer.read_as(arguments[1], writer.lower(method.signature.parameters[1]))}));
    }
    if (name == "Data") {
        return writer.hold(build.member(writer.read_as(arguments[0], writer.lower(method.signature.parameters[0])), 0));
    }
    if (name == "MakeArray" || name == "MakeString") {
        return writer.hold(build.make(
            Op::MakeStruct, result,
            {writer.read_pointer(arguments[0], result->element), writer.read_as(arguments[1], ir::int_type())}));
    }
    refuse(Problem::UnsupportedMember, "'{}' is not available on a device", display_name(method));
}

} // namespace cudafy::import
