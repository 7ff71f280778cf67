// Calls: of functions that are imported in turn, of intrinsics, and of the user's own CUDA C.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// Of a method that has a definition to go to, where import_call also knows those that have none.
Value call_method(Writer& writer, const Method& method, Values arguments);
[[noreturn]] void refuse_missing(Writer& writer, const Method& method);

// Ends a function that only passes on the result of a call.
void return_value(Writer& writer, const Value& result);

// Calls the only method of that name.
Value call_standin(Writer& writer, const ClrType* type, std::string_view name, const TypeList& type_arguments,
                   Values arguments);

} // namespace cudafy::import
