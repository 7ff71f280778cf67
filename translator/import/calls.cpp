#include "import/calls.h"

#include "clr/source_names.h"
#include "import/builtins.h"
#include "import/memory.h"
#include "metadata/method_body.h"

#include <algorithm>

namespace cudafy::import {
namespace {

using ir::Expr;

bool never_returns(const Method& method) {
    const metadata::Assembly& file = method.definition.file();
    return file.method_def(method.definition.token).has_body() &&
           std::ranges::count(metadata::read_method_body(file, method.definition.token).instructions,
                              metadata::Opcode::Ret, &metadata::Instruction::opcode) == 0;
}

// A constructor of an exception that keeps no string of its own.
bool only_passes_message(Context& context, const Method& method) {
    const auto is_own_text = [](const PlacedField& placed) {
        return placed.source.owner->is_users_class() && placed.source.type->primitive == ElementType::String;
    };
    return method.is_constructor() && context.types.is_exception(method.owner) &&
           std::ranges::none_of(context.layouts.fields_of(method.owner), is_own_text);
}

} // namespace

void refuse_missing(Writer& writer, const Method& method) {
    if (method.owner->name == "System.Type") {
        refuse(Problem::Reflection, "Reflection ('{}') cannot run on a device", display_name(method));
    }
    if (method.owner->name.starts_with("System.Reflection.") || !method.owner->missing_assembly.empty()) {
        writer.lower(method.owner);
    }
    if (method.owner->primitive == ElementType::String || method.name == "ToString") {
        refuse(Problem::HeapObject, "'{}' is not available on a device, which cannot make strings",
               display_name(method));
    }
    if (method.name.starts_with("get_") && method.signature.parameters.empty()) {
        refuse(Problem::UnsupportedMember, "'{}' is not available on a device", display_name(method));
    }
    std::string parameters;
    for (const ClrType* type : method.signature.parameters) {
        parameters += (parameters.empty() ? "" : ", ") + display_name(*type);
    }
    refuse(Problem::UnsupportedMember, "'{}({})' is not available on a device", display_name(method), parameters);
}

Value call_method(Writer& writer, const Method& method, Values arguments) {
    if (method.definition.has_attribute("Cudafy", "LambdaKernelAttribute")) {
        refuse(Problem::UnsupportedMember, "Code on a device cannot start a loop with '{}', but can have a plain one",
               display_name(method));
    }
    const TypeList parameters = writer.context.parameter_types(method);
    const Builtin& builtin = builtin_of(writer, method);
    if (!builtin.intrinsic &&
        (!method.definition || (method.definition.is_standin() &&
                                !method.definition.file().method_def(method.definition.token).has_body()))) {
        refuse_missing(writer, method);
    }
    // A stand-in may be a struct where the framework has a class, so that the caller passes it by value.
    if (parameters.size() > method.signature.parameters.size() && method.owner->category == Category::Struct &&
        arguments[0].is_runtime() && arguments[0].expr->type->is_struct()) {
        arguments[0] = writer.hold(writer.copy_to_memory(arguments[0]));
    }
    std::vector<Expr*> operands;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (arguments[i].has_text() && (never_returns(method) || only_passes_message(writer.context, method))) {
            // An exception's message, which a device does not put together.
            arguments[i] = {Value::Kind::Null};
        }
        writer.append_argument(operands, arguments[i], writer.lower(parameters[i]));
    }
    if (!builtin.intrinsic && !builtin.dummy) {
        Value result = writer.hold(writer.build.call(writer.context.function_for(method), operands));
        result.declared = result.is_runtime() && writer.is_wide(result.expr->type) ? method.signature.result : nullptr;
        return result;
    }
    const ir::Type* result = writer.context.result_type(method);
    if (builtin.dummy) {
        return writer.hold(writer.build.foreign(builtin.dummy, result, operands));
    }
    if (!ir::fits_signature(*builtin.intrinsic, result, operands)) {
        refuse_missing(writer, method);
    }
    return writer.hold(writer.build.intrinsic(*builtin.intrinsic, result, operands));
}

void return_value(Writer& writer, const Value& result) {
    const ir::Type* type = writer.function.result;
    writer.finish({.value = type->is_void() ? nullptr : writer.read_as(result, type)});
}

Value call_standin(Writer& writer, const ClrType* type, std::string_view name, const TypeList& type_arguments,
                   Values arguments) {
    const Definition& owner = type->definition;
    const Definition method{owner.assembly, owner.file().find_members(owner.token, name).at(0)};
    return call_method(writer, *writer.context.members.method(type, method, type_arguments), std::move(arguments));
}

} // namespace cudafy::import
