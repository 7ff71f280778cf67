// The translator's output for one class of fixtures/translator.
#pragma once

#include "../testing/sandbox.h"
#include "pipeline/translate.h"

#include <sstream>

namespace cudafy::test_support {

inline TranslationRequest request_for(const std::string& assembly, const std::string& type) {
    return {.types = {{FIXTURES "/" + assembly + ".dll", type}}};
}

// Without the prelude and the #line directives.
inline std::string own_code(const Translation& translation) {
    const std::size_t prelude_end = translation.source.rfind("} // namespace cudafy");
    std::istringstream lines(translation.source.substr(prelude_end == std::string::npos ? 0 : prelude_end));
    std::string code;
    for (std::string line; std::getline(lines, line);)
        code += line.starts_with("#line") ? "" : line + "\n";
    return code;
}

} // namespace cudafy::test_support
