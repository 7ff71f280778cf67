// Tells the user when kernels have printed more than the driver's buffer holds.
#pragma once

#include "cuda/driver.h"

#include <set>

namespace cudafy::cuda {

// The variable in which translated code counts what it prints.
inline constexpr const char* print_counter_symbol = "cudafy_printed";

// After a wait, which has emptied the buffer. The counters are cleared.
void tell_of_lost_lines(const Driver& api, const std::set<Address>& counters, Handle stream);

} // namespace cudafy::cuda
