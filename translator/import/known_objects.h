// What a request says of the objects that a lambda captures.
#pragma once

#include "import/context.h"

namespace cudafy::import {

// From a lambda's target. Each step is "DeclaringType::field", since a class and its base may have fields of one name.
using CapturePath = std::vector<std::string>;
std::string step_to(const FieldRef& field);

// What a delegate of the method is bound to: `this`, or an extension method's first argument.
FieldRef target_of(const Method& lambda);

struct KnownObject {
    // Null for null.
    const ClrType* type = nullptr;
    // The same for all the names of one object.
    std::size_t identity = 0;
    std::vector<std::int32_t> lower_bounds;
};

using KnownObjects = std::map<CapturePath, KnownObject>;

// For each lambda. It tells the context too, so it comes before their code is imported.
std::vector<KnownObjects> learn_objects(Context& context, const std::vector<const Method*>& lambdas,
                                        const std::vector<CapturedObject>& objects);

} // namespace cudafy::import
