// Finds what is true of one launch's arguments.
#pragma once

#include "device/device.h"

namespace cudafy::variants {

// The memory that an argument gives the kernel; empty for a value.
struct ArgumentMemory {
    const Parameter* parameter = nullptr;
    Address begin = 0;
    Address end = 0;
    // A bare address or an object may lead anywhere.
    bool is_open = false;

    bool operator==(const ArgumentMemory&) const = default;
};

LaunchFacts facts_of(std::span<const ArgumentMemory> arguments);

} // namespace cudafy::variants
