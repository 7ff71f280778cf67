#include "builder/signatures.h"

#include "handwritten/source.h"
#include "module/source.h"
#include "support/error.h"

#include <algorithm>
#include <optional>
#include <span>

namespace cudafy {
namespace {

// A dummy should be extern "C", but any kernel of its name will do.
const FunctionInfo* find_kernel(const Manifest& source, const std::string& symbol) {
    const std::vector<FunctionInfo>& kernels = source.functions;
    auto found = std::ranges::find(kernels, symbol, &FunctionInfo::symbol);
    if (found == kernels.end())
        found = std::ranges::find(kernels, symbol, &FunctionInfo::name);
    return found == kernels.end() ? nullptr : &*found;
}

// Whether .NET's type can stand for C's. CUDAfy.NET's files give no sizes for structs and enums.
bool stands_for(const ValueType& own, const ValueType& in_c) {
    const auto is_float = [](ValueKind kind) { return kind == ValueKind::Float32 || kind == ValueKind::Float64; };
    const bool is_primitive = own.kind < ValueKind::Struct && in_c.kind < ValueKind::Struct;
    return own.kind == ValueKind::Class ||
           (own.size == in_c.size && (!is_primitive || is_float(own.kind) == is_float(in_c.kind)));
}

// The .NET parameters, with C's types where they differ, if the C ones still follow from them.
std::optional<std::vector<Parameter>> merge_parameters(std::vector<Parameter> own, std::span<const Parameter> in_c) {
    const auto is_length = [](const Parameter& p) { return p.passing == Passing::Value && p.type.size == 4; };
    for (Parameter& parameter : own) {
        if (parameter.passing == Passing::Thread)
            continue;
        const size_t lengths = parameter.passing == Passing::Array ? parameter.rank : 0;
        if (in_c.size() <= lengths || !std::ranges::all_of(in_c.subspan(1, lengths), is_length) ||
            (lengths != 0 && in_c.front().passing != Passing::Pointer))
            return std::nullopt;
        const Parameter& declared = in_c.front();
        if (lengths == 0 && parameter.passing != declared.passing) {
            parameter = declared;
        } else if (!stands_for(parameter.type, declared.type)) {
            if (parameter.type.kind != ValueKind::Opaque)
                parameter.declared_type = declared.declared_type;
            parameter.type = declared.type;
        }
        in_c = in_c.subspan(1 + lengths);
    }
    return in_c.empty() ? std::optional(std::move(own)) : std::nullopt;
}

void update_kernel(FunctionInfo& kernel, const FunctionInfo& in_c) {
    kernel.symbol = in_c.symbol;
    kernel.parameters = kernel.dummy != Dummy::No
                            ? in_c.parameters
                            : merge_parameters(kernel.parameters, in_c.parameters).value_or(in_c.parameters);
}

// What the translator proved of its own text need not hold for another.
void forget_proofs(FunctionInfo& function) {
    function.source.clear();
    function.variants.clear();
    function.integers.clear();
    function.stored.clear();
    function.needs_cuda_source = true;
    for (Parameter& parameter : function.parameters)
        parameter.read = parameter.written = true;
}

void update_variables(std::vector<VariableInfo>& variables, const Manifest& source) {
    for (VariableInfo& variable : variables) {
        const auto found = std::ranges::find(source.variables, variable.symbol, &VariableInfo::symbol);
        if (variable.type.kind == ValueKind::Opaque && found != source.variables.end()) {
            variable.type = found->type;
            variable.lengths = found->lengths;
            variable.rank = found->rank;
        }
    }
}

void update_types(std::vector<TypeLayout>& types, const Manifest& source) {
    for (const TypeLayout& in_c : source.types) {
        const auto own = std::ranges::find(types, in_c.type.name, [](const TypeLayout& t) { return t.type.name; });
        if (own == types.end()) {
            types.push_back(in_c);
        } else if (own->type.kind == ValueKind::Opaque || own->origin.type.empty()) {
            own->type = in_c.type;
            own->size = in_c.size;
            own->fields = in_c.fields;
        }
    }
}

} // namespace

void read_signatures(Module& module) {
    Manifest& manifest = module.manifest;
    const bool is_untouched = is_as_translated(module);
    if (!is_untouched)
        std::ranges::for_each(manifest.functions, forget_proofs);
    Manifest source;
    try {
        source = handwritten::describe_source(compile_unit(module)).manifest;
    } catch (const Error&) {
        return;
    }
    // A module that was made from CUDA C offers whatever its source has.
    if (module.kind == ModuleKind::HandWritten && !module.translator.empty() && manifest.assemblies.empty()) {
        manifest = std::move(source);
        return;
    }
    for (FunctionInfo& function : manifest.functions) {
        const bool may_differ = function.is_kernel && (!is_untouched || function.dummy != Dummy::No);
        if (const FunctionInfo* in_c = may_differ ? find_kernel(source, function.symbol) : nullptr)
            update_kernel(function, *in_c);
    }
    update_variables(manifest.variables, source);
    update_types(manifest.types, source);
}

} // namespace cudafy
