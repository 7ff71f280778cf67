// The subcommands that read an assembly: build and translate.
#include "builder/path_map.h"
#include "commands.h"
#include "module/cdfy.h"
#include "module/names.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "progress.h"
#include "warnings.h"

#include <algorithm>

namespace cudafy::cli {
namespace {

void note_deferred(std::FILE* stream, const Module& module) {
    for (const DeferredKernel& kernel : module.manifest.deferred)
        fmt::print(stream, "cudafy : note: {}.{} is translated on first use: {}\n", kernel.origin.type,
                   kernel.source_name, kernel.reason);
}

void report_compilers(const Module& module, const CompilerProblems& problems, const BuildArguments& arguments) {
    const auto complain = [&](Warning code, const std::string& message) {
        if (!arguments.is_build_step)
            throw Error(ErrorKind::Compile, message);
        warn(code, message);
    };
    if (module.images.empty()) {
        if (!problems.broken.empty())
            complain(Warning::NoCompiler, "No CUDA compiler could be used. " + problems.broken);
        else if (arguments.request.compiler.choice != CompilerChoice::None)
            warn(Warning::NoCompiler,
                 "There is no CUDA compiler, so the module holds source alone. It is compiled where it runs. " +
                     problems.missing,
                 // The build step gives one warning for all projects.
                 arguments.is_build_step ? "note" : "warning");
        return;
    }
    const Image& newest = *std::ranges::max_element(module.images, {}, &Image::architecture);
    if (!problems.broken.empty())
        warn(Warning::CompilerPassedOver, fmt::format("{} was used instead. {}", newest.compiler, problems.broken));
    const int lowest = std::ranges::min(module.images, {}, &Image::architecture).architecture;
    for (const int architecture : arguments.request.architectures) {
        if (architecture >= oldest_architecture && architecture < lowest)
            complain(Warning::UnknownArchitecture,
                     fmt::format("{} cannot compile for {}, and the next architecture that it has is {}. Ask for that, "
                                 "or install an older toolkit.",
                                 newest.compiler, architecture_name(architecture), architecture_name(lowest)));
        if (architecture > newest.architecture)
            complain(
                Warning::UnknownArchitecture,
                fmt::format("{} does not know {}. Its newest architecture is {}, whose PTX runs on later GPUs too.",
                            newest.compiler, architecture_name(architecture), architecture_name(newest.architecture)));
    }
}

void compile(Module& module, const BuildArguments& arguments) {
    if (!fits_constant_memory(module))
        fail(ErrorKind::Compile,
             "The assembly's [Cudafy] fields together exceed the 64 KB of constant memory that one module has.");
    CompilerProblems problems;
    {
        Progress progress("Waiting for the compiler");
        BuildRequest request = arguments.request;
        request.compiler.on_start = [&](const std::string& activity) { progress.set_activity(activity); };
        problems = compile_assembly(module, request);
    }
    report_compilers(module, problems, arguments);
}

void write_lines(const std::vector<std::string>& lines, const std::string& path) {
    std::string text;
    for (const std::string& line : lines)
        text += line + '\n';
    platform::write_file_atomically(path, text);
}

void print_result(const Module& module, const std::string& output) {
    const auto kernels = std::ranges::count_if(module.manifest.functions, &FunctionInfo::is_kernel);
    std::string code;
    for (const Image& image : module.images)
        code += fmt::format(", {} for {}", enum_name(image.kind), architecture_name(image.architecture));
    fmt::print("{}: {} kernel{}{}\n", output, kernels, kernels == 1 ? "" : "s", code.empty() ? ", source alone" : code);
}

Module translate_showing_progress(const BuildRequest& request) {
    const Progress progress("Translating " + platform::file_name(request.assembly));
    return translate_assembly(request);
}

std::string output_path(const BuildArguments& arguments) {
    const std::string beside = platform::replace_extension(arguments.request.assembly, ".cdfy");
    if (platform::is_folder(arguments.output))
        return platform::join_path(arguments.output, platform::file_name(beside));
    return arguments.output.empty() ? beside : arguments.output;
}

// The module to write; nothing if the build step finds no kernels. Notes in `inputs` the files that gave code.
std::optional<Module> make_module(const BuildArguments& arguments, std::vector<std::string>& inputs) {
    const BuildRequest& request = arguments.request;
    try {
        Module module = translate_showing_progress(request);
        inputs = input_files(module);
        if (arguments.is_build_step && !has_kernels(module))
            return std::nullopt;
        require_kernels(module, request);
        compile(module, arguments);
        return module;
    } catch (const Error& error) {
        if (!arguments.is_build_step || error.kind() == ErrorKind::Language)
            throw;
        // At run time types are translated apart, from the files that the program loads, with its own arguments.
        warn(Warning::LeftToRunTime, fmt::format("The kernels of {} are left to be compiled at run time. {}",
                                                 platform::file_name(request.assembly), error.what()));
        return options_module(request);
    }
}

} // namespace

int build(const BuildArguments& arguments) {
    const std::string output = output_path(arguments);
    std::vector<std::string> inputs;
    std::optional<Module> module = make_module(arguments, inputs);
    const auto is_output = [&](const std::string& input) {
        return platform::real_path(input) == platform::real_path(output);
    };
    if (is_output(arguments.request.assembly) || std::ranges::any_of(inputs, is_output))
        fail(ErrorKind::Input, "{} is an input of the build, so the module cannot be written there.", output);
    if (!arguments.dependency_file.empty())
        write_lines(inputs, arguments.dependency_file);
    if (!module) {
        platform::remove_file(output);
        return 0;
    }
    map_paths(*module, arguments.path_map);
    platform::create_folder(platform::parent_folder(output));
    save_cdfy(*module, output);
    if (!arguments.quiet && !module->sources.empty()) {
        note_deferred(stdout, *module);
        print_result(*module, output);
    }
    return 0;
}

int translate(const BuildRequest& request, const std::string& stage) {
    if (!stage.empty()) {
        fmt::print("{}", print_stage(translation_request(request), stage));
        return 0;
    }
    const Module module = translate_showing_progress(request);
    require_kernels(module, request);
    note_deferred(stderr, module);
    if (request.options.float_mode != FloatMode::Default)
        fmt::print("// Compile with {}.\n",
                   request.options.float_mode == FloatMode::Exact ? "-fmad=false" : "--use_fast_math");
    for (std::string macro : macro_definitions(request.options)) {
        macro[macro.find('=')] = ' ';
        fmt::print("#define {}\n", macro);
    }
    fmt::print("{}", module.sources.front().text);
    return 0;
}

int run_old_form(const std::vector<std::string>& arguments) {
    BuildArguments build_arguments{.request = {.assembly = arguments.front()}, .quiet = true};
    for (const std::string_view flag : arguments) {
        if (flag == "-arch=Emulator")
            build_arguments.request.compiler.choice = CompilerChoice::None;
        else if (flag.starts_with("-arch="))
            build_arguments.request.architectures = {parse_architecture(flag.substr(flag.find('=') + 1))};
    }
    return build(build_arguments);
}

} // namespace cudafy::cli
