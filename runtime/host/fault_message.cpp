#include "host/fault_message.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace cudafy::host {
namespace {

std::string suspects(const Manifest& manifest, std::span<const std::uint32_t> launched, const FaultSite* site) {
    std::string names;
    for (const std::uint32_t kernel : launched) {
        if (site == nullptr || std::ranges::find(site->kernels, kernel) != site->kernels.end())
            names += fmt::format("{}'{}'", names.empty() ? "" : " or ", manifest.functions[kernel].name);
    }
    return names.empty() && site != nullptr ? suspects(manifest, launched, nullptr) : names;
}

std::string place(const FaultSite& site) {
    if (!site.file.empty() && site.line > 0)
        return fmt::format(" at {}:{}", site.file, site.line);
    return site.method.empty() ? "" : " in " + site.method;
}

std::string cause(const FaultSite& site, const std::string& message, const FaultRecord& record) {
    std::string text = message.empty() ? "" : ": " + message;
    if (site.has_index) {
        text += fmt::format(": index {} is out of range for length {} in dimension {}", record.index, record.length,
                            record.dimension);
        if (!site.array.empty())
            text += fmt::format(" of '{}'", site.array);
    }
    return text;
}

// Ranks above 2 are ForKernels.cs's ways to fit a long, or three ints, into a round.
std::vector<std::int64_t> loop_indices(const FaultRecord& record) {
    constexpr std::int32_t long_rank = 3;
    constexpr std::int32_t plane_bias = 1 << 30;
    const auto [first, second] = record.round;
    switch (record.round_rank) {
    case 1: return {first};
    case 2: return {first, second};
    case long_rank: return {std::int64_t{first} << 32 | static_cast<std::uint32_t>(second)};
    default:
        if (record.round_rank <= 0 && record.round_rank >= -plane_bias)
            return {};
        return {static_cast<std::int32_t>(std::int64_t{record.round_rank} - plane_bias), first, second};
    }
}

std::string culprit(FaultRecord record, const std::vector<std::int64_t>& indices) {
    if (indices.size() == 1)
        return fmt::format("loop index {}", indices[0]);
    if (!indices.empty())
        return fmt::format("loop index ({})", fmt::join(indices, ", "));
    const std::array block{-record.round_rank % block_rank_unit, -record.round_rank / block_rank_unit};
    for (std::size_t axis = 0; axis < block.size() && block[axis] > 0; ++axis) {
        record.block[axis] = record.round[axis] / block[axis];
        record.thread[axis] = record.round[axis] % block[axis];
    }
    return fmt::format("block ({}, {}, {}), thread ({}, {}, {})", record.block[0], record.block[1], record.block[2],
                       record.thread[0], record.thread[1], record.thread[2]);
}

const FaultSite* find_site(const FaultRecord& record, const Module& module) {
    const std::vector<std::uint32_t>& numbers = module.site_numbers;
    const std::uint32_t number = static_cast<std::uint32_t>(record.site) - 1;
    const std::size_t index = numbers.empty() ? number : std::ranges::find(numbers, number) - numbers.begin();
    return index < module.manifest.fault_sites.size() ? &module.manifest.fault_sites[index] : nullptr;
}

} // namespace

Fault describe_fault(const FaultRecord& record, const Module& module, std::uint64_t program,
                     std::span<const std::uint32_t> launched, const TextReader& read_text) {
    const Manifest& manifest = module.manifest;
    const std::vector<std::int64_t> indices = loop_indices(record);
    const std::string thread = culprit(record, indices);
    const FaultSite* site = find_site(record, module);
    if (site == nullptr)
        return Fault(fmt::format("A fault in kernel {}, {}.", suspects(manifest, launched, nullptr), thread),
                     {program, "", "", indices});
    // In place of an index, a `throw` may record where its message is.
    const bool has_text = site->message.empty() && !site->has_index && record.length > 0;
    const std::string message = has_text ? read_text(record.index, record.length) : site->message;
    const std::string text = fmt::format("{} in kernel {}{}, {}{}", site->exception, suspects(manifest, launched, site),
                                         place(*site), thread, cause(*site, message, record));
    return Fault(text.ends_with('.') ? text : text + '.', {program, site->exception, message, indices});
}

} // namespace cudafy::host
