// Which variants a launch may take.
#pragma once

#include "device/device.h"

namespace cudafy::variants {

enum class Policy : std::uint8_t {
    Plain,
    NoOverlap, // Those that assume no more than that, and keep the launch's grid.
    Best,      // Any whose facts hold.
    Fastest,   // The same, but merged blocks only if the rest still fill the device.
};

// What CUDAFY_VARIANT forces, else what is fastest on such a device. Throws a Host error for a bad value.
Policy read_policy(DeviceKind device);

bool allows(Policy policy, const VariantInfo& variant, LaunchFacts facts, const Launch& launch,
            const DeviceProperties& device);

} // namespace cudafy::variants
