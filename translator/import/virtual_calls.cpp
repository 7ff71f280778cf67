#include "import/virtual_calls.h"

#include "clr/source_names.h"
#include "import/calls.h"
#include "import/classes.h"
#include "import/dispatch.h"
#include "import/memory.h"
#include "ir/flow.h"

#include <algorithm>

namespace cudafy::import {
namespace {

// Null unless the class has one that can be called with the reference as it is.
const Method* override_in(Context& context, const ClrType* type, const Method& declared) {
    const bool is_class = context.layouts.has_instances(type) || type->primitive == ElementType::Object;
    return is_class ? context.overrides.implementation(type, declared) : nullptr;
}

// The classes that run the same code, in the order of the first of each.
std::vector<TypeList> group_by_target(Context& context, const Method& declared, const TypeList& classes) {
    std::vector<TypeList> groups;
    for (const ClrType* type : classes) {
        const Method* target = override_in(context, type, declared);
        const auto same = std::ranges::find_if(groups, [&](const TypeList& group) {
            return target && override_in(context, group.front(), declared) == target;
        });
        (same != groups.end() ? *same : groups.emplace_back()).push_back(type);
    }
    return groups;
}

Value call_on_sequence(Writer& writer, const ClrType* type, const Method& declared, Values arguments) {
    arguments[0] = load_from(writer, writer.read_pointer(arguments[0], writer.lower(type)));
    arguments[0].declared = type;
    const ClrType* members = writer.context.types.sequence_members(type);
    if (members && declared.owner->category == Category::Interface &&
        !members->definition.file().find_members(members->definition.token, declared.name).empty()) {
        return call_standin(writer, members, declared.name, {}, std::move(arguments));
    }
    const Method* own =
        type->primitive == ElementType::String ? writer.context.overrides.implementation(type, declared) : nullptr;
    if (!own || own->owner != type) {
        Method missing = declared;
        missing.owner = type;
        refuse_missing(writer, missing);
    }
    return import_call(writer, *own, std::move(arguments));
}

Value call_on(Writer& writer, const ClrType* type, const Method& declared, Values arguments) {
    Context& context = writer.context;
    if (type->is_value_type()) {
        arguments[0] = writer.hold(writer.read_pointer(arguments[0], writer.lower(type)));
        return call_on_struct(writer, type, declared, std::move(arguments));
    }
    if (type->kind == ClrKind::Array || type->primitive == ElementType::String) {
        return call_on_sequence(writer, type, declared, std::move(arguments));
    }
    if (const Method* target = override_in(context, type, declared)) {
        return import_call(writer, *target, std::move(arguments));
    }
    if (!type->is_users_class()) {
        refuse(Problem::UnsupportedMember, "'{}' of a '{}' is not available on a device", display_name(declared),
               display_name(*type));
    }
    if (!type->is_abstract() && !declared.definition) {
        refuse_missing(writer, declared);
    }
    refuse(Problem::VirtualCall, "Which override of '{}' a '{}' has is not known when translating",
           display_name(declared), display_name(*type));
}

} // namespace

bool is_dispatched(Writer& writer, const Method& declared, const Value& object) {
    Context& context = writer.context;
    if (!object.is_runtime()) {
        return false;
    }
    const ClrType* held = context.layouts.class_of(object.expr->type);
    if (writer.is_wide(object.expr->type) || !context.layouts.is_object_reference(object.expr->type) ||
        (held && is_closure(*held))) {
        return writer.is_wide(object.expr->type) &&
               (declared.owner->category == Category::Interface ||
                (declared.owner->primitive == ElementType::Object && declared.name == "Equals"));
    }
    // The framework's method may be virtual where it has no stand-in, or one in a struct.
    if (!declared.definition || (held && held->is_users_class() && declared.owner->is_value_type())) {
        return declared.name != "GetType" &&
               (declared.owner->category != Category::Class || !held || held->is_users_class());
    }
    const metadata::MethodDef row = declared.definition.file().method_def(declared.definition.token);
    return row.is_virtual() && !row.is_final();
}

TypeList receivers(Writer& writer, const Method& declared, const Value& object) {
    Context& context = writer.context;
    if (writer.is_wide(object.expr->type)) {
        writer.read_object(object);
        return {object.declared};
    }
    TypeList classes = possible_classes(writer, object, declared.owner, declared.name);
    std::erase_if(classes, [&](const ClrType* type) {
        // Whatever object is there overrides the method, so the host asks for a loop for its class.
        const bool is_placeholder = type->is_users_class() && type->is_abstract() &&
                                    !override_in(context, type, declared) && context.root.is_loop();
        const bool lacks_it = type->definition && !context.types.is_assignable(type, declared.owner) &&
                              context.types.is_ancestry_known(type) &&
                              declared.owner->category == Category::Interface &&
                              !context.overrides.implementation(context.types.underlying(type), declared);
        return is_placeholder || lacks_it;
    });
    return classes;
}

Value call_for_classes(Writer& writer, const Method& declared, const TypeList& classes, Values arguments) {
    arguments[0] =
        writer.is_wide(arguments[0].expr->type) ? writer.hold(writer.read_object(arguments[0])) : arguments[0];
    // One of LINQ's sequences may be the source of another. Called directly it would be recursive, and not inlined.
    if (group_by_target(writer.context, declared, classes).size() == 1 &&
        !classes.front()->full_name.starts_with("System.Linq.")) {
        return call_on(writer, classes.front(), declared, std::move(arguments));
    }
    try {
        class_id_of(writer, arguments[0], classes);
    } catch (Refusal& refusal) {
        refusal.message = fmt::format("The overrides of '{}' differ. {}", display_name(declared), refusal.message);
        throw;
    }
    std::vector<ir::Expr*> operands{writer.read_object(arguments[0])};
    for (std::size_t i = 1; i < arguments.size(); ++i) {
        writer.append_argument(operands, arguments[i], writer.lower(declared.signature.parameters.at(i - 1)));
    }
    return writer.hold(writer.build.call(writer.context.dispatcher_for(declared, classes), operands));
}

void write_dispatcher(Writer& writer, const Method& declared, const TypeList& classes, const Values& arguments) {
    ir::Program& program = writer.context.program;
    const Value id = writer.hold(class_id_of(writer, arguments[0], classes));
    const std::vector<TypeList> groups = group_by_target(writer.context, declared, classes);
    for (std::uint32_t order = 0; const TypeList& group : groups) {
        ir::Block* rest = &group != &groups.back() ? program.new_block(writer.function, ++order) : nullptr;
        if (rest) {
            writer.block = branch_unless(program, writer.function, *writer.block, is_any_of(writer, id.expr, group),
                                         rest, writer.location);
        }
        try {
            return_value(writer, call_on(writer, group.front(), declared, arguments));
        } catch (const Refusal& refusal) {
            writer.add(refusal);
            const ir::Type* type = writer.function.result;
            writer.finish({.value = type->is_void() ? nullptr : writer.build.make(ir::Op::Unknown, type, {})});
        }
        writer.block = rest;
    }
}

} // namespace cudafy::import
