// What the iterations of a loop share besides arrays: static fields, captured variables that they change, and locks.
#pragma once

#include "import/writer.h"

namespace cudafy::import {

// The address of a static field that the loop captures. Null for one that it need not, and in a kernel.
ir::Expr* captured_static(Writer& writer, const FieldRef& field);
// The address of a field that the loop changes in the one object that has it. Null for any other.
ir::Expr* shared_variable(Writer& writer, const FieldRef& field);
// Refuses a field of a kernel's argument that the host does not copy.
void require_copied(Writer& writer, const FieldRef& field);

// Of Monitor and Lock.
Value enter_monitor(Writer& writer, const Method& method, const Values& arguments);
Value enter_scope(Writer& writer, const Method& method, const Values& arguments);
Value exit_lock(Writer& writer, const Method& method, const Values& arguments);

// The members of Op that ask about the loop; nothing for another.
std::optional<Value> import_shared_state(Writer& writer, const Method& method);

// The name in Context::thread_state of what Random.Shared draws from.
inline constexpr std::string_view random_state = "random";

} // namespace cudafy::import
