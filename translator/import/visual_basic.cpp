#include "import/visual_basic.h"

#include "import/arithmetic.h"
#include "import/boxes.h"
#include "import/calls.h"
#include "import/memory.h"

namespace cudafy::import {
namespace {

// LBound and UBound count dimensions from 1.
Value bound(Writer& writer, const Method& method, const Values& arguments) {
    const int rank = writer.read_array(arguments[0])->type->rank;
    const std::int64_t dimension = arguments[1].is_constant() ? arguments[1].expr->bits : 0;
    if (dimension < 1 || dimension > rank) {
        refuse(Problem::UnsupportedMember, "The dimension of '{}' is not a constant from 1 to {}", method.name, rank);
    }
    return writer.hold(method.name == "LBound" ? writer.build.lower_bound(writer.read(arguments[0]), dimension - 1)
                                               : upper_bound(writer, arguments[0], dimension - 1));
}

Value immediate_if(Writer& writer, const Values& arguments) {
    const Value& then = arguments[1];
    const Value& otherwise = arguments[2];
    if (then.kind != Value::Kind::Boxed || otherwise.kind != Value::Kind::Boxed || then.type != otherwise.type) {
        refuse(Problem::Boxing, "An IIf whose values are not of one value type needs the heap; If(a, b, c) does not");
    }
    ir::Builder& build = writer.build;
    ir::Expr* chosen = build.make(
        ir::Op::Select, then.expr->type,
        {writer.read_as(arguments[0], ir::bool_type()), build.clone(then.expr), build.clone(otherwise.expr)});
    return box(writer, then.type, writer.hold(chosen));
}

// CInt and its like, of an object.
Value convert_object(Writer& writer, const ClrType* to, const Value& object) {
    if (object.type == to) {
        return unbox(writer, to, object);
    }
    const ir::Type* target = writer.lower(to);
    const ir::Type* source = object.expr->type;
    const auto is_number = [](const ir::Type* type) { return type->is_integer() || type->is_float(); };
    if (!is_number(source) || !is_number(target) || to->primitive == ElementType::Char ||
        object.type->primitive == ElementType::Char) {
        refuse_use(object);
    }
    const Sign sign = source->size >= 4 && !source->is_signed() ? Sign::Unsigned : Sign::Signed;
    Value number = unbox(writer, object.type, object);
    if (target->is_float()) {
        return import_conversion(writer, target, sign, number);
    }
    if (source->is_float()) {
        const ir::Type* wide = ir::scalar_type(ir::TypeKind::Float64);
        number = writer.hold(writer.intrinsic(ir::Intrinsic::Round, wide, {writer.read_as(number, wide)}));
    }
    return import_checked_conversion(writer, target, sign, number);
}

Value compare_strings(Writer& writer, const Method& method, const Values& arguments) {
    if (!arguments[2].is_constant() || arguments[2].expr->bits != 0) {
        refuse(Problem::UnsupportedMember, "Strings cannot be compared under Option Compare Text on a device");
    }
    return call_standin(writer, method.owner, "CompareBinary", {}, {arguments[0], arguments[1]});
}

} // namespace

std::optional<Value> import_visual_basic(Writer& writer, const Method& method, const Values& arguments) {
    constexpr std::string_view prefix = "Microsoft.VisualBasic.";
    std::string_view type = method.owner->full_name;
    if (!type.starts_with(prefix)) {
        return std::nullopt;
    }
    type.remove_prefix(prefix.size());
    if (type == "Information" && (method.name == "LBound" || method.name == "UBound") && arguments.size() == 2) {
        return bound(writer, method, arguments);
    }
    // Around each Catch and SyncLock. A device has no Err to set.
    if ((type == "CompilerServices.ProjectData" && method.name.ends_with("ProjectError") &&
         method.name != "CreateProjectError") ||
        (method.name == "CheckForSyncLockOnValueType" && arguments[0].kind != Value::Kind::Boxed)) {
        return Value{Value::Kind::Erased};
    }
    if (type == "Interaction" && method.name == "IIf" && arguments.size() == 3) {
        return immediate_if(writer, arguments);
    }
    if (type == "CompilerServices.Operators" && method.name == "CompareString" && arguments.size() == 3) {
        return compare_strings(writer, method, arguments);
    }
    if (type == "CompilerServices.Conversions" && arguments.size() == 1 && arguments[0].kind == Value::Kind::Boxed &&
        method.signature.result->category == Category::Primitive) {
        return convert_object(writer, method.signature.result, arguments[0]);
    }
    return std::nullopt;
}

} // namespace cudafy::import
