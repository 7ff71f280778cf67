// Loads and stores through pointers, fields and array elements, and the arrays that device code may create.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// IL's prefixes.
struct Access {
    bool is_volatile = false;
    bool is_unaligned = false;
};

Value load_from(Writer& writer, ir::Expr* address, Access access = {});
void store_to(Writer& writer, ir::Expr* address, const Value& value, Access access = {});

// For ldind and its like, which name only a size and a sign: the address as its own type if that fits, else as
// `named`. Null stands for any reference.
ir::Expr* address_as(Writer& writer, const Value& address, const ir::Type* named);

// Whether the compiler made the field to keep a delegate in.
bool caches_delegate(const FieldRef& field);
Value cached_delegate(const Writer& writer, const FieldRef& field);

Value load_field(Writer& writer, const FieldRef& field, const Value& object, Access access);
Value field_address(Writer& writer, const FieldRef& field, const Value& object);
void store_field(Writer& writer, const FieldRef& field, const Value& object, const Value& value, Access access);

Value element_address(Writer& writer, const Value& array, std::span<const Value> indices);
ir::Expr* total_length(Writer& writer, const Value& array);
ir::Expr* upper_bound(Writer& writer, const Value& array, std::size_t dimension);

Value new_local_array(Writer& writer, const ClrType* element, std::span<const Value> lengths);
Value new_array_of(Writer& writer, const ir::Type* type, std::span<const Value> lengths);
// The array that a list of Objects stands for.
Value array_of_items(Writer& writer, const Value& objects);
Value new_shared_array(Writer& writer, const ClrType* element, std::span<const Value> lengths, std::string name);
Value allocate_on_stack(Writer& writer, const Value& bytes);

} // namespace cudafy::import
