// The PE32 or PE32+ file around an assembly's metadata and code (ECMA-335 II.25).
#pragma once

#include "support/byte_view.h"

#include <vector>

namespace cudafy::metadata {

struct DebugEntry {
    std::uint32_t type = 0;
    std::uint32_t time_stamp = 0;
    ByteView data;
};

class PeImage {
public:
    // Throws an Input error that says what the file is instead, if it is not a .NET assembly.
    PeImage(std::span<const std::uint8_t> bytes, const std::string& path);

    ByteView metadata() const { return metadata_; }
    // From a relative virtual address to the end of its section.
    ByteView at_address(std::uint32_t rva) const;
    std::vector<DebugEntry> debug_entries() const;

private:
    struct Section {
        std::uint32_t address;
        ByteView data;
    };

    // Empty if the file has no such entry.
    ByteView directory(std::size_t index) const;

    ByteView file_;
    ByteView directories_;
    ByteView metadata_;
    std::vector<Section> sections_;
};

} // namespace cudafy::metadata
