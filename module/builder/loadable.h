// Gives a GPU the code of a module, compiling it if need be.
#pragma once

#include "module/module.h"

#include <string>

namespace cudafy {

struct DeviceTarget {
    // 90 for compute capability 9.0.
    int architecture = 0;
    // As cuDriverGetVersion gives it.
    int driver_version = 0;
};

// The oldest CUDA version whose driver loads the image, in the driver's form; 0 if unknown.
int driver_needed(const Image& image);

// What cuModuleLoadData takes, for the module's current source and options: one of its images, cached code,
// or newly compiled code. Throws a Compile error that says what the module has and what the device needs.
std::string loadable_image(const Module& module, const DeviceTarget& device);

} // namespace cudafy
