// The methods that have no IL to import: intrinsics, and dummies, which are the user's own CUDA C.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// Neither member is set for any other method.
const Builtin& builtin_of(Writer& writer, const Method& method);

// The file that a dummy is in.
std::string dummy_file(std::string_view name);

} // namespace cudafy::import
