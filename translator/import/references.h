// What code can tell of a reference: whether it is null, which array it is, and the real class of its object.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// Each faults if the reference is null, and adds nothing where it cannot be.
void require_instance(Writer& writer, const ClrType* owner, const Value& object,
                      const char* exception = "System.NullReferenceException");
void require_array(Writer& writer, const Value& array, const char* exception = "System.NullReferenceException");
// The arrays that the framework's method would not take as null.
void require_array_arguments(Writer& writer, const Method& method, const Values& arguments);

// By the function and by all that it reaches.
Observations observed_from(Context& context, ir::Function* function);

// Lists the types that the host must initialise, and the kernel's BoundCalls, by which it can see that an object of
// another class would not do.
void describe_observations(Context& context, ir::Function& kernel);

// A static array or a literal has memory of its own on a device, whatever other names it has on the host. Refuses a
// kernel that could tell.
void check_array_identity(Context& context, ir::Function& kernel);

} // namespace cudafy::import
