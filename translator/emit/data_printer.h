// Structs and variables as C.
#pragma once

#include "emit/source.h"
#include "ir/symbols.h"

namespace cudafy::emit {

// Each with .NET's layout, and assertions of it for the CUDA compiler.
void print_structs(const ir::Symbols& symbols, Source& source);
void print_globals(const ir::Symbols& symbols, Source& source);

// `T name[count]`, with an alignment if one is given.
std::string declarator(const ir::Symbols& symbols, const ir::Type* type, const std::string& name, std::uint32_t count,
                       std::uint32_t alignment = 0);

// The struct that C must know in order to name the type, or else a number type.
const ir::Type* named_by(const ir::Type* type);

// Whether the C struct has a member of padding just before this field.
bool follows_padding(const ir::Type& type, const ir::Field& field);

} // namespace cudafy::emit
