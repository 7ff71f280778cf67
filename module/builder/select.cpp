#include "builder/select.h"

#include "builder/edit.h"

#include <algorithm>
#include <map>

namespace cudafy {
namespace {

bool is_within(const Origin& member, const std::vector<Origin>& types) {
    return std::ranges::any_of(types, [&](const Origin& type) {
        return member.assembly == type.assembly && member.type.starts_with(type.type) &&
               (member.type.size() == type.type.size() || member.type[type.type.size()] == '+');
    });
}

template <typename Member, typename BareName>
void use_bare_names(std::vector<Member>& members, BareName bare_name) {
    std::map<std::string, int> uses;
    for (const Member& member : members)
        ++uses[bare_name(member)];
    for (Member& member : members)
        if (uses[bare_name(member)] == 1)
            member.name = bare_name(member);
}

Module select(const Module& built, const std::vector<std::uint32_t>& functions, const std::vector<Origin>& types) {
    Module module = built;
    module.is_built = false;
    Manifest& manifest = module.manifest;
    keep_functions(manifest, functions);
    std::erase_if(manifest.variables, [&](const VariableInfo& variable) {
        return variable.kernels.empty() && !(variable.is_marked && is_within(variable.origin, types));
    });
    std::erase_if(manifest.deferred, [&](const DeferredKernel& kernel) { return !is_within(kernel.origin, types); });
    for (TypeLayout& layout : manifest.types)
        layout.is_marked = layout.is_marked && is_within(layout.origin, types);
    // An instance of a generic kernel has no bare name.
    use_bare_names(manifest.functions, [](const FunctionInfo& function) {
        return function.type_arguments.empty() ? function.source_name : function.name;
    });
    use_bare_names(manifest.variables, [](const VariableInfo& variable) { return variable.field_name; });
    return module;
}

} // namespace

Module select_types(const Module& built, const std::vector<Origin>& types) {
    std::vector<std::uint32_t> functions;
    for (std::uint32_t index = 0; index < built.manifest.functions.size(); ++index)
        if (const FunctionInfo& function = built.manifest.functions[index];
            function.lambdas.empty() && is_within(function.origin, types))
            functions.push_back(index);
    return select(built, functions, types);
}

Module select_kernel(const Module& built, std::uint32_t index) {
    return select(built, {index}, {});
}

} // namespace cudafy
