#include "builder/build.h"

#include "builder/translated.h"
#include "builder/version.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <algorithm>

namespace cudafy {
namespace {

std::vector<std::string> include_folders(const BuildRequest& request) {
    std::vector<std::string> folders = request.include_folders;
    folders.insert(folders.end(), {".", platform::parent_folder(request.assembly)});
    return folders;
}

std::string module_name(const BuildRequest& request) {
    return platform::replace_extension(platform::file_name(request.assembly), "");
}

} // namespace

TranslationRequest translation_request(const BuildRequest& request) {
    return {.assembly = request.assembly,
            .references = request.references,
            .include_exists = [folders = include_folders(request)](const std::string& file) {
                return std::ranges::any_of(folders, [&](const std::string& folder) {
                    return platform::is_file(platform::join_path(folder, file));
                });
            }};
}

Module options_module(const BuildRequest& request) {
    return {.name = module_name(request),
            .translator = translator_version(),
            .is_built = true,
            .program_options = request.options,
            .options = request.options};
}

Module translate_assembly(const BuildRequest& request) {
    Module module =
        translated_module(translate(translation_request(request)), module_name(request), include_folders(request));
    for (SourceAssembly& assembly : module.manifest.assemblies)
        assembly.path = platform::absolute_path(assembly.path);
    module.is_built = true;
    module.options = module.program_options = request.options;
    return module;
}

CompilerProblems compile_assembly(Module& module, const BuildRequest& request) {
    CompilerProblems problems;
    const auto add = [&](ImageKind kind, int minimum) {
        Compilation compilation = compile_image(module, kind, minimum, request.compiler);
        problems = compilation.problems;
        if (compilation.image && std::ranges::count(module.images, *compilation.image) == 0)
            module.images.push_back(std::move(*compilation.image));
    };
    for (const int minimum : request.architectures.empty() ? std::vector{0} : request.architectures) {
        add(ImageKind::Ptx, minimum);
        if (request.cubins)
            add(ImageKind::Cubin, minimum);
    }
    const CompilerChoice choice = request.compiler.choice;
    if (module.images.empty() &&
        (choice == CompilerChoice::Nvcc || choice == CompilerChoice::Nvrtc || choice == CompilerChoice::Clang))
        throw Error(ErrorKind::Compile, problems.text());
    return problems;
}

bool has_kernels(const Module& module) {
    return !module.manifest.deferred.empty() ||
           std::ranges::any_of(module.manifest.functions, &FunctionInfo::is_kernel);
}

void require_kernels(const Module& module, const BuildRequest& request) {
    if (!has_kernels(module))
        fail(ErrorKind::Input, "{} has no kernels: no static void method in it is marked [Cudafy].", request.assembly);
}

bool fits_constant_memory(const Module& module) {
    constexpr double constant_memory = 65536;
    double bytes = 0;
    for (const VariableInfo& variable : module.manifest.variables) {
        double size = variable.is_marked && !variable.symbol.empty() ? variable.type.size : 0;
        for (const std::int32_t length : variable.lengths)
            size *= length;
        bytes += size;
    }
    return bytes <= constant_memory;
}

std::vector<std::string> input_files(const Module& module) {
    std::vector<std::string> files;
    files.reserve(module.manifest.assemblies.size() + module.included_files.size());
    for (const SourceAssembly& assembly : module.manifest.assemblies)
        files.push_back(assembly.path);
    for (const IncludedFile& file : module.included_files)
        files.push_back(file.path);
    return files;
}

} // namespace cudafy
