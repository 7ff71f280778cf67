// The types of the IR: what C has. Arrays, strings and delegates are structs, and a class is a pointer to one.
#pragma once

#include "manifest/manifest.h"

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cudafy::ir {

enum class TypeKind : std::uint8_t {
    Void,
    Bool,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Float32,
    Float64,
    Pointer,
    Struct,
};

struct Type;

struct Field {
    std::string name;
    const Type* type = nullptr;
    std::uint32_t offset = 0;
    // Not 0 for a C array, whose address is that of its first element.
    std::uint32_t count = 0;
    // Its place among its struct's fields.
    std::uint32_t index = 0;
    // Packed below its type's alignment, so that no ordinary pointer may point to it.
    bool misaligned = false;

    std::uint32_t size() const;
};

struct Type {
    TypeKind kind = TypeKind::Void;
    std::uint32_t size = 0;
    std::uint32_t alignment = 1;
    // A pointer's target or an array's element.
    const Type* element = nullptr;
    // Not 0 for an array, whose fields are a pointer and this many lengths.
    std::uint8_t rank = 0;
    bool has_pointers = false;
    bool has_overlap = false;
    // A variable of this struct is better kept as one variable for each field.
    bool dissolves = false;
    // Set once the import has ended. For a class, a pointer to one is a reference. If the program meets no class that
    // derives from it, that says what the object is.
    bool is_class = false;
    std::uint32_t exact_id = 0;
    // `name` is C already, and `header` (a prelude file, or a dummy's file in quotes) defines it.
    bool is_native = false;
    std::string name;
    // Used when two structs have one name.
    std::string qualified_name;
    std::string header;
    // In the order of their offsets.
    std::vector<Field> fields;
    // What the host is told of it.
    std::optional<TypeLayout> layout;

    bool is_void() const { return kind == TypeKind::Void; }
    bool is_bool() const { return kind == TypeKind::Bool; }
    bool is_integer() const { return kind >= TypeKind::Int8 && kind <= TypeKind::UInt64; }
    bool is_integral() const { return is_integer() || is_bool(); }
    bool is_float() const { return kind == TypeKind::Float32 || kind == TypeKind::Float64; }
    bool is_pointer() const { return kind == TypeKind::Pointer; }
    bool is_struct() const { return kind == TypeKind::Struct; }
    bool is_array() const { return rank != 0; }
    bool is_signed() const;
    // Whether every value of an integral type is one of this type's too.
    bool holds(const Type& other) const;
};

const Type* scalar_type(TypeKind kind);
// Such as i32, or nothing for a pointer or a struct.
std::string_view short_name(TypeKind kind);
const Type* integer_type(std::uint32_t size, bool is_signed);
inline const Type* void_type() {
    return scalar_type(TypeKind::Void);
}
inline const Type* bool_type() {
    return scalar_type(TypeKind::Bool);
}
inline const Type* int_type() {
    return scalar_type(TypeKind::Int32);
}
inline const Type* long_type() {
    return scalar_type(TypeKind::Int64);
}

inline std::uint64_t align_up(std::uint64_t offset, std::uint32_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

enum ThrownField : std::uint8_t { thrown_type, thrown_site, thrown_index, thrown_length, thrown_axis, thrown_object };

// Owns a program's types. Equal types are one object.
class TypeTable {
public:
    // Gives each array of several dimensions their lower bounds, after its lengths. Set before the first is made.
    bool has_lower_bounds = false;

    const Type* pointer_to(const Type* target);
    const Type* array_of(const Type* element, std::uint8_t rank);
    // The id of the function, then the object that it is called on.
    const Type* delegate();
    // What a reference of an interface type or `object` points to.
    const Type* object();
    // An exception on its way: its type's id, its site's number, an index, a length, a dimension, and its object or
    // null.
    const Type* thrown();
    Type* new_struct();

private:
    std::deque<Type> types_;
    std::map<std::pair<const Type*, std::uint8_t>, const Type*> derived_;
    const Type* delegate_ = nullptr;
    const Type* object_ = nullptr;
    const Type* thrown_ = nullptr;
};

// Adds a field after the last, at its natural alignment, and grows the struct to fit.
void append_field(Type& type, std::string name, const Type* field_type, std::uint32_t count = 0);

} // namespace cudafy::ir
