#include "clr/overrides.h"

#include "clr/refuse.h"

#include <algorithm>
#include <ranges>

namespace cudafy::clr {
namespace {

using metadata::Table;

metadata::MethodDef row_of(const Definition& method) {
    return method.file().method_def(method.token);
}

Definition owner_of(const Definition& method) {
    return {method.assembly, method.file().owner(method.token)};
}

bool is_users(const Definition& definition) {
    return definition && !definition.is_standin();
}

bool contains(const TypeList& list, const ClrType* type) {
    return std::ranges::find(list, type) != list.end();
}

// Whether they are one member of a generic definition, whatever its arguments. The framework's may have no stand-in.
bool is_same_member(const Method& one, const Method& other) {
    return one.definition && other.definition ? one.definition == other.definition
                                              : one.name == other.name && one.form.matches(other.form);
}

// Without an interface's definition, nothing tells whether its parameters are `in` or `out`.
bool may_be_variant(const ClrType* from, const ClrType* to) {
    return !to->definition && to->generic && from->generic == to->generic &&
           std::ranges::equal(from->arguments, to->arguments, [](const ClrType* one, const ClrType* other) {
               return one == other || (!one->is_value_type() && !other->is_value_type());
           });
}

} // namespace

const Method* Overrides::implementation(const ClrType* type, const Method& declared) {
    const Method* found = nullptr;
    const bool is_of_class = declared.owner->category != Category::Interface &&
                             (declared.owner->definition || contains(types_.ancestry(type), declared.owner));
    if (is_of_class && is_users(type->definition)) {
        found = in_class(type, declared);
    } else if (const auto mapped = is_of_class ? std::nullopt : in_interface_maps(type, declared)) {
        found = *mapped ? dispatch(type, *mapped, declared.type_arguments) : nullptr;
    } else {
        // A stand-in does not list the interfaces of the framework's type, whose members of one name all agree.
        if (!is_users(type->definition)) {
            found = members_.find(type, declared.name, members_.substitute(declared.form, declared.owner->arguments),
                                  declared.type_arguments);
        }
        if (!found && !is_of_class) {
            found = default_of(type, declared);
        }
    }
    if (!found || row_of(found->definition).is_abstract() ||
        (type->is_value_type() && found->owner->category == Category::Class)) {
        return nullptr;
    }
    return found;
}

const Method* Overrides::in_class(const ClrType* type, const Method& declared) {
    const Definition overridden = is_users(declared.definition) ? Definition{} : framework_slot(type, declared);
    const Definition method = overridden ? overridden : declared.definition;
    return method ? dispatch(type, method, declared.type_arguments) : nullptr;
}

// The framework's method may have no stand-in, or one that is not virtual. Its first override then names the slot.
Definition Overrides::framework_slot(const ClrType* type, const Method& declared) {
    const Signature signature = members_.substitute(declared.form, declared.owner->arguments);
    const TypeList ancestry = types_.ancestry(type);
    for (const ClrType* holder : std::views::reverse(ancestry)) {
        const Definition found =
            is_users(holder->definition) ? find_virtual(holder, declared.name, signature, false) : Definition{};
        if (found) {
            return row_of(found).is_new_slot() ? Definition{} : found;
        }
    }
    return {};
}

// Null unless the method is the type's own or inherited.
const Method* Overrides::dispatch(const ClrType* type, Definition method, const TypeList& type_arguments) {
    const TypeList ancestry = types_.ancestry(type);
    const auto holder_of = [&](Definition member) {
        const auto holder = std::ranges::find(ancestry, owner_of(member), &ClrType::definition);
        return holder != ancestry.end() ? *holder : nullptr;
    };
    if (const metadata::MethodDef row = row_of(method); holder_of(method) && row.is_virtual() && !row.is_static()) {
        method = occupant(type->definition, slot_of(method));
    }
    const ClrType* holder = holder_of(method);
    return holder ? members_.method(holder, method, type_arguments) : nullptr;
}

Definition Overrides::slot_of(Definition method) {
    if (const auto known = slots_.find(method); known != slots_.end()) {
        return known->second;
    }
    const metadata::MethodDef row = row_of(method);
    if (!row.is_new_slot()) {
        const Signature form = members_.signature(*method.assembly, method.token, {});
        for (const ClrType* base : types_.ancestry(types_.base_of(types_.named(owner_of(method))))) {
            if (const Definition overridden = find_virtual(base, row.name, form, false)) {
                return slots_[method] = slot_of(overridden);
            }
        }
    }
    return slots_[method] = method;
}

// Nothing if the type does not have the slot.
Definition Overrides::occupant(Definition type, Definition slot) {
    const auto known = occupants_.find({type, slot});
    return known != occupants_.end() ? known->second : occupants_[{type, slot}] = find_occupant(type, slot);
}

Definition Overrides::find_occupant(Definition type, Definition slot) {
    const ClrType* base = types_.base_of(types_.named(type));
    const auto in_base = [&](Definition wanted) {
        return base && base->definition ? occupant(base->definition, wanted) : Definition{};
    };
    const Definition inherited = owner_of(slot) == type ? slot : in_base(slot);
    if (!inherited) {
        return {};
    }
    // A method that a MethodImpl put here has a slot of its own too, and what overrides it there does so here.
    for (const Definition wanted : {slot, slot_of(inherited)}) {
        const std::string_view name = row_of(wanted).name;
        for (const auto& [declaration, body] : method_impls(type, name)) {
            if (!declaration->definition || declaration->owner->category == Category::Interface) {
                continue;
            }
            // An override with a covariant result takes every slot of the method that it replaces.
            const Definition named = slot_of(declaration->definition);
            if (named == wanted ||
                (body.has_attribute("System.Runtime.CompilerServices", "PreserveBaseOverridesAttribute") &&
                 in_base(named) == inherited)) {
                return body;
            }
        }
        for (const Token member : type.file().find_members(type.token, name)) {
            const Definition method{type.assembly, member};
            if (member.table() == Table::MethodDef && row_of(method).is_virtual() && slot_of(method) == wanted) {
                return method;
            }
        }
    }
    return inherited;
}

// The nearest class that maps the interface decides, by the interface itself or else by a variant of it. Gives nothing
// if no class does, and an empty definition if that cannot be told.
std::optional<Definition> Overrides::in_interface_maps(const ClrType* type, const Method& declared) {
    for (const ClrType* holder : types_.ancestry(type)) {
        if (!holder->definition) {
            // A class that is not at hand may map it.
            return holder == type ? std::nullopt : std::optional(Definition{});
        }
        const ClrType* open = types_.named(holder->definition);
        TypeList interfaces = types_.all_interfaces_of(open);
        // A type need not list what its interfaces extend, and for the framework's we cannot see that.
        for (const MethodImpl& entry : method_impls(holder->definition, declared.name)) {
            interfaces.push_back(entry.declaration->owner);
        }
        for (const bool exact : {true, false}) {
            for (const ClrType* listed : interfaces) {
                const ClrType* given = types_.substitute(listed, holder->arguments);
                const bool fits = exact ? given == declared.owner : types_.is_variant_of(given, declared.owner);
                if (fits || (!exact && may_be_variant(given, declared.owner))) {
                    if (const Definition mapped = mapped_by(open, listed, declared)) {
                        return fits ? mapped : Definition{};
                    }
                }
            }
        }
    }
    return std::nullopt;
}

// What the class itself says, leaving aside what its base class said.
Definition Overrides::mapped_by(const ClrType* open, const ClrType* interface_type, const Method& declared) {
    for (const auto& [declaration, body] : method_impls(open->definition, declared.name)) {
        if (declaration->owner == interface_type && is_same_member(*declaration, declared)) {
            return body;
        }
    }
    const ClrType* base = types_.base_of(open);
    const bool is_inherited = base && contains(types_.all_interfaces_of(base), interface_type);
    if (!declared.form.has_this || (is_inherited && !contains(types_.interfaces_of(open), interface_type))) {
        return {};
    }
    // A class that lists an inherited interface again maps it to its own methods only.
    const Signature signature = members_.substitute(declared.form, interface_type->arguments);
    for (const ClrType* holder : is_inherited ? TypeList{open} : types_.ancestry(open)) {
        if (const Definition found = find_virtual(holder, declared.name, signature, true)) {
            return found;
        }
    }
    return {};
}

// The one most specific body that the type's interfaces give.
const Method* Overrides::default_of(const ClrType* type, const Method& declared) {
    const TypeList& interfaces = types_.all_interfaces_of(type);
    const auto variant = std::ranges::find_if(
        interfaces, [&](const ClrType* given) { return types_.is_variant_of(given, declared.owner); });
    const ClrType* owner =
        contains(interfaces, declared.owner) || variant == interfaces.end() ? declared.owner : *variant;
    std::vector<const Method*> bodies;
    for (const ClrType* holder : interfaces) {
        for (const auto& [declaration, body] : method_impls(holder->definition, declared.name)) {
            if (types_.substitute(declaration->owner, holder->arguments) == owner &&
                is_same_member(*declaration, declared)) {
                bodies.push_back(members_.method(holder, body, declared.type_arguments));
            }
        }
    }
    if (bodies.empty()) {
        return declared.definition ? members_.method(owner, declared.definition, declared.type_arguments) : nullptr;
    }
    const auto most_specific = std::ranges::find_if(bodies, [&](const Method* body) {
        return std::ranges::all_of(bodies, [&](const Method* other) {
            return other == body || contains(types_.all_interfaces_of(body->owner), other->owner);
        });
    });
    return most_specific != bodies.end() ? *most_specific : nullptr;
}

std::vector<Overrides::MethodImpl> Overrides::method_impls(Definition type, std::string_view name) {
    std::vector<MethodImpl> found;
    for (const auto& [body, declaration] :
         type ? type.file().method_impls(type.token) : std::vector<metadata::MethodImpl>()) {
        const std::string_view declared_name = declaration.table() == Table::MemberRef
                                                   ? type.file().member_ref(declaration).name
                                                   : type.file().method_def(declaration).name;
        if (declared_name != name) {
            continue;
        }
        const Definition own = members_.resolve_method(*type.assembly, body, {})->definition;
        if (!own) {
            invalid_il("an override has no method");
        }
        found.push_back({members_.resolve_method(*type.assembly, declaration, {}), own});
    }
    return found;
}

Definition Overrides::find_virtual(const ClrType* holder, std::string_view name, const Signature& signature,
                                   bool only_public) {
    const Definition& type = holder->definition;
    for (const Token member : type ? type.file().find_members(type.token, name) : std::vector<Token>()) {
        const Definition method{type.assembly, member};
        if (member.table() == Table::MethodDef && row_of(method).is_virtual() &&
            (!only_public || row_of(method).is_public()) &&
            members_.signature(*type.assembly, member, {holder->arguments, {}}).matches(signature)) {
            return method;
        }
    }
    return {};
}

} // namespace cudafy::clr
