#include "abi/guard.h"
#include "abi/module_handle.h"
#include "builder/build.h"
#include "builder/edit.h"
#include "builder/signatures.h"
#include "module/cdfy.h"
#include "module/source.h"
#include "platform/paths.h"

using namespace cudafy;
using cudafy::abi::guard;
using cudafy::abi::required;

namespace {

// A file of CUDAfy.NET's has no copies of its dummies' files, and no layouts.
cudafy_module* opened(Module module, const std::string& folder) {
    if (module.kind == ModuleKind::Legacy && running_source(module) != nullptr) {
        add_include_folders(module, {".", folder});
        read_signatures(module);
    }
    return new cudafy_module{std::move(module)};
}

} // namespace

cudafy_status cudafy_module_read_file(const char* path, cudafy_module** module) {
    return guard([&] {
        cudafy_module*& result = required(module, "module");
        const std::string file = &required(path, "path");
        result = opened(load_cdfy(file), platform::parent_folder(file));
    });
}

cudafy_status cudafy_module_read(const void* bytes, size_t size, cudafy_module** module) {
    return guard([&] {
        cudafy_module*& result = required(module, "module");
        const char* start = size == 0 ? "" : &required(static_cast<const char*>(bytes), "bytes");
        result = opened(read_cdfy({start, size}, "The data"), ".");
    });
}

cudafy_status cudafy_module_build(const char* assembly_path, int architecture, cudafy_module** module) {
    return guard([&] {
        cudafy_module*& result = required(module, "module");
        const BuildRequest request{.assembly = &required(assembly_path, "assembly_path"),
                                   .architectures = {architecture}};
        Module built = translate_assembly(request);
        require_kernels(built, request);
        compile_assembly(built, request);
        result = new cudafy_module{std::move(built)};
    });
}

cudafy_status cudafy_module_write_file(const cudafy_module* module, const char* path) {
    return guard([&] { save_cdfy(required(module, "module").module, &required(path, "path")); });
}

void cudafy_module_destroy(cudafy_module* module) {
    delete module;
}

const char* cudafy_module_kernel_name(const cudafy_module* module, size_t index) {
    if (module != nullptr)
        for (const FunctionInfo& function : module->module.manifest.functions)
            if (function.is_kernel && index-- == 0)
                return function.name.c_str();
    return nullptr;
}

const char* cudafy_module_source(const cudafy_module* module) {
    const Source* source = module == nullptr ? nullptr : running_source(module->module);
    return source == nullptr ? nullptr : source->text.c_str();
}
