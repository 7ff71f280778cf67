// How the importer gives up on one instruction. The refusal is left in the IR and the import goes on.
#pragma once

#include "ir/diagnostic.h"

#include <fmt/core.h>

namespace cudafy::clr {

using ir::Problem;
using ir::Refusal;

template <typename... Args>
[[noreturn]] void refuse(Problem problem, fmt::format_string<Args...> format, Args&&... args) {
    throw Refusal{problem, fmt::format(format, std::forward<Args>(args)...)};
}

[[noreturn]] inline void invalid_il(std::string_view what) {
    refuse(Problem::InvalidIl, "The method's IL is invalid: {}", what);
}

} // namespace cudafy::clr
