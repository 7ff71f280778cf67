#include "ir/type.h"

#include <algorithm>
#include <array>
#include <bit>

namespace cudafy::ir {

std::uint32_t Field::size() const {
    return type->size * std::max(count, 1U);
}

bool Type::is_signed() const {
    return kind == TypeKind::Int8 || kind == TypeKind::Int16 || kind == TypeKind::Int32 || kind == TypeKind::Int64;
}

bool Type::holds(const Type& other) const {
    if (!is_integer() || !other.is_integral()) {
        return this == &other;
    }
    if (other.is_bool()) {
        return true;
    }
    return is_signed() == other.is_signed() ? size >= other.size : is_signed() && size > other.size;
}

const Type* scalar_type(TypeKind kind) {
    static const auto types = [] {
        constexpr std::array<std::pair<const char*, std::uint32_t>, 12> scalars{{{"void", 0},
                                                                                 {"bool", 1},
                                                                                 {"signed char", 1},
                                                                                 {"unsigned char", 1},
                                                                                 {"short", 2},
                                                                                 {"unsigned short", 2},
                                                                                 {"int", 4},
                                                                                 {"unsigned", 4},
                                                                                 {"long long", 8},
                                                                                 {"unsigned long long", 8},
                                                                                 {"float", 4},
                                                                                 {"double", 8}}};
        std::array<Type, scalars.size()> made;
        for (std::size_t i = 0; i < made.size(); ++i) {
            made[i].kind = static_cast<TypeKind>(i);
            made[i].name = scalars[i].first;
            made[i].size = scalars[i].second;
            made[i].alignment = std::max(made[i].size, 1U);
        }
        return made;
    }();
    return &types.at(static_cast<std::size_t>(kind));
}

std::string_view short_name(TypeKind kind) {
    constexpr std::string_view names[] = {"void", "bool", "i8",  "u8",  "i16", "u16", "i32",
                                          "u32",  "i64",  "u64", "f32", "f64", "",    ""};
    return names[static_cast<std::size_t>(kind)];
}

const Type* integer_type(std::uint32_t size, bool is_signed) {
    return scalar_type(
        static_cast<TypeKind>(static_cast<int>(TypeKind::Int8) + 2 * std::countr_zero(size) + (is_signed ? 0 : 1)));
}

const Type* TypeTable::pointer_to(const Type* target) {
    const Type*& known = derived_[{target, 0}];
    if (!known) {
        known = &types_.emplace_back(
            Type{.kind = TypeKind::Pointer, .size = 8, .alignment = 8, .element = target, .has_pointers = true});
    }
    return known;
}

const Type* TypeTable::array_of(const Type* element, std::uint8_t rank) {
    const Type*& known = derived_[{element, rank}];
    if (!known) {
        Type* array = new_struct();
        array->element = element;
        array->rank = rank;
        array->dissolves = array->is_native = true;
        array->name = "cudafy::Array" + std::to_string(rank);
        array->header = "references";
        append_field(*array, "data", pointer_to(element));
        for (int dimension = 0; dimension < rank; ++dimension) {
            append_field(*array, "len" + std::to_string(dimension), int_type());
        }
        if (has_lower_bounds && rank > 1) {
            array->name = "cudafy::BoundedArray" + std::to_string(rank);
            array->header = "lower_bounds";
            for (int dimension = 0; dimension < rank; ++dimension) {
                append_field(*array, "low" + std::to_string(dimension), int_type());
            }
        }
        known = array;
    }
    return known;
}

const Type* TypeTable::delegate() {
    if (!delegate_) {
        Type* type = new_struct();
        type->dissolves = type->is_native = true;
        type->name = "cudafy::Delegate";
        type->header = "references";
        append_field(*type, "function", int_type());
        append_field(*type, "target", pointer_to(void_type()));
        delegate_ = type;
    }
    return delegate_;
}

const Type* TypeTable::object() {
    if (!object_) {
        object_ = &types_.emplace_back(Type{.kind = TypeKind::Struct, .size = 1, .is_class = true, .name = "Object"});
    }
    return object_;
}

const Type* TypeTable::thrown() {
    if (!thrown_) {
        Type* type = new_struct();
        type->dissolves = true;
        type->name = "Thrown";
        append_field(*type, "type", scalar_type(TypeKind::UInt32));
        append_field(*type, "site", int_type());
        append_field(*type, "index", long_type());
        append_field(*type, "length", long_type());
        append_field(*type, "axis", int_type());
        append_field(*type, "object", pointer_to(object()));
        thrown_ = type;
    }
    return thrown_;
}

Type* TypeTable::new_struct() {
    return &types_.emplace_back(Type{.kind = TypeKind::Struct});
}

void append_field(Type& type, std::string name, const Type* field_type, std::uint32_t count) {
    const std::uint32_t end = type.fields.empty() ? 0 : type.fields.back().offset + type.fields.back().size();
    const Field& field = type.fields.emplace_back(
        Field{std::move(name), field_type, static_cast<std::uint32_t>(align_up(end, field_type->alignment)), count,
              static_cast<std::uint32_t>(type.fields.size())});
    type.alignment = std::max(type.alignment, field_type->alignment);
    type.size = static_cast<std::uint32_t>(align_up(field.offset + field.size(), type.alignment));
    type.has_pointers |= field_type->has_pointers;
}

} // namespace cudafy::ir
