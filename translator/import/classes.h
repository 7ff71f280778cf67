// Which real types a reference can have in the root that is being imported, and how code tells them apart.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// Those of the objects that a reference can point to, if it is also known to be a `bound`. A loop's host is told that
// the code relied on the method of that name, where GetType stands for any difference.
TypeList possible_classes(Writer& writer, const Value& object, const ClrType* bound, std::string_view method);

// Whether an object of exactly that type is a `wanted`. Refuses if the stand-ins cannot tell.
bool is_instance_of(Context& context, const ClrType* type, const ClrType* wanted);

// The type_id of the object, which is not null and is of one of the classes.
ir::Expr* class_id_of(Writer& writer, const Value& object, const TypeList& classes);
ir::Expr* class_id_of(Writer& writer, const Value& object);
// Whether a type_id, which must be stable, is that of one of the types.
ir::Expr* is_any_of(Writer& writer, const ir::Expr* id, const TypeList& types);

} // namespace cudafy::import
