// What `new` makes. An object is a variable here, and a later pass finds those that cannot stay one.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

Value new_object(Writer& writer, const Method& constructor, const Values& arguments);

} // namespace cudafy::import
