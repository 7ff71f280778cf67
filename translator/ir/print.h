// The IR as text, for people who work on the translator. tests/cpp/translator/ir_parser.h reads it back.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

std::string_view to_string(Ordering ordering);
std::string_view to_string(Scope scope);
std::string to_string(const Type& type);
std::string to_string(const Function& function);
// Its functions, after the globals that they use.
std::string to_string(const Program& program);

} // namespace cudafy::ir
