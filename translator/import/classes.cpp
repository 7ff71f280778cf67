#include "import/classes.h"

#include "clr/source_names.h"

namespace cudafy::import {
namespace {

// The stand-ins of numbers and other values list none of the framework's interfaces, and none has them all.
bool lists_interface(Context& context, const ClrType* type, const ClrType* wanted) {
    if (wanted->definition && !wanted->definition.is_standin()) {
        return true;
    }
    const bool is_users = type->definition && !type->definition.is_standin() && type->category != Category::Enum;
    const bool is_collection = wanted->definition && (wanted->full_name.starts_with("System.Collections.") ||
                                                      wanted->full_name.starts_with("Cudafy."));
    return context.types.is_ancestry_known(type) &&
           (is_collection ||
            (is_users && std::ranges::all_of(context.types.all_interfaces_of(type),
                                             [&](const ClrType* own) {
                                                 return own->definition || own->full_name != wanted->full_name;
                                             })) ||
            (wanted->definition && (type->kind == ClrKind::Array || wanted->name == "System.IDisposable")));
}

} // namespace

bool is_instance_of(Context& context, const ClrType* type, const ClrType* wanted) {
    if (context.types.is_assignable(type, wanted)) {
        return true;
    }
    // .NET takes an int[] for a uint[], and an array that is held as its base class's does not say what it is.
    const bool may_be_alike =
        type->kind == ClrKind::Array && wanted->kind == ClrKind::Array && type->rank == wanted->rank &&
        (context.types.is_assignable(wanted, type) ||
         (context.layouts.lower(type)->element->is_integer() && context.layouts.lower(wanted)->element->is_integer() &&
          context.layouts.lower(type)->element->size == context.layouts.lower(wanted)->element->size));
    const bool is_class =
        wanted->kind == ClrKind::Array || (wanted->definition && wanted->category != Category::Interface);
    const bool can_tell =
        is_class ? !may_be_alike && (context.types.is_ancestry_known(type) || !wanted->definition.is_standin() ||
                                     wanted->is_sealed() || wanted->full_name.starts_with("Cudafy."))
                 : lists_interface(context, type, wanted);
    if (!can_tell) {
        refuse(Problem::Reflection, "Whether a '{}' is a '{}' cannot be told on a device", display_name(*type),
               display_name(*wanted));
    }
    return false;
}

TypeList possible_classes(Writer& writer, const Value& object, const ClrType* bound, std::string_view method) {
    Context& context = writer.context;
    const ClrType* held = object.is_runtime() ? context.layouts.class_of(object.expr->type) : nullptr;
    if (context.layouts.has_instances(bound) && !(held && context.types.is_assignable(held, bound))) {
        held = bound;
    }
    if (held && held->is_sealed()) {
        return {held};
    }
    TypeList classes;
    std::ranges::copy_if(context.root.classes(), std::back_inserter(classes), [&](const ClrType* type) {
        // A stand-in may have an interface's method without listing the interface.
        return held ? context.types.is_assignable(type, held)
                    : context.types.is_assignable(type, bound) || !lists_interface(context, type, bound);
    });
    // With none, the reference is null or comes from hand-written code, which knows only the class that it names.
    if (classes.empty() && held && held->is_users_class()) {
        classes.push_back(held);
    }
    for (const ClrType* type : classes) {
        context.observations[&writer.function].virtual_calls[type].emplace(method);
    }
    return classes;
}

ir::Expr* class_id_of(Writer& writer, const Value& object, const TypeList& classes) {
    const ir::Type* id = ir::scalar_type(ir::TypeKind::UInt32);
    if (classes.size() <= 1) {
        return writer.build.constant(id, classes.empty() ? 0 : ir::type_id(classes.front()->name));
    }
    std::map<std::uint32_t, const ClrType*> seen;
    for (const ClrType* type : classes) {
        const ClrType* other = type == classes.front() ? classes.back() : classes.front();
        if (std::ranges::count(writer.context.root.parameters(), type) != 0) {
            refuse(Problem::VirtualCall, "The object may be a '{}' or a '{}', which a kernel cannot tell apart",
                   display_name(*other), display_name(*type));
        }
        if (const auto [known, is_new] = seen.emplace(ir::type_id(type->name), type); !is_new) {
            refuse(Problem::VirtualCall, "A device cannot tell '{}' from '{}'. Rename one of them", known->second->name,
                   type->name);
        }
    }
    return writer.intrinsic(ir::Intrinsic::TypeOf, id, {writer.read(object)});
}

ir::Expr* class_id_of(Writer& writer, const Value& object) {
    return class_id_of(
        writer, object,
        possible_classes(writer, object, writer.context.types.primitive(ElementType::Object), "GetType"));
}

ir::Expr* is_any_of(Writer& writer, const ir::Expr* id, const TypeList& types) {
    ir::Builder& build = writer.build;
    ir::Expr* any = build.boolean(false);
    for (const ClrType* type : types) {
        any = build.binary(
            ir::Op::OrElse, any,
            build.binary(ir::Op::Equal, build.clone(id), build.constant(id->type, ir::type_id(type->name))));
    }
    return any;
}

} // namespace cudafy::import
