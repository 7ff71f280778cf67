#include "import/statics.h"

#include "clr/marks.h"
#include "clr/source_names.h"

#include <cmath>

namespace cudafy::import {
namespace {

// A `let` of a module or a class, which the compiler may leave writable for its own initialiser.
bool is_fsharp_constant(const FieldRef& field) {
    const std::size_t mark = field.name.find('@');
    if (mark == std::string_view::npos || mark + 1 == field.name.size()) {
        return false;
    }
    // A `let mutable` has a setter, in a class that the field does not name.
    const std::string setter = "set_" + std::string(field.name.substr(0, mark));
    const metadata::Assembly& file = field.definition.file();
    for (const Token method : file.rows(metadata::Table::MethodDef)) {
        if (const metadata::MethodDef row = file.method_def(method); row.is_static() && row.name == setter) {
            return false;
        }
    }
    return true;
}

} // namespace

InitialValue Statics::initial_value(const FieldRef& field) {
    if (const auto literal = field.definition.file().constant(field.definition.token)) {
        const auto bytes = literal->value.bytes();
        return {.bytes = std::vector(bytes.begin(), bytes.end())};
    }
    auto values = initializers_.find(field.owner);
    if (values == initializers_.end()) {
        values = initializers_
                     .emplace(field.owner, read_static_initializer(*field.owner, types_, members_, layouts_, program_))
                     .first;
    }
    const auto known = values->second.find(field.definition.token);
    return known != values->second.end() && known->second.lengths.size() == field.type->rank ? known->second
                                                                                             : InitialValue{};
}

void Statics::take_live_lengths(const FieldRef& field, InitialValue& initial) {
    const bool is_settled = initial.bytes && field.definition.file().field(field.definition.token).is_init_only();
    if (!request_.live_lengths || is_settled || field.definition.is_standin()) {
        return;
    }
    const auto live = request_.live_lengths(
        {field.definition.file().path(), field.owner->name, std::string(field.name), field.definition.token.value, {}});
    if (live && live->size() == field.type->rank && *live != initial.lengths) {
        initial = {.lengths = *live};
    }
}

VariableInfo Statics::describe(const FieldRef& field, bool is_jagged) {
    const auto mark = mark_of(field.definition);
    const ClrType* held = field.type;
    while (held->kind == ClrKind::Array && (held == field.type || is_jagged)) {
        held = held->element;
    }
    if (is_jagged && held->primitive == ElementType::String) {
        held = types_.primitive(ElementType::Char);
    }
    layouts_.require_plain_data(held);
    return {.name = member_source_name(field.name),
            .field_name = std::string(field.name),
            .origin = {field.owner->name, field.definition.origin().assembly},
            .type = layouts_.describe(held),
            .rank = static_cast<std::uint8_t>(field.type->rank),
            .is_marked = mark.has_value(),
            .dummy = mark.value_or(Mark{}).dummy};
}

// C has no constant expression for a NaN or an infinity that every compiler takes, so such a table holds their bits.
ir::Expr* Statics::pointer_to_data(ir::Global& global) {
    const ir::Type* element = global.type;
    for (std::size_t at = 0; element->is_float() && at < global.data.size(); at += element->size) {
        if (!std::isfinite(build_.from_bytes(element, std::span(global.data).subspan(at))->real())) {
            global.type = ir::integer_type(element->size, false);
        }
    }
    return build_.pointer_cast(element, build_.address_of(&global));
}

Statics::Static Statics::make_dummy(const FieldRef& field, InitialValue& initial) {
    if (!initial.bytes || (field.type->category != Category::Primitive && field.type->category != Category::Enum)) {
        refuse(Problem::LiteralNeeded, "The dummy field '{}' is not a number with a literal value",
               display_name(field));
    }
    return {nullptr, build_.from_bytes(layouts_.lower(field.type), *initial.bytes)};
}

// The rows lie end to end in one table, and a second one points into it.
Statics::Static Statics::make_jagged(const FieldRef& field, const InitialValue& initial) {
    const ir::Type* type = layouts_.lower(field.type);
    const std::string name = member_source_name(field.name);
    ir::Global& items = *program_.new_global();
    items = {.name = name + "Items",
             .qualified_name = identifier_of(*field.owner) + "_" + name + "Items",
             .type = type->element->element,
             .storage = ir::Storage::Device,
             .is_const = field.definition.is_standin()};
    ir::Global& rows = *program_.new_global();
    rows = {.name = name,
            .type = type->element,
            .storage = ir::Storage::Device,
            .count = static_cast<std::uint32_t>(initial.rows.size()),
            .is_const = true,
            .rows_of = &items};
    for (const std::vector<std::uint8_t>& row : initial.rows) {
        items.data.insert(items.data.end(), row.begin(), row.end());
        rows.row_lengths.push_back(static_cast<std::uint32_t>(row.size() / items.type->size));
    }
    // One more, since C has no empty arrays.
    items.data.resize(items.data.size() + items.type->size);
    items.count = static_cast<std::uint32_t>(items.data.size() / items.type->size);
    if (!items.is_const) {
        VariableInfo& info = items.info.emplace(describe(field, true));
        info.lengths = {static_cast<std::int32_t>(items.count)};
        info.row_lengths.assign(rows.row_lengths.begin(), rows.row_lengths.end());
    }
    pointer_to_data(items);
    return {&rows, build_.make(ir::Op::MakeStruct, type, {build_.address_of(&rows), build_.integer(rows.count)})};
}

Statics::Static Statics::make(const FieldRef& field) {
    const auto mark = mark_of(field.definition);
    const metadata::Field row = field.definition.file().field(field.definition.token);
    field.definition.assembly->is_used = true;
    if (!mark && !row.is_init_only() && !is_fsharp_constant(field)) {
        refuse(Problem::MutableStatic, "The static field '{}' can change on the host, where a device cannot see it",
               display_name(field));
    }
    const ir::Type* type = layouts_.lower(field.type);
    InitialValue initial = initial_value(field);
    if (mark && mark->dummy != Dummy::No) {
        return make_dummy(field, initial);
    }
    if (initial.text && field.type->primitive == ElementType::String) {
        return {nullptr, build_.string(*initial.text)};
    }
    if (!mark && initial.bytes && (type->is_integral() || type->is_float())) {
        return {nullptr, build_.from_bytes(type, *initial.bytes)};
    }
    if (!mark && !initial.rows.empty()) {
        if (type->rank != 1 || type->element->rank != 1) {
            invalid_il("a static field is given an array of another type");
        }
        return make_jagged(field, initial);
    }
    if (field.type->category == Category::Delegate || (field.type->rank != 0 && type->element->is_array())) {
        refuse(Problem::UnsupportedType,
               "The static field '{}' is a '{}' whose value is not written out in its initialiser", display_name(field),
               display_name(*field.type));
    }
    VariableInfo info = describe(field);
    std::int64_t count = 1;
    if (field.type->rank != 0) {
        take_live_lengths(field, initial);
        if (initial.lengths.empty()) {
            refuse(Problem::RunTimeFact, "The static array '{}' {}", display_name(field),
                   request_.live_lengths ? "is null" : "gets its size when the program runs");
        }
        for (const std::int32_t length : initial.lengths) {
            count *= length;
        }
    }
    info.lengths = initial.lengths;
    info.needs_live_value = !initial.bytes && count != 0;
    if (type->is_void() || (info.needs_live_value && field.definition.is_standin())) {
        refuse(Problem::UnsupportedMember, "The static field '{}' of the framework has no literal value",
               display_name(field));
    }
    // A readonly field does not keep the program from changing its array's elements.
    const bool is_const = !mark && !info.needs_live_value && (count == 0 || field.definition.is_standin());
    ir::Global& global = *program_.new_global();
    global = {.name = info.name,
              .qualified_name = identifier_of(*field.owner) + "_" + info.name,
              .type = field.type->rank != 0 ? type->element : type,
              .storage = mark ? ir::Storage::Constant : ir::Storage::Device,
              .count = field.type->rank != 0 ? static_cast<std::uint32_t>(std::max<std::int64_t>(count, 1)) : 0,
              .alignment = field.type->rank != 0 ? ir::array_alignment(type->element) : 0,
              .data = initial.bytes.value_or(std::vector<std::uint8_t>()),
              .is_const = is_const && initial.bytes};
    if (!global.data.empty() && global.data.size() != static_cast<std::size_t>(count) * global.type->size) {
        invalid_il("a static field's initialiser does not fit its type");
    }
    if (!is_const) {
        global.info = std::move(info);
    }
    if (type->is_array()) {
        arrays.push_back({display_name(field), &global, type, initial.is_its_own});
    }
    std::vector<ir::Expr*> parts{pointer_to_data(global)};
    for (const std::int32_t length : initial.lengths) {
        parts.push_back(build_.integer(length));
    }
    return {&global, field.type->rank != 0 ? build_.array(type, parts) : build_.load(parts[0])};
}

const Statics::Static& Statics::find(const FieldRef& field) {
    const auto key = std::pair(field.owner, field.definition);
    const auto known = statics_.find(key);
    return known != statics_.end() ? known->second : statics_.emplace(key, make(field)).first->second;
}

bool Statics::needs_capture(const FieldRef& field, bool all_arrays) {
    if (mark_of(field.definition) || field.definition.is_standin()) {
        return false;
    }
    if (all_arrays && field.type->kind == ClrKind::Array) {
        return true;
    }
    try {
        find(field);
        return false;
    } catch (const Refusal& refusal) {
        return refusal.problem == Problem::MutableStatic || refusal.problem == Problem::UnsupportedType ||
               (refusal.problem == Problem::RunTimeFact && request_.live_lengths);
    }
}

ir::Expr* Statics::value_of(const FieldRef& field) {
    return build_.clone(find(field).value);
}

const Method* Statics::delegate_target(const FieldRef& field) {
    const bool is_fixed = field.type->category == Category::Delegate &&
                          field.definition.file().field(field.definition.token).is_init_only();
    return is_fixed ? initial_value(field).target : nullptr;
}

ir::Expr* Statics::empty_array(const ClrType* element) {
    const ir::Type* type = layouts_.lower(types_.derived(ClrKind::Array, element, 1));
    ir::Global*& global = empty_arrays_[element];
    if (!global) {
        *(global = program_.new_global()) = {.name = "empty",
                                             .qualified_name = "Array_Empty",
                                             .type = type->element,
                                             .storage = ir::Storage::Device,
                                             .count = 1,
                                             .has_no_elements = true};
        arrays.push_back({"Array.Empty", global, type, true});
    }
    return build_.array(type, {build_.address_of(global)});
}

ir::Expr* Statics::address_of(const FieldRef& field) {
    const ir::Expr* value = find(field).value;
    return value->op == ir::Op::Load ? build_.clone(value->operands[0]) : nullptr;
}

std::pair<ir::Expr*, std::uint32_t> Statics::data_of(const FieldRef& field, const ir::Type* element) {
    const Definition& definition = field.definition;
    if (!definition || !definition.file().field(definition.token).has_rva() ||
        !(element->is_integral() || element->is_float())) {
        invalid_il("an initialiser has no data");
    }
    auto& known = data_[{definition, element}];
    if (!known.first) {
        const std::uint32_t count = layouts_.lower(field.type)->size / element->size;
        const auto bytes = definition.file().field_data(definition.token, std::size_t{count} * element->size);
        ir::Global& global = *program_.new_global();
        global = {.name = "table",
                  .type = element,
                  .storage = ir::Storage::Device,
                  .count = std::max(count, 1U),
                  .alignment = ir::array_alignment(element),
                  .data = {bytes.begin(), bytes.end()},
                  .is_const = true};
        known = {pointer_to_data(global), count};
    }
    return {build_.clone(known.first), known.second};
}

void Statics::declare_marked(const FieldRef& field) {
    if (!field.owner->arguments.empty() || field.type->is_open) {
        return;
    }
    const bool is_dummy = dummy_of(field.definition) != Dummy::No;
    try {
        const Static& known = find(field);
        if (known.global) {
            program_.marked_globals.push_back(known.global);
        } else if (is_dummy) {
            program_.defines.push_back({member_source_name(field.name), known.value});
            program_.manifest.variables.push_back(describe(field));
        }
    } catch (const Refusal& refusal) {
        // Code that reads the field is refused where it does so.
        if (is_dummy) {
            throw;
        }
        if (refusal.problem == Problem::RunTimeFact) {
            program_.manifest.variables.push_back(describe(field));
        }
    }
}

} // namespace cudafy::import
