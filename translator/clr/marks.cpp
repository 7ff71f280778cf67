#include "clr/marks.h"

namespace cudafy::clr {

std::int64_t integer_argument(const metadata::AttributeArguments& arguments, std::size_t index,
                              std::int64_t otherwise) {
    return index < arguments.fixed.size() ? arguments.fixed[index].integer : otherwise;
}

std::string text_argument(const metadata::AttributeArguments& arguments, std::size_t index) {
    return index < arguments.fixed.size() ? arguments.fixed[index].text : std::string();
}

std::optional<Mark> mark_of(const Definition& definition) {
    if (const auto dummy = definition.attribute("Cudafy", "CudafyDummyAttribute")) {
        return Mark{static_cast<Role>(integer_argument(*dummy, 0)),
                    integer_argument(*dummy, 1) == 0 ? Dummy::Included : Dummy::NotIncluded};
    }
    if (const auto mark = definition.attribute("Cudafy", "CudafyAttribute")) {
        return Mark{static_cast<Role>(integer_argument(*mark, 0))};
    }
    return std::nullopt;
}

} // namespace cudafy::clr
