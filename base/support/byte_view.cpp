#include "support/byte_view.h"

#include "support/error.h"

#include <algorithm>

namespace cudafy {

ByteView ByteView::slice(std::size_t offset, std::size_t length) const {
    require(offset, length);
    ByteView part = *this;
    part.bytes_ = bytes_.subspan(offset, length);
    part.file_offset_ += offset;
    part.position_ = 0;
    return part;
}

ByteView ByteView::from(std::size_t offset) const {
    require(offset, 0);
    return slice(offset, size() - offset);
}

ByteView ByteView::take(std::size_t length) {
    const ByteView part = slice(position_, length);
    position_ += length;
    return part;
}

void ByteView::align(std::size_t alignment) {
    skip((alignment - position_ % alignment) % alignment);
}

std::string_view ByteView::read_text(std::size_t length) {
    return {reinterpret_cast<const char*>(take(length).bytes().data()), length};
}

std::string_view ByteView::read_zero_terminated() {
    const std::string_view text = from(position_).read_text(std::min(remaining(), max_name_length + 1));
    const std::size_t length = text.find('\0');
    if (length == std::string_view::npos) {
        damaged(fmt::format("a name has no end within {} bytes", text.size()));
    }
    position_ += length + 1;
    return text.substr(0, length);
}

std::uint32_t ByteView::read_compressed() {
    const std::uint32_t first = read<std::uint8_t>();
    if (first < 0x80) {
        return first;
    }
    if (first >= 0xE0) {
        damaged_at(position_ - 1, "a compressed integer is not valid");
    }
    std::uint32_t value = first & 0x3F;
    for (int more = first < 0xC0 ? 1 : 3; more > 0; --more) {
        value = value << 8 | read<std::uint8_t>();
    }
    return value;
}

std::int32_t ByteView::read_compressed_signed() {
    const std::size_t start = position_;
    const std::uint32_t rotated = read_compressed();
    const std::size_t length = position_ - start;
    const int value_bits = length == 1 ? 6 : length == 2 ? 13 : 28;
    return static_cast<std::int32_t>(rotated >> 1) - static_cast<std::int32_t>((rotated & 1) << value_bits);
}

std::uint32_t ByteView::read_count() {
    const std::uint32_t count = read_compressed();
    if (count > remaining()) {
        damaged(fmt::format("{} items cannot fit in {} bytes", count, remaining()));
    }
    return count;
}

void ByteView::damaged_at(std::size_t offset, std::string_view what) const {
    fail(ErrorKind::Input, "'{}' is damaged at offset 0x{:X}: {}.", file_name_ != nullptr ? *file_name_ : "",
         file_offset_ + offset, what);
}

void ByteView::out_of_bounds(std::size_t offset, std::size_t length) const {
    damaged_at(std::min(offset, size()),
               fmt::format("{} bytes at {} lie outside a structure of {} bytes", length, offset, size()));
}

} // namespace cudafy
