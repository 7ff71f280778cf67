#include "import/static_access.h"

#include "clr/source_names.h"
#include "import/delegates.h"
#include "import/dispatch.h"
#include "import/memory.h"
#include "import/shared_state.h"

namespace cudafy::import {
namespace {

using ir::Expr;
using ir::Op;

// Behind a constant span that has no bytes in the file. On a device the array is made anew each time.
bool caches_array(const FieldRef& field) {
    return field.type->kind == ClrKind::Array && field.owner->full_name == "<PrivateImplementationDetails>";
}

// A stand-in has a property where the framework has a static readonly field.
Value load_missing_static(Writer& writer, const FieldRef& field) {
    const Method* getter =
        writer.context.members.find(field.owner, "get_" + std::string(field.name), {.result = field.type});
    if (!getter) {
        writer.lower(field.owner);
        refuse(Problem::UnsupportedMember, "The field '{}' is not available on a device", display_name(field));
    }
    return import_call(writer, *getter, {});
}

} // namespace

Value load_static(Writer& writer, const FieldRef& field) {
    if (caches_delegate(field) || caches_array(field)) {
        return cached_delegate(writer, field);
    }
    if (!field.definition) {
        return load_missing_static(writer, field);
    }
    if (field.type == field.owner && is_closure(*field.owner)) {
        // The one instance behind lambdas that capture nothing.
        const Value none = writer.hold(writer.build.zero(writer.lower(field.type)));
        return field.type->is_fsharp_function ? new_fsharp_function(writer, field.type, none) : none;
    }
    writer.context.note_initialization(writer.function, field.owner);
    const Method* target = writer.context.statics.delegate_target(field);
    // What an extension method is bound to is not known.
    if (target && (target->signature.has_this || !has_target(writer.context, field.type, *target))) {
        return new_delegate(writer, field.type, *target,
                            target->signature.has_this ? writer.hold(writer.build.zero(writer.lower(target->owner)))
                                                       : Value{Value::Kind::Null});
    }
    if (Expr* address = captured_static(writer, field)) {
        return load_from(writer, address);
    }
    Expr* value = writer.context.statics.value_of(field);
    return value->op == Op::Load ? load_from(writer, value->operands[0]) : writer.hold(value);
}

Value static_address(Writer& writer, const FieldRef& field) {
    Statics& statics = writer.context.statics;
    if (field.definition && field.definition.file().field(field.definition.token).has_rva()) {
        return writer.hold(statics.data_of(field, ir::scalar_type(ir::TypeKind::UInt8)).first);
    }
    Expr* captured = field.definition && !caches_delegate(field) ? captured_static(writer, field) : nullptr;
    if (Expr* address = captured || !field.definition ? captured : statics.address_of(field)) {
        writer.context.note_initialization(writer.function, field.owner);
        return writer.hold(address);
    }
    const Value value = load_static(writer, field);
    writer.read(value);
    return writer.hold(writer.copy_to_memory(value));
}

void store_static(Writer& writer, const FieldRef& field, const Value& value) {
    if (caches_array(field)) {
        return;
    }
    if (caches_delegate(field)) {
        writer.cached_delegates[field.definition] = value;
    } else if (Expr* address = field.definition ? captured_static(writer, field) : nullptr) {
        writer.context.note_initialization(writer.function, field.owner);
        store_to(writer, address, value);
    } else {
        refuse(Problem::StaticWrite, "A kernel cannot assign the static field '{}'", display_name(field));
    }
}

} // namespace cudafy::import
