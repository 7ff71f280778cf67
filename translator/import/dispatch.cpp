#include "import/dispatch.h"

#include "clr/source_names.h"
#include "import/boxes.h"
#include "import/calls.h"
#include "import/delegates.h"
#include "import/fsharp.h"
#include "import/intrinsics.h"
#include "import/memory.h"
#include "import/text.h"
#include "import/visual_basic.h"

namespace cudafy::import {
namespace {

// For an instance method, the first argument is the address of the value.
Value call_on_struct(Writer& writer, const ClrType* type, const Method& declared, Values arguments) {
    if (std::optional<Value> text = import_to_string(writer, type, declared, arguments)) {
        return *text;
    }
    if (arguments.size() == 2 && arguments[1].kind == Value::Kind::Boxed && arguments[1].type == type &&
        (declared.name == "Equals" || declared.name == "CompareTo")) {
        // An enum has only the overloads that take an object. For any type, the two are meant to agree.
        const ClrType* own = writer.context.types.underlying(type);
        Method typed{.owner = own, .name = declared.name, .signature = {true, 0, declared.signature.result, {own}}};
        typed.pattern = typed.signature;
        return call_on_struct(writer, own, typed, {arguments[0], unbox(writer, type, arguments[1])});
    }
    const Method* method = writer.context.members.implementation(writer.context.types.underlying(type), declared);
    if (!method) {
        Method missing = declared;
        missing.owner = type;
        refuse_missing(writer, missing);
    }
    if (declared.signature.has_this && !method->signature.has_this) {
        arguments[0] = load_from(writer, writer.read_pointer(arguments[0], writer.lower(type)));
    }
    return import_call(writer, *method, std::move(arguments));
}

} // namespace

Value import_call(Writer& writer, const Method& method, Values arguments) {
    for (const Value& argument : arguments) {
        if (argument.kind == Value::Kind::Poison) {
            refuse_use(argument);
        }
    }
    if (arguments.size() != writer.context.parameter_types(method).size()) {
        invalid_il("a call has the wrong number of arguments");
    }
    for (const auto import : {import_fsharp, import_visual_basic, import_intrinsic}) {
        if (std::optional<Value> result = import(writer, method, arguments)) {
            return *result;
        }
    }
    if (method.owner->category == Category::Delegate && method.name == "Invoke" && method.signature.has_this) {
        return invoke_delegate(writer, method.signature, arguments);
    }
    return call_method(writer, method, std::move(arguments));
}

Value import_virtual_call(Writer& writer, const Method& method, Values arguments) {
    if (arguments.empty() || arguments[0].kind == Value::Kind::Poison) {
        refuse_use(arguments.empty() ? Value{Value::Kind::Null} : arguments[0]);
    }
    if (arguments[0].kind == Value::Kind::Boxed && method.name != "HasFlag") {
        const ClrType* type = arguments[0].type;
        ir::Variable* cell = arguments[0].cell;
        arguments[0] = writer.hold(cell ? writer.build.address_of(cell) : writer.copy_to_memory(arguments[0]));
        return call_on_struct(writer, type, method, std::move(arguments));
    }
    if (method.definition && !method.definition.is_standin() && method.owner->category != Category::Delegate &&
        writer.context.may_be_overridden(method, writer.assembly)) {
        refuse(Problem::VirtualCall, "Which override of '{}' this calls is not known when translating",
               display_name(method));
    }
    return import_call(writer, method, std::move(arguments));
}

Value import_constrained_call(Writer& writer, const ClrType* type, const Method& method, Values arguments) {
    if (type->is_value_type() || !method.signature.has_this) {
        return call_on_struct(writer, type, method, std::move(arguments));
    }
    arguments[0] = load_from(writer, writer.read_pointer(arguments[0], writer.lower(type)));
    const Method* own = writer.context.members.implementation(type, method);
    return import_virtual_call(writer, own ? *own : method, std::move(arguments));
}

} // namespace cudafy::import
