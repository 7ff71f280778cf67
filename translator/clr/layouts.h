// The one authority on what a .NET type is on the device.
#pragma once

#include "clr/members.h"
#include "clr/refuse.h"
#include "ir/program.h"

namespace cudafy::clr {

inline constexpr std::string_view thread_type_name = "Cudafy.GThread";
inline constexpr std::string_view dim3_type_name = "Cudafy.dim3";
inline constexpr std::string_view device_array_type_name = "Cudafy.DeviceArray`1";
inline constexpr std::string_view device_array_2d_type_name = "Cudafy.DeviceArray2D`1";
inline constexpr std::string_view device_array_3d_type_name = "Cudafy.DeviceArray3D`1";

// 0 for any type but those three.
std::uint8_t device_array_rank(const ClrType& type);

struct PlacedField {
    FieldRef source;
    // Null for a GThread, which takes no room.
    const ir::Field* field = nullptr;
    // A ByValArray: an array to C#, whose elements lie in the struct.
    bool is_inline_array = false;
    // A struct's field of a type that a device cannot hold. It is a number that only the host understands.
    bool is_opaque = false;
};

// Everything here refuses a type that a device cannot hold, naming the field at fault.
class Layouts {
public:
    // `vector_bytes` is as in TranslationRequest.
    Layouts(TypeSystem& types, Members& members, ir::Program& program, std::uint32_t vector_bytes)
        : types_(types), members_(members), program_(program), vector_bytes_(vector_bytes) {}

    // GThread is void, and a class is a pointer to a struct of those fields that a device can hold.
    const ir::Type* lower(const ClrType* type);
    // Of a struct or a class, with inherited fields.
    const std::vector<PlacedField>& fields_of(const ClrType* type);
    const PlacedField& place_of(const FieldRef& field);
    // Whether it is a class whose references point to a struct of its fields.
    bool has_instances(const ClrType* type) const;
    // Whether it can come from the host only in a loop, which knows the real types.
    bool needs_loop(const ClrType* type);
    // The class that lowers to this type, or null.
    const ClrType* class_of(const ir::Type* reference) const;
    // Call at the end of the import, with all the real types that the program may meet.
    void mark_classes(const std::set<const ClrType*>& met);
    // Of a class, an interface or `object`.
    bool is_object_reference(const ir::Type* type) const;
    // The user's classes among these types, their elements and their fields, as far as the host copies them.
    TypeList classes_in(TypeList types);

    ValueType describe(const ClrType* type);
    // How a value of the type is passed; the name is left empty.
    Parameter describe_parameter(const ClrType* type);
    // Refuses a type whose bytes mean nothing outside the process.
    void require_plain_data(const ClrType* type);

private:
    struct Record {
        ir::Type* type = nullptr;
        std::vector<PlacedField> fields;
        std::optional<Refusal> refusal;
        bool is_started = false;
        bool is_complete = false;
    };

    // Behind a pointer, a struct need not be complete yet; that is how one can point to itself.
    const ir::Type* lower(const ClrType* type, bool behind_pointer);
    const ir::Type* lower_named(const ClrType* type, bool behind_pointer);
    Record& declare(const ClrType* type);
    Record& complete(const ClrType* type);
    void lay_out(const ClrType* type, Record& record);
    void add_field(const ClrType* type, const FieldRef& source, Record& record);
    void describe_layout(const ClrType* type, Record& record);

    TypeSystem& types_;
    Members& members_;
    ir::Program& program_;
    std::uint32_t vector_bytes_;
    std::map<const ClrType*, Record> records_;
    std::map<const ir::Type*, const ClrType*> sources_;
    TypeList incomplete_;
    int depth_ = 0;
};

} // namespace cudafy::clr
