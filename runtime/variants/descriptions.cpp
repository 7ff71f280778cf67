#include "variants/descriptions.h"

#include "module/units.h"
#include "platform/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cudafy::variants {

bool has_checks(const Module& module, DeviceKind device) {
    return std::ranges::count(macro_definitions(module.options), "CUDAFY_CHECKS=1") > 0 ||
           (device == DeviceKind::Emulator && module.is_checked_on_emulator);
}

std::vector<const FaultSite*> active_sites(const Module& module, const FunctionInfo& kernel, const VariantInfo* variant,
                                           DeviceKind device) {
    const auto index = static_cast<std::uint32_t>(&kernel - module.manifest.functions.data());
    const bool checks = has_checks(module, device);
    std::vector<const FaultSite*> sites;
    for (const FaultSite& site : module.manifest.fault_sites) {
        if ((checks || !site.only_with_checks) && std::ranges::count(site.kernels, index) > 0 &&
            // A variant of format 1 has no formulas, and lists no sites.
            (variant == nullptr || variant->formulas.results.empty() ||
             std::ranges::binary_search(variant->sites, number_of(module, site))))
            sites.push_back(&site);
    }
    return sites;
}

std::string describe_checks(const std::vector<const FaultSite*>& sites) {
    std::set<std::string> places;
    for (const FaultSite* site : sites) {
        places.insert(fmt::format(
            "{} ({})",
            site->file.empty() ? site->method : fmt::format("{}:{}", platform::file_name(site->file), site->line),
            site->array.empty() ? site->exception : "an index of '" + site->array + "'"));
    }
    return places.empty() ? "No checks remain." : fmt::format("Checks remain at {}.", fmt::join(places, ", "));
}

std::string describe(const Recipe& recipe, const LaunchKind& kind, const FunctionInfo& kernel) {
    std::vector<std::string> parts;
    if (recipe.spreads)
        parts.emplace_back("its loop spread over threads");
    if (recipe.privatises)
        parts.emplace_back("counters in shared memory");
    if (recipe.lane_count() > 1)
        parts.push_back(fmt::format("{} x {} threads merged{}", recipe.lanes[0], recipe.lanes[1],
                                    recipe.is_strided ? " a block apart" : ""));
    if (recipe.reshapes())
        parts.push_back(fmt::format("blocks of {} x {}", recipe.block[0], recipe.block[1]));
    if (recipe.unrolling != 0)
        parts.push_back(fmt::format("unrolled to {} statements", recipe.unrolling));
    parts.push_back(fmt::format("{} of {} integers constant", std::popcount(kind.known >> first_argument_input),
                                kernel.integers.size()));
    return fmt::format(" ({})", fmt::join(parts, ", "));
}

} // namespace cudafy::variants
