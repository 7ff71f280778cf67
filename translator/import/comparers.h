// How .NET compares two values of a type when the program names no method.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// As EqualityComparer<T>.Default and Comparer<T>.Default.
Value default_equals(Writer& writer, const ClrType* type, const Value& left, const Value& right);
Value default_compare(Writer& writer, const ClrType* type, const Value& left, const Value& right);

// Object.Equals on two values of one type. Without an override, it asks the same of each field.
Value equal_as_objects(Writer& writer, const ClrType* type, const Value& left, const Value& right);

// A call of Equals(object) or CompareTo(object) on the value at `arguments[0]`, with a box. Nothing for any other call.
std::optional<Value> compare_with_box(Writer& writer, const ClrType* type, const Method& declared,
                                      const Values& arguments);

} // namespace cudafy::import
