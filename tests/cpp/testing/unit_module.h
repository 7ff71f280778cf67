// Puts together a module as the translator would, whose kernels each have their own part of the source.
#pragma once

#include "module/source.h"

#include <fmt/core.h>

namespace cudafy::test_support {

inline const ValueType int32{ValueKind::Int32, "System.Int32", 4, 4};

class UnitModule {
public:
    // All kernels need the prelude.
    explicit UnitModule(const std::string& prelude = "// The prelude.\n") : prelude_(append(prelude)) {}

    // Each is `(int* in, int inLength, int* out, int outLength)`, and only reads `in`.
    FunctionInfo& kernel(const std::string& name, const std::string& body = "") {
        return module.manifest.functions.emplace_back(
            FunctionInfo{.name = name,
                         .source_name = name,
                         .symbol = name,
                         .source = define(name, "", body),
                         .is_kernel = true,
                         .parameters = {{"in", "System.Int32[]", Passing::Array, int32, 1, true, false},
                                        {"out", "System.Int32[]", Passing::Array, int32, 1}}});
    }

    // Of the last kernel. One that assumes no overlap has __restrict__, and one with lanes has that many times fewer
    // blocks.
    void variant(const std::string& symbol, LaunchFacts facts, std::uint32_t lanes, const std::string& body = "") {
        using enum Operation;
        const Formulas fewer_blocks{{{Constant, 0},
                                     {Constant, 1},
                                     {Constant, lanes},
                                     {Constant, lanes - 1},
                                     {Input, grid_input},
                                     {Input, block_input},
                                     {Add, 4, 3},
                                     {Divide, 6, 2}},
                                    {0, 7, 1, 1, 5, 1, 1}};
        module.manifest.functions.back().variants.push_back(
            {.symbol = symbol,
             .facts = facts,
             .formulas = lanes > 1 ? fewer_blocks : Formulas(),
             .lanes = lanes,
             .source = define(symbol, facts.no_overlap ? "__restrict__" : "", body)});
    }

    void variable(const std::string& name, std::int32_t length, std::vector<std::uint32_t> kernels,
                  bool is_live = false) {
        module.manifest.variables.push_back({.name = name,
                                             .field_name = name,
                                             .symbol = name,
                                             .type = int32,
                                             .lengths = {length},
                                             .rank = 1,
                                             .needs_live_value = is_live,
                                             .kernels = std::move(kernels)});
    }

    TextRange append(const std::string& text) {
        Source& source = module.sources.front();
        const TextRange range{static_cast<std::uint32_t>(source.text.size()), static_cast<std::uint32_t>(text.size())};
        source.text += text;
        source.id = source_id(source.text);
        return range;
    }

    // Call it last.
    void add_ptx(const std::string& items) {
        module.images.push_back({.architecture = 75,
                                 .data = ".version 8.0\n.target sm_75\n.address_size 64\n" + items,
                                 .key = code_key(compile_unit(module))});
    }

    Module module{.is_built = true, .sources = {Source()}};

private:
    std::vector<TextRange> define(const std::string& symbol, const char* qualifier, const std::string& body) {
        return {prelude_,
                append(fmt::format("extern \"C\" __global__ void {0}(int* {1} in, int, int* {1} out, int) {{ {2} }}\n",
                                   symbol, qualifier, body))};
    }

    TextRange prelude_;
};

} // namespace cudafy::test_support
