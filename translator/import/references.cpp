#include "import/references.h"

#include "clr/source_names.h"
#include "ir/call_graph.h"

#include <algorithm>

namespace cudafy::import {
namespace {

void require_not_null(Writer& writer, ir::Expr* pointer, const char* exception, bool only_with_checks = false) {
    ir::Site site = writer.site(exception);
    site.only_with_checks = only_with_checks;
    for (const NullCapture& capture : writer.context.null_captures) {
        site.message += fmt::format("{}the captured '{}' is null", site.message.empty() ? "" : ", ", capture.name);
    }
    writer.require(writer.build.binary(ir::Op::NotEqual, pointer, writer.build.zero(pointer->type)), std::move(site));
}

bool is_captured_as_null(const Writer& writer, const ir::Type* type) {
    return std::ranges::count(writer.context.null_captures, type, &NullCapture::type) != 0;
}

// Whether the host's own array of that type, and not a device array, may be behind one of the kernel's parameters.
bool may_get_from_host(const ir::Function& kernel, const FunctionInfo& info, const ir::Type* array) {
    return std::ranges::any_of(info.parameters, [](const auto& one) { return one.type.kind == ValueKind::Class; }) ||
           (!info.lambdas.empty() &&
            std::ranges::count(kernel.parameters, array->fields[0].type, &ir::Variable::type) != 0);
}

} // namespace

void require_instance(Writer& writer, const ClrType* owner, const Value& object, const char* exception) {
    if (owner->is_value_type() || object.is_never_null || object.kind == Value::Kind::Boxed) {
        return;
    }
    if (object.kind == Value::Kind::Null) {
        return require_not_null(writer, writer.build.zero(writer.context.program.types.pointer_to(ir::void_type())),
                                exception);
    }
    // The compiler never uses a null closure, and on a device the one that holds nothing is null.
    if (object.is_runtime() && object.expr->type->is_pointer() &&
        (!is_closure(*owner) || is_captured_as_null(writer, object.expr->type))) {
        require_not_null(writer, writer.read(object), exception);
    }
}

void require_array(Writer& writer, const Value& array, const char* exception) {
    if (array.is_runtime() && array.expr->type->is_array() && !array.is_never_null && !writer.assembly.is_standins) {
        require_not_null(writer, writer.build.member(writer.build.clone(array.expr), 0), exception,
                         !is_captured_as_null(writer, array.expr->type));
    }
}

void require_array_arguments(Writer& writer, const Method& method, const Values& arguments) {
    const bool is_of_array = method.owner->full_name == "System.Array";
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (i == 0 && method.signature.has_this) {
            require_array(writer, arguments[i]);
        } else if (is_of_array && (i == 0 || method.name != "Sort")) {
            require_array(writer, arguments[i], "System.ArgumentNullException");
        }
    }
}

Observations observed_from(Context& context, std::span<ir::Function* const> functions) {
    Observations all;
    for (const ir::Function* reached : functions) {
        const Observations& own = context.observations[reached];
        for (const auto& [type, methods] : own.virtual_calls) {
            all.virtual_calls[type].insert(methods.begin(), methods.end());
        }
        all.compared_arrays.insert(own.compared_arrays.begin(), own.compared_arrays.end());
        all.widened_arrays.insert(own.widened_arrays.begin(), own.widened_arrays.end());
        all.array_stores.insert(own.array_stores.begin(), own.array_stores.end());
        all.initialized_types.insert(own.initialized_types.begin(), own.initialized_types.end());
        std::ranges::for_each(own.made, [&](const ClrType* type) { add_once(all.made, type); });
        std::ranges::for_each(own.thrown, [&](const ClrType* type) { add_once(all.thrown, type); });
        all.catches |= own.catches;
        all.reads_exceptions |= own.reads_exceptions;
        all.throws_result |= own.throws_result;
    }
    return all;
}

void learn_from_code(Context& context, ir::Function* root) {
    const Observations observed = observed_from(context, reachable_from(root));
    for (const ClrType* type : observed.made) {
        context.root.note_made(type);
    }
    for (const ClrType* type : observed.catches ? observed.thrown : TypeList()) {
        context.root.note_thrown(type);
    }
    if (observed.reads_exceptions || (observed.catches && observed.throws_result)) {
        context.root.set(Root::Mode::MakesExceptions);
    }
}

void describe_observations(Context& context, ir::Function& kernel) {
    if (!kernel.info) {
        return;
    }
    const Observations observed = observed_from(context, reachable_from(&kernel));
    // By name, so that the order is the same in every run.
    for (const ClrType* type : observed.initialized_types) {
        kernel.info->initialized_types.push_back({type->name, type->definition.origin().assembly});
    }
    std::ranges::sort(kernel.info->initialized_types, {}, &Origin::type);
    std::map<std::string, std::set<std::string>> calls;
    for (const auto& [type, methods] : observed.virtual_calls) {
        calls[type->name].insert(methods.begin(), methods.end());
    }
    for (const auto& [type, methods] : calls) {
        kernel.info->bound_calls.push_back({type, {methods.begin(), methods.end()}});
    }
}

void check_array_stores(Context& context, ir::Function& kernel) {
    const Observations observed = observed_from(context, reachable_from(&kernel));
    for (const auto& [type, location] : observed.array_stores) {
        if (observed.widened_arrays.contains(type)) {
            kernel.blocks.front()->statements.push_back(
                context.program.refusal(Problem::UnsupportedType,
                                        "This may store into an array of a derived class, which a device cannot check. "
                                        "Make the array with the base class",
                                        location));
        }
    }
}

void check_array_identity(Context& context, ir::Function& kernel) {
    const std::set<const ir::Type*> compared = observed_from(context, reachable_from(&kernel)).compared_arrays;
    if (compared.empty() || !kernel.info) {
        return;
    }
    std::set<const ir::Global*> reached;
    bool has_literals = false;
    for (const ir::Function* function : reachable_from(&kernel)) {
        for_each_node(*function, [&](const ir::Expr& node) {
            if (node.op == ir::Op::GlobalAddress) {
                reached.insert(node.global);
            }
            has_literals |= node.op == ir::Op::Text;
        });
    }
    std::vector<StaticArray> arrays = context.statics.arrays;
    std::erase_if(arrays, [&](const StaticArray& array) {
        return !reached.contains(array.global) || !compared.contains(array.type);
    });
    const auto refuse_kernel = [&](const std::string& question) {
        const Refusal refusal{Problem::UnsupportedMember, question + " cannot be told on a device. Ask it on the host"};
        kernel.blocks.front()->statements.push_back(
            {.kind = ir::StatementKind::Refuse, .refusal = context.program.keep(refusal), .location = kernel.location});
    };
    const ir::Type* text = context.layouts.lower(context.types.primitive(ElementType::String));
    for (const StaticArray& array : arrays) {
        // At each call of a loop the host sees to it that no table is among the arrays that it compares.
        const auto& table = array.global->info;
        const bool host_tells = !kernel.info->lambdas.empty() && table && !table->is_marked && array.type != text;
        if ((!host_tells && may_get_from_host(kernel, *kernel.info, array.type)) ||
            (!array.is_its_own && std::ranges::count(arrays, array.type, &StaticArray::type) > 1)) {
            return refuse_kernel(fmt::format("Whether an array is the static '{}'", array.name));
        }
    }
    if (has_literals && compared.contains(text) && may_get_from_host(kernel, *kernel.info, text)) {
        refuse_kernel("Whether a string is the same object as a literal");
    }
}

} // namespace cudafy::import
