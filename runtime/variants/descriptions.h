// What a form of a kernel is and checks, as CUDAFY_EXPLAIN tells it.
#pragma once

#include "device/device.h"
#include "manifest/recipe.h"

namespace cudafy::variants {

bool has_checks(const Module& module, DeviceKind device);

// Those that are compiled in. `variant` is null for the plain form.
std::vector<const FaultSite*> active_sites(const Module& module, const FunctionInfo& kernel, const VariantInfo* variant,
                                           DeviceKind device);

// A sentence.
std::string describe_checks(const std::vector<const FaultSite*>& sites);

// In brackets, after a space.
std::string describe(const Recipe& recipe, const LaunchKind& kind, const FunctionInfo& kernel);

} // namespace cudafy::variants
