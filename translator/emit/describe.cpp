#include "emit/describe.h"

#include "ir/call_graph.h"

#include <algorithm>

namespace cudafy::emit {
namespace {

using namespace ir;

std::string bracketed(const std::vector<std::string>& items, char open, char close) {
    std::string text;
    for (const std::string& item : items) {
        text += (text.empty() ? open : ',') + item;
    }
    return text.empty() ? text : text + close;
}

// Renames the members whose names are not unique, to what `longer` gives.
template <typename Member, typename Longer>
void lengthen_shared_names(std::vector<Member>& members, Longer longer) {
    std::unordered_map<std::string, int> uses;
    for (const Member& member : members) {
        ++uses[member.name];
    }
    for (Member& member : members) {
        if (uses[member.name] > 1) {
            member.name = longer(member);
        }
    }
}

void name_functions(std::vector<FunctionInfo>& functions) {
    for (FunctionInfo& function : functions) {
        function.name = function.lambdas.empty() ? function.source_name + bracketed(function.type_arguments, '<', '>')
                                                 : function.symbol;
    }
    lengthen_shared_names(functions,
                          [](const FunctionInfo& function) { return function.origin.type + "." + function.name; });
    lengthen_shared_names(functions, [](const FunctionInfo& function) {
        std::vector<std::string> types;
        std::ranges::transform(function.parameters, std::back_inserter(types), &Parameter::declared_type);
        return function.name + bracketed(types, '(', ')');
    });
    lengthen_shared_names(functions, [](const FunctionInfo& function) { return function.symbol; });
}

void add_once(std::vector<std::uint32_t>& kernels, std::uint32_t kernel) {
    if (kernels.empty() || kernels.back() != kernel) {
        kernels.push_back(kernel);
    }
}

// Gives each global's index among the manifest's variables.
std::unordered_map<const Global*, std::size_t> add_variables(const Program& program, const Symbols& symbols,
                                                             Manifest& manifest) {
    std::unordered_map<const Global*, std::size_t> indices;
    const auto add = [&](const Global* global) {
        if (global->info && indices.emplace(global, manifest.variables.size()).second) {
            VariableInfo& variable = manifest.variables.emplace_back(*global->info);
            const std::string* symbol = symbols.find_name(global);
            variable.symbol = symbol ? *symbol : "";
            variable.needs_live_value &= symbol != nullptr;
        }
    };
    std::ranges::for_each(program.marked_globals, add);
    std::ranges::for_each(symbols.globals, add);
    for (VariableInfo& variable : manifest.variables) {
        variable.name = variable.is_marked ? variable.name : variable.origin.type + "." + variable.name;
    }
    lengthen_shared_names(manifest.variables,
                          [](const VariableInfo& variable) { return variable.origin.type + "." + variable.name; });
    return indices;
}

} // namespace

Manifest describe_program(const Program& program, const Symbols& symbols, std::vector<FaultSite> sites,
                          const SitesByFunction& sites_by_function) {
    Manifest manifest = program.manifest;
    manifest.fault_sites = std::move(sites);
    manifest.includes = symbols.struct_includes;
    manifest.includes.insert(manifest.includes.end(), symbols.function_includes.begin(),
                             symbols.function_includes.end());
    const auto variables = add_variables(program, symbols, manifest);
    for (const Type* type : symbols.structs) {
        if (type->layout) {
            manifest.types.emplace_back(*type->layout).symbol = symbols.name(type);
        }
    }
    for (Function* root : program.roots) {
        const auto index = static_cast<std::uint32_t>(manifest.functions.size());
        FunctionInfo& info = manifest.functions.emplace_back(root->info.value_or(FunctionInfo{}));
        info.symbol = symbols.name(root);
        if (!root->restricted.empty()) {
            info.variants.push_back({.symbol = symbols.restricted_name(root), .facts = {.no_overlap = true}});
        }
        for (const Function* function : root->is_kernel ? reachable_from(root) : std::vector<Function*>()) {
            info.recurses |= function->is_recursive;
            for (const std::uint32_t site : sites_by_function.at(function)) {
                add_once(manifest.fault_sites[site].kernels, index);
            }
            for_each_node(*function, [&](const Expr& node) {
                if (node.op == Op::GlobalAddress && node.global->info) {
                    add_once(manifest.variables[variables.at(node.global)].kernels, index);
                }
            });
        }
    }
    name_functions(manifest.functions);
    return manifest;
}

} // namespace cudafy::emit
