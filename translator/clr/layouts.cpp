#include "clr/layouts.h"

#include "clr/field_placement.h"
#include "clr/marks.h"
#include "clr/source_names.h"
#include "support/stable_sort.h"

#include <algorithm>

namespace cudafy::clr {
namespace {

using ir::TypeKind;

constexpr int max_struct_nesting = 64;
constexpr std::size_t max_structs = 200000;
constexpr std::string_view compiler_services = "System.Runtime.CompilerServices";

struct Scalar {
    ElementType element;
    TypeKind kind;
    ValueKind value;
};

constexpr Scalar scalars[] = {
    {ElementType::Void, TypeKind::Void, ValueKind::Void},    {ElementType::Boolean, TypeKind::Bool, ValueKind::Bool},
    {ElementType::Char, TypeKind::UInt16, ValueKind::Char},  {ElementType::I1, TypeKind::Int8, ValueKind::Int8},
    {ElementType::U1, TypeKind::UInt8, ValueKind::UInt8},    {ElementType::I2, TypeKind::Int16, ValueKind::Int16},
    {ElementType::U2, TypeKind::UInt16, ValueKind::UInt16},  {ElementType::I4, TypeKind::Int32, ValueKind::Int32},
    {ElementType::U4, TypeKind::UInt32, ValueKind::UInt32},  {ElementType::I8, TypeKind::Int64, ValueKind::Int64},
    {ElementType::U8, TypeKind::UInt64, ValueKind::UInt64},  {ElementType::I, TypeKind::Int64, ValueKind::Int64},
    {ElementType::U, TypeKind::UInt64, ValueKind::UInt64},   {ElementType::R4, TypeKind::Float32, ValueKind::Float32},
    {ElementType::R8, TypeKind::Float64, ValueKind::Float64}};

const Scalar& scalar_of(const ClrType& primitive) {
    return *std::ranges::find(scalars, primitive.primitive, &Scalar::element);
}

[[noreturn]] void refuse_type(const ClrType& type) {
    if (!type.missing_assembly.empty()) {
        refuse(Problem::MissingAssembly, "The assembly '{}', which defines '{}', was not found", type.missing_assembly,
               type.full_name);
    }
    if (type.name.starts_with("System.Reflection.")) {
        refuse(Problem::Reflection, "Reflection ('{}') cannot run on a device", display_name(type));
    }
    constexpr std::pair<std::string_view, const char*> hints[] = {
        {"System.Threading.CancellationToken", ", but a loop heeds the token in its ParallelOptions"},
        {"System.Threading.ThreadLocal`", ", but a loop's localInit gives each thread a value of its own"}};
    const auto* hint =
        std::ranges::find_if(hints, [&](const auto& one) { return type.full_name.starts_with(one.first); });
    refuse(type.full_name.starts_with("System.Collections.Concurrent.") ? Problem::SharedCollection
                                                                        : Problem::UnsupportedType,
           "The type '{}' cannot be used on a device{}", display_name(type),
           hint != std::end(hints) ? hint->second : "");
}

// F#'s generated code passes these around.
bool is_always_null(const ClrType& type) {
    return type.name == "Microsoft.FSharp.Core.Unit" || type.name == "System.Collections.IComparer" ||
           type.name == "System.Collections.IEqualityComparer";
}

// Objects, and small carriers of the framework and the compilers, which a person writing C would not have used.
bool dissolves(const ClrType& type, bool has_pointers) {
    constexpr std::string_view carriers[] = {"System.ValueTuple", "System.Nullable", "System.Index", "System.Range"};
    return is_closure(type) || type.category == Category::Class ||
           (type.definition.is_standin() && (has_pointers || std::ranges::any_of(carriers, [&](auto name) {
                                                 return type.full_name.starts_with(name);
                                             })));
}

// A struct with an odd given Size is less aligned in an array than .NET makes it as a field.
std::uint32_t alignment_despite_size(Layouts& layouts, const ClrType* type) {
    const Definition& definition = type->definition;
    const auto given =
        type->category == Category::Struct ? definition.file().class_layout(definition.token) : std::nullopt;
    if (!given || given->size == 0) {
        return 0;
    }
    std::uint32_t alignment = 0;
    for (const PlacedField& placed : layouts.fields_of(type)) {
        alignment = std::max({alignment, placed.field ? placed.field->type->alignment : 0,
                              placed.is_opaque ? 0 : alignment_despite_size(layouts, placed.source.type)});
    }
    return given->packing != 0 ? std::min<std::uint32_t>(alignment, given->packing) : alignment;
}

// Sorts by offset, as C declares fields, and points each PlacedField at its own.
void settle_fields(ir::Type& type, std::vector<PlacedField>& placed) {
    sort_stably(type.fields, {}, &ir::Field::offset);
    std::uint32_t index = 0;
    std::uint32_t end = 0;
    for (ir::Field& field : type.fields) {
        placed[field.index].field = &field;
        field.index = index++;
        type.has_overlap |= field.offset < end;
        type.has_pointers |= field.type->has_pointers;
        end = std::max(end, field.offset + field.size());
    }
}

} // namespace

std::uint8_t device_array_rank(const ClrType& type) {
    return type.arguments.size() != 1                    ? 0
           : type.full_name == device_array_type_name    ? 1
           : type.full_name == device_array_2d_type_name ? 2
           : type.full_name == device_array_3d_type_name ? 3
                                                         : 0;
}

const ir::Type* Layouts::lower(const ClrType* type) {
    const ir::Type* lowered = lower(type, false);
    while (depth_ == 0 && !incomplete_.empty()) {
        const ClrType* next = incomplete_.back();
        incomplete_.pop_back();
        complete(next);
    }
    // Now that the target is laid out, it can be refused too.
    if (depth_ == 0 && type->element) {
        lower(type->element);
    }
    return lowered;
}

const ir::Type* Layouts::lower(const ClrType* type, bool behind_pointer) {
    constexpr std::uint32_t max_rank = 3;
    switch (type->kind) {
    case ClrKind::Named: return lower_named(type, behind_pointer);
    case ClrKind::Parameter: invalid_il("a generic parameter has no argument");
    case ClrKind::Array: {
        const ir::Type* element = lower(type->element, true);
        if (type->rank > max_rank || element->is_void()) {
            refuse_type(*type);
        }
        return program_.types.array_of(element, static_cast<std::uint8_t>(type->rank));
    }
    default: return program_.types.pointer_to(lower(type->element, true));
    }
}

const ir::Type* Layouts::lower_named(const ClrType* type, bool behind_pointer) {
    if (type->category == Category::Primitive || type->category == Category::Enum) {
        return ir::scalar_type(scalar_of(*types_.underlying(type)).kind);
    }
    if (type->primitive == ElementType::String) {
        return program_.types.array_of(ir::scalar_type(TypeKind::UInt16), 1);
    }
    if (type->full_name == thread_type_name) {
        return ir::void_type();
    }
    if (const std::uint8_t rank = device_array_rank(*type)) {
        return lower(types_.derived(ClrKind::Array, type->arguments[0], rank), behind_pointer);
    }
    if (type->category == Category::Delegate || type->full_name == fsharp_function_name) {
        return program_.types.delegate();
    }
    if (type->primitive == ElementType::FnPtr) {
        // It holds a function's id, as a delegate does.
        return ir::long_type();
    }
    if (is_always_null(*type)) {
        return program_.types.pointer_to(ir::void_type());
    }
    if (type->category == Category::Struct || type->full_name == dim3_type_name) {
        const Record& record = behind_pointer ? declare(type) : complete(type);
        if (record.refusal) {
            throw Refusal(*record.refusal);
        }
        return record.type;
    }
    if (type->name == "System.Type") {
        // It is the type's id.
        return ir::scalar_type(TypeKind::UInt32);
    }
    if (type->category == Category::Interface || type->primitive == ElementType::Object) {
        return program_.types.pointer_to(program_.types.object());
    }
    if (!has_instances(type)) {
        refuse_type(*type);
    }
    return program_.types.pointer_to(declare(type).type);
}

bool Layouts::has_instances(const ClrType* type) const {
    constexpr std::string_view others[] = {"System.Object",
                                           "System.String",
                                           "System.Array",
                                           "System.Type",
                                           "System.Enum",
                                           "System.ValueType",
                                           "System.Delegate",
                                           "System.MulticastDelegate",
                                           "Microsoft.FSharp.Core.Unit",
                                           thread_type_name,
                                           dim3_type_name,
                                           fsharp_function_name};
    return type->category == Category::Class && std::ranges::count(others, type->full_name) == 0 &&
           device_array_rank(*type) == 0;
}

bool Layouts::needs_loop(const ClrType* type) {
    if (type->kind == ClrKind::Array) {
        return needs_loop(type->element);
    }
    if (type->category == Category::Struct && lower(type, true)->has_pointers) {
        return std::ranges::any_of(complete(type).fields, [&](const PlacedField& placed) {
            return placed.is_opaque || (placed.source.type->kind != ClrKind::Array && needs_loop(placed.source.type));
        });
    }
    return (type->category == Category::Interface && !is_always_null(*type)) ||
           type->primitive == ElementType::Object || type->name == "System.Type" ||
           (has_instances(type) && !type->is_users_class() && !is_closure(*type));
}

Layouts::Record& Layouts::declare(const ClrType* type) {
    if (records_.size() > max_structs) {
        refuse(Problem::EndlessGenerics, "Generic instantiation does not end: it has made {} structs", max_structs);
    }
    Record& record = records_[type];
    if (!record.type) {
        record.type = program_.types.new_struct();
        record.type->size = 1;
        record.type->name = identifier_of(*type);
        const std::size_t dot = type->full_name.substr(0, type->full_name.find('+')).rfind('.');
        record.type->qualified_name =
            (dot == std::string::npos ? "" : type->full_name.substr(0, dot + 1)) + record.type->name;
        incomplete_.push_back(type);
        sources_[record.type] = type;
    }
    return record;
}

Layouts::Record& Layouts::complete(const ClrType* type) {
    Record& record = declare(type);
    if (record.is_complete) {
        return record;
    }
    if (record.is_started || depth_ == max_struct_nesting) {
        refuse(Problem::EndlessGenerics, "The struct '{}' contains itself, or structs nested over {} deep",
               display_name(*type), max_struct_nesting);
    }
    record.is_started = true;
    ++depth_;
    try {
        lay_out(type, record);
    } catch (const Refusal& refusal) {
        record.refusal = refusal;
        record.type->fields.clear();
        record.fields.clear();
    }
    --depth_;
    record.is_complete = true;
    return record;
}

void Layouts::add_field(const ClrType* type, const FieldRef& source, Record& record) {
    const metadata::Assembly& file = source.definition.file();
    const auto marshal = file.field_marshal(source.definition.token);
    const bool is_inline = marshal && marshal->is_by_value_array() && marshal->size != 0 &&
                           source.type->kind == ClrKind::Array && source.type->rank == 1;
    const ir::Type* lowered = nullptr;
    try {
        lowered = lower(is_inline ? source.type->element : source.type, false);
    } catch (const Refusal& refusal) {
        // A class is usable as long as device code leaves that field alone.
        if (type->category == Category::Class) {
            return;
        }
        const metadata::Assembly& holder = type->definition.file();
        if (refusal.problem == Problem::EndlessGenerics || refusal.problem == Problem::TooLarge ||
            holder.type_def(type->definition.token).layout() == metadata::TypeLayout::Explicit) {
            throw;
        }
    }
    record.fields.push_back({source, nullptr, is_inline && lowered, !lowered});
    lowered = lowered ? lowered : program_.types.pointer_to(ir::void_type());
    if (!lowered->is_void()) {
        record.type->fields.push_back({.name = member_source_name(source.name),
                                       .type = lowered,
                                       .offset = file.field_offset(source.definition.token).value_or(0),
                                       .count = record.fields.back().is_inline_array ? marshal->size : 0,
                                       .index = static_cast<std::uint32_t>(record.fields.size() - 1)});
    }
}

void Layouts::lay_out(const ClrType* type, Record& record) {
    ir::Type& lowered = *record.type;
    if (type->full_name == dim3_type_name) {
        lowered.name = "Dim3";
        lowered.dissolves = true;
        for (const char* axis : {"x", "y", "z"}) {
            append_field(lowered, axis, ir::int_type());
        }
        return;
    }
    const TypeList ancestry = type->category == Category::Class ? types_.ancestry(type) : TypeList{type};
    for (auto holder = ancestry.rbegin(); holder != ancestry.rend(); ++holder) {
        // What a class inherits from one with no stand-in stays on the host.
        if (*holder != type && !has_instances(*holder)) {
            continue;
        }
        const Definition& definition = (*holder)->definition;
        definition.assembly->is_used = true;
        for (const Token token : definition.file().type_def(definition.token).fields) {
            if (!definition.file().field(token).is_static()) {
                add_field(type, members_.field(*holder, {definition.assembly, token}), record);
            }
        }
    }
    const Definition& definition = type->definition;
    PlacementRules rules;
    if (type->category == Category::Struct) {
        rules = {definition.file().type_def(definition.token).layout(),
                 definition.file().class_layout(definition.token).value_or(metadata::ClassLayout{})};
    }
    if (lowered.fields.size() == 1) {
        ir::Field& only = lowered.fields.front();
        if (const auto inline_array = definition.attribute(compiler_services, "InlineArrayAttribute")) {
            only.count = static_cast<std::uint32_t>(integer_argument(*inline_array, 0));
            rules.layout = metadata::TypeLayout::Sequential;
        } else if (definition.has_attribute(compiler_services, "UnsafeValueTypeAttribute")) {
            only.count = rules.given.size / only.type->size;
            only.name = "elements";
        } else if (definition.is_standin() && definition.has_attribute("Cudafy.StandIns", "HostVectorAttribute")) {
            if (vector_bytes_ == 0) {
                refuse(Problem::RunTimeFact, "The size of a '{}' is that of the machine that runs the program",
                       display_name(*type));
            }
            only.count = vector_bytes_ / only.type->size;
        }
    }
    for (const ir::Field& field : lowered.fields) {
        const PlacedField& placed = record.fields[field.index];
        rules.alignments.push_back(placed.is_opaque ? 0 : alignment_despite_size(*this, placed.source.type));
    }
    place_fields(lowered, rules);
    settle_fields(lowered, record.fields);
    lowered.dissolves = dissolves(*type, lowered.has_pointers) && !lowered.has_overlap &&
                        std::ranges::none_of(lowered.fields, &ir::Field::count);
    if (const auto native = definition.attribute("Cudafy.StandIns", "NativeAttribute")) {
        lowered.is_native = true;
        lowered.name = text_argument(*native, 0);
        lowered.header = text_argument(*native, 1);
        lowered.alignment = std::max(lowered.alignment, static_cast<std::uint32_t>(integer_argument(*native, 2)));
    } else if (const Dummy dummy = dummy_of(definition); dummy != Dummy::No) {
        lowered.is_native = true;
        lowered.name = definition.file().type_def(definition.token).name;
        lowered.header = dummy == Dummy::Included ? "\"" + lowered.name + ".cu\"" : "";
    }
    if (type->category == Category::Struct ? !is_closure(*type) : type->is_users_class() && !is_closure(*type)) {
        describe_layout(type, record);
    }
}

const std::vector<PlacedField>& Layouts::fields_of(const ClrType* type) {
    lower(type);
    const Record& record = complete(type);
    if (record.refusal) {
        throw Refusal(*record.refusal);
    }
    return record.fields;
}

const PlacedField& Layouts::place_of(const FieldRef& field) {
    if (field.owner->category == Category::Struct || field.owner->category == Category::Class) {
        for (const PlacedField& placed : fields_of(field.owner)) {
            if (placed.source.definition == field.definition && !placed.is_opaque) {
                lower(field.type);
                return placed;
            }
        }
    }
    lower(field.owner);
    try {
        lower(field.type);
    } catch (const Refusal& refusal) {
        const std::string name = member_source_name(field.name);
        if (is_closure(*field.owner)) {
            refuse(refusal.problem == Problem::SharedCollection ? refusal.problem : Problem::Capture,
                   "The lambda captures '{}'. {}", name, refusal.message);
        }
        refuse(refusal.problem, "The field '{}' cannot go to a device. {}", name, refusal.message);
    }
    refuse(Problem::UnsupportedMember, "The field '{}' is not available on a device", display_name(field));
}

const ClrType* Layouts::class_of(const ir::Type* reference) const {
    const auto known = reference->is_pointer() ? sources_.find(reference->element) : sources_.end();
    return known != sources_.end() && has_instances(known->second) ? known->second : nullptr;
}

void Layouts::mark_classes(const std::set<const ClrType*>& met) {
    std::set<const ClrType*> bases;
    for (const ClrType* type : met) {
        for (const ClrType* base = types_.base_of(type); base; base = types_.base_of(base)) {
            bases.insert(base);
        }
    }
    for (auto& [type, record] : records_) {
        record.type->is_class = has_instances(type);
        const bool is_exact =
            record.type->is_class && met.contains(type) && !bases.contains(type) && !types_.is_exception(type);
        record.type->exact_id = is_exact ? ir::type_id(type->name) : 0;
    }
}

bool Layouts::is_object_reference(const ir::Type* type) const {
    return type->is_pointer() && (type->element == program_.types.object() || class_of(type));
}

TypeList Layouts::classes_in(TypeList types) {
    TypeList classes;
    std::set<const ClrType*> seen;
    while (!types.empty()) {
        const ClrType* type = types.back();
        types.pop_back();
        if (!seen.insert(type).second) {
            continue;
        }
        if (type->element || device_array_rank(*type) != 0) {
            types.push_back(type->element ? type->element : type->arguments[0]);
        } else if (type->is_users_class() || type->category == Category::Struct) {
            try {
                for (const PlacedField& placed : fields_of(type)) {
                    if (!placed.is_opaque) {
                        types.push_back(placed.source.type);
                    }
                }
            } catch (const Refusal&) {
                // It cannot reach a device, and code that uses it is refused where it does so.
                continue;
            }
            if (type->is_users_class()) {
                classes.push_back(type);
            }
        }
    }
    return classes;
}

ValueType Layouts::describe(const ClrType* type) {
    if (type->kind != ClrKind::Named) {
        const ir::Type* lowered = lower(type, true);
        return {type->kind == ClrKind::Array ? ValueKind::Opaque : ValueKind::UInt64, type->name, lowered->size,
                lowered->alignment};
    }
    // While a struct is laid out, one that it points to may have no size yet, and needs none.
    const ir::Type* lowered = depth_ == 0 ? lower(type) : lower(type, true);
    ValueKind kind = ValueKind::Opaque;
    if (type->category == Category::Primitive || type->category == Category::Enum) {
        kind = scalar_of(*types_.underlying(type)).value;
    } else if (type->category == Category::Struct) {
        kind = ValueKind::Struct;
    } else if (lowered->is_pointer()) {
        kind = ValueKind::Class;
    }
    return {kind, type->name, lowered->size, lowered->alignment};
}

Parameter Layouts::describe_parameter(const ClrType* type) {
    Parameter parameter{.declared_type = type->name};
    if (type->full_name == thread_type_name) {
        parameter.passing = Passing::Thread;
        return parameter;
    }
    const ClrType* value = type;
    if (type->primitive == ElementType::String) {
        value = types_.derived(ClrKind::Array, types_.primitive(ElementType::Char), 1);
    } else if (const std::uint8_t rank = device_array_rank(*type)) {
        value = types_.derived(ClrKind::Array, type->arguments[0], rank);
    }
    parameter.type = describe(value->element ? value->element : value);
    parameter.rank = static_cast<std::uint8_t>(value->rank);
    if (value->kind == ClrKind::Array) {
        parameter.passing = Passing::Array;
    } else if (value->element || parameter.type.kind == ValueKind::Class) {
        parameter.passing = Passing::Pointer;
    }
    return parameter;
}

void Layouts::describe_layout(const ClrType* type, Record& record) {
    const auto mark = mark_of(type->definition);
    TypeLayout layout{.type = describe(type),
                      .origin = type->definition.origin(),
                      .is_marked = mark.has_value(),
                      .dummy = mark.value_or(Mark{}).dummy,
                      .size = record.type->size};
    const TypeList ancestry = types_.ancestry(type);
    for (const PlacedField& placed : record.fields) {
        const bool is_inherited_standin = placed.source.owner != type && placed.source.owner->definition.is_standin();
        if (!placed.field || placed.is_opaque || is_inherited_standin || needs_loop(placed.source.type)) {
            continue;
        }
        const auto depth = std::ranges::find(ancestry, placed.source.owner) - ancestry.begin();
        const Parameter held =
            describe_parameter(placed.is_inline_array ? placed.source.type->element : placed.source.type);
        layout.fields.push_back({std::string(placed.source.name), placed.field->offset, held.passing, held.type,
                                 held.rank, placed.is_inline_array ? placed.field->count : 0,
                                 static_cast<std::uint32_t>(depth)});
    }
    record.type->layout = std::move(layout);
}

void Layouts::require_plain_data(const ClrType* type) {
    if ((!lower(type)->has_pointers && !needs_loop(type)) || type->kind == ClrKind::Pointer) {
        return;
    }
    if (type->category != Category::Struct || type->definition.is_standin()) {
        refuse(Problem::UnsupportedType, "A '{}' cannot be copied between the host and a device", display_name(*type));
    }
    for (const PlacedField& placed : fields_of(type)) {
        const ClrType* held = placed.is_inline_array ? placed.source.type->element : placed.source.type;
        if (held->category == Category::Struct && !placed.is_opaque) {
            require_plain_data(held);
        } else if (placed.is_opaque || (held->kind != ClrKind::Pointer && lower(held)->has_pointers)) {
            refuse(Problem::UnsupportedType,
                   "The struct '{}' cannot be copied between the host and a device, as its field '{}' is a '{}'",
                   display_name(*type), member_source_name(placed.source.name), display_name(*held));
        }
    }
}

} // namespace cudafy::clr
