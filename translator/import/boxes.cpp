#include "import/boxes.h"

#include "clr/source_names.h"

namespace cudafy::import {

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
    if (!type->is_value_type()) {
        const Value cast = test_type(writer, type, value);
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
        // A stand-in does not list every interface of the type that it stands for.
        if (is_listed || type->is_value_type() || type->primitive == ElementType::String ||
            (type->category == Category::Interface && !type->definition.is_standin())) {
            return is_listed ? value : Value{Value::Kind::Null};
        }
    } else if (writer.read(value)->type == writer.lower(type) && type->kind == ClrKind::Named) {
        return value;
    }
    refuse(Problem::Reflection, "Whether a value is a '{}' cannot be tested on a device", display_name(*type));
}

} // namespace cudafy::import
