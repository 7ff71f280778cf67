// What a request says of the objects that a loop captures.
#pragma once

#include "import/context.h"

namespace cudafy::import {

// See CapturedObject::path. A field's step has its declaring type, since a class and its base may have fields of one
// name.
using CapturePath = std::vector<std::string>;
std::string step_to(const FieldRef& field);
std::string step_to_static(const FieldRef& field);
inline constexpr const char* step_to_target = "Target";

// What a delegate of the method is bound to: `this`, or an extension method's first argument.
FieldRef target_of(const Method& lambda);

struct KnownObject {
    // Null for null. Of a delegate, the type that declares its method.
    const ClrType* type = nullptr;
    // The same for all the names of one object.
    std::size_t identity = 0;
    std::vector<std::int32_t> lower_bounds;
    const Method* method = nullptr;
    std::uint32_t method_number = 0;
    bool is_in_graph = false;
};

struct KnownObjects {
    // For each lambda.
    std::vector<std::map<CapturePath, KnownObject>> captured;
    // One of each class and method that the graph holds, where its declarations do not say so.
    std::vector<KnownObject> in_graph;
};

// It tells the context too, so it comes before the lambdas' code is imported.
KnownObjects learn_objects(Context& context, const std::vector<const Method*>& lambdas,
                           const std::vector<CapturedObject>& objects);

} // namespace cudafy::import
