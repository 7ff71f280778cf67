// Which variants a launch may take.
#pragma once

#include "device/device.h"

namespace cudafy::variants {

enum class Policy : std::uint8_t {
    Plain,
    ForCpu,     // NoOverlap, but with no batches: a CPU starts loads early by itself.
    NoOverlap,  // The built ones that keep the launch's threads and assume no alignment.
    Best,       // Any built one.
    Fastest,    // The same, but merged threads only if the rest still fill the device.
    Tuned,      // Fastest, until timing has found something better.
    Eager,      // Tuned, starting from the best guess.
    EachRecipe, // Each launch takes the next that tuning might.
};

// What CUDAFY_VARIANT forces, else what CUDAFY_TUNE makes of such a device. Throws a Host error for a bad value.
Policy read_policy(DeviceKind device);

// Of a built variant whose facts and guard hold.
bool allows(Policy policy, const VariantInfo& variant, const Launch& launch, const DeviceProperties& device);

} // namespace cudafy::variants
