// A device's arrays, by handle. A handle is never used twice, by any device, so a stale one is always noticed.
#pragma once

#include "cudafy/device.h"
#include "device/device.h"
#include "host/type.h"

namespace cudafy::host {

using ArrayId = cudafy_array;

enum class Ownership : std::uint8_t { Allocated, View, Wrapped, Variable };

struct Array {
    ArrayId id = 0;
    Address address = 0;
    const Type* element = nullptr;
    std::int64_t count = 0;
    std::array<std::int32_t, 3> lengths{};
    std::int32_t rank = 0;
    Ownership ownership = Ownership::Allocated;
    // Of a view: the array that is no view, and with which it goes.
    ArrayId owner = 0;
    std::uint32_t views = 0;
    // Of a variable or a view of one: its program.
    std::uint32_t program = 0;

    // Refuses a shape that no array can have.
    static Array shaped(const cudafy_shape& shape, Ownership ownership);

    std::size_t bytes() const { return static_cast<std::size_t>(count) * element->size; }
    // Such as System.Int32[,].
    std::string type_name() const;
    // The address of a range of elements. `role` names the array in the error for one out of range.
    Address range(std::int64_t offset, std::int64_t length, const char* role) const;
};

// A range of an array.
struct Bytes {
    Address address = 0;
    std::size_t size = 0;
    // As the array's.
    std::uint32_t program = 0;
};

class ArrayTable {
public:
    ArrayId add(Array array);
    // With its views.
    void remove(ArrayId id);

    const Array* find(ArrayId id) const {
        const auto slot = static_cast<std::uint32_t>(id);
        return id != 0 && slot < slots_.size() && slots_[slot].id == id ? &slots_[slot] : nullptr;
    }
    const Array& at(ArrayId id) const;
    // In an array, or just past it.
    bool holds(Address address, std::uint64_t bytes = 0) const;

private:
    void vacate(Array& array);

    std::vector<Array> slots_;
    std::vector<std::uint32_t> vacant_;
};

// Not 0, and new to the process.
std::uint32_t next_serial();

} // namespace cudafy::host
