#include "clr/members.h"

#include "clr/refuse.h"

namespace cudafy::clr {
namespace {

using metadata::Table;

void list_modifiers(const metadata::Assembly& file, const metadata::TypeSig& type, std::string& place,
                    std::string& list) {
    for (const metadata::Modifier& modifier : type.modifiers) {
        const metadata::QualifiedName name = file.type_name(modifier.type);
        list += fmt::format("{}{}{}.{};", place, modifier.required ? '!' : '?', name.name_space, name.name);
    }
    if (type.kind == ElementType::FnPtr && type.number != 0) {
        list += fmt::format("{}*{};", place, type.number);
    }
    const std::size_t length = place.size();
    for (std::size_t i = 0; i < type.arguments.size(); ++i) {
        list_modifiers(file, type.arguments[i], place.append("." + std::to_string(i)), list);
        place.resize(length);
    }
}

std::string modifiers_of(const metadata::Assembly& file, const metadata::MethodSig& method) {
    std::string list;
    for (std::size_t i = 0; i <= method.parameters.size(); ++i) {
        std::string place = std::to_string(i);
        list_modifiers(file, i == 0 ? method.result : method.parameters[i - 1], place, list);
    }
    return list;
}

} // namespace

Signature Members::signature(LoadedAssembly& assembly, Token method, const Generics& generics) {
    const metadata::MethodSig raw = metadata::method_signature(*assembly.file, method);
    Signature signature{raw.has_this, raw.generic_count, types_.resolve(assembly, raw.result, generics), {}};
    for (const metadata::TypeSig& parameter : raw.parameters) {
        signature.parameters.push_back(types_.resolve(assembly, parameter, generics));
    }
    if (!assembly.is_standins) {
        signature.modifiers = modifiers_of(*assembly.file, raw);
    }
    return signature;
}

Signature Members::substitute(Signature form, const TypeList& arguments) {
    form.result = types_.substitute(form.result, arguments);
    for (const ClrType*& parameter : form.parameters) {
        parameter = types_.substitute(parameter, arguments);
    }
    return form;
}

const Method* Members::method(const ClrType* owner, Definition definition, const TypeList& type_arguments) {
    const Method*& known = defined_[{owner, definition, type_arguments}];
    if (!known) {
        Method made{owner, definition.file().method_def(definition.token).name, definition, type_arguments};
        made.signature = signature(*definition.assembly, definition.token, made.generics());
        made.form = type_arguments.empty() && owner->arguments.empty()
                        ? made.signature
                        : signature(*definition.assembly, definition.token, {});
        made.is_vararg = metadata::method_signature(definition.file(), definition.token).convention != 0;
        known = &methods_.emplace_back(std::move(made));
    }
    return known;
}

const Method* Members::taking_box(const Method& method, const ClrType* boxed) {
    const Method*& known = taking_box_[{&method, boxed}];
    if (!known) {
        Method made = method;
        made.signature.parameters = {boxed};
        made.takes_box = true;
        known = &methods_.emplace_back(std::move(made));
    }
    return known;
}

Definition Members::find_declared(const ClrType* type, std::string_view name, const Signature& wanted, bool open) {
    const Definition& owner = type->definition;
    if (!owner) {
        return {};
    }
    for (const Token member : owner.file().find_members(owner.token, name)) {
        if (member.table() == Table::MethodDef &&
            signature(*owner.assembly, member, {open ? TypeList() : type->arguments, {}}).matches(wanted)) {
            return {owner.assembly, member};
        }
    }
    return {};
}

const Method* Members::find(const ClrType* type, std::string_view name, const Signature& pattern,
                            const TypeList& type_arguments) {
    for (const ClrType* holder : types_.ancestry(type)) {
        if (holder != type && (type->is_value_type() || name == ".ctor")) {
            break;
        }
        if (const Definition found = find_declared(holder, name, pattern, false)) {
            return method(holder, found, type_arguments);
        }
    }
    if (!type->definition.is_standin()) {
        return nullptr;
    }
    Signature as_static = pattern;
    if (std::exchange(as_static.has_this, false)) {
        as_static.parameters.insert(as_static.parameters.begin(), type);
    }
    for (const ClrType* shared : types_.interfaces_of(type)) {
        const Definition found = find_declared(shared, name, as_static, false);
        if (found && !found.file().method_def(found.token).is_abstract()) {
            return method(shared, found, type_arguments);
        }
    }
    return nullptr;
}

const Method* Members::resolve_reference(LoadedAssembly& assembly, Token token, const Generics& generics,
                                         const TypeList& type_arguments) {
    const metadata::Assembly& file = *assembly.file;
    const bool is_definition = token.table() == Table::MethodDef;
    const Token parent = is_definition ? file.owner(token) : file.member_ref(token).parent;
    if (parent.table() == Table::MethodDef || parent.table() == Table::ModuleRef) {
        refuse(Problem::UnsupportedInstruction, "A call with __arglist or into another module cannot run on a device");
    }
    const ClrType* owner = types_.resolve(assembly, parent, generics);
    if (is_definition && owner->definition.assembly == &assembly) {
        return method(owner, {&assembly, token}, type_arguments);
    }
    const Method*& known = referred_[{owner, {&assembly, token}, type_arguments}];
    if (known) {
        return known;
    }
    Method described{
        owner, is_definition ? file.method_def(token).name : file.member_ref(token).name, {}, type_arguments};
    described.form = signature(assembly, token, {});
    if (const Definition found = find_declared(owner, described.name, described.form, true)) {
        return known = method(owner, found, type_arguments);
    }
    if (const Method* found =
            find(owner, described.name, substitute(described.form, owner->arguments), type_arguments)) {
        return known = found;
    }
    described.signature = signature(assembly, token, described.generics());
    return known = &methods_.emplace_back(std::move(described));
}

const Method* Members::resolve_method(LoadedAssembly& assembly, Token token, const Generics& generics) {
    TypeList type_arguments;
    if (token.table() == Table::MethodSpec) {
        for (const metadata::TypeSig& argument : metadata::method_spec_arguments(*assembly.file, token)) {
            type_arguments.push_back(types_.resolve(assembly, argument, generics));
        }
        token = assembly.file->method_spec(token).method;
    }
    return resolve_reference(assembly, token, generics, type_arguments);
}

FieldRef Members::field(const ClrType* owner, Definition definition) {
    return {owner, definition.file().field(definition.token).name, definition,
            types_.resolve(*definition.assembly, metadata::field_signature(definition.file(), definition.token),
                           {owner->arguments, {}})};
}

FieldRef Members::resolve_field(LoadedAssembly& assembly, Token token, const Generics& generics) {
    const metadata::Assembly& file = *assembly.file;
    const bool is_definition = token.table() == Table::Field;
    const ClrType* owner =
        types_.resolve(assembly, is_definition ? file.owner(token) : file.member_ref(token).parent, generics);
    if (is_definition && owner->definition.assembly == &assembly) {
        return field(owner, {&assembly, token});
    }
    const std::string_view name = is_definition ? file.field(token).name : file.member_ref(token).name;
    for (const ClrType* holder : types_.ancestry(owner)) {
        const Definition& definition = holder->definition;
        for (const Token member :
             definition ? definition.file().find_members(definition.token, name) : std::vector<Token>()) {
            if (member.table() == Table::Field) {
                return field(holder, {definition.assembly, member});
            }
        }
    }
    return {owner, name, {}, types_.resolve(assembly, metadata::field_signature(file, token), {owner->arguments, {}})};
}

} // namespace cudafy::clr
