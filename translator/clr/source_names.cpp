#include "clr/source_names.h"

namespace cudafy::clr {
namespace {

constexpr auto npos = std::string_view::npos;

std::string_view between(std::string_view text, std::size_t begin, std::size_t end) {
    return text.substr(begin, end == npos || end < begin ? npos : end - begin);
}

std::string type_source_name(std::string_view name) {
    name = name.substr(0, name.find('`'));
    if (name.starts_with("<>c") || name.starts_with("_Closure$__")) {
        return "Closure";
    }
    if (name.starts_with("<>y__")) {
        return std::string(name.substr(5));
    }
    if (name.starts_with('<')) {
        // A fixed buffer is `<Field>e__FixedBuffer`, and a file-local type is `<File>F12AB__Name`.
        const std::size_t rest = name.rfind("__");
        return rest == npos || name.find(">e__") != npos ? std::string(between(name, 1, name.find('>')))
                                                         : std::string(name.substr(rest + 2));
    }
    return std::string(name.substr(0, name.find('@')));
}

std::string nested_names(const ClrType& type, std::string_view separator, bool with_closures) {
    std::string_view rest = type.full_name;
    if (const std::size_t dot = rest.substr(0, rest.find('+')).rfind('.'); dot != npos) {
        rest.remove_prefix(dot + 1);
    }
    std::string names;
    while (!rest.empty()) {
        const std::size_t plus = rest.find('+');
        const std::string name = type_source_name(rest.substr(0, plus));
        if (with_closures || name != "Closure" || names.empty()) {
            names += (names.empty() ? "" : std::string(separator)) + name;
        }
        rest = plus == npos ? std::string_view() : rest.substr(plus + 1);
    }
    return names;
}

std::string display_arguments(const TypeList& arguments) {
    std::string text;
    for (const ClrType* argument : arguments) {
        text += (text.empty() ? "<" : ", ") + display_name(*argument);
    }
    return text.empty() ? text : text + ">";
}

} // namespace

bool is_generated_name(std::string_view name) {
    return name.find_first_of("<$") != npos;
}

bool is_lambda(std::string_view method_name) {
    return method_name.find(">b__") != npos || method_name.starts_with("_Lambda$__");
}

bool is_closure(const ClrType& type) {
    const std::string_view name = std::string_view(type.full_name).substr(type.full_name.rfind('+') + 1);
    return name.starts_with("<>c") || name.starts_with("_Closure$__") || type.is_fsharp_function ||
           name == "Microsoft.FSharp.Core.FSharpRef`1";
}

bool is_iterator(const ClrType& type) {
    const std::string_view name = std::string_view(type.full_name).substr(type.full_name.rfind('+') + 1);
    return name.find(">d") != npos || name.starts_with("VB$StateMachine_");
}

bool is_link_of_closure(std::string_view field) {
    return field == "<>4__this" || field == "$VB$Me" || field.starts_with("CS$<>8__") ||
           field.starts_with("$VB$NonLocal_");
}

std::string member_source_name(std::string_view name) {
    if (const std::size_t local = name.rfind(">g__"); local != npos) {
        return std::string(between(name, local + 4, name.rfind('|')));
    }
    if (name.starts_with("_Lambda$__")) {
        return "lambda";
    }
    if (is_link_of_closure(name)) {
        return "outer";
    }
    if (name.starts_with("$VB$Local_")) {
        return std::string(name.substr(10));
    }
    if (name.starts_with('<')) {
        std::string inner(between(name, std::min(name.find_first_not_of('<'), name.size()), name.find('>')));
        if (inner == ".ctor" || inner == ".cctor") {
            inner.erase(0, 1);
        }
        return is_lambda(name) ? member_source_name(inner) + "_lambda" : inner;
    }
    // An explicit implementation is `Space.IFace<T>.Name`; F# appends `@line` to what it lifts.
    if (const std::size_t dot = name.rfind('.'); dot != npos && dot != 0) {
        name.remove_prefix(dot + 1);
    }
    return std::string(name.substr(0, name.find('@')));
}

std::string identifier_of(const ClrType& type) {
    if (type.element) {
        return identifier_of(*type.element) + (type.kind == ClrKind::Array ? "Array" : "Pointer");
    }
    if (const std::string_view keyword = keyword_of(type); !keyword.empty()) {
        return std::string(keyword);
    }
    std::string name = nested_names(type, "", true);
    for (const ClrType* argument : type.arguments) {
        name += "_" + identifier_of(*argument);
    }
    return name;
}

std::string display_name(const ClrType& type) {
    if (type.element) {
        return type.kind == ClrKind::ByRef ? "ref " + display_name(*type.element)
                                           : display_name(*type.element) + type.name.substr(type.element->name.size());
    }
    if (const std::string_view keyword = keyword_of(type); !keyword.empty()) {
        return std::string(keyword);
    }
    if (type.name == "System.Decimal") {
        return "decimal";
    }
    return type.kind == ClrKind::Parameter ? "T" : nested_names(type, ".", false) + display_arguments(type.arguments);
}

std::string display_name(const Method& method) {
    if (method.is_constructor()) {
        return "new " + display_name(*method.owner);
    }
    const bool is_getter = method.name.starts_with("get_");
    return display_name(*method.owner) + "." + member_source_name(method.name.substr(is_getter ? 4 : 0)) +
           display_arguments(method.type_arguments);
}

std::string display_name(const FieldRef& field) {
    return display_name(*field.owner) + "." + member_source_name(field.name);
}

} // namespace cudafy::clr
