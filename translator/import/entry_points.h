// Makes the roots of a program out of marked methods, and says what the host needs to know of each.
#pragma once

#include "import/context.h"

namespace cudafy::import {

// A kernel, a device function or a dummy, as its attribute and signature say. `is_asked_for` makes it a kernel.
void add_entry_point(Context& context, const Method& method, bool is_asked_for);

// A kernel whose delegate parameters are bound to these lambdas. It takes what they capture in their place.
// `objects` is as in KernelRequest.
void add_lambda_kernel(Context& context, const Method& kernel, const std::vector<const Method*>& lambdas,
                       const std::vector<CapturedObject>& objects);

// Without its parameters.
FunctionInfo describe_function(const Method& method);
// Refuses a parameter that the host cannot pass.
void require_launchable(Context& context, const ClrType* type);
// A root that only refuses, so that this refusal is reported with all the others.
void add_refused_root(Context& context, const Method& method, const Refusal& refusal);

} // namespace cudafy::import
