// What the C ABI's cudafy_device is.
#pragma once

#include "abi/guard.h"
#include "cudafy/device.h"
#include "host/context.h"

struct cudafy_device : cudafy::host::Context {
    using Context::Context;
};

namespace cudafy::abi {

// Runs `body(context)` inside the guard.
template <typename Body>
cudafy_status with_device(cudafy_device* device, Body body) noexcept {
    return guard([&] { body(required<host::Context>(device, "device")); });
}

} // namespace cudafy::abi
