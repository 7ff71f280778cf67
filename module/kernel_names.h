// Decides which kernels a name means, for the C API and for .NET alike.
#pragma once

#include "manifest/manifest.h"

#include <span>
#include <string_view>

namespace cudafy {

struct KernelPlace {
    std::uint32_t manifest = 0;
    std::uint32_t function = 0;

    bool operator==(const KernelPlace&) const = default;
};

// Those whose qualified name it is, else those that have it in the source, else those whose symbol it is.
std::vector<KernelPlace> kernels_named(std::span<const Manifest* const> manifests, std::string_view name);

// What to tell a user when kernels_named finds none. `where` is such as "module 'App'".
std::string why_no_kernel(std::span<const Manifest* const> manifests, std::string_view name, std::string_view where);

} // namespace cudafy
