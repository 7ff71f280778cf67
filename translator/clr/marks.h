// Our attributes, which are matched by namespace and name from any assembly.
#pragma once

#include "clr/assemblies.h"

namespace cudafy::clr {

// The values of eCudafyType.
enum class Role : std::uint8_t { Auto, Device, Global, Struct, Constant };

struct Mark {
    Role role = Role::Auto;
    Dummy dummy = Dummy::No;
};

// From [Cudafy] or [CudafyDummy].
std::optional<Mark> mark_of(const Definition& definition);

inline Dummy dummy_of(const Definition& definition) {
    return mark_of(definition).value_or(Mark{}).dummy;
}

// An argument of an attribute, or `otherwise` if its constructor has none there.
std::int64_t integer_argument(const metadata::AttributeArguments& arguments, std::size_t index,
                              std::int64_t otherwise = 0);
std::string text_argument(const metadata::AttributeArguments& arguments, std::size_t index);

} // namespace cudafy::clr
