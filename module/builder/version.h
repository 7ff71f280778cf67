// Tells translators apart. The definition is generated.
#pragma once

namespace cudafy {

// The release and a hash of the translator's sources, such as "2.0.0+0123456789ab".
const char* translator_version();

} // namespace cudafy
