// Boxes, casts and type tests. A box that is opened again while translating never becomes an object.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

Value box(Writer& writer, const ClrType* type, const Value& value);
// castclass and unbox.any.
Value unbox(Writer& writer, const ClrType* type, const Value& value);
Value unboxed_address(Writer& writer, const ClrType* type, const Value& value);
// isinst: the value, or null.
Value test_type(Writer& writer, const ClrType* type, const Value& value);

// Of a Boxed value, or of an array, a string or a delegate, which gets a box each time that it is taken as an object.
ir::Expr* reference_to_box(Writer& writer, const Value& value);
// A pointer that two references share just if they are the same object.
ir::Expr* object_identity(Writer& writer, const Value& value);

} // namespace cudafy::import
