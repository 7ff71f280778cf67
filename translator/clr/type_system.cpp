#include "clr/type_system.h"

#include "clr/refuse.h"
#include "support/error.h"

#include <algorithm>
#include <set>

namespace cudafy::clr {
namespace {

// Far above what people write, and soon reached by generics that expand without end.
constexpr std::uint32_t max_type_weight = 128;
constexpr std::size_t max_ancestors = 64;
constexpr std::size_t max_interfaces = 4096;
constexpr int max_variance_depth = 16;

struct Builtin {
    ElementType element;
    std::string_view name;
    std::string_view keyword;
};

constexpr Builtin builtins[] = {
    {ElementType::Void, "Void", "void"},        {ElementType::Boolean, "Boolean", "bool"},
    {ElementType::Char, "Char", "char"},        {ElementType::I1, "SByte", "sbyte"},
    {ElementType::U1, "Byte", "byte"},          {ElementType::I2, "Int16", "short"},
    {ElementType::U2, "UInt16", "ushort"},      {ElementType::I4, "Int32", "int"},
    {ElementType::U4, "UInt32", "uint"},        {ElementType::I8, "Int64", "long"},
    {ElementType::U8, "UInt64", "ulong"},       {ElementType::R4, "Single", "float"},
    {ElementType::R8, "Double", "double"},      {ElementType::I, "IntPtr", "nint"},
    {ElementType::U, "UIntPtr", "nuint"},       {ElementType::String, "String", "string"},
    {ElementType::Object, "Object", "object"},  {ElementType::TypedByRef, "TypedReference", ""},
    {ElementType::FnPtr, "FunctionPointer", ""}};

Category categorize(const Definition& definition) {
    const metadata::TypeDef row = definition.file().type_def(definition.token);
    if (row.is_interface()) {
        return Category::Interface;
    }
    const metadata::QualifiedName base =
        row.extends ? definition.file().type_name(row.extends) : metadata::QualifiedName{};
    if (base.name_space != "System" || (row.name_space == "System" && row.name == "Enum")) {
        return Category::Class;
    }
    if (base.name == "ValueType") {
        return Category::Struct;
    }
    if (base.name == "Enum") {
        return Category::Enum;
    }
    return base.name == "MulticastDelegate" ? Category::Delegate : Category::Class;
}

bool is_fsharp_function(const Definition& definition) {
    const Token base =
        definition && !definition.is_standin() ? definition.file().type_def(definition.token).extends : Token();
    return base && definition.file().type_name(base).name.starts_with("FSharpFunc`");
}

bool is_reference(const ClrType* type) {
    return type->kind == ClrKind::Array || type->category == Category::Class || type->category == Category::Interface ||
           type->category == Category::Delegate;
}

void check_weight(const ClrType& type) {
    if (type.weight > max_type_weight) {
        refuse(Problem::EndlessGenerics, "Generic instantiation does not end: it has led to '{}...'",
               type.name.substr(0, 100));
    }
}

} // namespace

std::string_view keyword_of(const ClrType& type) {
    const auto* builtin = std::ranges::find(builtins, type.primitive, &Builtin::element);
    return builtin != std::end(builtins) ? builtin->keyword : std::string_view();
}

const ClrType* TypeSystem::named(Definition definition, std::string full_name, std::string missing_assembly) {
    const ClrType*& known = named_[{definition, full_name}];
    if (known) {
        return known;
    }
    ClrType type{.category = definition ? categorize(definition) : Category::Unknown,
                 .definition = definition,
                 .full_name = full_name,
                 .name = std::move(full_name),
                 .missing_assembly = std::move(missing_assembly),
                 .is_fsharp_function = is_fsharp_function(definition)};
    if ((!definition || definition.is_standin()) && type.name.starts_with("System.")) {
        const auto* builtin = std::ranges::find(builtins, std::string_view(type.name).substr(7), &Builtin::name);
        if (builtin != std::end(builtins)) {
            type.primitive = builtin->element;
            if (type.primitive <= ElementType::R8 || type.primitive == ElementType::I ||
                type.primitive == ElementType::U) {
                type.category = Category::Primitive;
            }
        }
    }
    return known = &types_.emplace_back(std::move(type));
}

const ClrType* TypeSystem::named(Definition definition) {
    return named(definition, definition.file().full_name(definition.token), {});
}

const ClrType* TypeSystem::primitive(ElementType element) {
    const ClrType*& known = primitives_[element];
    if (!known) {
        const auto* builtin = std::ranges::find(builtins, element, &Builtin::element);
        if (builtin == std::end(builtins)) {
            invalid_il("a signature has an unknown element type");
        }
        known = named(assemblies_.find_standin("System", builtin->name), "System." + std::string(builtin->name), {});
    }
    return known;
}

const ClrType* TypeSystem::parameter(bool of_method, std::uint32_t index) {
    const ClrType*& known = derived_[{ClrKind::Parameter, nullptr, 2 * index + (of_method ? 1 : 0)}];
    if (!known) {
        known = &types_.emplace_back(ClrType{.kind = ClrKind::Parameter,
                                             .name = fmt::format("{}{}", of_method ? "!!" : "!", index),
                                             .position = of_method ? std::nullopt : std::optional(index),
                                             .is_open = true});
    }
    return known;
}

const ClrType* TypeSystem::instance(const ClrType* generic, const TypeList& arguments) {
    if (arguments.empty()) {
        return generic;
    }
    const ClrType*& known = instances_[{generic, arguments}];
    if (!known) {
        ClrType type = *generic;
        type.arguments = arguments;
        type.generic = generic;
        char separator = '[';
        for (const ClrType* argument : arguments) {
            type.name += std::exchange(separator, ',') + argument->name;
            type.weight += argument->weight;
            type.is_open |= argument->is_open;
        }
        type.name += ']';
        check_weight(type);
        known = &types_.emplace_back(std::move(type));
    }
    return known;
}

const ClrType* TypeSystem::derived(ClrKind kind, const ClrType* element, std::uint32_t rank) {
    const ClrType*& known = derived_[{kind, element, rank}];
    if (!known) {
        constexpr std::uint32_t max_rank = 32;
        if (kind == ClrKind::Array && (rank == 0 || rank > max_rank)) {
            invalid_il("an array has an impossible rank");
        }
        const std::string suffix = kind == ClrKind::Array     ? "[" + std::string(rank - 1, ',') + "]"
                                   : kind == ClrKind::Pointer ? "*"
                                                              : "&";
        ClrType type{.kind = kind,
                     .name = element->name + suffix,
                     .element = element,
                     .rank = rank,
                     .weight = element->weight + 1,
                     .is_open = element->is_open};
        check_weight(type);
        known = &types_.emplace_back(std::move(type));
    }
    return known;
}

const ClrType* TypeSystem::resolve(LoadedAssembly& assembly, Token type, const Generics& generics) {
    if (type.table() == metadata::Table::TypeSpec) {
        return resolve(assembly, metadata::type_signature(*assembly.file, type), generics);
    }
    const ClrType*& known = by_token_[{&assembly, type}];
    if (!known) {
        std::string missing;
        const Definition definition = assemblies_.resolve(assembly, type, missing);
        known = named(definition, assembly.file->full_name(type), std::move(missing));
    }
    return known;
}

const ClrType* TypeSystem::resolve(LoadedAssembly& assembly, const metadata::TypeSig& signature,
                                   const Generics& generics) {
    const auto element = [&] { return resolve(assembly, signature.element(), generics); };
    switch (signature.kind) {
    case ElementType::Class:
    case ElementType::ValueType: return resolve(assembly, signature.token, generics);
    case ElementType::FnPtr:
    case ElementType::GenericInst: {
        TypeList arguments;
        for (const metadata::TypeSig& argument : signature.arguments) {
            arguments.push_back(resolve(assembly, argument, generics));
        }
        return instance(signature.kind == ElementType::FnPtr ? primitive(ElementType::FnPtr)
                                                             : resolve(assembly, signature.token, generics),
                        arguments);
    }
    case ElementType::Var:
    case ElementType::MVar: {
        const bool of_method = signature.kind == ElementType::MVar;
        const TypeList& given = of_method ? generics.of_method : generics.of_type;
        return signature.number < given.size() ? given[signature.number] : parameter(of_method, signature.number);
    }
    case ElementType::SzArray: return derived(ClrKind::Array, element(), 1);
    case ElementType::Array: return derived(ClrKind::Array, element(), signature.number);
    case ElementType::Ptr: return derived(ClrKind::Pointer, element());
    case ElementType::ByRef: return derived(ClrKind::ByRef, element());
    default: return primitive(signature.kind);
    }
}

const ClrType* TypeSystem::resolve(LoadedAssembly& referrer, const metadata::TypeName& name) {
    std::string missing;
    Definition definition =
        name.assembly.empty()
            ? assemblies_.search_type(name.name_space, name.names.front(), referrer)
            : assemblies_.find_type(name.assembly, name.name_space, name.names.front(), referrer, missing);
    for (std::size_t i = 1; definition && i < name.names.size(); ++i) {
        const Token nested = definition.file().find_nested_type(definition.token, name.names[i]);
        definition = nested ? Definition{definition.assembly, nested} : Definition{};
    }
    if (!definition && !name.name_space.starts_with("System")) {
        fail(ErrorKind::Input, "The type '{}' was not found in {} or in what it refers to.", name.full_name(),
             referrer.file->path());
    }
    TypeList arguments;
    for (const metadata::TypeName& argument : name.arguments) {
        arguments.push_back(resolve(referrer, argument));
    }
    const ClrType* type = instance(named(definition, name.full_name(), {}), arguments);
    for (const metadata::TypeSuffix& suffix : name.suffixes) {
        using Kind = metadata::TypeSuffix::Kind;
        type = suffix.kind == Kind::Pointer ? derived(ClrKind::Pointer, type)
               : suffix.kind == Kind::ByRef ? derived(ClrKind::ByRef, type)
                                            : derived(ClrKind::Array, type, std::max(suffix.rank, 1U));
    }
    return type;
}

const ClrType* TypeSystem::substitute(const ClrType* type, const TypeList& arguments) {
    if (!type->is_open) {
        return type;
    }
    if (type->kind == ClrKind::Parameter) {
        return type->position && *type->position < arguments.size() ? arguments[*type->position] : type;
    }
    if (type->element) {
        return derived(type->kind, substitute(type->element, arguments), type->rank);
    }
    TypeList own = type->arguments;
    for (const ClrType*& argument : own) {
        argument = substitute(argument, arguments);
    }
    return instance(type->generic, own);
}

const ClrType* TypeSystem::standin(std::string_view full_name, const TypeList& arguments) {
    const std::size_t dot = full_name.rfind('.');
    const Definition definition = assemblies_.find_standin(full_name.substr(0, dot), full_name.substr(dot + 1));
    return instance(named(definition, std::string(full_name), {}), arguments);
}

const ClrType* TypeSystem::sequence_members(const ClrType* type) {
    if (type->primitive == ElementType::String) {
        return standin("Cudafy.StandIns.IStringMembers");
    }
    return type->kind == ClrKind::Array && type->rank == 1 ? standin("Cudafy.StandIns.IArrayMembers`1", {type->element})
                                                           : nullptr;
}

bool TypeSystem::is_exception(const ClrType* type) {
    for (const ClrType* base : type->is_value_type() ? TypeList() : ancestry(type)) {
        // The framework's are all named so, and some have no stand-in.
        if (!base->is_users_class() && base->full_name.ends_with("Exception")) {
            return true;
        }
    }
    return false;
}

bool TypeSystem::is_ancestry_known(const ClrType* type) {
    return type->kind == ClrKind::Array || ancestry(type).back()->definition;
}

const ClrType* TypeSystem::base_of(const ClrType* type) {
    const Definition& definition = type->definition;
    const Token base = definition ? definition.file().type_def(definition.token).extends : Token();
    return base ? resolve(*definition.assembly, base, {type->arguments, {}}) : nullptr;
}

TypeList TypeSystem::ancestry(const ClrType* type) {
    TypeList chain;
    for (; type; type = base_of(type)) {
        if (chain.size() == max_ancestors) {
            invalid_il("a class derives from itself");
        }
        chain.push_back(type);
    }
    return chain;
}

TypeList TypeSystem::interfaces_of(const ClrType* type) {
    if (const ClrType* members = sequence_members(type)) {
        return {members};
    }
    TypeList interfaces;
    if (const Definition& definition = type->definition) {
        for (const Token listed : definition.file().interfaces(definition.token)) {
            interfaces.push_back(resolve(*definition.assembly, listed, {type->arguments, {}}));
        }
    }
    return interfaces;
}

const TypeList& TypeSystem::all_interfaces_of(const ClrType* type) {
    if (const auto known = all_interfaces_.find(type); known != all_interfaces_.end()) {
        return known->second;
    }
    TypeList all;
    std::set<const ClrType*> seen;
    // The next one is last.
    TypeList work;
    const auto add_those_of = [&](const ClrType* holder) {
        const TypeList listed = interfaces_of(holder);
        work.insert(work.end(), listed.rbegin(), listed.rend());
    };
    std::ranges::for_each(ancestry(type), add_those_of);
    while (!work.empty()) {
        const ClrType* next = work.back();
        work.pop_back();
        if (seen.insert(next).second) {
            all.push_back(next);
            add_those_of(next);
        }
        if (all.size() > max_interfaces) {
            refuse(Problem::EndlessGenerics, "'{}' has over {} interfaces", type->full_name, max_interfaces);
        }
    }
    return all_interfaces_[type] = std::move(all);
}

bool TypeSystem::is_assignable(const ClrType* from, const ClrType* to, int depth) {
    if (from == to || to->primitive == ElementType::Object) {
        return true;
    }
    if (from->kind == ClrKind::Array && to->kind == ClrKind::Array) {
        return from->rank == to->rank && is_reference(from->element) &&
               is_assignable(from->element, to->element, depth);
    }
    if (from->kind == ClrKind::Array && to->full_name == "System.Array") {
        return true;
    }
    const auto fits = [&](const ClrType* seen_as) { return seen_as == to || is_variant_of(seen_as, to, depth); };
    return std::ranges::any_of(ancestry(from), fits) || std::ranges::any_of(all_interfaces_of(from), fits);
}

bool TypeSystem::is_variant_of(const ClrType* from, const ClrType* to, int depth) {
    if (!from->generic || from->generic != to->generic || !from->definition) {
        return false;
    }
    if (depth == max_variance_depth) {
        refuse(Problem::EndlessGenerics, "Whether one '{}' converts to another has no answer", from->full_name);
    }
    const metadata::Assembly& file = from->definition.file();
    const std::vector<Token> parameters = file.generic_params(from->definition.token);
    if (parameters.size() != from->arguments.size() || parameters.size() != to->arguments.size()) {
        invalid_il("a generic type has the wrong number of arguments");
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const metadata::GenericParam row = file.generic_param(parameters[i]);
        const ClrType* narrow = (row.is_contravariant() ? to : from)->arguments[i];
        const ClrType* wide = (row.is_contravariant() ? from : to)->arguments[i];
        if (narrow != wide && !((row.is_covariant() || row.is_contravariant()) && is_reference(narrow) &&
                                is_assignable(narrow, wide, depth + 1))) {
            return false;
        }
    }
    return true;
}

const ClrType* TypeSystem::underlying(const ClrType* type) {
    if (type->category != Category::Enum) {
        return type;
    }
    const metadata::Assembly& file = type->definition.file();
    type->definition.assembly->is_used = true;
    for (const Token field : file.type_def(type->definition.token).fields) {
        if (!file.field(field).is_static()) {
            const ClrType* integer = resolve(*type->definition.assembly, metadata::field_signature(file, field), {});
            if (integer->category == Category::Primitive && integer->primitive != ElementType::Void) {
                return integer;
            }
        }
    }
    invalid_il("an enum has no integer field");
}

} // namespace cudafy::clr
