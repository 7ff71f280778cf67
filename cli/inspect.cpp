// The subcommands that read a module: inspect and verify.
#include "builder/loadable.h"
#include "builder/verify.h"
#include "commands.h"
#include "json.h"
#include "module/cdfy.h"
#include "module/legacy.h"
#include "module/names.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "progress.h"
#include "toolchain/ptx.h"

#include <algorithm>
#include <map>

namespace cudafy::cli {
namespace {

// What ptxas makes of the module's first PTX.
struct Resources {
    int architecture = 0;
    std::map<std::string, KernelResources> by_symbol;
    std::string unknown_because;

    const KernelResources* of(const FunctionInfo& function) const {
        const auto found = by_symbol.find(function.symbol);
        return found == by_symbol.end() ? nullptr : &found->second;
    }
};

Resources measure(const Module& module) {
    const auto ptx = std::ranges::find(module.images, ImageKind::Ptx, &Image::kind);
    if (ptx == module.images.end())
        return {.unknown_because = "the module has no PTX"};
    Resources resources{ptx->architecture};
    try {
        const Progress progress("Counting registers");
        for (const KernelResources& kernel : kernel_resources(ptx->data, ptx->architecture))
            resources.by_symbol.emplace(kernel.symbol, kernel);
    } catch (const Error& error) {
        resources.unknown_because = error.what();
    }
    return resources;
}

std::string short_name(std::string name) {
    constexpr std::pair<std::string_view, std::string_view> keywords[] = {
        {"System.Void", "void"},     {"System.Boolean", "bool"},  {"System.Char", "char"},
        {"System.SByte", "sbyte"},   {"System.Byte", "byte"},     {"System.Int16", "short"},
        {"System.UInt16", "ushort"}, {"System.Int32", "int"},     {"System.UInt32", "uint"},
        {"System.Int64", "long"},    {"System.UInt64", "ulong"},  {"System.Single", "float"},
        {"System.Double", "double"}, {"System.String", "string"}, {"Cudafy.GThread", "GThread"}};
    const size_t end = std::min(name.find_first_of("[&*"), name.size());
    for (const auto& [full, keyword] : keywords)
        if (std::string_view(name).substr(0, end) == full)
            return name.replace(0, end, keyword);
    return name;
}

std::string signature(const FunctionInfo& function) {
    std::string parameters;
    for (const Parameter& parameter : function.parameters)
        parameters +=
            fmt::format("{}{} {}", parameters.empty() ? "" : ", ", short_name(parameter.declared_type), parameter.name);
    return fmt::format("{} {}({})", function.return_type.empty() ? "void" : short_name(function.return_type),
                       function.name, parameters);
}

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

Json function_json(const FunctionInfo& function, const Resources& resources) {
    const KernelResources* used = resources.of(function);
    const auto parameter_json = [](const Parameter& parameter) {
        return Json::object({{"name", parameter.name}, {"type", parameter.declared_type}});
    };
    return Json::object({{"name", function.name},
                         {"symbol", function.symbol},
                         {"declaring_type", function.origin.type},
                         {"signature", signature(function)},
                         {"parameters", Json::array(function.parameters, parameter_json)},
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
    return Json::object(
        {{"name", variable.name}, {"type", variable.type.name}, {"lengths", Json::array(variable.lengths)}});
}

Json type_json(const TypeLayout& layout) {
    const auto field_json = [](const FieldLayout& field) {
        return Json::object({{"name", field.name}, {"type", field.type.name}, {"offset", field.offset}});
    };
    return Json::object(
        {{"name", layout.type.name}, {"size", layout.size}, {"fields", Json::array(layout.fields, field_json)}});
}

Json deferred_json(const DeferredKernel& kernel) {
    return Json::object(
        {{"name", kernel.source_name}, {"declaring_type", kernel.origin.type}, {"reason", kernel.reason}});
}

Json module_json(const Module& module) {
    const Manifest& manifest = module.manifest;
    const CodeOptions& options = module.options;
    const Resources resources = measure(module);
    const auto functions = [&](bool kernels) {
        std::vector<Json> items;
        for (const FunctionInfo& function : manifest.functions)
            if (function.is_kernel == kernels)
                items.push_back(function_json(function, resources));
        return Json::array(items);
    };
    return Json::object(
        {{"name", module.name},
         {"kind", enum_name(module.kind)},
         {"translator", module.translator},
         {"options", Json::object({{"float", enum_name(options.float_mode)},
                                   {"checks", options.checks},
                                   {"debug", options.debug},
                                   {"line_info", options.line_info},
                                   {"arguments", Json::array(options.arguments)}})},
         {"assemblies", Json::array(manifest.assemblies, assembly_json)},
         {"included_files", Json::array(module.included_files, [](const auto& file) { return file.path; })},
         {"kernels", functions(true)},
         {"deferred_kernels", Json::array(manifest.deferred, deferred_json)},
         {"device_functions", functions(false)},
         {"constants", Json::array(manifest.variables, variable_json)},
         {"types", Json::array(manifest.types, type_json)},
         {"source", module.sources.empty() ? Json() : Json(module.sources.front().text)},
         {"images", Json::array(module.images, image_json)}});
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
    case InspectView::Json: fmt::print("{}\n", module_json(module).text()); break;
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
