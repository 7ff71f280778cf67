// The only way in which the readers touch a file's bytes. Every read is checked, and errors name the file and offset.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace cudafy {

inline constexpr std::size_t max_name_length = 16384;

// A window on a file, with a read position. Copies are cheap, and valid while the file's owner lives.
class ByteView {
public:
    ByteView() = default;
    ByteView(std::span<const std::uint8_t> bytes, const std::string& file_name)
        : bytes_(bytes), file_name_(&file_name) {}

    std::span<const std::uint8_t> bytes() const { return bytes_; }
    std::size_t size() const { return bytes_.size(); }
    bool empty() const { return bytes_.empty(); }
    std::size_t position() const { return position_; }
    std::size_t remaining() const { return size() - position_; }
    bool at_end() const { return position_ == size(); }

    ByteView slice(std::size_t offset, std::size_t length) const;
    ByteView from(std::size_t offset) const;

    // Little-endian, as both the files and every supported host are.
    template <typename T>
    T at(std::size_t offset) const {
        require(offset, sizeof(T));
        T value;
        std::memcpy(&value, bytes_.data() + offset, sizeof(T));
        return value;
    }

    template <typename T>
    T read() {
        const T value = at<T>(position_);
        position_ += sizeof(T);
        return value;
    }

    std::uint8_t peek() const { return at<std::uint8_t>(position_); }
    ByteView take(std::size_t length);
    void skip(std::size_t length) { take(length); }
    void align(std::size_t alignment);
    std::string_view read_text(std::size_t length);
    std::string_view read_zero_terminated();
    // The variable-length integers of ECMA-335 II.23.2.
    std::uint32_t read_compressed();
    std::int32_t read_compressed_signed();
    // A compressed count of items that each take at least one of the remaining bytes.
    std::uint32_t read_count();

    // Throws an Input error for the read position.
    [[noreturn]] void damaged(std::string_view what) const { damaged_at(position_, what); }
    [[noreturn]] void damaged_at(std::size_t offset, std::string_view what) const;

private:
    void require(std::size_t offset, std::size_t length) const {
        if (offset > size() || length > size() - offset) {
            out_of_bounds(offset, length);
        }
    }
    [[noreturn]] void out_of_bounds(std::size_t offset, std::size_t length) const;

    std::span<const std::uint8_t> bytes_;
    const std::string* file_name_ = nullptr;
    std::size_t file_offset_ = 0;
    std::size_t position_ = 0;
};

} // namespace cudafy
