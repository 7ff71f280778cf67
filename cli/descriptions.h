// What the text and the JSON views of a module or a device share.
#pragma once

#include "device/properties.h"
#include "module/module.h"
#include "toolchain/ptx.h"

#include <map>

namespace cudafy::cli {

// What ptxas makes of the module's first PTX.
struct Resources {
    int architecture = 0;
    std::map<std::string, KernelResources> by_symbol;
    std::string unknown_because;

    const KernelResources* of(const FunctionInfo& function) const {
        const auto found = by_symbol.find(function.symbol);
        return found == by_symbol.end() ? nullptr : &found->second;
    }
};

Resources measure(const Module& module);
// With C#'s keywords for the types that have one.
std::string short_name(std::string name);
std::string signature(const FunctionInfo& function);

int architecture_of(const DeviceProperties& gpu);
const char* kind_name(const DeviceProperties& device);

} // namespace cudafy::cli
