// Finds the methods and fields that tokens refer to, by name and signature.
#pragma once

#include "clr/type_system.h"

namespace cudafy::clr {

struct Signature {
    bool has_this = false;
    std::uint32_t generic_count = 0;
    const ClrType* result = nullptr;
    TypeList parameters;
    // Its custom modifiers and its function pointers' conventions, each with its place. A stand-in's are unknown.
    std::optional<std::string> modifiers;

    bool matches(const Signature& other) const {
        return has_this == other.has_this && generic_count == other.generic_count && result == other.result &&
               parameters == other.parameters && (!modifiers || !other.modifiers || *modifiers == *other.modifiers);
    }
};

struct Method {
    const ClrType* owner = nullptr;
    std::string_view name;
    // False if the owner has no such method.
    Definition definition;
    TypeList type_arguments;
    Signature signature;
    // The signature as it is declared, with all generic parameters open. Only there do M(T) and M(int) differ.
    Signature form;
    bool is_vararg = false;
    // Its one parameter is an object that is known to be a box, and is passed as the value.
    bool takes_box = false;

    Generics generics() const { return {owner->arguments, type_arguments}; }
    bool is_constructor() const { return name == ".ctor"; }
};

struct FieldRef {
    const ClrType* owner = nullptr;
    std::string_view name;
    // False if the owner has no such field.
    Definition definition;
    const ClrType* type = nullptr;
};

class Members {
public:
    explicit Members(TypeSystem& types) : types_(types) {}

    // Equal methods that have a definition are one object.
    const Method* method(const ClrType* owner, Definition definition, const TypeList& type_arguments);
    const Method* resolve_method(LoadedAssembly& assembly, Token token, const Generics& generics);
    FieldRef field(const ClrType* owner, Definition definition);
    FieldRef resolve_field(LoadedAssembly& assembly, Token token, const Generics& generics);

    const Method* taking_box(const Method& method, const ClrType* boxed);

    // The method of `type` with that name and signature, or null. It looks in a stand-in's interfaces too, where an
    // instance method may be a static one that takes the instance first.
    const Method* find(const ClrType* type, std::string_view name, const Signature& pattern,
                       const TypeList& type_arguments = {});

    Signature signature(LoadedAssembly& assembly, Token method, const Generics& generics);
    // Of a form, for an owner with these type arguments.
    Signature substitute(Signature form, const TypeList& arguments);

private:
    Definition find_declared(const ClrType* type, std::string_view name, const Signature& wanted, bool open);
    const Method* resolve_reference(LoadedAssembly& assembly, Token token, const Generics& generics,
                                    const TypeList& type_arguments);

    TypeSystem& types_;
    std::deque<Method> methods_;
    std::map<std::tuple<const ClrType*, Definition, TypeList>, const Method*> defined_;
    std::map<std::tuple<const ClrType*, Definition, TypeList>, const Method*> referred_;
    std::map<std::pair<const Method*, const ClrType*>, const Method*> taking_box_;
};

} // namespace cudafy::clr
