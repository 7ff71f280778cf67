// Turns the names that compilers write into those that programmers wrote. None keeps a compiler's ordinal.
#pragma once

#include "clr/members.h"

namespace cudafy::clr {

// `<Main>g__Add|0_1` is Add, `<X>k__BackingField` is X, and a lambda in Main is Main_lambda.
std::string member_source_name(std::string_view name);
bool is_generated_name(std::string_view name);
bool is_lambda(std::string_view method_name);
// A class or struct in which a compiler keeps captured variables.
bool is_closure(const ClrType& type);
// The class that a compiler makes of a method with `yield`.
bool is_iterator(const ClrType& type);
// A closure's field for `this`, or for the closure of an outer scope.
bool is_link_of_closure(std::string_view field);

// For use in a C name: Outer.Inner<float> is OuterInner_float.
std::string identifier_of(const ClrType& type);
// As C# spells them, without namespaces.
std::string display_name(const ClrType& type);
std::string display_name(const Method& method);
std::string display_name(const FieldRef& field);

} // namespace cudafy::clr
