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

// By any of the functions.
Observations observed_from(Context& context, std::span<ir::Function* const> functions);

// Tells the context's Root what the root's code makes and throws.
void learn_from_code(Context& context, ir::Function* root);

// Lists the types that the host must initialise, and the kernel's BoundCalls, by which it can see that an object of
// another class would not do.
void describe_observations(Context& context, ir::Function& kernel);

// A static array or a literal has memory of its own on a device, whatever other names it has on the host. Refuses a
// kernel that could tell.
void check_array_identity(Context& context, ir::Function& kernel);
// Refuses a store that may break the real type of its array.
void check_array_stores(Context& context, ir::Function& kernel);

} // namespace cudafy::import
