// Tells Cudafy.NET.dll what a module holds. The readers are in its Modules/Manifest folder.
#include "abi/guard.h"
#include "abi/module_bridge.h"
#include "module/cdfy.h"
#include "module/legacy.h"

namespace cudafy::abi {
namespace {

void put_type(WireWriter& out, const ValueType& type) {
    out.put(type.kind, type.name, type.size, type.alignment);
}

void put_options(WireWriter& out, const CodeOptions& options) {
    out.put(options.float_mode, options.checks, options.debug, options.line_info, join_arguments(options.arguments));
}

void put_summary(WireWriter& out, const Module& module) {
    const Manifest& manifest = module.manifest;
    const bool has_members = !manifest.functions.empty() || !manifest.variables.empty() || !manifest.types.empty() ||
                             !manifest.deferred.empty();
    out.put(module.name, module.is_built, has_members, !module.images.empty(), module.requested_types);
    put_options(out, module.options);
    put_options(out, module.program_options);
    out.list(manifest.assemblies, [&](const SourceAssembly& assembly) {
        out.put(assembly.name, assembly.path, assembly.mvid, assembly.checksum);
    });
    out.list(manifest.deferred, [&](const DeferredKernel& kernel) {
        out.put(kernel.source_name, kernel.origin.type, kernel.origin.assembly, kernel.is_generic, kernel.reason);
    });
}

void put_function(WireWriter& out, const FunctionInfo& function) {
    out.put(function.name, function.source_name, function.metadata_name, function.symbol, function.origin.type,
            function.origin.assembly, function.is_kernel, function.dummy, function.needs_cuda_source,
            function.type_arguments, function.lambdas);
    out.list(function.parameters, [&](const Parameter& parameter) {
        out.put(parameter.name, parameter.declared_type, parameter.passing);
        put_type(out, parameter.type);
        out.put(parameter.rank, parameter.read, parameter.written, parameter.capture_path);
    });
}

void put_variable(WireWriter& out, const VariableInfo& variable) {
    out.put(variable.name, variable.field_name, variable.symbol, variable.origin.type, variable.origin.assembly);
    put_type(out, variable.type);
    out.put(variable.lengths, variable.rank, variable.is_marked, variable.needs_live_value, variable.dummy);
}

void put_layout(WireWriter& out, const TypeLayout& layout) {
    put_type(out, layout.type);
    out.put(layout.symbol, layout.origin.type, layout.origin.assembly, layout.is_marked, layout.dummy, layout.size);
    out.list(layout.fields, [&](const FieldLayout& field) {
        out.put(field.name, field.offset, field.passing);
        put_type(out, field.type);
        out.put(field.rank, field.inline_count);
    });
}

void put_images(WireWriter& out, const Module& module) {
    out.list(module.images, [&](const Image& image) {
        out.put(image.kind == ImageKind::Ptx, is_32_bit(image), image.architecture, image.is_lowest, image.source_id,
                image.data);
    });
}

std::string describe(const Module& module, ModulePart part) {
    WireWriter out;
    const Manifest& manifest = module.manifest;
    switch (part) {
    case ModulePart::Summary: put_summary(out, module); break;
    case ModulePart::Functions: out.list(manifest.functions, [&](const auto& item) { put_function(out, item); }); break;
    case ModulePart::Variables: out.list(manifest.variables, [&](const auto& item) { put_variable(out, item); }); break;
    case ModulePart::Types: out.list(manifest.types, [&](const auto& item) { put_layout(out, item); }); break;
    case ModulePart::Sources:
        out.list(module.sources,
                 [&](const Source& source) { out.put(source.id, source.text, source.language, source.architecture); });
        break;
    case ModulePart::Images: put_images(out, module); break;
    case ModulePart::File: return write_cdfy(module);
    }
    return out.take();
}

} // namespace
} // namespace cudafy::abi

cudafy_status cudafy_bridge_describe(const cudafy_module* module, int part, cudafy_bytes* reply) {
    namespace abi = cudafy::abi;
    return abi::guard([&] { *reply = abi::reply(abi::describe(module->module, static_cast<abi::ModulePart>(part))); });
}
