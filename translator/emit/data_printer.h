// Structs and variables as C.
#pragma once

#include "emit/source.h"
#include "emit/symbols.h"

namespace cudafy::emit {

// Each with .NET's layout, and assertions of it for the CUDA compiler.
void print_structs(const Symbols& symbols, Source& source);
void print_globals(const Symbols& symbols, Source& source);

// The struct that C must know in order to name the type, or else a number type.
const ir::Type* named_by(const ir::Type* type);

// Whether the C struct has a member of padding just before this field.
bool follows_padding(const ir::Type& type, const ir::Field& field);

} // namespace cudafy::emit
