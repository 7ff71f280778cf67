#include "handwritten/symbols.h"

#include <cxxabi.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <string_view>

namespace cudafy::handwritten {
namespace {

std::string demangle(const std::string& symbol) {
    if (!symbol.starts_with("_Z")) {
        return symbol;
    }
    const std::unique_ptr<char, decltype(&std::free)> text(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
    return text ? text.get() : symbol;
}

// Drops a final bracketed group, such as a parameter list.
std::string_view without_last_group(std::string_view text, char open, char close) {
    if (!text.ends_with(close)) {
        return text;
    }
    int depth = 0;
    for (std::size_t i = text.size(); i-- > 0;) {
        depth += text[i] == close ? 1 : text[i] == open ? -1 : 0;
        if (depth == 0) {
            return text.substr(0, i);
        }
    }
    return text;
}

std::string plain_name(std::string_view qualified) {
    const std::string_view name = without_last_group(qualified, '<', '>');
    const std::size_t scope = name.rfind("::");
    return std::string(scope == std::string_view::npos ? name : name.substr(scope + 2));
}

template <typename Member>
std::map<std::string, int> count_by(const std::vector<Member>& members, std::string Member::* name) {
    std::map<std::string, int> counts;
    for (const Member& member : members) {
        ++counts[member.*name];
    }
    return counts;
}

} // namespace

FunctionInfo kernel_named_by(const std::string& symbol) {
    FunctionInfo kernel;
    kernel.symbol = symbol;
    kernel.is_kernel = true;
    kernel.return_type = "System.Void";
    kernel.needs_cuda_source = true;
    kernel.name = demangle(symbol);
    // A template's result type is part of its symbol.
    constexpr std::string_view result = "void ";
    if (kernel.name.starts_with(result)) {
        kernel.name.erase(0, result.size());
    }
    kernel.metadata_name = without_last_group(kernel.name, '(', ')');
    kernel.source_name = plain_name(kernel.metadata_name);
    return kernel;
}

VariableInfo variable_named_by(const std::string& symbol) {
    VariableInfo variable;
    variable.symbol = symbol;
    variable.name = demangle(symbol);
    variable.field_name = plain_name(variable.name);
    return variable;
}

void shorten_names(Manifest& manifest) {
    auto plain = count_by(manifest.functions, &FunctionInfo::source_name);
    auto qualified = count_by(manifest.functions, &FunctionInfo::metadata_name);
    for (FunctionInfo& kernel : manifest.functions) {
        if (plain[kernel.source_name] == 1) {
            kernel.name = kernel.source_name;
        } else if (qualified[kernel.metadata_name] == 1) {
            kernel.name = kernel.metadata_name;
        }
    }
    auto variables = count_by(manifest.variables, &VariableInfo::field_name);
    for (VariableInfo& variable : manifest.variables) {
        if (variables[variable.field_name] == 1) {
            variable.name = variable.field_name;
        }
    }
}

} // namespace cudafy::handwritten
