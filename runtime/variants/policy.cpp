#include "variants/policy.h"

#include "platform/paths.h"
#include "support/error.h"

#include <algorithm>

namespace cudafy::variants {
namespace {

// As many as any GPU's multiprocessor holds at once.
constexpr double threads_that_fill_a_multiprocessor = 2048;

std::optional<Policy> read_setting(const char* variable,
                                   std::initializer_list<std::pair<std::string_view, Policy>> values) {
    const std::string given = platform::environment_variable(variable).value_or("");
    std::string names;
    for (const auto& [name, policy] : values) {
        if (name == given)
            return policy;
        names += fmt::format("{}{}", names.empty() ? "" : &name == &values.end()[-1].first ? " or " : ", ", name);
    }
    if (!given.empty())
        fail(ErrorKind::Host, "{} is '{}', but must be {}.", variable, given, names);
    return std::nullopt;
}

} // namespace

Policy read_policy(DeviceKind device) {
    using enum Policy;
    const auto forced = read_setting(
        "CUDAFY_VARIANT", {{"plain", Plain}, {"no-overlap", NoOverlap}, {"best", Best}, {"tuned", EachRecipe}});
    const Policy tuning =
        read_setting("CUDAFY_TUNE", {{"background", Tuned}, {"eager", Eager}, {"off", Fastest}}).value_or(Tuned);
    // The emulator makes its own vectors, which merged threads would only hinder.
    return forced.value_or(device == DeviceKind::Emulator ? ForCpu : tuning);
}

bool allows(Policy policy, const VariantInfo& variant, const Launch& launch, const DeviceProperties& device) {
    switch (policy) {
    case Policy::Plain: return false;
    case Policy::ForCpu:
    case Policy::NoOverlap:
        return !variant.facts.aligned && variant.lanes == 1 && !(policy == Policy::ForCpu && variant.has_batches);
    case Policy::Best: return true;
    default:
        return variant.lanes == 1 || volume(launch.grid) * volume(launch.block) >=
                                         device.multiprocessors * threads_that_fill_a_multiprocessor * variant.lanes;
    }
}

} // namespace cudafy::variants
