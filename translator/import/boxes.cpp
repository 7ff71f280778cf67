#include "import/boxes.h"

#include "clr/source_names.h"
#include "import/arithmetic.h"
#include "import/calls.h"
#include "import/classes.h"
#include "import/memory.h"
#include "import/references.h"

namespace cudafy::import {
namespace {

using ir::Expr;
using ir::Op;

bool is_nullable(const ClrType* type) {
    return type->full_name == "System.Nullable`1" && type->arguments.size() == 1;
}

// What is in a box of that type.
const ClrType* boxed_type(const ClrType* type) {
    return is_nullable(type) ? type->arguments[0] : type;
}

// A stand-in does not list every interface or base class of the type that it stands for.
bool is_fully_known(const ClrType* type) {
    return type->is_value_type() || type->primitive == ElementType::String ||
           (type->kind == ClrKind::Named && type->definition && !type->definition.is_standin());
}

// Of an array, a string, a delegate or a struct that stands for a class, unless it is null. Nothing if it takes more.
std::optional<bool> has_type(Writer& writer, const Value& value, const ClrType* type) {
    const ir::Type* lowered = writer.read(value)->type;
    if (value.declared == type) {
        return true;
    }
    if (!lowered->is_array()) {
        return type->kind == ClrKind::Named && !writer.is_wide(lowered) && lowered == writer.lower(type)
                   ? std::optional(true)
                   : std::nullopt;
    }
    if (value.declared && device_array_rank(*value.declared) == 0) {
        return is_instance_of(writer.context, value.declared, type);
    }
    const bool differs = type->kind == ClrKind::Array
                             ? lowered->rank != type->rank ||
                                   lowered->element->size != writer.lower(type)->element->size ||
                                   lowered->element->is_float() != writer.lower(type)->element->is_float()
                             : is_fully_known(type) && type->primitive != ElementType::String;
    return differs ? std::optional(false) : std::nullopt;
}

// Whether a reference to an object or a box is null or not, it is of the type just if this holds.
Value is_a(Writer& writer, const Value& object, const ClrType* type, bool unboxes = false) {
    Context& context = writer.context;
    Expr* exists = object.is_never_null ? writer.build.boolean(true) : import_truth(writer, object);
    const ClrType* held = context.layouts.class_of(object.expr->type);
    if (held && context.types.is_assignable(held, type)) {
        return writer.hold(exists);
    }
    const TypeList classes = possible_classes(writer, object, context.types.primitive(ElementType::Object), "GetType");
    TypeList passing;
    std::ranges::copy_if(classes, std::back_inserter(passing), [&](const ClrType* real) {
        return unboxes ? context.types.underlying(real) == context.types.underlying(type)
                       : is_instance_of(context, real, type);
    });
    if (passing.empty() || passing.size() == classes.size()) {
        return writer.hold(passing.empty() ? writer.build.boolean(false) : exists);
    }
    return writer.hold(
        writer.build.binary(Op::AndAlso, exists, is_any_of(writer, class_id_of(writer, object, classes), passing)));
}

// The reference as one of the type if the condition holds, and else null.
Value narrow(Writer& writer, const Value& object, const ClrType* type, const Value& condition, bool is_cast) {
    const bool has_own_form = !type->is_value_type() && type->definition &&
                              !(type->category == Category::Class && !writer.context.layouts.has_instances(type) &&
                                type->primitive != ElementType::String);
    const ir::Type* wanted = type->kind == ClrKind::Array || has_own_form ? writer.lower(type) : object.expr->type;
    const ClrType* held = writer.context.layouts.class_of(object.expr->type);
    // The class that is known says more than its base class or an interface.
    if (held && (wanted == writer.object_type() || writer.context.types.is_assignable(held, type))) {
        wanted = object.expr->type;
    }
    if (!wanted->is_pointer() && !writer.is_wide(wanted)) {
        refuse(Problem::UnsupportedType, "A '{}' cannot be held as an object on a device", display_name(*type));
    }
    Expr* value =
        wanted->is_pointer() ? writer.read_as(object, wanted) : writer.build.load(writer.read_pointer(object, wanted));
    if (is_cast && wanted->is_pointer()) {
        return writer.hold(value);
    }
    return writer.hold(
        writer.build.make(Op::Select, wanted, {writer.read(condition), value, writer.build.zero(wanted)}));
}

Value cast_object(Writer& writer, const ClrType* type, const Value& object) {
    const Value passes = is_a(writer, object, type);
    writer.require(
        writer.build.binary(Op::OrElse, writer.read(passes), writer.build.negation(import_truth(writer, object))),
        writer.site("System.InvalidCastException"));
    return narrow(writer, object, type, passes, true);
}

bool is_object(Writer& writer, const Value& value) {
    return value.is_runtime() && writer.context.layouts.is_object_reference(value.expr->type);
}

// Usual in generic code, on a path that a test of the type rules out.
Value fail_cast(Writer& writer, const ClrType* type, const Value& value) {
    const bool is_null = value.kind == Value::Kind::Null;
    writer.require(type->is_value_type() ? writer.build.boolean(false)
                                         : writer.build.negation(import_truth(writer, value)),
                   writer.site(is_null ? "System.NullReferenceException" : "System.InvalidCastException"));
    return type->is_value_type() ? writer.hold(writer.build.zero(writer.lower(type))) : Value{Value::Kind::Null};
}

} // namespace

Value box(Writer& writer, const ClrType* type, const Value& value) {
    if (!type->is_value_type()) {
        return value;
    }
    Value boxed = writer.hold(writer.read_as(value, writer.lower(type)));
    if (!is_nullable(type)) {
        boxed.cell = writer.new_instance(type, writer.read(boxed));
    }
    boxed.kind = Value::Kind::Boxed;
    boxed.type = type;
    boxed.place = value.place;
    return boxed;
}

Expr* reference_to_box(Writer& writer, const Value& value) {
    ir::Builder& build = writer.build;
    const bool is_value = value.kind == Value::Kind::Boxed;
    const ClrType* type = is_value ? boxed_type(value.type) : value.declared;
    if (!type || (!is_value && writer.lower(type) != writer.read(value)->type) || device_array_rank(*type) != 0 ||
        is_fsharp_function_type(type)) {
        refuse(Problem::UnsupportedType, "This array or delegate cannot be held as an object on a device. Put it in a "
                                         "variable of its own type first");
    }
    writer.context.note_made(writer.function, type);
    if (is_value && value.cell) {
        return build.bit_cast(writer.object_type(), build.address_of(value.cell));
    }
    Expr* contents = is_value ? build.member(build.clone(value.expr), 1) : writer.read(value);
    Expr* reference = build.bit_cast(writer.object_type(), build.address_of(writer.new_instance(type, contents)));
    const Value exists = writer.hold(import_truth(writer, value));
    return build.make(Op::Select, reference->type, {writer.read(exists), reference, build.zero(reference->type)});
}

Expr* object_identity(Writer& writer, const Value& value) {
    ir::Builder& build = writer.build;
    const ir::Type* address = writer.context.program.types.pointer_to(ir::void_type());
    if (value.is_runtime() && value.expr->type->is_array()) {
        writer.context.observations[&writer.function].compared_arrays.insert(value.expr->type);
        return build.bit_cast(address, build.member(writer.read(value), 0));
    }
    const Value object = is_object(writer, value) ? value : writer.hold(writer.read_object(value));
    TypeList arrays;
    for (const ClrType* type : object.expr->type == writer.object_type() ? writer.context.root.classes() : TypeList()) {
        if (type->kind == ClrKind::Array || type->primitive == ElementType::String) {
            writer.context.observations[&writer.function].compared_arrays.insert(writer.lower(type));
            arrays.push_back(type);
        } else if (type->category == Category::Delegate) {
            refuse(Problem::UnsupportedMember,
                   "Whether two objects are one cannot be told on a device if they may be delegates");
        }
    }
    if (arrays.empty()) {
        return writer.read_as(object, address);
    }
    Expr* is_array =
        build.binary(Op::AndAlso, import_truth(writer, object), is_any_of(writer, class_id_of(writer, object), arrays));
    return writer.read(writer.hold(
        build.make(Op::Select, address,
                   {is_array, build.load(writer.read_pointer(object, address)), writer.read_as(object, address)})));
}

Value unboxed_address(Writer& writer, const ClrType* type, const Value& value) {
    if (is_nullable(type)) {
        return writer.hold(writer.copy_to_memory(unbox(writer, type, value)));
    }
    const Value object = is_object(writer, value) ? value : writer.hold(writer.read_object(value));
    require_instance(writer, writer.context.types.primitive(ElementType::Object), object);
    writer.require(writer.read(is_a(writer, object, type, true)), writer.site("System.InvalidCastException"));
    return writer.hold(writer.read_pointer(object, writer.lower(type)));
}

Value unbox(Writer& writer, const ClrType* type, const Value& value) {
    TypeSystem& types = writer.context.types;
    if (value.kind == Value::Kind::Boxed && type->is_value_type() &&
        types.underlying(value.type) == types.underlying(type)) {
        return writer.hold(value.cell && value.type->category == Category::Struct ? writer.build.get(value.cell)
                                                                                  : writer.build.clone(value.expr));
    }
    if (is_nullable(type)) {
        return call_standin(writer, types.standin("Cudafy.StandIns.Objects"), "ToNullable", type->arguments, {value});
    }
    if (value.is_boxed_nullable() || (is_object(writer, value) && !type->is_fsharp_function)) {
        const Value object = value.is_runtime() ? value : writer.hold(writer.read_object(value));
        return type->is_value_type() ? load_from(writer, writer.read(unboxed_address(writer, type, object)))
                                     : cast_object(writer, type, object);
    }
    // Compilers cast a delegate only to the type that it has.
    if (value.is_runtime() && type->category == Category::Delegate && !type->is_fsharp_function) {
        return writer.hold(writer.read_as(value, writer.lower(type)));
    }
    if (value.kind == Value::Kind::Poison) {
        refuse_use(value);
    }
    Value cast = type->is_value_type() ? Value{Value::Kind::Null} : test_type(writer, type, value);
    return cast.kind != Value::Kind::Null || (value.kind == Value::Kind::Null && !type->is_value_type())
               ? cast
               : fail_cast(writer, type, value);
}

Value test_type(Writer& writer, const ClrType* type, const Value& value) {
    type = boxed_type(type);
    if (value.kind == Value::Kind::Null || type->primitive == ElementType::Object) {
        return value;
    }
    if (type->is_fsharp_function) {
        // The compiler casts a function to its class only to tie a recursive knot.
        const Value target =
            writer.hold(writer.build.member(writer.read_as(value, writer.context.program.types.delegate()), 1));
        return writer.hold(writer.read_as(target, writer.lower(type)));
    }
    if (value.kind == Value::Kind::Boxed) {
        return is_instance_of(writer.context, boxed_type(value.type), type) ? value : Value{Value::Kind::Null};
    }
    if (is_object(writer, value)) {
        const Value passes = is_a(writer, value, type);
        return passes.expr->is_constant(0) ? Value{Value::Kind::Null} : narrow(writer, value, type, passes, false);
    }
    if (const std::optional<bool> passes = has_type(writer, value, type)) {
        return *passes ? value : Value{Value::Kind::Null};
    }
    refuse(Problem::Reflection, "Whether a value is a '{}' cannot be tested on a device", display_name(*type));
}

} // namespace cudafy::import
