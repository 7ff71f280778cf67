// What the C ABI's cudafy_module is.
#pragma once

#include "cudafy/module.h"
#include "module/module.h"

struct cudafy_module {
    cudafy::Module module;
};
