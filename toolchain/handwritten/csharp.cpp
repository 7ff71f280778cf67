#include "handwritten/csharp.h"

#include <fmt/core.h>

#include <cctype>
#include <utility>

namespace cudafy::handwritten {
namespace {

// Only those that C++ leaves free matter.
constexpr std::string_view keywords =
    " abstract as base byte checked decimal delegate event file finally fixed foreach implicit in interface internal is"
    " lock null object out override params readonly record ref required sbyte scoped sealed stackalloc string typeof"
    " uint ulong unchecked unsafe ushort class default namespace new static ";

std::string_view primitive_name(const ValueType& type) {
    switch (type.kind) {
    case ValueKind::Bool: return "bool";
    case ValueKind::Char: return "char";
    // A plain char holds text or raw bytes.
    case ValueKind::Int8: return type.name == "char" ? "byte" : "sbyte";
    case ValueKind::UInt8: return "byte";
    case ValueKind::Int16: return "short";
    case ValueKind::UInt16: return "ushort";
    case ValueKind::Int32: return "int";
    case ValueKind::UInt32: return "uint";
    case ValueKind::Int64: return type.name.find('*') == std::string::npos ? "long" : "nint";
    case ValueKind::UInt64: return "ulong";
    case ValueKind::Float32: return "float";
    case ValueKind::Float64: return "double";
    default: return "";
    }
}

// A bool or a char has the same size in C only if the marshaller is told so.
std::string_view marshalling_of(std::string_view type) {
    return type == "bool" ? "[MarshalAs(UnmanagedType.U1)] " : type == "char" ? "[MarshalAs(UnmanagedType.U2)] " : "";
}

} // namespace

std::string csharp_identifier(std::string_view name) {
    std::string result;
    bool in_gap = false;
    for (const char c : name) {
        const auto byte = static_cast<unsigned char>(c);
        const bool is_letter = byte >= 0x80 || std::isalnum(byte) != 0 || c == '_';
        if (is_letter) {
            result.append(in_gap && !result.empty() ? "_" : "").push_back(c);
        }
        in_gap = !is_letter;
    }
    if (result.empty() || std::isdigit(static_cast<unsigned char>(result[0])) != 0) {
        return "_" + result;
    }
    return keywords.find(" " + result + " ") == std::string_view::npos ? result : "@" + result;
}

std::string csharp_string(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
            result += fmt::format("\\u{:04X}", static_cast<int>(c));
        } else {
            result += c;
        }
    }
    return result + '"';
}

std::string csharp_comment(std::string_view text) {
    std::string result;
    for (const char c : text) {
        // C# has line breaks beyond ASCII too.
        const bool is_plain = c >= ' ' && c <= '~';
        result += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, is_plain ? c : '?');
    }
    return result;
}

std::string Scope::claim(std::string_view name) {
    std::string identifier = csharp_identifier(name);
    while (!taken_.insert(identifier).second) {
        identifier += '_';
    }
    return identifier;
}

CSharpTypes::CSharpTypes(const Description& description, Scope& scope) : description_(description) {
    const auto claim = [&](const std::string& name) {
        // An unnamed type is spelt with the place of its declaration.
        names_.emplace(name, scope.claim(name.find("(unnamed") == std::string::npos ? name : "Unnamed"));
    };
    for (const TypeLayout& layout : description.manifest.types) {
        claim(layout.type.name);
    }
    for (const EnumInfo& enumeration : description.enums) {
        if (enumeration.type.kind != ValueKind::Bool) {
            claim(enumeration.type.name);
        }
    }
    names_["__half"] = "global::System.Half";
}

std::string CSharpTypes::name_of(const ValueType& type) const {
    const auto found = names_.find(type.name);
    return found == names_.end() ? std::string(primitive_name(type)) : found->second;
}

std::string CSharpTypes::declarations() const {
    std::string text;
    for (const EnumInfo& enumeration : description_.enums) {
        text += names_.contains(enumeration.type.name) ? declare(enumeration) : "";
    }
    for (const TypeLayout& layout : description_.manifest.types) {
        text += layout.type.name == "__half" ? "" : declare(layout);
    }
    return text;
}

std::string CSharpTypes::declare(const EnumInfo& enumeration) const {
    std::string text =
        fmt::format("\n    public enum {} : {}\n    {{\n", name_of(enumeration.type), primitive_name(enumeration.type));
    for (const Enumerator& enumerator : enumeration.enumerators) {
        text += fmt::format("        {} = {},\n", csharp_identifier(enumerator.name), enumerator.value);
    }
    return text + "    }\n";
}

std::string CSharpTypes::declare(const TypeLayout& layout) const {
    const std::string name = name_of(layout.type);
    Scope scope({name});
    std::string fields;
    std::string arrays;
    for (const FieldLayout& field : layout.fields) {
        std::string type = field.passing == Passing::Pointer ? "nint" : name_of(field.type);
        if (type.empty()) {
            continue;
        }
        const std::string field_name = scope.claim(field.name);
        if (field.inline_count != 0) {
            const std::string element = std::exchange(type, scope.claim(field.name + "Array"));
            arrays +=
                fmt::format("\n        [global::System.Runtime.CompilerServices.InlineArray({})]\n"
                            "        public struct {}\n        {{\n            {}private {} element;\n        }}\n",
                            field.inline_count, type, marshalling_of(element), element);
        }
        fields += fmt::format("        [FieldOffset({})] {}public {} {};\n", field.offset, marshalling_of(type), type,
                              field_name);
    }
    return fmt::format("\n    [StructLayout(LayoutKind.Explicit, Size = {}, Pack = {})]\n"
                       "    public partial struct {}\n    {{\n{}{}    }}\n",
                       layout.size, std::min(layout.type.alignment, 128U), name, fields, arrays);
}

} // namespace cudafy::handwritten
