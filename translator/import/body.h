// Imports each method's IL as a graph of blocks. Only code that can be reached is read.
#pragma once

#include "import/context.h"

namespace cudafy::import {

// Gives a body to each function that lacks one, and to all that they call. What cannot be translated becomes Refuse
// statements.
void import_pending(Context& context);

} // namespace cudafy::import
