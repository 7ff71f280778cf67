// Finds the methods and fields that tokens refer to, by name and signature.
#pragma once

#include "clr/type_system.h"

namespace cudafy::clr {

struct Signature {
    bool has_this = false;
    std::uint32_t generic_count = 0;
    const ClrType* result = nullptr;
    TypeList parameters;

    bool operator==(const Signature&) const = default;
};

struct Method {
    const ClrType* owner = nullptr;
    std::string_view name;
    // False if the owner has no such method.
    Definition definition;
    TypeList type_arguments;
    Signature signature;
    // The signature with the method's own generic parameters left open, by which an implementation is found.
    Signature pattern;
    bool is_vararg = false;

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

    // What a call of an interface's or a base class's method runs on `type`, or null.
    const Method* implementation(const ClrType* type, const Method& declared);
    // The method of `type` with that name and signature, or null. It looks in a stand-in's interfaces too, where an
    // instance method may be a static one that takes the instance first.
    const Method* find(const ClrType* type, std::string_view name, const Signature& pattern,
                       const TypeList& type_arguments = {});

    Signature signature(LoadedAssembly& assembly, Token method, const Generics& generics);

private:
    Definition find_declared(const ClrType* type, std::string_view name, const Signature& wanted, bool open);
    const Method* find_explicit(const ClrType* type, const Method& declared);
    const Method* resolve_reference(LoadedAssembly& assembly, Token token, const Generics& generics,
                                    const TypeList& type_arguments);

    TypeSystem& types_;
    std::deque<Method> methods_;
    std::map<std::tuple<const ClrType*, Definition, TypeList>, const Method*> defined_;
    std::map<std::tuple<const ClrType*, Definition, TypeList>, const Method*> referred_;
};

} // namespace cudafy::clr
