#include "toolchain/ptx.h"

#include "platform/files.h"
#include "platform/process.h"
#include "support/error.h"
#include "toolchain/toolkit.h"

#include <algorithm>
#include <charconv>

namespace cudafy {
namespace {

constexpr size_t npos = std::string_view::npos;

int leading_number(std::string_view text) {
    int number = 0;
    const char* begin = text.data();
    std::from_chars(begin, begin + std::min<size_t>(text.size(), 6), number);
    return std::max(number, 0);
}

// What follows a directive that starts a line.
std::string_view directive(std::string_view ptx, std::string_view name) {
    for (size_t at = ptx.find(name); at != npos; at = ptx.find(name, at + 1)) {
        const size_t before = at == 0 ? npos : ptx.find_last_not_of(" \t", at - 1);
        if (before == npos || ptx[before] == '\n')
            return ptx.substr(std::min(ptx.find_first_not_of(" \t", at + name.size()), ptx.size()));
    }
    return {};
}

int number_before(std::string_view text, std::string_view unit) {
    const size_t end = text.find(unit);
    return end == npos || end == 0 ? 0 : leading_number(text.substr(text.find_last_not_of("0123456789", end - 1) + 1));
}

} // namespace

int ptx_architecture(std::string_view ptx) {
    const std::string_view target = directive(ptx, ".target");
    const int number = target.starts_with("sm_") ? leading_number(target.substr(3)) : 0;
    return number >= 10 && number < 1000 ? number : 0;
}

int ptx_cuda_version(std::string_view ptx) {
    const std::string_view version = directive(ptx, ".version");
    const size_t dot = version.substr(0, 4).find('.');
    if (dot == npos)
        return 0;
    // PTX 7, 8 and 9 came with CUDA 11, 12 and 13. CUDA 12.6 brought no new PTX, so 8.6 is 12.7's.
    const int major = leading_number(version);
    const int minor = std::min(leading_number(version.substr(dot + 1)), 98);
    return (major + 4) * 1000 + (major == 8 && minor >= 6 ? minor + 1 : minor) * 10;
}

std::vector<KernelResources> kernel_resources(const std::string& ptx, int architecture) {
    const std::optional<std::string> ptxas = find_toolkit_program("ptxas");
    if (!ptxas)
        fail(ErrorKind::Compile, "the CUDA toolkit's ptxas was not found");
    constexpr std::string_view entry = "Compiling entry function '";
    const platform::TemporaryFolder folder;
    platform::write_file_atomically(folder.file("module.ptx"), ptx);
    const platform::ProcessResult result = platform::run_process({
        .arguments = {*ptxas, "-v", fmt::format("-arch=sm_{}", architecture), "-o", "module.cubin", "module.ptx"},
        .working_folder = folder.path(),
        .time_limit = std::chrono::minutes(10),
        .output_limit = size_t{64} << 20,
    });
    if (!result.succeeded())
        fail(ErrorKind::Compile, "ptxas failed: {}", result.output.substr(0, result.output.find('\n')));

    std::vector<KernelResources> kernels;
    const std::string_view output = result.output;
    for (size_t at = output.find(entry); at != npos;) {
        const size_t start = at + entry.size();
        at = output.find(entry, start);
        const std::string_view report = output.substr(start, at == npos ? npos : at - start);
        kernels.push_back({std::string(report.substr(0, report.find('\''))), number_before(report, " registers"),
                           number_before(report, " bytes smem"), number_before(report, " bytes stack frame")});
    }
    return kernels;
}

} // namespace cudafy
