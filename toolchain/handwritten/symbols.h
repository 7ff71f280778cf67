// The names by which users know the kernels and variables of hand-written code.
#pragma once

#include "manifest/manifest.h"

#include <string>

namespace cudafy::handwritten {

// A kernel with its names and no parameters. For the mangled `void ns::fill<float>(float*)`, `source_name` is
// "fill" and `metadata_name` is "ns::fill<float>".
FunctionInfo kernel_named_by(const std::string& symbol);

// Likewise for a variable, whose `field_name` is the plain name and whose `name` is qualified.
VariableInfo variable_named_by(const std::string& symbol);

// Gives each kernel and variable the shortest name that no other has: "fill", "ns::fill<float>" or, for overloads,
// "fill(float*, int)".
void shorten_names(Manifest& manifest);

} // namespace cudafy::handwritten
