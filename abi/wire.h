// Records that pass between Cudafy.NET.dll and this library as one block of bytes: 32-bit numbers, texts that start
// with their length, lists that start with their count, and records as their wire_fields in order.
// The other end is Core/Interop/Wire.cs.
#pragma once

#include "abi/wire_records.h"
#include "support/error.h"

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cudafy::abi {

template <typename T>
concept WireRecord = requires(const T& record) { wire_fields(record); };

class WireWriter {
public:
    template <typename... Values>
    void put(const Values&... values) {
        (put_one(values), ...);
    }

    template <typename Items, typename Put>
    void list(const Items& items, Put put_item) {
        put(items.size());
        for (const auto& item : items)
            put_item(item);
    }

    std::string take() { return std::move(bytes_); }

private:
    void put_one(const std::string& text) {
        put(text.size());
        bytes_ += text;
    }

    template <typename T>
    void put_one(const std::vector<T>& items) {
        list(items, [&](const T& item) { put(item); });
    }

    template <typename T>
        requires std::is_scalar_v<T>
    void put_one(T value) {
        const auto number = static_cast<std::int32_t>(value);
        bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
    }

    template <WireRecord T>
    void put_one(const T& record) {
        std::apply([&](auto... members) { put(record.*members...); }, wire_fields(record));
    }

    std::string bytes_;
};

class WireReader {
public:
    explicit WireReader(std::string_view bytes) : rest_(bytes) {}

    std::int32_t number() {
        std::int32_t value = 0;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    bool flag() { return number() != 0; }
    std::string text() { return std::string(take(static_cast<std::uint32_t>(number()))); }

    template <typename Read>
    auto list(Read read_item) {
        std::vector<decltype(read_item())> items;
        for (std::int32_t count = number(); count > 0; --count)
            items.push_back(read_item());
        return items;
    }

    std::vector<std::string> texts() { return get<std::vector<std::string>>(); }

    template <typename T>
    T get() {
        T value{};
        fill(value);
        return value;
    }

private:
    void fill(std::string& value) { value = text(); }

    template <typename T>
    void fill(std::vector<T>& items) {
        items = list([&] { return get<T>(); });
    }

    template <typename T>
        requires std::is_scalar_v<T>
    void fill(T& value) {
        value = static_cast<T>(number());
    }

    template <WireRecord T>
    void fill(T& record) {
        std::apply([&](auto... members) { (fill(record.*members), ...); }, wire_fields(record));
    }

    std::string_view take(size_t size) {
        if (size > rest_.size())
            fail(ErrorKind::Internal, "Cudafy.NET.dll and its native library are of different versions.");
        const std::string_view bytes = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return bytes;
    }

    std::string_view rest_;
};

} // namespace cudafy::abi
