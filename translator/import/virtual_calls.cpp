#include "import/virtual_calls.h"

#include "clr/source_names.h"
#include "import/calls.h"

#include <algorithm>

namespace cudafy::import {
namespace {

bool can_be_overridden(const Method& method) {
    // The framework's method may be virtual where its stand-in is not.
    if (!method.definition || method.definition.is_standin()) {
        return true;
    }
    const metadata::MethodDef row = method.definition.file().method_def(method.definition.token);
    return row.is_virtual() && !row.is_final();
}

metadata::TypeDef row_of(const ClrType* type) {
    return type->definition.file().type_def(type->definition.token);
}

// The class that the object is known to be or derive from; null if it is not the user's.
const ClrType* static_class(Context& context, const Method& declared, const Value& object) {
    const ClrType* held = object.is_runtime() ? context.layouts.class_of(object.expr->type) : nullptr;
    const bool says_more =
        held && (!declared.owner->is_users_class() || context.types.is_assignable(held, declared.owner));
    return says_more ? held : declared.owner->is_users_class() ? declared.owner : nullptr;
}

TypeList possible_classes(Context& context, const ClrType* type) {
    if (row_of(type).is_sealed()) {
        return {type};
    }
    Instances& instances = context.instances;
    instances.were_used = true;
    TypeList classes;
    std::ranges::copy_if(instances.classes, std::back_inserter(classes), [&](const ClrType* instance) {
        return instance->is_users_class() && context.types.is_assignable(instance, type);
    });
    // With none, the reference is null or comes from hand-written code, which knows only the class that it names.
    if (classes.empty()) {
        classes.push_back(type);
    }
    return classes;
}

} // namespace

const Method* bind_virtual(Writer& writer, const Method& declared, const Value& object) {
    Context& context = writer.context;
    const ClrType* type = static_class(context, declared, object);
    if (!type || is_closure(*type) || !can_be_overridden(declared)) {
        return &declared;
    }
    const TypeList classes = possible_classes(context, type);
    const Method* bound = nullptr;
    const ClrType* bound_for = nullptr;
    for (const ClrType* instance : classes) {
        context.observations[&writer.function].virtual_calls[instance].emplace(declared.name);
        const Method* target = context.overrides.implementation(instance, declared);
        // Whatever object is there overrides the method, so the host asks for a kernel for its class.
        if (!target && row_of(instance).is_abstract() && context.instances.are_assumed) {
            continue;
        }
        if (!target && !row_of(instance).is_abstract() && !declared.definition) {
            refuse_missing(writer, declared);
        }
        if (!target) {
            refuse(Problem::VirtualCall, "Which override of '{}' a '{}' has is not known when translating",
                   display_name(declared), display_name(*instance));
        }
        if (bound && bound != target) {
            refuse(Problem::VirtualCall,
                   "The object may be a '{}' or a '{}', whose overrides of '{}' differ. Hold it in a variable of its "
                   "own class, or give the kernel only one of them",
                   display_name(*bound_for), display_name(*instance), display_name(declared));
        }
        bound = target;
        bound_for = instance;
    }
    return bound;
}

bool bind_type_test(Writer& writer, const ClrType* held, const ClrType* type) {
    Context& context = writer.context;
    if (context.types.is_assignable(held, type)) {
        return true;
    }
    const TypeList classes = possible_classes(context, held);
    const bool passes = context.types.is_assignable(classes.front(), type);
    for (const ClrType* instance : classes) {
        // Every derived class counts as overriding this.
        context.observations[&writer.function].virtual_calls[instance].emplace("GetType");
        if (context.types.is_assignable(instance, type) != passes) {
            refuse(Problem::VirtualCall,
                   "The object may be a '{}' or a '{}', and only one is a '{}'. Hold it in a variable of its own "
                   "class, or give the kernel only one of them",
                   display_name(*classes.front()), display_name(*instance), display_name(*type));
        }
    }
    return passes;
}

} // namespace cudafy::import
