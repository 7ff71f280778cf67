// The command line's grammar and help. This is the only file that includes CLI11.
#include "builder/version.h"
#include "commands.h"
#include "module/names.h"

#include <CLI/CLI.hpp>

namespace cudafy::cli {
namespace {

// Runs the chosen subcommand once all arguments are parsed.
using Action = std::function<int()>;

CLI::App& add_command(CLI::App& app, Action& chosen, const char* name, const char* description,
                      std::initializer_list<const char*> examples, Action action) {
    std::string footer = "\nExamples:";
    for (const char* example : examples)
        footer += fmt::format("\n  cudafy {} {}", name, example);
    CLI::App& command = *app.add_subcommand(name, description)->footer(footer);
    command.callback([&chosen, action = std::move(action)] { chosen = action; });
    return command;
}

template <typename Names>
CLI::IsMember one_of(const Names& names) {
    return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
}

void add_input_options(CLI::App& command, BuildRequest& request) {
    command.add_option("assembly", request.assembly, "The .NET assembly")->required()->type_name("FILE");
    command.add_option("-r,--reference", request.references, "A referenced assembly, or a folder of them")
        ->type_name("PATH")
        ->allow_extra_args(false);
    command.add_option("-I,--include", request.include_folders, "A folder with the .cu files of dummies")
        ->type_name("FOLDER")
        ->allow_extra_args(false);
}

void add_code_options(CLI::App& command, CodeOptions& options) {
    const auto set_float_mode = [&options](const std::string& name) {
        options.float_mode = name == "exact" ? FloatMode::Exact : name == "fast" ? FloatMode::Fast : FloatMode::Default;
    };
    command
        .add_option_function<std::string>("--float", set_float_mode,
                                          "exact is bit-equal to .NET; fast is nvcc's fast math")
        ->transform(CLI::IsMember({"default", "exact", "fast"}, CLI::ignore_case));
    command.add_flag("--checks,!--no-checks", options.checks, "Check indices and divisions, which is the default");
}

void set_architectures(BuildRequest& request, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        note_targets(request.options, name);
        if (const int architecture = parse_architecture(name); architecture != 0)
            request.architectures.push_back(architecture);
        else if (name == "Emulator" && names.size() == 1)
            request.compiler.choice = CompilerChoice::None;
        else if (name != "Emulator" && name != "Unknown" && !name.starts_with("OpenCL"))
            throw CLI::ValidationError("--arch", fmt::format("'{}' is not an architecture such as sm_80", name));
    }
}

void add_architecture_option(CLI::App& command, BuildRequest& request) {
    command
        .add_option_function<std::vector<std::string>>(
            "--arch", [&request](const auto& names) { set_architectures(request, names); },
            "The oldest GPU to run on; by default sm_70, or the compiler's next")
        ->type_name("sm_N")
        ->delimiter(',');
}

void add_build(CLI::App& app, Action& chosen) {
    const auto arguments = std::make_shared<BuildArguments>();
    BuildRequest& request = arguments->request;
    CLI::App& command =
        add_command(app, chosen, "build", "Translate and compile an assembly's kernels into a .cdfy module",
                    {"App.dll", "App.dll -o out/App.cdfy --arch sm_80,sm_90 --float exact"},
                    [arguments] { return build(*arguments); });
    add_input_options(command, request);
    command.add_option("-o,--output", arguments->output, "The module to write; by default beside the assembly")
        ->type_name("FILE");
    add_architecture_option(command, request);
    command.add_flag("--cubin", request.cubins, "Add machine code beside the PTX");
    add_code_options(command, request.options);
    command.add_flag("--line-info", request.options.line_info, "Let profilers show C# lines");
    command.add_flag("--debug", request.options.debug, "Compile for a debugger, with checks");
    command
        .add_option_function<std::string>(
            "--compiler",
            [&request](const std::string& name) { request.compiler.choice = *parse_compiler_choice(name); },
            "By default nvcc, else NVRTC, else the built-in Clang; none writes source alone")
        ->transform(CLI::IsMember({"nvcc", "nvrtc", "clang", "none"}, CLI::ignore_case));
    command
        .add_option_function<int>(
            "--timeout", [&request](int seconds) { request.compiler.time_limit = std::chrono::seconds(seconds); },
            "Stop nvcc after this long; by default 300")
        ->type_name("SECONDS")
        ->check(CLI::Range(1, 1'000'000).description(""));
    command.add_option("--deps", arguments->dependency_file, "List the files that gave code here")->type_name("FILE");
    command.add_option("--path-map", arguments->path_map, "Replace the starts of the paths that the module records")
        ->type_name("FROM=TO,...");
    command.add_flag("--build-step", arguments->is_build_step, "Fail only for code that could not work at run time");
}

void add_bind(CLI::App& app, Action& chosen) {
    const auto arguments = std::make_shared<BindArguments>();
    CLI::App& command = add_command(
        app, chosen, "bind", "Write C# for a .cu file: typed launchers, its structs, and P/Invoke declarations",
        {"kernels.cu -o Kernels.cs --namespace App", "solver.cu -o Solver.cs --library libsolver.so"},
        [arguments] { return bind(*arguments); });
    const auto add = [&](const char* name, auto& value, const char* type, const char* description) {
        return command.add_option(name, value, description)->type_name(type)->allow_extra_args(false);
    };
    add("source", arguments->source, "FILE", "The CUDA C")->required();
    add("-o,--output", arguments->output, "FILE", "The C# to write; by default standard output");
    add("--namespace", arguments->csharp_namespace, "NAME", "By default none");
    add("--class", arguments->class_name, "NAME", "By default made from the file's name");
    add("-I,--include", arguments->target.include_folders, "FOLDER", "A folder with included files");
    add("-D,--define", arguments->macros, "NAME[=VALUE]", "A macro");
    add_architecture_option(command, arguments->target);
    add("--library", arguments->library, "FILE", "Build the host code into this shared library, with nvcc");
    add("--link", arguments->link_arguments, "ARGUMENT", "Passed to nvcc for the library, as in --link=-lcublas");
    add("--depfile", arguments->dependency_file, "FILE", "List the file and those that it includes here");
}

void add_translate(CLI::App& app, Action& chosen) {
    const auto request = std::make_shared<BuildRequest>();
    const auto stage = std::make_shared<std::string>();
    CLI::App& command = add_command(app, chosen, "translate", "Print an assembly's kernels as CUDA C",
                                    {"App.dll > kernels.cu", "App.dll --stage il"},
                                    [request, stage] { return translate(*request, *stage); });
    add_input_options(command, *request);
    add_code_options(command, request->options);
    command.add_option("--stage", *stage, "Print the IL, or the IR after that pass")->check(one_of(stage_names()));
}

void add_inspect(CLI::App& app, Action& chosen) {
    const auto path = std::make_shared<std::string>();
    const auto view = std::make_shared<InspectView>();
    CLI::App& command = add_command(
        app, chosen, "inspect", "Show a module's kernels, their registers and shared memory, its source and PTX",
        {"App.cdfy", "App.cdfy --ptx", "App.cdfy --json"}, [path, view] { return inspect(*path, *view); });
    command.add_option("module", *path, "The .cdfy file, or its assembly")->required()->type_name("FILE");
    const auto add_view = [&](const char* name, InspectView value, const char* description) {
        return command.add_flag_callback(name, [view, value] { *view = value; }, description);
    };
    CLI::Option* json = add_view("--json", InspectView::Json, "Print everything as JSON");
    CLI::Option* source = add_view("--source", InspectView::Source, "Print the CUDA C alone")->excludes(json);
    add_view("--ptx", InspectView::Ptx, "Print the PTX alone")->excludes(json, source);
}

void add_verify(CLI::App& app, Action& chosen) {
    const auto path = std::make_shared<std::string>();
    add_command(app, chosen, "verify", "Check that a module is whole, and current with its assemblies and .cu files",
                {"App.cdfy"}, [path] { return verify(*path); })
        .add_option("module", *path, "The .cdfy file, or its assembly")
        ->required()
        ->type_name("FILE");
}

void add_machine_commands(CLI::App& app, Action& chosen) {
    const auto json = std::make_shared<bool>();
    add_command(app, chosen, "devices", "List the GPUs and the emulator", {"", "--json"}, [json] {
        return devices(*json);
    }).add_flag("--json", *json, "Print JSON");
    add_command(app, chosen, "doctor",
                "Check the driver, GPUs, compilers and emulator, and say what to do about each gap", {""}, doctor);
    const auto verb = std::make_shared<std::string>();
    const auto clear = std::make_shared<bool>();
    CLI::App& command = add_command(app, chosen, "cache", "Show or clear the cache of compiled code", {"", "clear"},
                                    [verb, clear] { return cache(*clear || *verb == "clear"); });
    command.add_option("action", *verb, "What to do; show by default")->check(CLI::IsMember({"show", "clear"}));
    command.add_flag("--clear", *clear, "The same as clear");
}

} // namespace

int run(const std::vector<std::string>& arguments) {
    CLI::App app("Translates .NET kernels to CUDA C, and builds and inspects their modules.", "cudafy");
    app.set_version_flag("--version", fmt::format("cudafy {}", translator_version()));
    app.require_subcommand(0, 1);
    Action chosen;
    add_build(app, chosen);
    add_translate(app, chosen);
    add_bind(app, chosen);
    add_inspect(app, chosen);
    add_verify(app, chosen);
    add_machine_commands(app, chosen);
    app.footer("\nExamples:\n"
               "  cudafy build App.dll\n"
               "  cudafy inspect App.cdfy\n"
               "  cudafy build --help\n\n"
               "@file stands for the lines of a file, one argument each.\n"
               "Exit status: 0 done, 1 bad input or a failed build, 2 wrong usage.");
    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_usage;
    }
    if (chosen)
        return chosen();
    fmt::print(stderr, "{}", app.help());
    return exit_usage;
}

} // namespace cudafy::cli
