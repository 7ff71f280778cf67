#include "module/validate.h"

#include "module/source.h"
#include "module/xml_text.h"
#include "support/error.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

namespace cudafy {
namespace {

constexpr unsigned max_rank = 32;

void require(bool holds, const char* what, const std::string& name) {
    if (!holds)
        fail(ErrorKind::Input, "the {} of '{:.80}' is not valid", what, escape_text(name));
}

constexpr auto check_shape = [](const auto& member) {
    require(std::has_single_bit(member.type.alignment), "alignment", member.name);
    require(member.rank <= max_rank, "rank", member.name);
};

void check_ranges(const std::vector<TextRange>& ranges, std::uint64_t source_size, const std::string& name) {
    std::uint64_t end = 0;
    for (const TextRange& range : ranges) {
        require(range.offset >= end, "order of the source's parts", name);
        end = std::uint64_t{range.offset} + range.length;
    }
    require(end <= source_size, "part of the source", name);
}

void check_integers(const FunctionInfo& function) {
    std::vector<std::uint64_t> sizes;
    for (const Parameter& parameter : function.parameters) {
        if (parameter.passing != Passing::Thread)
            sizes.push_back(parameter.passing == Passing::Value ? parameter.type.size : 0);
        sizes.insert(sizes.end(), parameter.passing == Passing::Array ? parameter.rank : 0, sizeof(std::int32_t));
    }
    const auto is_inside = [&](const IntegerArgument& integer) {
        return integer.size >= 1 && integer.size <= 8 && integer.parameter < sizes.size() &&
               std::uint64_t{integer.offset} + integer.size <= sizes[integer.parameter];
    };
    require(first_argument_input + function.integers.size() <= most_inputs &&
                std::ranges::all_of(function.integers, is_inside),
            "list of integers", function.name);
}

void check_function(const FunctionInfo& function, std::uint64_t source_size) {
    std::ranges::for_each(function.parameters, check_shape);
    check_integers(function);
    check_ranges(function.source, source_size, function.name);
    const auto arrays = std::ranges::count(function.parameters, Passing::Array, &Parameter::passing);
    require(is_well_formed(function.reach, first_argument_input + function.integers.size()) &&
                (function.reach.results.empty() || std::ssize(function.reach.results) == 1 + 3 * arrays),
            "reach", function.name);
    for (const VariantInfo& variant : function.variants) {
        const std::size_t results = variant.formulas.results.size();
        require(variant.lanes > 0 && variant.source.empty() == function.source.empty() &&
                    (results <= 1 || results > first_argument_input) &&
                    is_well_formed(variant.formulas, first_argument_input + function.integers.size()),
                "variant", function.name);
        check_ranges(variant.source, source_size, variant.symbol);
    }
    for (const CapturedObject& object : function.objects) {
        require(object.lambda < function.lambdas.size() && object.same_as >= -1 &&
                    object.same_as < &object - function.objects.data(),
                "captured object", function.name);
    }
}

} // namespace

void validate(const Module& module) {
    const Manifest& manifest = module.manifest;
    const auto is_function = [&](std::uint32_t index) { return index < manifest.functions.size(); };
    // Nothing takes parts of an edited source.
    const std::uint64_t source_size =
        is_as_translated(module) ? running_source(module)->text.size() : std::numeric_limits<std::uint64_t>::max();
    for (const FunctionInfo& function : manifest.functions)
        check_function(function, source_size);
    for (const VariableInfo& variable : manifest.variables) {
        check_shape(variable);
        require(std::ranges::all_of(variable.lengths, [](int length) { return length >= 0; }), "size", variable.name);
        require(std::ranges::all_of(variable.kernels, is_function), "kernel list", variable.name);
    }
    for (const TypeLayout& layout : manifest.types)
        std::ranges::for_each(layout.fields, check_shape);
    for (const FaultSite& site : manifest.fault_sites)
        require(std::ranges::all_of(site.kernels, is_function), "kernel list", site.exception);
    const std::vector<std::uint32_t>& numbers = module.site_numbers;
    require(numbers.empty() || (numbers.size() == manifest.fault_sites.size() &&
                                std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end()),
            "numbering of the fault sites", module.name);
}

} // namespace cudafy
