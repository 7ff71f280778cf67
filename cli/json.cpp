#include "json.h"

#include "descriptions.h"
#include "module/names.h"
#include "toolchain/compiler.h"

#include <nlohmann/json.hpp>

namespace cudafy::cli {
namespace {

using Json = nlohmann::ordered_json;

template <typename Item, typename Convert>
Json array_of(const std::vector<Item>& items, Convert convert) {
    Json array = Json::array();
    for (const Item& item : items)
        array.push_back(convert(item));
    return array;
}

// A hand-written source need not be UTF-8.
std::string text_of(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

Json function_json(const FunctionInfo& function, const Resources& resources) {
    const KernelResources* used = resources.of(function);
    const auto parameter_json = [](const Parameter& parameter) {
        return Json::object({{"name", parameter.name}, {"type", parameter.declared_type}});
    };
    return Json::object({{"name", function.name},
                         {"symbol", function.symbol},
                         {"declaring_type", function.origin.type},
                         {"signature", signature(function)},
                         {"parameters", array_of(function.parameters, parameter_json)},
                         {"is_dummy", function.dummy != Dummy::No},
                         {"registers", used != nullptr ? Json(used->registers) : Json()},
                         {"shared_bytes", used != nullptr ? Json(used->shared_bytes) : Json()},
                         {"local_bytes", used != nullptr ? Json(used->local_bytes) : Json()}});
}

Json image_json(const Image& image) {
    return Json::object({{"kind", enum_name(image.kind)},
                         {"architecture", architecture_name(image.architecture)},
                         {"bytes", image.data.size()},
                         {"compiler", image.compiler},
                         {"ptx", image.kind == ImageKind::Ptx ? Json(image.data) : Json()}});
}

Json assembly_json(const SourceAssembly& assembly) {
    return Json::object(
        {{"name", assembly.name}, {"path", assembly.path}, {"mvid", assembly.mvid}, {"checksum", assembly.checksum}});
}

Json variable_json(const VariableInfo& variable) {
    return Json::object({{"name", variable.name}, {"type", variable.type.name}, {"lengths", variable.lengths}});
}

Json type_json(const TypeLayout& layout) {
    const auto field_json = [](const FieldLayout& field) {
        return Json::object({{"name", field.name}, {"type", field.type.name}, {"offset", field.offset}});
    };
    return Json::object(
        {{"name", layout.type.name}, {"size", layout.size}, {"fields", array_of(layout.fields, field_json)}});
}

Json deferred_json(const DeferredKernel& kernel) {
    return Json::object(
        {{"name", kernel.source_name}, {"declaring_type", kernel.origin.type}, {"reason", kernel.reason}});
}

Json device_json(const DeviceProperties& device) {
    const bool is_gpu = device.kind == DeviceKind::Cuda;
    return Json::object({{"kind", kind_name(device)},
                         {"id", device.id},
                         {"name", device.name},
                         {"architecture", is_gpu ? Json(architecture_name(architecture_of(device))) : Json()},
                         {"driver", is_gpu ? Json(cuda_version_text(device.driver_version)) : Json()},
                         {"memory_bytes", device.total_memory},
                         {"multiprocessors", device.multiprocessors},
                         {"max_threads_per_block", device.max_threads_per_block},
                         {"shared_bytes_per_block", device.shared_memory_per_block}});
}

} // namespace

std::string module_json(const Module& module) {
    const Manifest& manifest = module.manifest;
    const CodeOptions& options = module.options;
    const Resources resources = measure(module);
    const auto functions = [&](bool kernels) {
        Json items = Json::array();
        for (const FunctionInfo& function : manifest.functions)
            if (function.is_kernel == kernels)
                items.push_back(function_json(function, resources));
        return items;
    };
    return text_of({{"name", module.name},
                    {"kind", enum_name(module.kind)},
                    {"translator", module.translator},
                    {"options", Json::object({{"float", enum_name(options.float_mode)},
                                              {"checks", options.checks},
                                              {"debug", options.debug},
                                              {"line_info", options.line_info},
                                              {"arguments", options.arguments}})},
                    {"assemblies", array_of(manifest.assemblies, assembly_json)},
                    {"included_files", array_of(module.included_files, [](const auto& file) { return file.path; })},
                    {"kernels", functions(true)},
                    {"deferred_kernels", array_of(manifest.deferred, deferred_json)},
                    {"device_functions", functions(false)},
                    {"constants", array_of(manifest.variables, variable_json)},
                    {"types", array_of(manifest.types, type_json)},
                    {"source", module.sources.empty() ? Json() : Json(module.sources.front().text)},
                    {"images", array_of(module.images, image_json)}});
}

std::string devices_json(const std::vector<DeviceProperties>& devices) {
    return text_of(array_of(devices, device_json));
}

} // namespace cudafy::cli
