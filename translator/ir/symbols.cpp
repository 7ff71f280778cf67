#include "ir/symbols.h"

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

} // namespace cudafy::ir
