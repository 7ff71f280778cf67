// NVRTC, loaded into this process on first use.
#include "platform/cuda_files.h"
#include "platform/files.h"
#include "platform/library.h"
#include "platform/paths.h"
#include "support/embedded_file.h"
#include "toolchain/compiler.h"
#include "toolchain/nvrtc_api.h"
#include "toolchain/staging.h"

#include <algorithm>
#include <mutex>

namespace cudafy {

// For the C library's types, and for the toolkit's headers that have host code.
std::span<const EmbeddedFile> nvrtc_stand_ins();

namespace {

// NVRTC has no C library headers, but builds in what device code takes from these.
constexpr const char* built_in_headers[] = {"assert.h", "math.h", "stdio.h", "stdlib.h", "string.h",
                                            "cassert",  "cmath",  "cstdio",  "cstdlib",  "cstring"};

class Nvrtc final : public Compiler {
public:
    explicit Nvrtc(std::string path) : path_(std::move(path)) {}

    CompilerKind kind() const override { return CompilerKind::Nvrtc; }
    const std::string& path() const override { return path_; }
    int version() const override { return load().version; }
    const std::vector<int>& architectures() const override { return load().architectures; }

    CompileResult compile(const CompileUnit& unit, const CompileJob& job) const override {
        const platform::Library& library = *load().library;
        std::vector<const char*> names;
        std::vector<const char*> texts;
        const auto stand_in = [&](const char* name, const char* text) {
            const auto is_own = [&](const Header& own) {
                return platform::file_name(own.path) == platform::file_name(name);
            };
            if (std::ranges::none_of(unit.headers, is_own)) {
                names.push_back(name);
                texts.push_back(text);
            }
        };
        for (const char* name : built_in_headers)
            stand_in(name, "");
        // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): they are string literals.
        for (const EmbeddedFile& header : nvrtc_stand_ins())
            stand_in(header.name.data(), header.content.data());
        // NOLINTEND(bugprone-suspicious-stringview-data-usage)
        std::vector<std::string> arguments = arguments_for(unit, job);
        const std::string shown_arguments = join_arguments(arguments);
        std::optional<StagedUnit> staged;
        std::string name = "module.cu";
        if (unit.has_hand_written_code || !unit.headers.empty()) {
            const platform::TemporaryFolder& folder = staged.emplace(unit).folder;
            name = folder.file(staged->source);
            for (auto searched = staged->include_folders.rbegin(); searched != staged->include_folders.rend();
                 ++searched)
                arguments.insert(arguments.begin(), "-I" + folder.file(*searched));
        }
        nvrtc::Program program = nullptr;
        if (function<nvrtc::CreateProgram>(library, "nvrtcCreateProgram")(&program, unit.source.c_str(), name.c_str(),
                                                                          static_cast<int>(names.size()), texts.data(),
                                                                          names.data()) != 0)
            fail(ErrorKind::Compile, "NVRTC ({}) cannot create a program.", path_);
        const std::unique_ptr<nvrtc::Program, nvrtc::DestroyProgram*> owner(
            &program, function<nvrtc::DestroyProgram>(library, "nvrtcDestroyProgram"));

        std::vector<const char*> options(arguments.size());
        std::ranges::transform(arguments, options.begin(), &std::string::c_str);
        const int status = function<nvrtc::CompileProgram>(library, "nvrtcCompileProgram")(
            program, static_cast<int>(options.size()), options.data());

        const auto fetch = [&](const std::string& getter, bool is_text) {
            size_t size = 0;
            function<nvrtc::GetSize>(library, getter + "Size")(program, &size);
            std::string bytes(size, '\0');
            function<nvrtc::GetBytes>(library, getter)(program, bytes.data());
            if (is_text && bytes.ends_with('\0'))
                bytes.pop_back();
            return bytes;
        };
        std::string log = fetch("nvrtcGetProgramLog", true);
        if (status != 0)
            fail(ErrorKind::Compile, "NVRTC ({}) failed.\n{}", path_, log);
        return {job.kind == ImageKind::Ptx ? fetch("nvrtcGetPTX", true) : fetch("nvrtcGetCUBIN", false), std::move(log),
                shown_arguments};
    }

private:
    struct Loaded {
        std::optional<platform::Library> library;
        int version = 0;
        std::vector<int> architectures;
    };

    template <typename Function>
    Function* function(const platform::Library& library, const std::string& name) const {
        auto* found = library.function<Function>(name.c_str());
        if (found == nullptr)
            throw UnusableCompiler(fmt::format("{} is not NVRTC 12.0 or later: it lacks {}.", path_, name));
        return found;
    }

    std::vector<std::string> arguments_for(const CompileUnit& unit, const CompileJob& job) const {
        std::vector<std::string> arguments = compiler_arguments(unit);
        arguments.push_back(fmt::format("-arch={}_{}", job.kind == ImageKind::Ptx ? "compute" : "sm",
                                        target_of(unit.options, job.architecture)));
        // NVRTC refuses even the declaration of a host function.
        if (unit.has_hand_written_code)
            arguments.emplace_back("-default-device");
        if (is_path()) {
            std::string folder = platform::parent_folder(platform::real_path(path_));
            if (platform::is_same_name(platform::file_name(folder), "x64"))
                folder = platform::parent_folder(folder);
            for (const char* place : {"../include", "../include/cccl"})
                if (const std::string headers = platform::join_path(folder, place); platform::is_folder(headers))
                    arguments.push_back("-I" + platform::absolute_path(headers));
            // Unlike nvcc, a newer NVRTC does not declare the device runtime unasked.
            if ((mentions(unit, "<<<") || mentions(unit, "cudaGet")) &&
                platform::is_file(platform::join_path(folder, "../include/cuda_device_runtime_api.h")))
                arguments.emplace_back("--pre-include=cuda_device_runtime_api.h");
        }
        return arguments;
    }

    bool is_path() const { return platform::file_name(path_) != path_; }

    const Loaded& load() const {
        const std::scoped_lock lock(mutex_);
        if (loaded_.library)
            return loaded_;
        std::string reason;
        Loaded loaded{platform::Library::open(path_, reason)};
        if (!loaded.library)
            throw UnusableCompiler(fmt::format("NVRTC cannot be loaded: {}.", reason));
        int major = 0;
        int minor = 0;
        int count = 0;
        function<nvrtc::Version>(*loaded.library, "nvrtcVersion")(&major, &minor);
        function<nvrtc::GetNumbers>(*loaded.library, "nvrtcGetNumSupportedArchs")(&count);
        if (major < 12 || count <= 0)
            throw UnusableCompiler(
                fmt::format("{} is of CUDA {}.{}, and Cudafy needs 12.0 or later.", path_, major, minor));
        loaded.version = major * 1000 + minor * 10;
        loaded.architectures.resize(count);
        function<nvrtc::GetNumbers>(*loaded.library, "nvrtcGetSupportedArchs")(loaded.architectures.data());
        std::ranges::sort(loaded.architectures);
        // NVRTC opens this library by name, and the system may not search the toolkit's folder.
        if (is_path())
            platform::Library::open(
                platform::join_path(platform::parent_folder(path_), platform::nvrtc_builtins_name(major, minor)),
                reason);
        return loaded_ = std::move(loaded);
    }

    std::string path_;
    mutable std::mutex mutex_;
    mutable Loaded loaded_;
};

} // namespace

std::shared_ptr<const Compiler> make_nvrtc(std::string library) {
    return std::make_shared<Nvrtc>(std::move(library));
}

} // namespace cudafy
