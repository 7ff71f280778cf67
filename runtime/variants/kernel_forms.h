// A kernel's plain form and its variants on one device. Each is compiled and loaded when a launch first chooses it.
#pragma once

#include "variants/pending.h"
#include "variants/policy.h"

namespace cudafy::variants {

// 0 for the plain form, else one more than the index of a variant.
using Form = std::uint32_t;

class KernelForms {
public:
    // Both outlive this and its waits.
    KernelForms(const FunctionInfo& function, const DeviceProperties& device);

    struct Choice {
        Form form = 0;
        // Null if that form must be loaded before the choice can be made.
        Kernel* code = nullptr;
    };
    // The most specialised form that can run the launch, which is within the device's limits. Its grid is made to suit.
    Choice choose(Policy policy, LaunchFacts facts, Launch& launch);
    Wait load(Program& program, Form form);

    // Of a form that was chosen.
    Kernel& code(Form form) { return **forms_[form].get(); }

private:
    const VariantInfo* variant_of(Form form) const { return form == 0 ? nullptr : &function_.variants[form - 1]; }

    const FunctionInfo& function_;
    const DeviceProperties& device_;
    std::vector<Pending<std::shared_ptr<Kernel>>> forms_;
};

} // namespace cudafy::variants
