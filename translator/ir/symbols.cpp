#include "ir/symbols.h"

#include <algorithm>

namespace cudafy::ir {

std::string Symbols::name(const Type* type) const {
    if (type->is_pointer()) {
        return name(type->element) + "*";
    }
    if (type->is_array()) {
        return type->name + "<" + name(type->element) + ">";
    }
    return type->is_struct() ? struct_names.at(type) : type->name;
}

// nvcc copies a struct field by field, and may then take a packed field to be aligned. It copies a union as bytes.
bool is_union(const Type& type) {
    return type.has_overlap || (!type.dissolves && std::ranges::any_of(type.fields, &Field::misaligned));
}

} // namespace cudafy::ir
