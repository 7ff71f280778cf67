#include "module/legacy_warp.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudafy {
namespace {

constexpr size_t npos = std::string_view::npos;

// CUDA dropped these for sm_70 and later. They worked among the lanes that were running together.
constexpr std::string_view old_warp_functions[] = {"__shfl",   "__shfl_up", "__shfl_down", "__shfl_xor",
                                                   "__ballot", "__any",     "__all"};

// A function, so that old code can still add its overloads for double.
constexpr std::string_view old_warp_definition =
    "#define {0} cudafy_old{0}\n"
    "template <typename T, typename... Rest> __device__ __forceinline__ auto {0}(T value, Rest... rest) "
    "{{ return {0}_sync(__activemask(), value, rest...); }}\n";

bool calls(std::string_view text, std::string_view function) {
    for (size_t at = text.find(function); at != npos; at = text.find(function, at + 1))
        if (const size_t next = text.find_first_not_of(" \t", at + function.size()); next != npos && text[next] == '(')
            return true;
    return false;
}

} // namespace

void define_old_warp_functions(CompileUnit& unit) {
    std::string macros;
    for (const std::string_view function : old_warp_functions) {
        const auto in_header = [&](const Header& header) { return calls(header.text, function); };
        if (calls(unit.source, function) || std::ranges::any_of(unit.headers, in_header))
            macros += fmt::format(old_warp_definition, function);
    }
    if (!macros.empty())
        unit.source = macros + "#line 1\n" + unit.source;
}

} // namespace cudafy
