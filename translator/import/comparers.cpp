#include "import/comparers.h"

#include "clr/source_names.h"
#include "import/arithmetic.h"
#include "import/boxes.h"
#include "import/calls.h"
#include "import/memory.h"

#include <algorithm>

namespace cudafy::import {
namespace {

constexpr std::string_view equals = "Equals";
constexpr std::string_view compare_to = "CompareTo";

Method comparison(TypeSystem& types, const ClrType* owner, std::string_view name, const ClrType* parameter) {
    const Signature signature{
        true, 0, types.primitive(name == equals ? ElementType::Boolean : ElementType::I4), {parameter}};
    return {.owner = owner, .name = name, .signature = signature, .form = signature};
}

Value address_of_copy(Writer& writer, const ClrType* type, const Value& value) {
    return writer.hold(writer.copy_to_memory(writer.hold(writer.read_as(value, writer.lower(type)))));
}

bool is_frameworks(const ClrType* type) {
    return type->category == Category::Enum || !type->definition || type->definition.is_standin();
}

// All the ways to compare one of the framework's types agree, so its stand-in has one.
Value compare_standins(Writer& writer, const ClrType* type, std::string_view name, const Value& left,
                       const Value& right) {
    type = writer.context.types.underlying(type);
    const Method wanted = comparison(writer.context.types, type, name, type);
    const Method* method = writer.context.members.find(type, name, wanted.signature);
    if (!method) {
        refuse_missing(writer, wanted);
    }
    const bool takes_address = method->signature.has_this && type->is_value_type();
    return call_method(writer, *method, {takes_address ? address_of_copy(writer, type, left) : left, right});
}

// The struct's method for IEquatable<T> or IComparable<T>; null if it does not have that interface.
const Method* typed_method(Context& context, const ClrType* type, std::string_view interface_name,
                           std::string_view name) {
    const ClrType* owner =
        context.types.instance(context.types.named(context.assemblies.find_standin("System", interface_name)), {type});
    const Method* declared = context.members.find(owner, name, comparison(context.types, owner, name, type).signature);
    return context.overrides.implementation(type, *declared);
}

// The struct's override of Object.Equals, or null.
const Method* own_equals(Context& context, const ClrType* type) {
    const ClrType* object = context.types.primitive(ElementType::Object);
    const Method* declared =
        context.members.find(object, equals, comparison(context.types, object, equals, object).signature);
    return context.overrides.implementation(type, *declared);
}

Value call_with_box(Writer& writer, const Method& method, const Value& address, const ClrType* boxed,
                    const Value& value) {
    return call_method(writer, *writer.context.members.taking_box(method, boxed), {address, value});
}

Value compare_objects(Writer& writer, std::string_view method, const ClrType* type, const Value& left,
                      const Value& right) {
    return call_standin(writer, writer.context.types.standin("Cudafy.StandIns.Objects"), method, {type}, {left, right});
}

void require_struct(const ClrType* type) {
    if (type->category != Category::Struct) {
        refuse(Problem::UnsupportedMember, "The default comparer of '{}' is not available on a device",
               display_name(*type));
    }
}

} // namespace

Value equal_as_objects(Writer& writer, const ClrType* type, const Value& left, const Value& right) {
    if (is_frameworks(type)) {
        return compare_standins(writer, type, equals, left, right);
    }
    if (const Method* own = own_equals(writer.context, type)) {
        return call_with_box(writer, *own, address_of_copy(writer, type, left), type, right);
    }
    ir::Expr* all = writer.build.boolean(true);
    for (const PlacedField& placed : writer.context.layouts.fields_of(type)) {
        if (!placed.field || placed.field->count != 0 || !placed.source.type->is_value_type()) {
            refuse(Problem::UnsupportedMember, "'{}' needs an Equals method of its own on a device, for its field '{}'",
                   display_name(*type), member_source_name(placed.source.name));
        }
        const auto part = [&](const Value& whole) {
            return writer.hold(writer.build.member(writer.read_as(whole, writer.lower(type)), *placed.field));
        };
        const Value same = equal_as_objects(writer, placed.source.type, part(left), part(right));
        all = writer.build.binary(ir::Op::AndAlso, all, writer.read_as(same, ir::bool_type()));
    }
    return writer.hold(all);
}

Value default_equals(Writer& writer, const ClrType* type, const Value& left, const Value& right) {
    if (writer.context.layouts.is_object_reference(writer.lower(type))) {
        const bool is_typed =
            writer.context.types.is_assignable(type, writer.context.types.standin("System.IEquatable`1", {type}));
        return compare_objects(writer, is_typed ? "AreEquatable" : "AreEqual", type, left, right);
    }
    if (type->kind == ClrKind::Array) {
        return writer.hold(import_comparison(writer, ir::Op::Equal, Sign::Either, left, right));
    }
    if (is_frameworks(type)) {
        return compare_standins(writer, type, equals, left, right);
    }
    require_struct(type);
    const Method* typed = typed_method(writer.context, type, "IEquatable`1", equals);
    return typed ? call_method(writer, *typed, {address_of_copy(writer, type, left), right})
                 : equal_as_objects(writer, type, left, right);
}

Value default_compare(Writer& writer, const ClrType* type, const Value& left, const Value& right) {
    if (writer.context.layouts.is_object_reference(writer.lower(type)) &&
        writer.context.types.is_assignable(type, writer.context.types.standin("System.IComparable`1", {type}))) {
        return compare_objects(writer, "Compare", type, left, right);
    }
    if (is_frameworks(type)) {
        return compare_standins(writer, type, compare_to, left, right);
    }
    require_struct(type);
    Context& context = writer.context;
    if (const Method* typed = typed_method(context, type, "IComparable`1", compare_to)) {
        return call_method(writer, *typed, {address_of_copy(writer, type, left), right});
    }
    const TypeList& interfaces = context.types.all_interfaces_of(type);
    const auto untyped = std::ranges::find(interfaces, "System.IComparable", &ClrType::name);
    const Method* method =
        untyped == interfaces.end()
            ? nullptr
            : context.overrides.implementation(
                  type, comparison(context.types, *untyped, compare_to, context.types.primitive(ElementType::Object)));
    if (!method) {
        refuse(Problem::UnsupportedMember, "'{0}' has no default order, as it does not implement IComparable<{0}>",
               display_name(*type));
    }
    return call_with_box(writer, *method, address_of_copy(writer, type, left), type, right);
}

std::optional<Value> compare_with_box(Writer& writer, const ClrType* type, const Method& declared,
                                      const Values& arguments) {
    if (arguments.size() != 2 || arguments[1].kind != Value::Kind::Boxed || !declared.signature.has_this ||
        (declared.name != equals && declared.name != compare_to)) {
        return std::nullopt;
    }
    const ClrType* boxed = arguments[1].type;
    const Method* own = is_frameworks(type) ? nullptr : writer.context.overrides.implementation(type, declared);
    if (own && own->signature.parameters.at(0)->primitive == ElementType::Object) {
        return call_with_box(writer, *own, arguments[0], boxed, unbox(writer, boxed, arguments[1]));
    }
    if (own || boxed != type || !(is_frameworks(type) || declared.owner->primitive == ElementType::Object)) {
        return std::nullopt;
    }
    const Value left = load_from(writer, writer.read_pointer(arguments[0], writer.lower(type)));
    const Value right = unbox(writer, type, arguments[1]);
    return is_frameworks(type) ? compare_standins(writer, type, declared.name, left, right)
                               : equal_as_objects(writer, type, left, right);
}

} // namespace cudafy::import
