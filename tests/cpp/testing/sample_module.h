// A module in which every field has a value of its own. fixtures/modules/format-2.cdfy is its file.
#pragma once

#include "module/module.h"

namespace cudafy::test_support {

inline Module sample_module() {
    const ValueType real{ValueKind::Float32, "System.Single", 4, 4};
    const ValueType pixel{ValueKind::Struct, "App.Pixel", 8, 4};
    const Origin origin{"App.Tint", "App"};
    const std::vector<Step> steps{{Operation::Input, 7}, {Operation::Constant, -5'000'000'000}, {Operation::Add, 0, 1}};
    Module module{.name = "App", .translator = "2.0.0+sample", .is_built = true, .requested_types = {"App.Tint, App"}};
    module.program_options = {.checks = true};
    module.options = {FloatMode::Exact, true, true, true, {"-DA=1 2"}};
    module.sources = {{"// é\nextern \"C\" __global__ void Apply() {}\n", "5df7e8b9-20cb-4964-8962-993aedbca4fa",
                       "/src/a.cu", "Cuda", "sm_20"}};
    module.include_folders = {"/src"};
    module.included_files = {{"/src/Add.cu", "#include \"more.h\"\r\n"}};
    module.images = {{ImageKind::Ptx, 75, ".version 9.0\n.target sm_75\n", "id", "key", "nvcc 13.0", true},
                     {ImageKind::Fatbin, 120, std::string("\0\1\xFF", 3), "", unusable_key}};
    Manifest& manifest = module.manifest;
    manifest.assemblies = {
        {"App", "App, Version=1.0.0.0", "/src/R&D <1>/App.dll", "0f8fad5b-d9cb-469f-a165-70867728950e", 4'000'000'000}};
    manifest.functions = {
        {.name = "Tint_Apply",
         .source_name = "Apply",
         .metadata_name = "<Main>g__Apply|0_0",
         .symbol = "Tint_Apply",
         .source = {{0, 6}, {7, 30}},
         .variants = {{.symbol = "Tint_Apply_restricted", .facts = {.no_overlap = true}, .source = {{0, 6}}},
                      {"Tint_Apply_wide", {.no_overlap = true, .aligned = true}, {steps, {2}}, 4, {7}, {{6, 2}}, true}},
         .integers = {{1, 0, 4, true}, {2, 2, 2, false}},
         .stored = std::string("\0IR\xFF", 4),
         .reach = {steps, {0, 1, 2, 1}},
         .origin = origin,
         .is_kernel = true,
         .return_type = "System.Void",
         .parameters = {{"thread", "Cudafy.GThread", Passing::Thread},
                        {"image", "App.Pixel[,]", Passing::Array, pixel, 2, false, true, {"<>4__this", "image"}}},
         .type_arguments = {"System.Int32"},
         .lambdas = {"App.Tint+<>c::<Main>b__0"},
         .objects = {{0, {"<>4__this"}, "App.Tint"}, {0, {"other", "next"}, "App.Tint", 0}},
         .bound_calls = {{"App.Tint", {"Area", "Name"}}},
         .initialized_types = {origin},
         .needs_cuda_source = true,
         .makes_pointers = true,
         .stack_bytes = 20480},
        {.name = "Add", .origin = origin, .dummy = Dummy::NotIncluded}};
    manifest.variables = {{.name = "Gains",
                           .field_name = "Gains",
                           .symbol = "Gains",
                           .origin = origin,
                           .type = real,
                           .lengths = {2, 3},
                           .rank = 2,
                           .row_lengths = {4, 2},
                           .is_marked = false,
                           .needs_live_value = true,
                           .kernels = {0},
                           .dummy = Dummy::Included}};
    manifest.types = {{.type = pixel,
                       .symbol = "Pixel",
                       .origin = {"App.Pixel", "App"},
                       .is_marked = true,
                       .size = 8,
                       .fields = {{"Level", 4, Passing::Array, real, 1, 5, 2}}}};
    manifest.fault_sites = {{.exception = "System.Exception",
                             .message = std::string(" 100%41\r\n\t\"\0\xFF ü ", 17),
                             .file = "Tint.cs",
                             .line = 12,
                             .method = "Apply",
                             .array = "image",
                             .has_index = true,
                             .only_with_checks = true,
                             .kernels = {0, 1}}};
    module.site_numbers = {7};
    manifest.deferred = {{"Later", origin, true, "it is generic"}};
    manifest.includes = {"Add.cu"};
    return module;
}

} // namespace cudafy::test_support
