// The compiles that tuning runs beside the program. Only a launch starts one, and none may run while the process ends,
// since NVIDIA's libraries are being destroyed then.
#pragma once

#include <memory>

namespace cudafy::variants {

// A compile holds one while it runs. Null if there are enough of them for this machine.
std::shared_ptr<void> take_background_place();

void wait_for_background();

} // namespace cudafy::variants
