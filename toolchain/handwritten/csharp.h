// C# spellings for the names, text and types of hand-written code.
#pragma once

#include "handwritten/source.h"

#include <map>
#include <set>

namespace cudafy::handwritten {

// "ns::fill<float>" becomes ns_fill_float, and "out" becomes @out.
std::string csharp_identifier(std::string_view name);
std::string csharp_string(std::string_view text);
// Safe inside a comment of any kind.
std::string csharp_comment(std::string_view text);

// Hands out identifiers that differ from each other, by adding underscores.
class Scope {
public:
    explicit Scope(std::set<std::string> taken) : taken_(std::move(taken)) {}
    std::string claim(std::string_view name);

private:
    std::set<std::string> taken_;
};

// The C# counterparts of a source's structs and enums, to be nested in one class.
class CSharpTypes {
public:
    CSharpTypes(const Description& description, Scope& scope);

    // Empty for a type that has no counterpart, such as void or long double.
    std::string name_of(const ValueType& type) const;
    std::string declarations() const;

private:
    std::string declare(const TypeLayout& layout) const;
    std::string declare(const EnumInfo& enumeration) const;

    const Description& description_;
    std::map<std::string, std::string> names_;
};

} // namespace cudafy::handwritten
