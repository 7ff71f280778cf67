// Keeps the builder's own folders out of a module.
#pragma once

#include "module/module.h"

namespace cudafy {

// `map` is in the C# compiler's form: from=to pairs between commas, where a doubled sign stands for itself. The first
// pair that a path starts with applies. Throws an Input error for any other form.
void map_paths(Module& module, std::string_view map);

} // namespace cudafy
