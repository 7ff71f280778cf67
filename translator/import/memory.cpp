#include "import/memory.h"

#include "clr/source_names.h"
#include "import/references.h"
#include "import/shared_state.h"

namespace cudafy::import {
namespace {

using ir::Expr;
using ir::Op;
using ir::Type;

Expr* address_of_field(Writer& writer, const PlacedField& placed, const Value& object) {
    const Type* owner = writer.lower(placed.source.owner);
    require_instance(writer, placed.source.owner, object);
    if (Expr* shared = shared_variable(writer, placed.source)) {
        return shared;
    }
    require_copied(writer, placed.source);
    Expr* address = nullptr;
    if (!object.is_runtime() || object.expr->type != owner || owner->is_pointer()) {
        address = writer.read_pointer(object, owner->is_pointer() ? owner->element : owner);
    } else {
        // The elements of a ByValArray are those of the struct that was read, not of our copy.
        address = object.place ? writer.build.clone(object.place) : writer.copy_to_memory(object);
    }
    return writer.build.field_address(address, *placed.field);
}

Value inline_array(Writer& writer, const PlacedField& placed, const Value& object) {
    return writer.hold(
        writer.build.make(Op::MakeStruct, writer.lower(placed.source.type),
                          {address_of_field(writer, placed, object), writer.build.integer(placed.field->count)}));
}

Expr* read_index(Writer& writer, const Value& index) {
    Expr* expr = writer.read(index);
    return expr->type->size <= 4 ? writer.read_as(index, ir::int_type()) : writer.read_as(index, ir::long_type());
}

Value new_array(Writer& writer, const Type* type, Expr* storage, std::string* name, std::span<const Value> lengths) {
    ir::Builder& build = writer.build;
    std::vector<Expr*> parts{storage};
    for (const Value& length : lengths) {
        parts.push_back(writer.read_as(length, ir::int_type()));
    }
    // Each length goes to the Reserve as it is, so that a negative one or an overflow is seen.
    writer.add({.kind = ir::StatementKind::Reserve,
                .address = build.clone(storage),
                .value = build.clone(build.array(type, parts))});
    Value array = writer.hold(build.array(type, parts));
    array.storage_name = name;
    return array;
}

const Type* array_type(Writer& writer, const ClrType* element, std::size_t rank) {
    return writer.lower(writer.context.types.derived(ClrKind::Array, element, static_cast<std::uint32_t>(rank)));
}

Value new_variable_array(Writer& writer, const Type* type, std::span<const Value> lengths, std::uint32_t alignment) {
    for (const Value& length : lengths) {
        const Expr* number = writer.read(length);
        const Type* wide = ir::integer_type(std::max(number->type->size, 4U), false);
        writer.require(
            writer.build.binary(Op::LessOrEqual, writer.read_as(length, wide), writer.build.constant(wide, INT32_MAX)),
            writer.site(alignment != 0 ? "System.StackOverflowException" : "System.OverflowException"));
    }
    ir::Variable* storage = writer.new_variable(type->element, "buffer");
    storage->count = 1;
    storage->alignment = alignment;
    writer.assign(storage, writer.build.zero(storage->type), ir::Zeroing::Fresh);
    return new_array(writer, type, writer.build.address_of(storage), &storage->name, lengths);
}

} // namespace

bool caches_delegate(const FieldRef& field) {
    return field.type->category == Category::Delegate &&
           (field.name.starts_with("<>9__") || field.name.starts_with("CS$<>9__") || field.name.starts_with("$I") ||
            field.owner->full_name.ends_with("+<>O") || field.owner->full_name.find(">O__") != std::string::npos);
}

Value cached_delegate(const Writer& writer, const FieldRef& field) {
    const auto known = writer.cached_delegates.find(field.definition);
    return known != writer.cached_delegates.end() ? known->second : Value{Value::Kind::Null};
}

Value load_from(Writer& writer, Expr* address, Access access) {
    const Type* type = address->type->element;
    if (type->is_void()) {
        return {Value::Kind::Erased};
    }
    if (access.is_volatile && !type->is_struct()) {
        return writer.hold(writer.intrinsic(ir::Intrinsic::LoadAcquire, type, {address}));
    }
    if (access.is_unaligned) {
        return writer.hold(writer.intrinsic(ir::Intrinsic::LoadUnaligned, type, {address}));
    }
    const Value place = writer.hold(address);
    Value value = writer.hold(writer.build.load(writer.read(place)));
    value.place = type->is_struct() ? place.expr : nullptr;
    return value;
}

void store_to(Writer& writer, Expr* address, const Value& value, Access access) {
    const Type* type = address->type->element;
    if (type->is_void()) {
        return;
    }
    // The store stays, since it may be refused for reasons of its own.
    Expr* stored =
        value.kind == Value::Kind::Poison ? writer.build.make(Op::Unknown, type, {}) : writer.read_as(value, type);
    if (access.is_volatile && !type->is_struct()) {
        writer.hold(writer.intrinsic(ir::Intrinsic::StoreRelease, ir::void_type(), {address, stored}));
    } else if (access.is_unaligned) {
        writer.hold(writer.intrinsic(ir::Intrinsic::StoreUnaligned, ir::void_type(), {address, stored}));
    } else {
        writer.store(address, stored);
    }
}

Expr* address_as(Writer& writer, const Value& address, const Type* named) {
    Expr* pointer = writer.read(address);
    const Type* own = pointer->type->is_pointer() ? pointer->type->element : nullptr;
    if (own &&
        (!named || (named->is_integer() && own->size == named->size && (own->is_integral() || own->is_pointer())))) {
        return pointer;
    }
    if (!named) {
        refuse_use(address);
    }
    return writer.read_pointer(address, named);
}

Value load_field(Writer& writer, const FieldRef& field, const Value& object, Access access) {
    if (caches_delegate(field)) {
        return cached_delegate(writer, field);
    }
    // It is never that of the current thread; see CurrentManagedThreadId.
    if (field.name == "<>l__initialThreadId" || field.name == "$InitialThreadId") {
        return writer.hold(writer.build.integer(0));
    }
    const PlacedField& placed = writer.context.layouts.place_of(field);
    if (!placed.field) {
        return {Value::Kind::Erased};
    }
    if (placed.is_inline_array) {
        return inline_array(writer, placed, object);
    }
    if (object.is_runtime() && object.expr->type->is_struct() && placed.field->count == 0) {
        Value value =
            writer.hold(writer.build.member(writer.read_as(object, writer.lower(field.owner)), *placed.field));
        value.place =
            object.place && placed.field->type->is_struct() ? address_of_field(writer, placed, object) : nullptr;
        return value;
    }
    return load_from(writer, address_of_field(writer, placed, object), access);
}

Value field_address(Writer& writer, const FieldRef& field, const Value& object) {
    const PlacedField& placed = writer.context.layouts.place_of(field);
    if (!placed.field) {
        return writer.hold(writer.build.zero(writer.context.program.types.pointer_to(ir::void_type())));
    }
    if (placed.is_inline_array) {
        refuse(Problem::UnsupportedMember, "The array '{}' lies inside its struct, so it cannot be passed by ref",
               display_name(field));
    }
    return writer.hold(address_of_field(writer, placed, object));
}

void store_field(Writer& writer, const FieldRef& field, const Value& object, const Value& value, Access access) {
    if (caches_delegate(field)) {
        writer.cached_delegates[field.definition] = value;
        return;
    }
    const PlacedField& placed = writer.context.layouts.place_of(field);
    if (!placed.field) {
        return;
    }
    Expr* address = address_of_field(writer, placed, object);
    if (!placed.is_inline_array) {
        return store_to(writer, address, value, access);
    }
    std::vector<Expr*> source;
    writer.append_argument(source, value, writer.lower(field.type));
    writer.hold(writer.intrinsic(ir::Intrinsic::CopyElements, ir::void_type(),
                                 {address, writer.build.integer(placed.field->count), source[0], source[1]}));
}

Value element_address(Writer& writer, const Value& array, std::span<const Value> indices) {
    const Type* type = writer.read_array(array)->type;
    if (type->rank != indices.size()) {
        invalid_il("an array has the wrong number of indices");
    }
    require_array(writer, array);
    std::vector<Expr*> operands{writer.build.member(writer.read(array), 0)};
    for (std::size_t dimension = 0; dimension < indices.size(); ++dimension) {
        Expr* index = read_index(writer, indices[dimension]);
        Expr* start = writer.build.convert(index->type, writer.build.lower_bound(writer.read(array), dimension));
        operands.push_back(writer.build.binary(Op::Subtract, index, start));
    }
    for (std::size_t part = 1; part <= type->rank; ++part) {
        operands.push_back(writer.build.member(writer.read(array), part));
    }
    ir::Site site = writer.site("System.IndexOutOfRangeException");
    site.has_index = site.only_with_checks = true;
    Expr* element = writer.context.program.new_expr(Op::Element, operands[0]->type, operands);
    element->site = writer.context.program.keep(std::move(site));
    return writer.hold(writer.build.fold(element));
}

Expr* total_length(Writer& writer, const Value& array) {
    Expr* length = writer.build.member(writer.read_array(array), 1);
    for (std::size_t part = 2; part <= array.expr->type->rank; ++part) {
        length = writer.build.binary(Op::Multiply, length, writer.build.member(writer.read(array), part));
        length->cannot_wrap = length->op == Op::Multiply;
    }
    return length;
}

Expr* upper_bound(Writer& writer, const Value& array, std::size_t dimension) {
    ir::Builder& build = writer.build;
    Expr* last = build.binary(Op::Subtract, build.member(writer.read_array(array), dimension + 1), build.integer(1));
    last->cannot_wrap = last->op == Op::Subtract;
    return build.binary(Op::Add, last, build.lower_bound(writer.read(array), dimension));
}

Value new_local_array(Writer& writer, const ClrType* element, std::span<const Value> lengths) {
    constexpr std::int64_t max_objects = 1024;
    const bool is_list = (element->primitive == ElementType::Object || element->primitive == ElementType::String) &&
                         lengths.size() == 1 && lengths[0].is_constant() && lengths[0].expr->bits >= 0 &&
                         lengths[0].expr->bits <= max_objects;
    Value array = is_list && element->primitive == ElementType::Object
                      ? Value{Value::Kind::Objects}
                      : new_variable_array(writer, array_type(writer, element, lengths.size()), lengths, 0);
    if (is_list) {
        array.items = std::make_shared<Values>(lengths[0].expr->bits, Value{Value::Kind::Null});
    }
    return array;
}

Value new_array_of(Writer& writer, const Type* type, std::span<const Value> lengths) {
    return new_variable_array(writer, type, lengths, 0);
}

Value array_of_items(Writer& writer, const Value& objects) {
    const Value length = writer.hold(writer.build.integer(std::ssize(*objects.items)));
    const Value array =
        new_array_of(writer, writer.context.program.types.array_of(writer.object_type(), 1), {&length, 1});
    for (std::int64_t index = 0; const Value& item : *objects.items) {
        const Value position = writer.hold(writer.build.integer(index++));
        if (item.kind != Value::Kind::Null) {
            store_to(writer, writer.read(element_address(writer, array, {&position, 1})), item);
        }
    }
    return array;
}

Value new_shared_array(Writer& writer, const ClrType* element, std::span<const Value> lengths, std::string name) {
    const Type* type = array_type(writer, element, lengths.size());
    ir::Global& storage = *writer.context.program.new_global();
    storage = {.name = std::move(name),
               .type = type->element,
               .storage = ir::Storage::Shared,
               .alignment = ir::array_alignment(type->element)};
    return new_array(writer, type, writer.build.address_of(&storage), &storage.name, lengths);
}

Value allocate_on_stack(Writer& writer, const Value& bytes) {
    constexpr std::uint32_t stack_alignment = 16;
    const Type* type = writer.context.program.types.array_of(ir::scalar_type(ir::TypeKind::UInt8), 1);
    return writer.hold(
        writer.build.member(writer.read(new_variable_array(writer, type, {&bytes, 1}, stack_alignment)), 0));
}

} // namespace cudafy::import
