// Binds a virtual or interface call on an object to the one method that it can run, and a test of its type to an
// answer.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// Refuses a call whose target differs among the classes that the object can have. Null if it can have none, as when
// a lambda is translated ahead for a captured variable of an abstract class.
const Method* bind_virtual(Writer& writer, const Method& declared, const Value& object);

// Whether an object that is held as a `held` is of the type. Refuses if that differs among the classes that it can
// have.
bool bind_type_test(Writer& writer, const ClrType* held, const ClrType* type);

} // namespace cudafy::import
