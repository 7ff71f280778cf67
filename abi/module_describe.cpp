// Tells Cudafy.NET.dll what a module holds. Its ModuleManifest is the reader.
#include "abi/guard.h"
#include "abi/module_bridge.h"
#include "module/cdfy.h"
#include "module/legacy.h"

namespace cudafy::abi {
namespace {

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
    out.put(manifest.assemblies, manifest.deferred);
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
    case ModulePart::Functions: out.put(manifest.functions); break;
    case ModulePart::Variables: out.put(manifest.variables); break;
    case ModulePart::Types: out.put(manifest.types); break;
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
