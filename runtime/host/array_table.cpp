#include "host/array_table.h"

#include "support/error.h"

#include <algorithm>
#include <atomic>
#include <limits>

namespace cudafy::host {

std::uint32_t next_serial() {
    static std::atomic<std::uint32_t> last = 0;
    const std::uint32_t serial = ++last;
    return serial != 0 ? serial : ++last;
}

Array Array::shaped(const cudafy_shape& shape, Ownership ownership) {
    if (shape.element == nullptr || shape.element->size == 0 || shape.rank < 1 || shape.rank > 3)
        fail(ErrorKind::Argument, "An array needs an element type and 1 to 3 dimensions.");
    Array array{.element = shape.element, .count = 1, .lengths = {1, 1, 1}, .rank = shape.rank, .ownership = ownership};
    constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
    for (int dimension = 0; dimension < shape.rank; ++dimension) {
        const std::int32_t length = shape.lengths[dimension];
        if (length < 0)
            fail(ErrorKind::Host, "The length of a device array cannot be negative: {} was given.", length);
        array.lengths[dimension] = length;
        array.count = std::min(array.count * length, most + 1);
    }
    if (array.count > most) {
        fail(ErrorKind::Host, "A device array has at most {} elements: {} x {} x {} were asked for.", most,
             array.lengths[0], array.lengths[1], array.lengths[2]);
    }
    return array;
}

std::string Array::type_name() const {
    return fmt::format("{}[{}]", element->name, std::string(rank - 1, ','));
}

Address Array::range(std::int64_t offset, std::int64_t length, const char* role) const {
    if (offset < 0 || length < 0 || offset > count || length > count - offset) {
        fail(ErrorKind::Host, "Out of range: {} elements from offset {} were asked for, but the {} has {}.", length,
             offset, role, count);
    }
    return address + static_cast<std::uint64_t>(offset) * element->size;
}

ArrayId ArrayTable::add(Array array) {
    if (vacant_.empty()) {
        slots_.emplace_back();
        vacant_.push_back(static_cast<std::uint32_t>(slots_.size() - 1));
    }
    const std::uint32_t slot = vacant_.back();
    vacant_.pop_back();
    array.id = ArrayId{next_serial()} << 32 | slot;
    slots_[slot] = array;
    if (array.owner != 0)
        ++slots_[static_cast<std::uint32_t>(array.owner)].views;
    return array.id;
}

void ArrayTable::remove(ArrayId id) {
    Array& array = slots_[static_cast<std::uint32_t>(at(id).id)];
    for (auto view = slots_.begin(); array.views > 0; ++view) {
        if (view->owner == id)
            vacate(*view);
    }
    vacate(array);
}

void ArrayTable::vacate(Array& array) {
    if (array.owner != 0)
        --slots_[static_cast<std::uint32_t>(array.owner)].views;
    vacant_.push_back(static_cast<std::uint32_t>(array.id));
    array = {};
}

bool ArrayTable::holds(Address address, std::uint64_t bytes) const {
    return std::ranges::any_of(slots_, [&](const Array& array) {
        return array.id != 0 && bytes <= array.bytes() && address - array.address <= array.bytes() - bytes;
    });
}

const Array& ArrayTable::at(ArrayId id) const {
    const Array* array = find(id);
    if (array == nullptr)
        fail(ErrorKind::Host, "The device array was freed, or belongs to another device.");
    return *array;
}

} // namespace cudafy::host
