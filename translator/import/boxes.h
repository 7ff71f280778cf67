// Boxes that are opened again while translating, and so need no heap.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

Value box(Writer& writer, const ClrType* type, const Value& value);
Value unbox(Writer& writer, const ClrType* type, const Value& value);
// isinst: the value, or null.
Value test_type(Writer& writer, const ClrType* type, const Value& value);

} // namespace cudafy::import
