// Binds a virtual or interface call on an object to the one method that it can run.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// Refuses a call whose target differs among the classes that the object can have. Null if it can have none, as when
// a lambda is translated ahead for a captured variable of an abstract class.
const Method* bind_virtual(Writer& writer, const Method& declared, const Value& object);

} // namespace cudafy::import
