// Takes part of a built module, so that nothing needs compiling.
#pragma once

#include "module/module.h"
#include "toolchain/ptx_index.h"

#include <optional>

namespace cudafy {

// The members of these types and of the types nested in them, under their bare names where those are unique,
// and the statics that their kernels use. The source and the images stay whole.
Module select_types(const Module& built, const std::vector<Origin>& types);

// Reads a module once, so that taking a kernel then costs in proportion to that kernel.
class KernelSelector {
public:
    // The module outlives this, unchanged.
    explicit KernelSelector(const Module& built);

    // One kernel, by its index among the functions, with its own part of the source and the PTX, and the statics,
    // layouts and fault sites that it uses. Foreign CUDA C and cubins cannot be cut, and stay whole.
    Module select(std::uint32_t index) const;

private:
    // Indices into the manifest's lists.
    struct Uses {
        std::vector<std::uint32_t> variables;
        std::vector<std::uint32_t> fault_sites;
    };
    struct CurrentImage {
        const Image* image = nullptr;
        std::optional<PtxIndex> ptx;
    };

    void add_types(Manifest& part) const;
    void add_images(Module& part) const;

    const Module& built_;
    // For each function; empty if the source is not the translator's own.
    std::vector<Uses> uses_;
    std::unordered_map<std::string_view, std::uint32_t> types_;
    std::vector<CurrentImage> images_;
};

} // namespace cudafy
