// Loads, stores and addresses of static fields.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

Value load_static(Writer& writer, const FieldRef& field);
Value static_address(Writer& writer, const FieldRef& field);
void store_static(Writer& writer, const FieldRef& field, const Value& value);

} // namespace cudafy::import
