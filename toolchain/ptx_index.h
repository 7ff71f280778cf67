// Cuts the PTX of a whole source by entry point, so that one run of a compiler serves kernels that are loaded apart.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace cudafy {

class PtxIndex {
public:
    // A debugger's tables point into every function.
    static bool can_cut(std::string_view ptx);

    // The text outlives the index.
    explicit PtxIndex(std::string_view ptx);

    // The PTX of these kernels and variables, and of what they refer to. The cost follows the size of the result.
    std::string cut(const std::vector<std::string_view>& symbols) const;

private:
    // The declarations, definitions and directives, in order.
    std::vector<std::string_view> items_;
    // Indices into `items_`. Those without a name, such as .target, have the empty one.
    std::unordered_map<std::string_view, std::vector<std::size_t>> by_name_;
};

} // namespace cudafy
