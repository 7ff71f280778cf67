#include "import/graph.h"

#include "clr/source_names.h"
#include "import/known_objects.h"

#include <algorithm>

namespace cudafy::import {

namespace {

bool has_real_fields(const ClrType* type) {
    constexpr std::string_view carriers[] = {"System.ValueTuple`", "System.Nullable`",
                                             "System.Collections.Generic.KeyValuePair`"};
    return !type->definition.is_standin() || type->definition.has_attribute("Cudafy.StandIns", "FromHostAttribute") ||
           is_closure(*type) ||
           std::ranges::any_of(carriers, [&](std::string_view name) { return type->full_name.starts_with(name); });
}

} // namespace

void require_real_fields(const ClrType* type) {
    if (type->name == "System.Random") {
        refuse(Problem::SharedRandom, "A Random from the host cannot be shared by a loop's iterations");
    }
    if (!has_real_fields(type)) {
        refuse(Problem::Capture, "A '{}' cannot be copied to a device", display_name(*type));
    }
}

bool is_device_only(const FieldRef& field) {
    return field.definition.is_standin() && field.definition.has_attribute("Cudafy.StandIns", "DeviceOnlyAttribute");
}

GraphType* Graph::add_type(const ClrType* type) {
    GraphType*& known = described_[type];
    return known ? nullptr : known = &types_.emplace_back(GraphType{.name = type->name});
}

void Graph::add_value(const ClrType* type) {
    const ir::Type* lowered = context_.layouts.lower(type);
    if (context_.layouts.is_object_reference(lowered)) {
        if (type->category == Category::Class && !type->is_abstract()) {
            add_object(type);
        }
        return;
    }
    if (!type->is_value_type() && !lowered->is_array() && type->category != Category::Delegate) {
        refuse(Problem::Capture, "A '{}' cannot be copied to a device among objects", display_name(*type));
    }
    GraphType* described = add_type(type);
    if (!described) {
        return;
    }
    described->size = lowered->size;
    described->alignment = lowered->alignment;
    if (lowered->is_array()) {
        add_place(type->primitive == ElementType::String ? context_.types.primitive(ElementType::Char)
                  : type->element                        ? type->element
                                                         : type->arguments.at(0),
                  nullptr);
    } else if (type->is_value_type()) {
        described->is_plain = !lowered->has_pointers && !context_.layouts.needs_loop(type);
        if (!described->is_plain) {
            add_fields(type, *described);
        }
    }
}

void Graph::add_place(const ClrType* type, const ir::Field* field) {
    if (const ir::Type* lowered = context_.layouts.lower(type); lowered->has_pointers) {
        places_.insert(lowered);
        fields_.insert(field);
    }
    add_value(type);
}

void Graph::add_object(const ClrType* type) {
    if (!type->definition && type->full_name.starts_with("System.Linq.")) {
        refuse(Problem::Capture,
               "A LINQ query that has not run yet cannot be copied to a device, but its ToArray() can");
    }
    if (!add_once(objects_, type)) {
        return;
    }
    if (!is_closure(*type)) {
        context_.root.note_class(type);
    }
    if (type->is_value_type() || type->kind == ClrKind::Array || type->primitive == ElementType::String ||
        type->category == Category::Delegate) {
        add_value(type);
    } else if (GraphType* described = add_type(type); context_.layouts.has_instances(type)) {
        const ir::Type* instance = context_.layouts.lower(type)->element;
        described->alignment = instance->alignment;
        add_fields(type, *described);
    }
    described_.at(type)->id = ir::type_id(type->name);
}

// A struct may be copied whole, so it keeps all of its fields.
void Graph::add_fields(const ClrType* type, GraphType& described) {
    Layouts& layouts = context_.layouts;
    for (const PlacedField& own : layouts.fields_of(type)) {
        // An inherited field is known by its place in the class that declares it.
        const ir::Field* field = own.field && !own.is_opaque ? layouts.place_of(own.source).field : nullptr;
        const bool comes_along =
            field && type->is_value_type() &&
            (!field->type->has_pointers || (own.source.type->is_value_type() && has_real_fields(own.source.type)));
        const bool is_used = comes_along || uses_.fields.contains(field);
        if (own.field && is_used && !type->is_value_type()) {
            described.size = std::max(described.size, own.field->offset + own.field->size());
        }
        if (!own.field || is_device_only(own.source) || !(is_used || type->is_value_type())) {
            continue;
        }
        require_real_fields(own.source.owner);
        if (own.field->count != 0) {
            refuse(Problem::Capture, "The array in '{}' cannot be copied to a device among objects",
                   display_name(own.source));
        }
        described.fields.push_back({step_to(own.source), own.field->offset, is_used});
        try {
            if (is_used) {
                add_place(own.source.type, field);
            }
        } catch (Refusal& refusal) {
            refusal.message = fmt::format("It reaches '{}'. {}", display_name(own.source), refusal.message);
            throw;
        }
    }
}

bool Graph::has_object_of(const ClrType* base) const {
    return std::ranges::any_of(objects_, [&](const ClrType* type) { return context_.types.is_assignable(type, base); });
}

bool Graph::fits(const ClrType* type, const ir::Type* place) const {
    if (context_.layouts.is_object_reference(place)) {
        const ClrType* held = context_.layouts.class_of(place);
        return !type->is_value_type() && !is_closure(*type) && (!held || context_.types.is_assignable(type, held));
    }
    return place == context_.layouts.lower(type) ||
           (!place->is_native && std::ranges::any_of(place->fields, [&](const ir::Field& field) {
               return field.type->has_pointers && fits(type, field.type);
           }));
}

bool Graph::may_receive(const ClrType* type) const {
    return std::ranges::any_of(uses_.stores, [&](const Uses::Store& store) {
        return (store.field ? fields_.contains(store.field) : places_.contains(store.type)) && fits(type, store.type);
    });
}

void Graph::describe(ir::Function& loop, FunctionInfo& info) const {
    info.graph.assign(types_.begin(), types_.end());
    loop.graph_slots = places_;
}

} // namespace cudafy::import
