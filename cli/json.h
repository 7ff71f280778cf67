// What --json prints.
#pragma once

#include "device/properties.h"
#include "module/module.h"

namespace cudafy::cli {

std::string module_json(const Module& module);
std::string devices_json(const std::vector<DeviceProperties>& devices);

} // namespace cudafy::cli
