#include "handwritten/separation.h"

#include "handwritten/host_code.h"
#include "handwritten/linkage.h"
#include "handwritten/symbols.h"
#include "support/unicode.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cudafy::handwritten {
namespace {

struct Keyword {
    std::string_view name;
    std::string_view definition;
};

constexpr Keyword windows_keywords[] = {
    {"__declspec", "#define __declspec(what) __cudafy_declspec_##what\n"
                   "#define __cudafy_declspec_dllexport\n"
                   "#define __cudafy_declspec_dllimport\n"
                   "#define __cudafy_declspec_noalias\n"
                   "#define __cudafy_declspec_restrict\n"
                   "#define __cudafy_declspec_noinline __attribute__((noinline))\n"
                   "#define __cudafy_declspec_noreturn __attribute__((noreturn))\n"
                   "#define __cudafy_declspec_align(bytes) __attribute__((aligned(bytes)))\n"},
    {"_stdcall", "#define __stdcall\n#define _stdcall\n"},
    {"_cdecl", "#define __cdecl\n#define _cdecl\n"},
    {"__fastcall", "#define __fastcall\n"},
    {"__forceinline ", "#define __forceinline inline\n"},
    {"__int64 ", "#define __int64 long long\n"},
    {"__int32 ", "#define __int32 int\n"},
};

// What signatures commonly take from <windows.h>, with the sizes that it has there.
constexpr std::string_view windows_types = "typedef unsigned char BYTE, UCHAR;\ntypedef unsigned short WORD, USHORT;\n"
                                           "typedef int BOOL, INT, LONG;\ntypedef unsigned DWORD, UINT, ULONG;\n"
                                           "typedef const char* LPCSTR;\n#define WINAPI\n#define APIENTRY\n";

// NVRTC finds these in the toolkit, and then fails for want of the C library.
bool is_only_for_host(const LibraryInclude& include) {
    constexpr std::string_view prefixes[] = {"cublas",
                                             "cuda.h",
                                             "cuda_gl_interop.h",
                                             "cuda_profiler_api.h",
                                             "cudnn",
                                             "cufft",
                                             "curand.h",
                                             "cusolver",
                                             "cusparse",
                                             "npp",
                                             "nvrtc.h"};
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return include.name.starts_with(prefix); });
}

// Each compiler has some libraries' headers and lacks others, and most are for the host code alone.
void make_includes_optional(const Outline& outline, Editor& editor) {
    for (const LibraryInclude& include : outline.includes) {
        const TextRange range = include.range;
        if (may_be_absent(include)) {
            editor.insert(range.file, range.begin,
                          fmt::format("#if __has_include(<{}>){}\n", include.name,
                                      is_only_for_host(include) ? " && !defined(__CUDACC_RTC__)" : ""));
            // The rest of the line, which can be the start of a comment, follows the last directive.
            editor.insert(range.file, range.end, fmt::format("\n#endif\n#line {} ", include.line + 1));
        }
    }
}

// Moves aside an integer type that the file defines itself and Linux has otherwise, such as int64_t. The definition is
// repeated, since headers may use the name before the file gets to it.
std::string renamed_type(const Outline& outline, const ParseError& error) {
    const auto name = std::ranges::find(outline.tokens, error.range, &SourceToken::range);
    if (error.message.find("error: typedef redefinition") == std::string::npos || name == outline.tokens.end() ||
        !(name->text.ends_with("_t") || name->text == "ulong")) {
        return "";
    }
    std::string definition = name->text;
    for (auto token = name; token != outline.tokens.begin() && token->text != "typedef";) {
        definition.insert(0, (--token)->text + " ");
    }
    return fmt::format("#if __has_include(<stdint.h>)\n#include <stdint.h>\n#endif\n#define {0} own_{0}\n{1};\n",
                       name->text, definition);
}

// Lines to put first, for code that compiles only on Windows.
std::string windows_remedies(const Outline& outline) {
    const auto is_windows = [](const LibraryInclude& i) { return i.name == "windows.h" || i.name == "Windows.h"; };
    std::string lines(std::ranges::any_of(outline.includes, is_windows) ? windows_types : "");
    for (const ParseError& error : outline.errors) {
        lines += renamed_type(outline, error);
    }
    return lines;
}

// nvcc refuses a string in an old code page. As escapes, its bytes stay what they are.
void escape_old_bytes(std::string& text) {
    if (is_utf8(text)) {
        return;
    }
    std::string escaped;
    for (const unsigned char c : text) {
        escaped += c < 128 ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:o}", c);
    }
    text = std::move(escaped);
}

// Tells whether there were any. The files that they name may have more.
bool mend_backslashes(CompileUnit& unit, const CompileUnit& parsed, const Outline& outline) {
    bool found = false;
    for (const LibraryInclude& include : outline.includes) {
        std::string mended = include.name;
        std::ranges::replace(mended, '\\', '/');
        const std::uint32_t file = include.range.file;
        std::string& text = file == 0 ? unit.source : unit.headers[file - 1].text;
        // What was put before the source does not count.
        const std::size_t start = include.range.begin - (file == 0 ? parsed.source.size() - text.size() : 0);
        if (const std::size_t at = text.find(include.name, start); mended != include.name && at != std::string::npos) {
            text.replace(at, mended.size(), mended);
            found = true;
        }
    }
    return found;
}

// Clang misses an instance whose launch is in host code that it cannot read. Its symbol tells what it is.
std::vector<std::string> missed_instances(const CompileUnit& unit, const Outline& outline) {
    std::vector<std::string> instantiations;
    for (const std::string& symbol : unit.kernels) {
        const FunctionInfo kernel = kernel_named_by(symbol);
        const bool has_name = kernel.metadata_name.ends_with('>') &&
                              kernel.name.find_first_of("{'") == std::string::npos &&
                              kernel.metadata_name.find(")::") == std::string::npos;
        if (has_name && std::ranges::count(outline.manifest.functions, symbol, &FunctionInfo::symbol) == 0) {
            instantiations.push_back(fmt::format("template __global__ void {};", kernel.name));
        }
    }
    return instantiations;
}

void strip(const CompileUnit& unit, Separation& separation) {
    Editor editor(unit, separation.whole.tokens);
    separation.may_have_errors = remove_host_code(separation.whole, editor);
    give_external_linkage(separation.whole, editor);
    make_includes_optional(separation.whole, editor);
    separation.device = editor.result();
}

} // namespace

Separation separate(const CompileUnit& original) {
    CompileUnit plain = with_windows_keywords(original);
    escape_old_bytes(plain.source);
    std::ranges::for_each(plain.headers, escape_old_bytes, &Header::text);
    CompileUnit unit;
    Separation result;
    const auto parse = [&] { result.whole = outline_of(unit = with_implicit_headers(plain)); };
    do {
        parse();
    } while (mend_backslashes(plain, unit, result.whole));
    if (const std::string remedies = windows_remedies(result.whole); !remedies.empty()) {
        prepend(plain, remedies);
        parse();
    }
    strip(unit, result);
    // Only the device code has the final symbols.
    if (!missed_instances(unit, result.whole).empty()) {
        std::ranges::move(missed_instances(unit, outline_of(result.device)),
                          std::back_inserter(result.whole.instantiations));
        strip(unit, result);
    }
    return result;
}

Outline outline_of(const CompileUnit& unit) {
    Outline outline;
    LlvmFailure failure;
    CUDAFY_LLVM_FUNCTION(cudafy_llvm_outline)(unit, outline, failure);
    failure.raise();
    return outline;
}

CompileUnit with_windows_keywords(CompileUnit unit) {
    std::string definitions;
    for (const Keyword& keyword : windows_keywords) {
        if (mentions(unit, keyword.name)) {
            definitions += keyword.definition;
        }
    }
    if (!definitions.empty()) {
        prepend(unit, definitions);
    }
    return unit;
}

CompileUnit with_implicit_headers(CompileUnit unit) {
    const bool uses_simd = mentions(unit, "__v");
    const bool uses_libcudacxx = std::ranges::any_of(std::array{"cooperative_groups", "<cuda/", "<cub/", "<thrust/"},
                                                     [&](const char* word) { return mentions(unit, word); });
    prepend(unit, fmt::format("#if defined(CUDAFY_EMULATOR) || defined(CUDAFY_CLANG)\n#include <cuda_runtime.h>\n{}"
                              "#elif defined(__CUDACC_RTC__)\n{}#include <cudafy_c_definitions.h>\n#endif\n",
                              uses_simd ? "#include <simd_functions.h>\n" : "",
                              uses_libcudacxx ? "#define CUDAFY_USES_LIBCUDACXX\n" : ""));
    return unit;
}

void prepend(CompileUnit& unit, std::string_view lines) {
    unit.source = fmt::format("{}#line 1\n{}", lines, unit.source);
}

bool may_be_absent(const LibraryInclude& include) {
    constexpr std::string_view prefixes[] = {
        // The toolkit and its samples.
        "channel_descriptor.h", "common_functions.h", "crt/", "cub/", "cublas", "cuda", "cudnn", "cufft", "curand",
        "cusolver", "cusparse", "cutil", "device_", "driver_", "helper_", "host_config.h", "host_defines.h", "npp",
        "nvrtc", "sm_", "surface_", "texture_", "thrust/",
        // Visual Studio and the system.
        "GL/", "StdAfx.h", "Windows", "conio.h", "ctype.h", "errno.h", "omp.h", "pch.h", "stdafx.h", "stdarg.h", "sys/",
        "targetver.h", "tchar.h", "unistd.h", "windows"};
    return include.is_known || !include.is_quoted ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) { return include.name.starts_with(prefix); });
}

} // namespace cudafy::handwritten
