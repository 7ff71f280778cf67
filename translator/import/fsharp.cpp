#include "import/fsharp.h"

#include "clr/source_names.h"
#include "import/calls.h"
#include "import/delegates.h"
#include "import/text.h"

#include <algorithm>

namespace cudafy::import {
namespace {

// `a -> b -> r` as a method of a and b.
Signature uncurried(const ClrType* function) {
    Signature signature{.result = function};
    for (; is_fsharp_function_type(signature.result); signature.result = signature.result->arguments[1]) {
        signature.parameters.push_back(signature.result->arguments[0]);
    }
    return signature;
}

Value apply(Writer& writer, const ClrType* function, const Values& arguments) {
    const Signature signature = uncurried(function);
    const std::size_t given = arguments.size() - 1;
    if (given == signature.parameters.size()) {
        return invoke_delegate(writer, signature, arguments);
    }
    constexpr std::size_t max_partial_arity = 3;
    if (given == 0 || given > signature.parameters.size() || signature.parameters.size() > max_partial_arity) {
        refuse(Problem::HeapObject, "Giving a function of {} arguments only {} needs the heap",
               signature.parameters.size(), given);
    }
    TypeList types = signature.parameters;
    types.push_back(signature.result);
    const Definition helpers = writer.context.assemblies.find_standin("Microsoft.FSharp.Core", "PartialApplication");
    return call_standin(writer, writer.context.types.named(helpers),
                        fmt::format("Apply{}Of{}", given, signature.parameters.size()), types, arguments);
}

} // namespace

Value new_fsharp_format(Writer& writer, const Values& arguments) {
    if (arguments.size() == 1 || !arguments[0].literal() || !arguments[1].items) {
        return arguments[0];
    }
    // A hole is %<alignment>P(<format>), which becomes {<index>,<alignment>:<format>}.
    std::u16string format;
    TextPieces items;
    for (std::u16string_view rest = *arguments[0].literal(); !rest.empty();) {
        if (rest[0] != '%' || rest.starts_with(u"%%")) {
            format.append(rest[0] == '{' || rest[0] == '}' ? 2 : 1, rest[0]);
            rest.remove_prefix(rest[0] == '%' ? 2 : 1);
            continue;
        }
        const std::size_t letter = std::min(rest.find_first_not_of(u"-0123456789", 1), rest.size());
        const std::size_t close = rest.find(')');
        if (!rest.substr(letter).starts_with(u"P(") || close == std::u16string_view::npos ||
            items.size() == arguments[1].items->size()) {
            refuse(Problem::Format, "An interpolated string cannot have F#'s % formats on a device");
        }
        const std::string index = fmt::format("{{{},{}", items.size(), letter == 1 ? "0" : "");
        format.append(index.begin(), index.end()).append(rest.substr(1, letter - 1));
        format.append(u":").append(rest.substr(letter + 2, close - letter - 2)).append(u"}");
        items.push_back({(*arguments[1].items)[items.size()]});
        rest.remove_prefix(close + 1);
    }
    return {.kind = Value::Kind::Text, .pieces = std::make_shared<TextPieces>(fill_format(writer, format, items))};
}

std::optional<Value> import_fsharp(Writer& writer, const Method& method, const Values& arguments) {
    const std::string_view type = method.owner->full_name;
    if (!type.starts_with("Microsoft.FSharp.Core.") || arguments.empty()) {
        return std::nullopt;
    }
    if (is_fsharp_function_type(method.owner) && (method.name == "Invoke" || method.name == "InvokeFast")) {
        return apply(writer, method.signature.has_this ? method.owner : method.signature.parameters[0], arguments);
    }
    if (method.is_constructor() && type.find("FSharpFunc`") != std::string_view::npos) {
        return Value{Value::Kind::Erased};
    }
    if ((method.name == "PrintFormatToString" || method.name == "PrintFormatToStringThen") && arguments.size() == 1 &&
        arguments[0].kind == Value::Kind::Text) {
        return arguments[0];
    }
    if (method.name.starts_with("PrintFormat") && !method.name.ends_with("Fail")) {
        refuse(Problem::UnsupportedMember, "F#'s printf cannot run on a device, but Console.WriteLine can");
    }
    if (method.name == "PrintFormatToStringThenFail") {
        ir::Site site = writer.site("System.Exception");
        site.message = arguments[0].literal() ? to_utf8(*arguments[0].literal()) : "";
        writer.require(writer.build.boolean(false), std::move(site));
        return writer.hold(writer.build.zero(writer.lower(method.signature.result)));
    }
    // A `for` loop makes its range only to fail on a step of zero. Code that went on to use one would be refused.
    if (type.ends_with("+OperatorIntrinsics") && method.name.starts_with("Range") && arguments.size() == 3 &&
        arguments[1].is_runtime() && arguments[1].expr->type->is_integer()) {
        ir::Expr* step = writer.read(arguments[1]);
        writer.require(writer.build.binary(ir::Op::NotEqual, step, writer.build.zero(step->type)),
                       writer.site("System.ArgumentException"));
        return Value{Value::Kind::Poison};
    }
    return std::nullopt;
}

} // namespace cudafy::import
