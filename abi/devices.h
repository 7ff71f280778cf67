// The devices of this machine, of either kind, and the environment variables that choose among them.
#pragma once

#include "device/device.h"

namespace cudafy::abi {

// CUDAFY_DEVICE's kind if it is set, else the requested one, else the best.
DeviceKind choose_device_kind(std::optional<DeviceKind> requested);
// CUDAFY_EMULATOR's. `managed` needs .NET, so native callers get `fast` for it.
EmulatorMode default_emulator_mode();

// Emulators are made on demand, with any id; they count as one.
int device_count(DeviceKind kind);
DeviceProperties describe_device(DeviceKind kind, int id);
std::unique_ptr<Device> open_device(DeviceKind kind, int id);

} // namespace cudafy::abi
