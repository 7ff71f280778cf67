#include "import/entry_points.h"

#include "clr/marks.h"
#include "clr/source_names.h"
#include "import/builtins.h"

#include <algorithm>

namespace cudafy::import {
namespace {

// A ref, a span or a delegate can only come from other device code.
bool is_for_device_callers(const ClrType* type) {
    return type->kind == ClrKind::ByRef || type->category == Category::Delegate ||
           type->full_name == fsharp_function_name || type->primitive == ElementType::FnPtr ||
           type->definition.has_attribute("System.Runtime.CompilerServices", "IsByRefLikeAttribute");
}

bool is_kernel(const Method& method, Role role) {
    if (role != Role::Auto) {
        return role == Role::Global;
    }
    return method.signature.result->primitive == ElementType::Void && !mark_of(method.owner->definition) &&
           std::ranges::none_of(method.signature.parameters, is_for_device_callers);
}

void describe_parameters(Context& context, const Method& method, FunctionInfo& info) {
    const std::vector<std::string> names = parameter_names(method);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const ClrType* type = method.signature.parameters[i];
        if (info.is_kernel) {
            try {
                require_launchable(context, type);
            } catch (Refusal& refusal) {
                refusal.message =
                    fmt::format("The kernel's parameter '{}' cannot be passed. {}", names[i], refusal.message);
                throw;
            }
        }
        Parameter& parameter = info.parameters.emplace_back(context.layouts.describe_parameter(type));
        parameter.name = names[i];
    }
}

void add_dummy(Context& context, FunctionInfo info) {
    Manifest& manifest = context.program.manifest;
    info.symbol = info.source_name;
    info.needs_cuda_source = true;
    for (Parameter& parameter : info.parameters) {
        if (info.is_kernel && parameter.passing == Passing::Array) {
            parameter.passing = Passing::Pointer;
        }
    }
    if (info.dummy == Dummy::Included) {
        const std::string file = dummy_file(info.source_name);
        if (context.request.include_exists && !context.request.include_exists(file)) {
            if (context.request.live_lengths) {
                refuse(Problem::RunTimeFact, "The file '{}' of the dummy '{}' was not found", file, info.source_name);
            }
            if (info.is_kernel) {
                manifest.deferred.push_back(
                    {info.source_name, info.origin, false, "its file " + file + " was not found"});
            }
            return;
        }
        manifest.includes.push_back(file);
    }
    manifest.functions.push_back(std::move(info));
}

} // namespace

FunctionInfo describe_function(const Method& method) {
    FunctionInfo info{.source_name = member_source_name(method.name),
                      .metadata_name = std::string(method.name),
                      .origin = method.definition.origin(),
                      .return_type = method.signature.result->name};
    for (const TypeList* list : {&method.owner->arguments, &method.type_arguments}) {
        for (const ClrType* argument : *list) {
            info.type_arguments.push_back(argument->name);
        }
    }
    return info;
}

void require_launchable(Context& context, const ClrType* type) {
    if (is_for_device_callers(type)) {
        refuse(Problem::KernelSignature, "A '{}' cannot come from the host", display_name(*type));
    }
    const bool is_device_array = device_array_rank(*type) != 0;
    const ClrType* held = type->kind == ClrKind::Array ? type->element : is_device_array ? type->arguments[0] : type;
    if (type->primitive != ElementType::String &&
        (!context.layouts.lower(held)->is_pointer() || context.layouts.needs_loop(held))) {
        context.layouts.require_plain_data(held);
    }
}

void add_refused_root(Context& context, const Method& method, const Refusal& refusal) {
    ir::Function* function = context.new_function(method);
    Writer writer(context, *function, *method.definition.assembly);
    writer.block = context.program.new_block(*function, 0);
    writer.add(refusal);
    function->info = describe_function(method);
    context.program.roots.push_back(function);
}

void add_entry_point(Context& context, const Method& method, bool is_asked_for) {
    const Mark mark = mark_of(method.definition).value_or(Mark{});
    FunctionInfo info = describe_function(method);
    info.is_kernel = is_asked_for || is_kernel(method, mark.role);
    info.dummy = mark.dummy;
    try {
        if (method.signature.has_this) {
            refuse(Problem::KernelSignature, "'{}' is marked [Cudafy] but is not static", display_name(method));
        }
        if (info.is_kernel && method.signature.result->primitive != ElementType::Void) {
            refuse(Problem::KernelSignature, "The kernel '{}' has a result", display_name(method));
        }
        describe_parameters(context, method, info);
        if (mark.dummy != Dummy::No) {
            return add_dummy(context, std::move(info));
        }
        ir::Function* function = info.is_kernel ? context.kernel_for(method) : context.function_for(method);
        function->name = info.type_arguments.empty() ? info.source_name : function->name;
        function->info = std::move(info);
        context.program.roots.push_back(function);
    } catch (const Refusal& refusal) {
        add_refused_root(context, method, refusal);
    }
}

} // namespace cudafy::import
