// F#'s function values. Each is a class of its own, and becomes a delegate that takes all its curried arguments at
// once.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// A format is its literal; an interpolated string is its text.
Value new_fsharp_format(Writer& writer, const Values& arguments);

// Nothing unless the method applies a function value, or is one of FSharp.Core's that exist to fail.
std::optional<Value> import_fsharp(Writer& writer, const Method& method, const Values& arguments);

} // namespace cudafy::import
