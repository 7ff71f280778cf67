#include "clr/field_placement.h"

#include "support/stable_sort.h"

#include "clr/refuse.h"

#include <algorithm>
#include <bit>

namespace cudafy::clr {
namespace {

constexpr std::uint64_t max_struct_size = std::uint64_t{1} << 28;
constexpr std::uint32_t word_size = 8;

// Numbers by falling size, then structs.
void sort_for_auto_layout(std::vector<ir::Field*>& fields) {
    sort_stably(fields, std::greater<>(),
                [](const ir::Field* field) { return field->type->is_struct() ? 0 : field->type->size; });
}

// CUDA aligns cuFloatComplex to its size, but .NET places a ComplexF as it does a float.
std::uint32_t dotnet_alignment(const ir::Type& type) {
    if (!type.is_native || type.fields.empty()) {
        return type.alignment;
    }
    std::uint32_t alignment = 1;
    for (const ir::Field& field : type.fields) {
        alignment = std::max(alignment, dotnet_alignment(*field.type));
    }
    return std::min(alignment, type.alignment);
}

// .NET knows these two by name, and aligns them as C does its 128-bit integers.
bool is_wide_integer(const ir::Type& type) {
    return type.qualified_name == "System.Int128" || type.qualified_name == "System.UInt128";
}

} // namespace

void place_fields(ir::Type& type, const PlacementRules& rules) {
    using metadata::TypeLayout;
    const bool is_auto = rules.layout == TypeLayout::Auto;
    std::vector<ir::Field*> order;
    order.reserve(type.fields.size());
    for (ir::Field& field : type.fields) {
        order.push_back(&field);
    }
    if (is_auto) {
        sort_for_auto_layout(order);
    }
    const std::uint32_t packing = is_auto || !std::has_single_bit(rules.given.packing) ? 128 : rules.given.packing;
    std::uint64_t end = 0;
    for (ir::Field* field : order) {
        const std::uint32_t alignment =
            std::min(std::max(dotnet_alignment(*field->type), rules.alignments[field - type.fields.data()]), packing);
        const std::uint64_t offset =
            rules.layout == TypeLayout::Explicit ? field->offset : ir::align_up(end, alignment);
        field->offset = static_cast<std::uint32_t>(offset);
        end = std::max(end, offset + std::uint64_t{field->type->size} * std::max(field->count, 1U));
        type.alignment = std::max(type.alignment, alignment);
        if (end > max_struct_size || rules.given.size > max_struct_size) {
            refuse(Problem::TooLarge, "The struct '{}' is larger than 256 MB", type.name);
        }
    }
    end = std::max<std::uint64_t>(end, 1);
    if (is_auto) {
        const bool has_numbers =
            std::ranges::any_of(order, [](const ir::Field* field) { return !field->type->is_struct(); });
        if (end <= word_size) {
            type.alignment = static_cast<std::uint32_t>(std::bit_ceil(end));
        } else if (has_numbers) {
            type.alignment = std::max(type.alignment, word_size);
        }
    }
    if (is_wide_integer(type)) {
        type.alignment = 2 * word_size;
    }
    const bool has_size = !is_auto && rules.given.size != 0;
    type.size = static_cast<std::uint32_t>(has_size ? std::max<std::uint64_t>(end, rules.given.size)
                                                    : ir::align_up(end, type.alignment));
    // In an array of a struct whose given size is odd, only this much alignment is certain.
    type.alignment = std::min(type.alignment, type.size & (~type.size + 1));
    for (ir::Field& field : type.fields) {
        field.misaligned = field.offset % field.type->alignment != 0 || field.type->alignment > type.alignment;
    }
}

} // namespace cudafy::clr
