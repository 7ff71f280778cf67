#include "import/known_objects.h"

#include "clr/source_names.h"

#include <algorithm>

namespace cudafy::import {
namespace {

FieldRef field_at(Context& context, FieldRef field, const CapturePath& path, const KnownObjects& objects) {
    for (auto step = path.begin(); step != path.end(); ++step) {
        const auto known = objects.find({path.begin(), step});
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

} // namespace

std::string step_to(const FieldRef& field) {
    return field.owner->full_name + "::" + std::string(field.name);
}

FieldRef target_of(const Method& lambda) {
    const Signature& signature = lambda.signature;
    return {.name = "this",
            .type = signature.has_this || signature.parameters.empty() ? lambda.owner : signature.parameters.front()};
}

std::vector<KnownObjects> learn_objects(Context& context, const std::vector<const Method*>& lambdas,
                                        const std::vector<CapturedObject>& objects) {
    std::vector<KnownObjects> all(lambdas.size());
    context.null_captures.clear();
    // A holder comes before what it holds.
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const CapturedObject& object = objects[i];
        const Method& lambda = *lambdas.at(object.lambda);
        KnownObject& known = all[object.lambda][object.path];
        known.identity = object.same_as < 0 ? i : static_cast<std::size_t>(object.same_as);
        if (object.type.empty()) {
            const FieldRef field = field_at(context, target_of(lambda), object.path, all[object.lambda]);
            context.null_captures.push_back({member_source_name(field.name), context.layouts.lower(field.type)});
        } else {
            known.type = context.types.resolve(*lambda.definition.assembly, metadata::parse_type_name(object.type));
            known.lower_bounds = object.lower_bounds;
            if (known.lower_bounds.empty()) {
                context.note_instance(known.type);
            }
        }
    }
    return all;
}

} // namespace cudafy::import
