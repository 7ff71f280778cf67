// Which method a virtual or interface call runs (ECMA-335 II.10.3 and II.12.2).
#pragma once

#include "clr/members.h"

namespace cudafy::clr {

// Overriding is settled for a class as it is declared, with its generic parameters open, and so holds for all its
// instances. A slot is named by the method that introduced it.
class Overrides {
public:
    Overrides(TypeSystem& types, Members& members) : types_(types), members_(members) {}

    // What a call of `declared` runs for exactly that type. Null if that is abstract, ambiguous or not at hand, or is
    // what a struct inherits from Object.
    const Method* implementation(const ClrType* type, const Method& declared);

private:
    struct MethodImpl {
        const Method* declaration;
        Definition body;
    };

    const Method* in_class(const ClrType* type, const Method& declared);
    Definition framework_slot(const ClrType* type, const Method& declared);
    Definition slot_of(Definition method);
    Definition occupant(Definition type, Definition slot);
    Definition find_occupant(Definition type, Definition slot);
    const Method* dispatch(const ClrType* type, Definition method, const TypeList& type_arguments);

    std::optional<Definition> in_interface_maps(const ClrType* type, const Method& declared);
    Definition mapped_by(const ClrType* open, const ClrType* interface_type, const Method& declared);
    const Method* default_of(const ClrType* type, const Method& declared);

    // Those of a type's definition whose declaration has that name.
    std::vector<MethodImpl> method_impls(Definition type, std::string_view name);
    Definition find_virtual(const ClrType* holder, std::string_view name, const Signature& signature, bool only_public);

    TypeSystem& types_;
    Members& members_;
    std::map<Definition, Definition> slots_;
    std::map<std::pair<Definition, Definition>, Definition> occupants_;
};

} // namespace cudafy::clr
