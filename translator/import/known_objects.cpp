#include "import/known_objects.h"

#include "clr/source_names.h"

#include <algorithm>

namespace cudafy::import {
namespace {

constexpr std::string_view static_prefix = "static ";

const ClrType* type_named(Context& context, const Method& lambda, std::string_view name) {
    return context.types.resolve(*lambda.definition.assembly, metadata::parse_type_name(name));
}

FieldRef static_at(Context& context, const Method& lambda, std::string_view step) {
    const std::size_t split = step.rfind("::");
    const ClrType* owner = type_named(context, lambda, step.substr(static_prefix.size(), split - static_prefix.size()));
    const Definition& type = owner->definition;
    for (const Token member :
         type ? type.file().find_members(type.token, step.substr(split + 2)) : std::vector<Token>()) {
        if (member.table() == metadata::Table::Field) {
            return context.members.field(owner, {type.assembly, member});
        }
    }
    refuse(Problem::Capture, "There is no {} to capture", step);
}

FieldRef field_at(Context& context, const Method& lambda, const CapturePath& path,
                  const std::map<CapturePath, KnownObject>& objects) {
    FieldRef field = target_of(lambda);
    for (auto step = path.begin(); step != path.end(); ++step) {
        const auto known = objects.find({path.begin(), step});
        if (step->starts_with(static_prefix)) {
            field = static_at(context, lambda, *step);
            continue;
        }
        if (known != objects.end() && known->second.method) {
            field = target_of(*known->second.method);
            continue;
        }
        const ClrType* holder = known != objects.end() && known->second.type ? known->second.type : field.type;
        const std::vector<PlacedField>& fields = context.layouts.fields_of(holder);
        const auto found =
            std::ranges::find(fields, *step, [](const PlacedField& placed) { return step_to(placed.source); });
        if (found == fields.end()) {
            refuse(Problem::Capture, "A '{}' has no field '{}' to capture", display_name(*holder), *step);
        }
        field = found->source;
    }
    return field;
}

const Method* method_of(Context& context, const Method& lambda, const ClrType* owner, const CapturedObject& object) {
    TypeList types;
    for (const std::string& name : object.method_arguments) {
        types.push_back(type_named(context, lambda, name));
    }
    const Definition& type = owner->definition;
    const Method* found = nullptr;
    for (const Token member :
         type && !type.is_standin() ? type.file().find_members(type.token, object.method) : std::vector<Token>()) {
        if (member.value == object.method_token) {
            types.resize(std::min<std::size_t>(type.file().generic_param_count(member), types.size()));
            return context.members.method(owner, {type.assembly, member}, types);
        }
    }
    for (const bool has_this : {false, true}) {
        found = found || types.empty()
                    ? found
                    : context.members.find(owner, object.method,
                                           {has_this, 0, types.front(), {types.begin() + 1, types.end()}});
    }
    if (!found) {
        refuse(Problem::Capture, "The loop reaches a delegate of '{}.{}', which is not available on a device",
               display_name(*owner), member_source_name(object.method));
    }
    return found;
}

} // namespace

std::string step_to(const FieldRef& field) {
    // C# cannot spell the real one's name.
    const bool is_cell = field.owner->full_name == "Microsoft.FSharp.Core.FSharpRef`1";
    return field.owner->full_name + "::" + std::string(is_cell ? "contents@" : field.name);
}

std::string step_to_static(const FieldRef& field) {
    return fmt::format("{}{}, {}::{}", static_prefix, field.owner->name, field.definition.origin().assembly,
                       field.name);
}

FieldRef target_of(const Method& lambda) {
    const Signature& signature = lambda.signature;
    return {.name = "this",
            .type = signature.has_this || signature.parameters.empty() ? lambda.owner : signature.parameters.front()};
}

KnownObjects learn_objects(Context& context, const std::vector<const Method*>& lambdas,
                           const std::vector<CapturedObject>& objects) {
    KnownObjects all{{lambdas.size(), std::map<CapturePath, KnownObject>()}};
    context.null_captures.clear();
    // A holder comes before what it holds.
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const CapturedObject& object = objects[i];
        const Method& lambda = *lambdas.at(object.lambda);
        KnownObject& known =
            object.path == CapturePath{"*"} ? all.in_graph.emplace_back() : all.captured[object.lambda][object.path];
        known = {.identity = object.same_as < 0 ? i : static_cast<std::size_t>(object.same_as),
                 .lower_bounds = object.lower_bounds,
                 .method_number = object.method_number,
                 .is_in_graph = object.is_in_graph};
        if (object.type.empty()) {
            const FieldRef field = field_at(context, lambda, object.path, all.captured[object.lambda]);
            context.null_captures.push_back({member_source_name(field.name), context.layouts.lower(field.type)});
            continue;
        }
        known.type = type_named(context, lambda, object.type);
        if (!object.method.empty()) {
            known.method = method_of(context, lambda, known.type, object);
        } else if (context.layouts.has_instances(known.type) && !is_closure(*known.type)) {
            context.root.note_class(known.type);
        }
    }
    return all;
}

} // namespace cudafy::import
