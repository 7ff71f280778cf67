// A recorded sequence of launches and copies, with what it needs to stay alive.
#pragma once

#include "host/array_table.h"
#include "variants/kernel_forms.h"

#include <functional>

namespace cudafy::host {

struct Recording {
    struct PinnedUse {
        const void* pointer = nullptr;
        std::uint32_t serial = 0;
    };
    // Names code, which is looked up at each replay, since its module may be unloaded.
    struct CodeUse {
        cudafy_kernel kernel = 0;
        variants::Form form = 0;
        Extent grid{};
        Extent block{};

        bool operator==(const CodeUse&) const = default;
    };

    // Each queues its work on the stream that it is given.
    std::vector<std::function<void(Stream)>> steps;
    std::vector<ArrayId> arrays;
    std::vector<CodeUse> code;
    std::vector<Bytes> written_variables;
    std::vector<PinnedUse> pinned;
    // The steps as one unit, on a device that has such a thing.
    std::unique_ptr<Graph> graph;
};

} // namespace cudafy::host
