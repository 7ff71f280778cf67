// Completes the manifest: C names, what each kernel reaches, and where its code is.
#pragma once

#include "emit/source.h"
#include "ir/program.h"

namespace cudafy::emit {

Manifest describe_program(const ir::Program& program, const Source& source);

} // namespace cudafy::emit
