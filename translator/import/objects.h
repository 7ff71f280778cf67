// What `new` can make without a heap: structs, arrays, closures and delegates.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

Value new_object(Writer& writer, const Method& constructor, const Values& arguments);

} // namespace cudafy::import
