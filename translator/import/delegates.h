// Delegates and function pointers, which hold the id of a function.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// Whether a delegate of that type is bound to an object: `this`, or a static method's first argument.
bool has_target(Context& context, const ClrType* type, const Method& method);
Value new_delegate(Writer& writer, const ClrType* type, const Method& target, const Value& object);
// To whichever override the object has.
Value new_virtual_delegate(Writer& writer, const ClrType* type, const Method& declared, const Value& object);
// Its Invoke method, or null.
const Method* invoke_of(Context& context, const ClrType* type);
// An F# function value, where `object` points to an instance of its class.
Value new_fsharp_function(Writer& writer, const ClrType* type, const Value& object);
// The first argument is the delegate.
Value invoke_delegate(Writer& writer, const Signature& signature, const Values& arguments);
// The last argument is the pointer.
Value invoke_pointer(Writer& writer, const Signature& signature, Values arguments);

} // namespace cudafy::import
