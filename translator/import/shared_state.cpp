#include "import/shared_state.h"

#include "clr/source_names.h"
#include "import/arithmetic.h"
#include "import/boxes.h"
#include "import/memory.h"

namespace cudafy::import {
namespace {

using ir::Expr;

Expr* address_of_bound(Writer& writer, const FieldRef& field) {
    Context& context = writer.context;
    const ir::Type* type = writer.lower(field.type);
    BoundField& bound = context.bound_fields[key_of(field)];
    if (!bound.global) {
        const std::string name = member_source_name(field.name);
        ir::Type* holder = context.program.types.new_struct();
        holder->name = name + " holder";
        holder->qualified_name = identifier_of(*field.owner) + " " + holder->name;
        holder->dissolves = true;
        append_field(*holder, name, type);
        bound = {field, context.program.new_global()};
        *bound.global = {.name = name, .type = holder, .storage = ir::Storage::Bound};
    }
    field.definition.assembly->is_used = true;
    return writer.build.field_address(writer.build.address_of(bound.global), bound.global->type->fields.front());
}

Expr* thread_state(Writer& writer, std::string_view name, const ir::Type* type, std::string_view what) {
    if (!writer.context.root.is_loop()) {
        refuse(Problem::UnsupportedMember, "{} is available in a loop, but not in a kernel", what);
    }
    ir::Global*& global = writer.context.thread_state[name];
    if (!global) {
        *(global = writer.context.program.new_global()) = {
            .name = std::string(name), .type = type, .storage = ir::Storage::Bound};
    }
    return writer.build.address_of(global);
}

Expr* locks_of(Writer& writer) {
    return thread_state(writer, "locks", writer.lower(writer.context.types.standin("Cudafy.StandIns.Locks")),
                        "A lock, whose job Interlocked can do,");
}

void enter_lock(Writer& writer, const Value& object) {
    Expr* locks = locks_of(writer);
    if (object.kind == Value::Kind::TypeHandle || (object.is_runtime() && object.expr->type->is_integer())) {
        // A Type has no address.
        Expr* none = writer.build.zero(writer.context.program.types.pointer_to(ir::void_type()));
        writer.hold(writer.intrinsic(ir::Intrinsic::EnterLock, ir::void_type(), {locks, none}));
        return;
    }
    writer.require(import_truth(writer, object), writer.site("System.ArgumentNullException"));
    const bool is_array = object.is_runtime() && object.expr->type->is_array();
    Expr* key = is_array ? writer.build.pointer_cast(ir::void_type(), writer.build.member(writer.read(object), 0))
                         : object_identity(writer, object);
    writer.hold(writer.intrinsic(ir::Intrinsic::EnterLock, ir::void_type(), {locks, key}));
}

} // namespace

Expr* captured_static(Writer& writer, const FieldRef& field) {
    Root& root = writer.context.root;
    if (!writer.context.statics.needs_capture(field, root.has(Root::Mode::CapturesArrays)) || !root.is_loop()) {
        return nullptr;
    }
    if (field.definition.has_attribute("System", "ThreadStaticAttribute")) {
        refuse(Problem::Capture, "The static field '{}' has a value for each of the host's threads",
               display_name(field));
    }
    return address_of_bound(writer, field);
}

Expr* shared_variable(Writer& writer, const FieldRef& field) {
    return writer.context.root.sharing(field) == Root::Sharing::Alone ? address_of_bound(writer, field) : nullptr;
}

void require_copied(Writer& writer, const FieldRef& field) {
    Context& context = writer.context;
    if (field.owner->category != Category::Class || is_closure(*field.owner) ||
        (field.owner->is_users_class() && !context.layouts.needs_loop(field.type))) {
        return;
    }
    for (const ClrType* given : context.root.parameters()) {
        if (context.types.is_assignable(given, field.owner)) {
            refuse(Problem::UnsupportedType,
                   "The field '{}' is a '{}', which a loop can capture but a kernel's argument cannot bring",
                   member_source_name(field.name), display_name(*field.type));
        }
    }
}

Value enter_monitor(Writer& writer, const Method&, const Values& arguments) {
    if (arguments.size() != 2 || writer.location.locks == 0) {
        locks_of(writer);
        refuse(Problem::UnsupportedMember, "A device takes a lock only with a lock statement");
    }
    // The call is inside its own statement's try.
    const ir::Location inside = writer.location;
    --writer.location.locks;
    enter_lock(writer, arguments[0]);
    writer.location = inside;
    store_to(writer, writer.read_pointer(arguments[1], ir::bool_type()), writer.hold(writer.build.boolean(true)));
    return {Value::Kind::Erased};
}

Value enter_scope(Writer& writer, const Method& method, const Values& arguments) {
    enter_lock(writer, arguments[0]);
    return writer.hold(writer.build.zero(writer.lower(method.signature.result)));
}

Value exit_lock(Writer& writer, const Method&, const Values&) {
    if (!writer.context.root.is_loop()) {
        refuse_use({Value::Kind::Poison});
    }
    return writer.hold(writer.intrinsic(ir::Intrinsic::ExitLock, ir::void_type(), {locks_of(writer)}));
}

std::optional<Value> import_shared_state(Writer& writer, const Method& method) {
    if (method.name == "RandomState") {
        return writer.hold(
            thread_state(writer, random_state, ir::scalar_type(ir::TypeKind::UInt64), "A Random with no seed"));
    }
    if (method.name == "IsEverMade") {
        return writer.hold(
            writer.build.boolean(std::ranges::any_of(writer.context.root.made(), [&](const ClrType* made) {
                return writer.context.types.is_assignable(made, method.type_arguments[0]);
            })));
    }
    if (method.name == "RefuseChange") {
        refuse(Problem::SharedCollection, "This changes a '{}' that the loop's iterations share",
               display_name(*method.type_arguments[0]));
    }
    return std::nullopt;
}

} // namespace cudafy::import
