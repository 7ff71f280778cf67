#include "module/names.h"

#include <charconv>

namespace cudafy {

std::string architecture_name(int architecture) {
    return architecture == 0 ? "Unknown" : "sm_" + std::to_string(architecture);
}

int parse_architecture(std::string_view name) {
    for (const std::string_view prefix : {"sm_", "compute_"})
        if (name.starts_with(prefix))
            name.remove_prefix(prefix.size());
    if (name.ends_with('a') || name.ends_with('f'))
        name.remove_suffix(1);
    int number = 0;
    const char* begin = name.data();
    const char* end = begin + name.size();
    return std::from_chars(begin, end, number).ptr == end && number >= 10 && number < 1000 ? number : 0;
}

} // namespace cudafy
