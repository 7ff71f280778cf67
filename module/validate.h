// Checks a module that was read, for what the runtime relies on when it indexes and packs by the manifest.
#pragma once

#include "module/module.h"

namespace cudafy {

// Throws an Input error, whose message is part of a sentence.
void validate(const Module& module);

} // namespace cudafy
