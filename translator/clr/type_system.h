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
    // A function pointer's are its result and its parameters.
    TypeList arguments;
    // What `arguments` were given to.
    const ClrType* generic = nullptr;
    // Of a type's generic parameter, as opposed to a method's.
    std::optional<std::uint32_t> position;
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
    bool is_users_class() const {
        return category == Category::Class && primitive != ElementType::Object && !definition.is_standin();
    }
    bool is_abstract() const { return definition && definition.file().type_def(definition.token).is_abstract(); }
    bool is_sealed() const { return definition && definition.file().type_def(definition.token).is_sealed(); }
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
    // Puts the arguments in place of a type's generic parameters. A method's stay.
    const ClrType* substitute(const ClrType* type, const TypeList& arguments);

    // The stand-in of that full name; one with no definition if there is none.
    const ClrType* standin(std::string_view full_name, const TypeList& arguments = {});
    // The stand-in that lists the interfaces of a one-dimensional array or a string, and has their methods; else null.
    const ClrType* sequence_members(const ClrType* type);

    // Null for a type with none.
    const ClrType* base_of(const ClrType* type);
    // The type, then its base classes.
    TypeList ancestry(const ClrType* type);
    // Those that it lists itself.
    TypeList interfaces_of(const ClrType* type);
    // Those of its base classes first, each followed by those that it extends.
    const TypeList& all_interfaces_of(const ClrType* type);
    // Whether an object of the type can be cast to the other. A stand-in lists only some of its interfaces.
    bool is_assignable(const ClrType* from, const ClrType* to) { return is_assignable(from, to, 0); }
    bool is_exception(const ClrType* type);
    // Whether all of its base classes are at hand.
    bool is_ancestry_known(const ClrType* type);
    // Whether they are one generic type, with arguments that differ only as its `in` and `out` allow.
    bool is_variant_of(const ClrType* from, const ClrType* to) { return is_variant_of(from, to, 0); }
    // An enum's integer type; any other type itself.
    const ClrType* underlying(const ClrType* type);

private:
    const ClrType* named(Definition definition, std::string full_name, std::string missing_assembly);
    const ClrType* parameter(bool of_method, std::uint32_t index);
    bool is_assignable(const ClrType* from, const ClrType* to, int depth);
    bool is_variant_of(const ClrType* from, const ClrType* to, int depth);

    AssemblySet& assemblies_;
    std::deque<ClrType> types_;
    std::map<std::pair<Definition, std::string>, const ClrType*> named_;
    std::map<Definition, const ClrType*> by_token_;
    std::map<ElementType, const ClrType*> primitives_;
    std::map<std::pair<const ClrType*, TypeList>, const ClrType*> instances_;
    std::map<std::tuple<ClrKind, const ClrType*, std::uint32_t>, const ClrType*> derived_;
    std::map<const ClrType*, TypeList> all_interfaces_;
};

// F#'s `a -> b`.
inline bool is_fsharp_function_type(const ClrType* type) {
    return type->full_name == fsharp_function_name && type->arguments.size() == 2;
}

// The C# keyword of a primitive, or empty.
std::string_view keyword_of(const ClrType& type);

} // namespace cudafy::clr
