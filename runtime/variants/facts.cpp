#include "variants/facts.h"

#include "manifest/wide_access.h"

namespace cudafy::variants {

LaunchFacts facts_of(std::span<const ArgumentMemory> arguments) {
    constexpr Address vector_alignment = 16;
    LaunchFacts facts{.no_overlap = true, .aligned = true};
    for (const ArgumentMemory& memory : arguments) {
        const Parameter& parameter = *memory.parameter;
        if (parameter.passing == Passing::Array && memory.begin % vector_alignment != 0)
            facts.aligned = false;
        const bool is_struct = parameter.type.kind == ValueKind::Struct;
        if (memory.is_open || (is_struct && (memory.begin & (wide_alignment(parameter.type.size) - 1)) != 0))
            facts.no_overlap = false;
        if (memory.begin == memory.end || !parameter.written)
            continue;
        for (const ArgumentMemory& other : arguments) {
            if (&other != &memory && other.begin < memory.end && memory.begin < other.end)
                facts.no_overlap = false;
        }
    }
    return facts;
}

} // namespace cudafy::variants
