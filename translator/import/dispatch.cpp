#include "import/dispatch.h"

#include "import/calls.h"
#include "import/comparers.h"
#include "import/delegates.h"
#include "import/fsharp.h"
#include "import/intrinsics.h"
#include "import/memory.h"
#include "import/references.h"
#include "import/text.h"
#include "import/virtual_calls.h"
#include "import/visual_basic.h"

namespace cudafy::import {
Value call_on_struct(Writer& writer, const ClrType* type, const Method& declared, Values arguments) {
    if (std::optional<Value> text = import_to_string(writer, type, declared, arguments)) {
        return *text;
    }
    if (std::optional<Value> result = compare_with_box(writer, type, declared, arguments)) {
        return *result;
    }
    const Method* method = writer.context.overrides.implementation(writer.context.types.underlying(type), declared);
    if (!method && declared.name == "Equals" && declared.owner->primitive == ElementType::Object) {
        arguments[0] = load_from(writer, writer.read_pointer(arguments[0], writer.lower(type)));
        return call_standin(writer, writer.context.types.standin("Cudafy.StandIns.Objects"), "ValueEquals", {type},
                            std::move(arguments));
    }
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

Value import_call(Writer& writer, const Method& method, Values arguments) {
    for (const Value& argument : arguments) {
        if (argument.kind == Value::Kind::Poison) {
            refuse_use(argument);
        }
    }
    if (arguments.size() != writer.context.parameter_types(method).size()) {
        invalid_il("a call has the wrong number of arguments");
    }
    if (method.owner->kind == ClrKind::Array && !arguments.empty() && arguments[0].kind == Value::Kind::Null) {
        arguments[0] = writer.hold(writer.build.zero(writer.lower(method.owner)));
    }
    // Coverlet puts such a call on each line. What a device runs does not count as covered.
    if (method.owner->full_name.starts_with("Coverlet.Core.Instrumentation.Tracker.") &&
        method.signature.result->primitive == ElementType::Void) {
        return {Value::Kind::Erased};
    }
    require_array_arguments(writer, method, arguments);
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
    if (arguments[0].kind == Value::Kind::Boxed && method.name != "HasFlag" && method.name != "GetType") {
        const ClrType* type = arguments[0].type;
        if (arguments[0].cell) {
            arguments[0] = writer.hold(writer.build.address_of(arguments[0].cell));
            return call_on_struct(writer, type, method, std::move(arguments));
        }
        arguments[0] = writer.hold(writer.read_object(arguments[0]));
    }
    require_instance(writer, method.owner, arguments[0]);
    if (arguments[0].kind != Value::Kind::Null) {
        if (!is_dispatched(writer, method, arguments[0])) {
            return import_call(writer, method, std::move(arguments));
        }
        if (const TypeList classes = receivers(writer, method, arguments[0]); !classes.empty()) {
            return call_for_classes(writer, method, classes, std::move(arguments));
        }
    }
    writer.require(writer.build.boolean(false), writer.site("System.NullReferenceException"));
    const ir::Type* result = writer.context.result_type(method);
    return result->is_void() ? Value{Value::Kind::Erased} : writer.hold(writer.build.zero(result));
}

Value import_constrained_call(Writer& writer, const ClrType* type, const Method& method, Values arguments) {
    if (type->is_value_type() || !method.signature.has_this) {
        return call_on_struct(writer, type, method, std::move(arguments));
    }
    arguments[0] = load_from(writer, writer.read_pointer(arguments[0], writer.lower(type)));
    return import_virtual_call(writer, method, std::move(arguments));
}

} // namespace cudafy::import
