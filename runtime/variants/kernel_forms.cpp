#include "variants/kernel_forms.h"

namespace cudafy::variants {
namespace {

// A variant may need more registers or shared memory than the plain form, which must not make a launch fail.
bool has_room(const Kernel& code, const Launch& launch, const DeviceProperties& device) {
    const std::uint32_t most_threads = code.max_threads_per_block();
    return (most_threads == 0 || launch.block[0] * launch.block[1] * launch.block[2] <= most_threads) &&
           (launch.shared_bytes == 0 ||
            std::int64_t{launch.shared_bytes} + code.static_shared_bytes() <= device.max_shared_memory_per_block);
}

} // namespace

KernelForms::KernelForms(const FunctionInfo& function, const DeviceProperties& device)
    : function_(function), device_(device), forms_(1 + function.variants.size()) {}

KernelForms::Choice KernelForms::choose(Policy policy, LaunchFacts facts, Launch& launch) {
    for (Form form = policy == Policy::Plain ? 0 : static_cast<Form>(function_.variants.size());; --form) {
        const VariantInfo* variant = variant_of(form);
        if (variant != nullptr && !allows(policy, *variant, facts, launch, device_))
            continue;
        const std::shared_ptr<Kernel>* code = forms_[form].get();
        if (code == nullptr)
            return {form};
        if (variant == nullptr)
            return {form, code->get()};
        if (*code && has_room(**code, launch, device_)) {
            if (variant->merged_blocks > 1)
                launch.grid[0] = (launch.grid[0] - 1) / variant->merged_blocks + 1;
            return {form, code->get()};
        }
    }
}

Wait KernelForms::load(Program& program, Form form) {
    return forms_[form].request([&program, &function = function_, variant = variant_of(form)] {
        return std::shared_ptr(program.kernel(function, variant));
    });
}

} // namespace cudafy::variants
