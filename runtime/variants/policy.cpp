#include "variants/policy.h"

#include "platform/paths.h"
#include "support/error.h"

namespace cudafy::variants {
namespace {

// As many as any GPU's multiprocessor holds at once.
constexpr double threads_that_fill_a_multiprocessor = 2048;

} // namespace

Policy read_policy(DeviceKind device) {
    const std::string forced = platform::environment_variable("CUDAFY_VARIANT").value_or("");
    // The emulator makes its own vectors, which what suits a GPU would only hinder.
    if (forced.empty())
        return device == DeviceKind::Emulator ? Policy::Plain : Policy::Fastest;
    if (forced != "plain" && forced != "no-overlap" && forced != "best")
        fail(ErrorKind::Host, "CUDAFY_VARIANT is '{}', but must be plain, no-overlap or best.", forced);
    return forced == "plain" ? Policy::Plain : forced == "best" ? Policy::Best : Policy::NoOverlap;
}

bool allows(Policy policy, const VariantInfo& variant, LaunchFacts facts, const Launch& launch,
            const DeviceProperties& device) {
    if ((variant.facts.no_overlap && !facts.no_overlap) || (variant.facts.aligned && !facts.aligned))
        return false;
    switch (policy) {
    case Policy::Plain: return false;
    case Policy::NoOverlap: return !variant.facts.aligned && variant.merged_blocks == 1;
    case Policy::Best: return true;
    case Policy::Fastest: break;
    }
    return variant.merged_blocks == 1 ||
           volume(launch.grid) * volume(launch.block) >=
               device.multiprocessors * threads_that_fill_a_multiprocessor * variant.merged_blocks;
}

} // namespace cudafy::variants
