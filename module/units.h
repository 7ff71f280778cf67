// The parts of a translated source that compile by themselves: one for each form of each kernel.
#pragma once

#include "module/module.h"

namespace cudafy {

// If not, it is foreign CUDA C, which runs as one unit.
bool has_units(const Module& module);

// Of a kernel's variant, or of its plain form if that is null.
inline const std::string& symbol_of(const FunctionInfo& kernel, const VariantInfo* variant) {
    return variant != nullptr ? variant->symbol : kernel.symbol;
}

// The same bytes, each once and in order. The ranges of several units give one that has all their entry points.
std::vector<TextRange> united(std::vector<TextRange> ranges);

// Of a module that has units.
CompileUnit compile_unit(const Module& module, const std::vector<TextRange>& ranges);
// Of one form of one of its kernels.
CompileUnit compile_unit(const Module& module, const FunctionInfo& kernel, const VariantInfo* variant);

// The number by which the code knows one of the manifest's sites.
inline std::uint32_t number_of(const Module& module, const FaultSite& site) {
    const auto index = static_cast<std::uint32_t>(&site - module.manifest.fault_sites.data());
    return module.site_numbers.empty() ? index : module.site_numbers[index];
}

} // namespace cudafy
