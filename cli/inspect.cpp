// The subcommands that read a module: inspect and verify.
#include "builder/loadable.h"
#include "builder/verify.h"
#include "commands.h"
#include "descriptions.h"
#include "json.h"
#include "module/cdfy.h"
#include "module/legacy.h"
#include "module/names.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "toolchain/ptx.h"

#include <algorithm>

namespace cudafy::cli {
namespace {

std::string declaration(const VariableInfo& variable) {
    std::string lengths;
    for (const std::int32_t length : variable.lengths)
        lengths += fmt::format("{}{}", lengths.empty() ? "[" : ", ", length);
    const std::string type = short_name(variable.type.name) + lengths + (lengths.empty() ? "" : "]");
    return type + (type.empty() ? "" : " ") + variable.name;
}

std::string made_by(const Module& module) {
    return module.kind == ModuleKind::Legacy        ? "CUDAfy.NET " + module.translator
           : module.kind == ModuleKind::HandWritten ? "hand"
                                                    : "Cudafy " + module.translator;
}

std::string describe(const Image& image) {
    std::string text =
        fmt::format("{} for {}{}, {} bytes", enum_name(image.kind), architecture_name(image.architecture),
                    is_32_bit(image) ? " (32-bit)" : "", image.data.size());
    if (!image.compiler.empty())
        text += fmt::format(", from {}; needs a driver for CUDA {} or later", image.compiler,
                            cuda_version_text(driver_needed(image)));
    return text;
}

// A heading and a line for each item that `describe` gives a text for; nothing if there is none.
template <typename Items, typename Describe>
void print_section(std::string heading, const Items& items, Describe describe) {
    for (const auto& item : items)
        if (const std::string line = describe(item); !line.empty())
            fmt::print("{}  {}\n", std::exchange(heading, ""), line);
}

void print_summary(const Module& module) {
    const Manifest& manifest = module.manifest;
    const CodeOptions& options = module.options;
    const Resources resources = measure(module);
    fmt::print("Module {}, written by {}\n", module.name, made_by(module));
    fmt::print("Options: float {}, checks {}{}{}{}\n", enum_name(options.float_mode),
               options.checks || options.debug ? "on" : "off", options.debug ? ", debug" : "",
               options.line_info ? ", line information" : "",
               options.arguments.empty() ? "" : ", " + join_arguments(options.arguments));
    print_section("\nAssemblies\n", manifest.assemblies,
                  [](const SourceAssembly& item) { return item.name + "  " + item.path; });
    print_section("\nIncluded files\n", module.included_files, [](const IncludedFile& file) { return file.path; });
    print_section("\nSource (--source prints it)\n", module.sources, [](const Source& source) {
        return fmt::format("{}, {} lines", source.language == "Cuda" ? "CUDA C" : source.language,
                           std::ranges::count(source.text, '\n'));
    });
    print_section("\nCompiled code (--ptx prints it)\n", module.images, describe);
    print_section("\nKernels\n", manifest.functions, [&](const FunctionInfo& function) {
        std::string line = function.is_kernel ? signature(function) : "";
        if (const KernelResources* used = resources.of(function); used != nullptr && function.is_kernel)
            line += fmt::format("\n      {} registers, {} bytes of shared memory, {} bytes of local memory on {}",
                                used->registers, used->shared_bytes, used->local_bytes,
                                architecture_name(resources.architecture));
        return line;
    });
    if (!resources.unknown_because.empty())
        fmt::print("  (Registers and shared memory are unknown: {}.)\n", resources.unknown_because);
    print_section("\nTranslated on first use\n", manifest.deferred, [](const DeferredKernel& kernel) {
        return fmt::format("{}.{}: {}", kernel.origin.type, kernel.source_name, kernel.reason);
    });
    print_section("\nDevice functions\n", manifest.functions,
                  [](const FunctionInfo& function) { return function.is_kernel ? "" : signature(function); });
    print_section("\nConstants\n", manifest.variables, declaration);
    print_section("\nTypes\n", manifest.types, [](const TypeLayout& layout) {
        return layout.type.name + (layout.size == 0 ? "" : fmt::format(", {} bytes", layout.size));
    });
}

// The module that a path stands for: itself, or the one beside an assembly or program.
std::string module_path(const std::string& path) {
    const std::string extension = platform::file_extension(path);
    const std::string beside =
        extension == ".dll" || extension == ".exe" ? platform::replace_extension(path, ".cdfy") : path + ".cdfy";
    return extension != ".cdfy" && platform::is_file(beside) ? beside : path;
}

} // namespace

int inspect(const std::string& path, InspectView view) {
    const Module module = load_cdfy(module_path(path));
    switch (view) {
    case InspectView::Summary: print_summary(module); break;
    case InspectView::Json: fmt::print("{}\n", module_json(module)); break;
    case InspectView::Source:
        if (module.sources.empty())
            fail(ErrorKind::Input, "{} holds no source.", path);
        fmt::print("{}", module.sources.front().text);
        break;
    case InspectView::Ptx:
        if (std::ranges::count(module.images, ImageKind::Ptx, &Image::kind) == 0)
            fail(ErrorKind::Input, "{} holds no PTX.", path);
        for (const Image& image : module.images)
            if (image.kind == ImageKind::Ptx)
                fmt::print("{}", image.data);
        break;
    }
    return 0;
}

int verify(const std::string& path) {
    const std::string file = module_path(path);
    const Module module = load_cdfy(file);
    std::string changes;
    for (const auto& list : {changed_assemblies(module, platform::parent_folder(file)), changed_inputs(module)})
        for (const std::string& change : list)
            changes += " " + change;
    if (!changes.empty())
        fail(ErrorKind::Input, "{} is out of date.{} Build it again.", file, changes);
    fmt::print("{} is whole and current.\n", file);
    return 0;
}

} // namespace cudafy::cli
