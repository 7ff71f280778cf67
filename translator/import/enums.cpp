#include "import/enums.h"

#include "clr/source_names.h"
#include "ir/builder.h"

namespace cudafy::import {

ir::MarkedEnum enum_members(Context& context, const ClrType* type) {
    ir::MarkedEnum result{identifier_of(*type), context.layouts.lower(type)};
    const metadata::Assembly& file = type->definition.file();
    for (const Token field : file.type_def(type->definition.token).fields) {
        const auto member = file.constant(field);
        if (member && result.type->is_integer() && member->value.size() == result.type->size) {
            result.members.push_back({std::string(file.field(field).name),
                                      ir::Builder(context.program).from_bytes(result.type, member->value.bytes())});
        }
    }
    return result;
}

} // namespace cudafy::import
