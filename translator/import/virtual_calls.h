// A virtual or interface call is direct if the classes that its object can have agree, and else chooses among them.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// Whether the object's real class decides what a `callvirt` of the method runs.
bool is_dispatched(Writer& writer, const Method& declared, const Value& object);
// The classes to allow for. With none, the object can only be null.
TypeList receivers(Writer& writer, const Method& declared, const Value& object);
// The first argument is the object, which is not null and is of one of the classes.
Value call_for_classes(Writer& writer, const Method& declared, const TypeList& classes, Values arguments);
// The body of Context::dispatcher_for.
void write_dispatcher(Writer& writer, const Method& declared, const TypeList& classes, const Values& arguments);

} // namespace cudafy::import
