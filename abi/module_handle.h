// What the C ABI's cudafy_module is.
#pragma once

#include "builder/select.h"
#include "cudafy/module.h"
#include "module/module.h"

#include <mutex>

struct cudafy_module {
    cudafy::Module module;
    // Made on first use, and good while the module is built: any edit ends that.
    mutable std::optional<cudafy::KernelSelector> selector;
    mutable std::once_flag selector_made;

    cudafy::Module select_kernel(std::uint32_t index) const {
        std::call_once(selector_made, [&] { selector.emplace(module); });
        return selector->select(index);
    }
};
