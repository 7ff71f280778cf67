// A fatbin is a row of PTX texts and cubins of the same code, each perhaps compressed.
#include "handwritten/bytes.h"
#include "handwritten/image.h"
#include "support/error.h"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>

namespace cudafy::handwritten {
namespace {

constexpr std::uint16_t ptx_entry = 1;
constexpr std::uint16_t cubin_entry = 2;
constexpr std::uint64_t lz4_flag = 0x2000;
constexpr std::uint64_t zstd_flag = 0x8000;
constexpr std::uint64_t max_unpacked_size = std::uint64_t{1} << 30;

struct EntryHeader {
    std::uint16_t kind, version;
    std::uint32_t header_size;
    std::uint64_t stored_size;
    std::uint32_t packed_size, options_offset, code_version, architecture;
    std::uint64_t name, flags, reserved, unpacked_size;
};

struct Entry {
    EntryHeader header;
    ByteView stored;
};

std::string unpack(Entry entry) {
    const EntryHeader& header = entry.header;
    if ((header.flags & (lz4_flag | zstd_flag)) == 0) {
        return std::string(entry.stored.read_text(entry.stored.size()));
    }
    const ByteView packed = entry.stored.slice(0, header.packed_size);
    if (header.unpacked_size > max_unpacked_size) {
        packed.damaged("compressed code claims to be over 1 GB");
    }
    std::string result(header.unpacked_size, '\0');
    const char* source = reinterpret_cast<const char*>(packed.bytes().data());
    const std::size_t size = (header.flags & lz4_flag) != 0
                                 ? LZ4_decompress_safe(source, result.data(), static_cast<int>(packed.size()),
                                                       static_cast<int>(result.size()))
                                 : ZSTD_decompress(result.data(), result.size(), source, packed.size());
    if (size != result.size()) {
        packed.damaged("compressed code cannot be unpacked");
    }
    return result;
}

} // namespace

ImageContent read_fatbin(std::string_view bytes, const std::string& name) {
    if (image_kind(bytes) != ImageKind::Fatbin) {
        fail(ErrorKind::Input, "{} is not a fatbin. Make one with nvcc -fatbin.", name);
    }
    const ByteView file = view_of(bytes, name);
    std::vector<Entry> entries;
    for (ByteView rest = file.slice(file.at<std::uint16_t>(6), file.at<std::uint64_t>(8)); !rest.at_end();) {
        const auto header = rest.at<EntryHeader>(rest.position());
        rest.skip(std::max<std::size_t>(header.header_size, sizeof header));
        const ByteView stored = rest.take(header.stored_size);
        if (header.kind == ptx_entry || header.kind == cubin_entry) {
            entries.push_back({header, stored});
        }
    }
    if (entries.empty()) {
        fail(ErrorKind::Input, "{} holds neither PTX nor a cubin.", name);
    }
    const Entry& lowest = *std::ranges::min_element(entries, {}, [](const Entry& e) { return e.header.architecture; });
    const std::string code = unpack(lowest);
    return lowest.header.kind == ptx_entry ? read_ptx(code, name) : read_cubin(code, name);
}

} // namespace cudafy::handwritten
