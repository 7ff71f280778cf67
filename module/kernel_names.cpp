#include "module/kernel_names.h"

#include "support/error.h"

namespace cudafy {
namespace {

constexpr std::size_t most_names_listed = 20;

template <typename Test>
std::vector<KernelPlace> kernels_where(std::span<const Manifest* const> manifests, Test test) {
    std::vector<KernelPlace> found;
    for (std::uint32_t manifest = 0; manifest < manifests.size(); ++manifest) {
        const std::vector<FunctionInfo>& functions = manifests[manifest]->functions;
        for (std::uint32_t function = 0; function < functions.size(); ++function)
            if (functions[function].is_kernel && test(functions[function]))
                found.push_back({manifest, function});
    }
    return found;
}

std::string kernel_list(std::span<const Manifest* const> manifests) {
    const std::vector<KernelPlace> all = kernels_where(manifests, [](const FunctionInfo&) { return true; });
    std::string text;
    for (std::size_t index = 0; index < all.size() && index < most_names_listed; ++index)
        text += (index == 0 ? "" : ", ") + manifests[all[index].manifest]->functions[all[index].function].name;
    if (all.size() > most_names_listed)
        text += fmt::format(" and {} more", all.size() - most_names_listed);
    return all.empty() ? "none" : text;
}

} // namespace

std::vector<KernelPlace> kernels_named(std::span<const Manifest* const> manifests, std::string_view name) {
    auto found =
        kernels_where(manifests, [&](const FunctionInfo& f) { return f.name == name && f.source_name != name; });
    if (found.empty())
        found = kernels_where(manifests, [&](const FunctionInfo& f) { return f.source_name == name; });
    if (found.empty())
        found = kernels_where(manifests, [&](const FunctionInfo& f) { return f.symbol == name; });
    return found;
}

std::string why_no_kernel(std::span<const Manifest* const> manifests, std::string_view name, std::string_view where) {
    for (const Manifest* manifest : manifests)
        for (const FunctionInfo& function : manifest->functions)
            if (function.name == name || function.source_name == name)
                return fmt::format("'{}' is a device function, not a kernel, so it cannot be launched.", name);
    for (const Manifest* manifest : manifests)
        for (const DeferredKernel& kernel : manifest->deferred)
            if (kernel.source_name == name)
                return fmt::format("Kernel '{}' was left out of its module. {}", name, kernel.reason);
    return fmt::format("There is no kernel '{}' in {}. The kernels are: {}.", name, where, kernel_list(manifests));
}

} // namespace cudafy
