#include "import/boxes.h"

#include "clr/source_names.h"
#include "import/virtual_calls.h"

namespace cudafy::import {
namespace {

// A stand-in does not list every interface or base class of the type that it stands for.
bool is_fully_known(const ClrType* type) {
    return type->is_value_type() || type->primitive == ElementType::String ||
           (type->kind == ClrKind::Named && type->definition && !type->definition.is_standin());
}

// Of a reference that exists at run time, unless it is null. Nothing if that cannot be told.
std::optional<bool> has_type(Writer& writer, const Value& value, const ClrType* type) {
    const ir::Type* lowered = writer.read(value)->type;
    if (const ClrType* held = writer.context.layouts.class_of(lowered)) {
        const bool is_decidable = is_fully_known(type) || type->kind == ClrKind::Array;
        return is_decidable ? std::optional(bind_type_test(writer, held, type)) : std::nullopt;
    }
    if (!lowered->is_array()) {
        const bool is_delegate = lowered == writer.context.program.types.delegate();
        return type->kind == ClrKind::Named && !is_delegate && lowered == writer.lower(type) ? std::optional(true)
                                                                                             : std::nullopt;
    }
    const ClrType* declared = value.type_of_array;
    if (declared == type) {
        return true;
    }
    if (declared && type->full_name == "System.Array" &&
        (declared->kind == ClrKind::Array || declared->primitive == ElementType::String)) {
        return declared->kind == ClrKind::Array;
    }
    const bool is_string = type->primitive == ElementType::String;
    const bool differs = is_string ? declared != nullptr
                         : type->kind == ClrKind::Array
                             ? lowered->rank != type->rank || (declared && declared->kind != ClrKind::Array) ||
                                   lowered->element->size != writer.lower(type)->element->size ||
                                   lowered->element->is_float() != writer.lower(type)->element->is_float()
                             : is_fully_known(type);
    return differs ? std::optional(false) : std::nullopt;
}

// Only null passes such a cast.
Value fail_cast(Writer& writer, const ClrType* type, const Value& value) {
    ir::Expr* pointer = writer.read(value);
    pointer = pointer->type->is_pointer() ? pointer : writer.build.member(pointer, 0);
    writer.require(writer.build.binary(ir::Op::Equal, pointer, writer.build.zero(pointer->type)),
                   writer.site("System.InvalidCastException"));
    return unbox(writer, type, {Value::Kind::Null});
}

} // namespace

Value box(Writer& writer, const ClrType* type, const Value& value) {
    if (!type->is_value_type()) {
        return value;
    }
    Value boxed = writer.hold(writer.read_as(value, writer.lower(type)));
    boxed.kind = Value::Kind::Boxed;
    boxed.type = type;
    boxed.place = value.place;
    if (type->category == Category::Struct) {
        boxed.cell = writer.copy_to_memory(boxed)->variable;
    }
    return boxed;
}

Value unbox(Writer& writer, const ClrType* type, const Value& value) {
    const bool is_reference = value.is_runtime() && value.expr->type->has_pointers;
    // Compilers cast a delegate only to the type that it has.
    if (is_reference && type->category == Category::Delegate && !type->is_fsharp_function) {
        return writer.hold(writer.read_as(value, writer.lower(type)));
    }
    Value cast = is_reference || !type->is_value_type() ? test_type(writer, type, value) : value;
    if (is_reference && cast.kind == Value::Kind::Null) {
        return fail_cast(writer, type, value);
    }
    if (!type->is_value_type()) {
        if (cast.kind == value.kind) {
            return cast;
        }
    } else if (value.kind != Value::Kind::Boxed && value.kind != Value::Kind::Null) {
        refuse_use(value);
    } else if (value.type && writer.context.types.underlying(value.type) == writer.context.types.underlying(type)) {
        return writer.hold(value.cell ? writer.build.get(value.cell) : writer.build.clone(value.expr));
    }
    if (value.is_boxed_nullable() || type->full_name == "System.Nullable`1") {
        refuse(Problem::Boxing, "A cast to '{}' by way of a boxed Nullable needs the heap", display_name(*type));
    }
    // Usual in generic code, on a path that a test of the type rules out.
    const bool is_null = value.kind == Value::Kind::Null;
    writer.require(writer.build.boolean(false),
                   writer.site(is_null ? "System.NullReferenceException" : "System.InvalidCastException"));
    return writer.hold(writer.build.zero(writer.lower(type)));
}

Value test_type(Writer& writer, const ClrType* type, const Value& value) {
    if (value.kind == Value::Kind::Null || type->primitive == ElementType::Object) {
        return value;
    }
    if (value.is_boxed_nullable() && value.type->arguments.size() == 1) {
        Value held = value;
        held.type = value.type->arguments[0];
        if (test_type(writer, type, held).kind != Value::Kind::Null) {
            refuse_use(value);
        }
        return {Value::Kind::Null};
    }
    if (type->is_fsharp_function) {
        // The compiler casts a function to its class only to tie a recursive knot.
        const Value target =
            writer.hold(writer.build.member(writer.read_as(value, writer.context.program.types.delegate()), 1));
        return writer.hold(writer.read_as(target, writer.lower(type)));
    }
    if (value.kind == Value::Kind::Boxed) {
        const bool is_listed = writer.context.types.is_assignable(value.type, type);
        if (is_listed || is_fully_known(type)) {
            return is_listed ? value : Value{Value::Kind::Null};
        }
    } else if (const std::optional<bool> passes = has_type(writer, value, type)) {
        if (!*passes) {
            return {Value::Kind::Null};
        }
        const ClrType* held = writer.context.layouts.class_of(value.expr->type);
        const bool narrows =
            held && held != type && type->is_users_class() && writer.context.types.is_assignable(type, held);
        return narrows ? writer.hold(writer.read_as(value, writer.lower(type))) : value;
    }
    refuse(Problem::Reflection, "Whether a value is a '{}' cannot be tested on a device", display_name(*type));
}

} // namespace cudafy::import
