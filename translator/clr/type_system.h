// .NET's types, with generics instantiated. Equal types are one object.
#pragma once

#include "clr/assemblies.h"
#include "metadata/signature.h"
#include "metadata/type_name.h"

#include <utility>

namespace cudafy::clr {

using metadata::ElementType;

enum class ClrKind : std::uint8_t { Named, Array, Pointer, ByRef, Parameter };
enum class Category : std::uint8_t { Unknown, Primitive, Struct, Enum, Class, Interface, Delegate };

inline constexpr std::string_view fsharp_function_name = "Microsoft.FSharp.Core.FSharpFunc`2";

struct ClrType;
using TypeList = std::vector<const ClrType*>;

struct ClrType {
    ClrKind kind = ClrKind::Named;
    // Unknown for a type whose definition is not at hand, which can still be named in signatures.
    Category category = Category::Unknown;
    ElementType primitive = ElementType::End;
    Definition definition;
    // Without type arguments: "System.Span`1".
    std::string full_name;
    // As Type.ToString().
    std::string name;
    // The file that would have defined it.
    std::string missing_assembly;
    TypeList arguments;
    const ClrType* element = nullptr;
    std::uint32_t rank = 0;
    // The number of types that it is made of.
    std::uint32_t weight = 1;
    // It has a generic parameter in it.
    bool is_open = false;
    // A class in which F# keeps one function value.
    bool is_fsharp_function = false;

    bool is_value_type() const {
        return category == Category::Primitive || category == Category::Struct || category == Category::Enum;
    }
};

struct Generics {
    TypeList of_type;
    TypeList of_method;
};

class TypeSystem {
public:
    explicit TypeSystem(AssemblySet& assemblies) : assemblies_(assemblies) {}

    // A generic parameter that `generics` does not give stays a parameter.
    const ClrType* resolve(LoadedAssembly& assembly, const metadata::TypeSig& signature, const Generics& generics);
    const ClrType* resolve(LoadedAssembly& assembly, Token type, const Generics& generics);
    // Throws an Input error if there is no such type.
    const ClrType* resolve(LoadedAssembly& referrer, const metadata::TypeName& name);

    const ClrType* primitive(ElementType element);
    const ClrType* named(Definition definition);
    const ClrType* instance(const ClrType* generic, const TypeList& arguments);
    const ClrType* derived(ClrKind kind, const ClrType* element, std::uint32_t rank = 0);

    // Null for a type with none.
    const ClrType* base_of(const ClrType* type);
    // The type, then its base classes.
    TypeList ancestry(const ClrType* type);
    TypeList interfaces_of(const ClrType* type);
    // An enum's integer type; any other type itself.
    const ClrType* underlying(const ClrType* type);

private:
    const ClrType* named(Definition definition, std::string full_name, std::string missing_assembly);
    const ClrType* parameter(bool of_method, std::uint32_t index);

    AssemblySet& assemblies_;
    std::deque<ClrType> types_;
    std::map<std::pair<Definition, std::string>, const ClrType*> named_;
    std::map<Definition, const ClrType*> by_token_;
    std::map<ElementType, const ClrType*> primitives_;
    std::map<std::pair<const ClrType*, TypeList>, const ClrType*> instances_;
    std::map<std::tuple<ClrKind, const ClrType*, std::uint32_t>, const ClrType*> derived_;
};

// F#'s `a -> b`.
inline bool is_fsharp_function_type(const ClrType* type) {
    return type->full_name == fsharp_function_name && type->arguments.size() == 2;
}

// The C# keyword of a primitive, or empty.
std::string_view keyword_of(const ClrType& type);

} // namespace cudafy::clr
