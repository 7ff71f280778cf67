// Signature blobs as trees (ECMA-335 II.23.2).
#pragma once

#include "metadata/assembly.h"

namespace cudafy::metadata {

struct Modifier {
    Token type;
    bool required = false;
};

struct TypeSig {
    // One of Void to MVar.
    ElementType kind = ElementType::Void;
    // Class, ValueType, GenericInst: a TypeDef or TypeRef, never a TypeSpec.
    Token token;
    // True for ValueType, and for a GenericInst of a struct.
    bool is_value_type = false;
    // Only on a local.
    bool pinned = false;
    // Var, MVar: the parameter's index. Array: the rank. FnPtr: the calling convention.
    std::uint32_t number = 0;
    // Ptr, ByRef, SzArray, Array: the element. GenericInst: the type arguments. FnPtr: the result, then the parameters.
    std::vector<TypeSig> arguments;
    std::vector<Modifier> modifiers;

    const TypeSig& element() const { return arguments.front(); }
};

struct MethodSig {
    bool has_this = false;
    // 0 is the managed convention, 5 is vararg, and the others are unmanaged.
    std::uint8_t convention = 0;
    std::uint32_t generic_count = 0;
    TypeSig result;
    std::vector<TypeSig> parameters;
};

// Of a MethodDef, a MemberRef, or the StandAloneSig of a calli.
MethodSig method_signature(const Assembly& assembly, Token method);
// Of a Field or a MemberRef.
TypeSig field_signature(const Assembly& assembly, Token field);
// Of a StandAloneSig. A false token gives no locals.
std::vector<TypeSig> locals_signature(const Assembly& assembly, Token signature);
// Of a TypeSpec. A TypeDef or TypeRef gives a Class, since such a token does not say whether it is a struct.
TypeSig type_signature(const Assembly& assembly, Token type);
// The type arguments of a MethodSpec.
std::vector<TypeSig> method_spec_arguments(const Assembly& assembly, Token method_spec);

} // namespace cudafy::metadata
