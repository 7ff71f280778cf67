// What each of IL's calls leads to: an intrinsic, a delegate's target, an override, or the method itself.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// The arguments start with `this`, unless the method is a struct's constructor, whose result is the struct.
Value import_call(Writer& writer, const Method& method, Values arguments);
Value import_virtual_call(Writer& writer, const Method& method, Values arguments);
// For an instance method, the first argument is the address of the value.
Value call_on_struct(Writer& writer, const ClrType* type, const Method& declared, Values arguments);
// A call on a generic parameter, which is `type` here.
Value import_constrained_call(Writer& writer, const ClrType* type, const Method& method, Values arguments);

} // namespace cudafy::import
