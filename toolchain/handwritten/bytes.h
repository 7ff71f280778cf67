// Opens bytes that are held as text with the checked reader.
#pragma once

#include "support/byte_view.h"

namespace cudafy::handwritten {

inline ByteView view_of(std::string_view bytes, const std::string& name) {
    return {{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}, name};
}

} // namespace cudafy::handwritten
