#include "module/source.h"

#include "module/hash.h"
#include "module/legacy_warp.h"
#include "platform/paths.h"
#include "support/error.h"

#include <algorithm>
#include <functional>

namespace cudafy {
namespace {

std::string_view skip_blanks(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

// What follows `#name` on a line that holds that directive.
std::optional<std::string_view> directive(std::string_view line, std::string_view name) {
    line = skip_blanks(line);
    if (!line.starts_with('#') || !(line = skip_blanks(line.substr(1))).starts_with(name))
        return std::nullopt;
    return skip_blanks(line.substr(name.size()));
}

// Each line comes with its line break.
void for_each_line(std::string_view text, const std::function<void(std::string_view)>& visit) {
    while (!text.empty()) {
        const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
        visit(text.substr(0, length));
        text.remove_prefix(length);
    }
}

std::string_view without_bom(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

// A module may come from another system.
std::string portable(std::string path) {
    std::ranges::replace(path, '\\', '/');
    while (path.ends_with('/'))
        path.pop_back();
    return path.starts_with('/') || path.empty() ? path : '/' + path;
}

std::string line_directive(std::string_view path) {
    std::string text = "#line 1 \"";
    for (const char c : path) {
        if (c == '"' || c == '\\')
            text += '\\';
        text += static_cast<unsigned char>(c) < ' ' ? '?' : c;
    }
    return text + "\"\n";
}

// Whether line numbers or file names can reach the code, or a #line could be part of a raw string.
bool lines_matter(std::string_view text) {
    return text.find("__LINE__") != std::string::npos || text.find("__FILE__") != std::string::npos ||
           text.find(" R\"") != std::string::npos || text.find("(R\"") != std::string::npos ||
           text.find("=R\"") != std::string::npos;
}

std::string without_line_directives(std::string_view text) {
    std::string kept;
    kept.reserve(text.size());
    for_each_line(text, [&](std::string_view line) {
        if (!directive(line, "line "))
            kept += line;
    });
    return kept;
}

} // namespace

const Source* running_source(const Module& module) {
    const auto found = std::ranges::find(module.sources, "Cuda", &Source::language);
    return found == module.sources.end() ? nullptr : &*found;
}

std::string source_id(std::string_view text) {
    std::string id = content_hash({text});
    for (const size_t position : {8, 13, 18, 23})
        id.insert(position, 1, '-');
    return id;
}

bool is_as_translated(const Module& module) {
    const Source* source = running_source(module);
    return module.kind == ModuleKind::Translated && source != nullptr && source->id == source_id(source->text);
}

bool may_include(const Module& module) {
    const std::string& text = running_source(module)->text;
    return is_as_translated(module) ? has_includes(text) : text.find("include") != std::string::npos;
}

void place_unit(CompileUnit& unit, const Module& module) {
    if (const std::string path = portable(running_source(module)->path); !path.empty())
        unit.folder = path.substr(0, path.rfind('/'));
    std::ranges::transform(module.include_folders, std::back_inserter(unit.include_folders), portable);
}

CompileUnit compile_unit(const Module& module) {
    const Source* source = running_source(module);
    if (source == nullptr)
        fail(ErrorKind::Compile, "Module '{}' has no CUDA C source{}.", module.name,
             module.sources.empty() ? "" : ", only OpenCL. Translate the program again");

    const auto numbered = [](const std::string& path, std::string_view text) {
        return (path.empty() ? "" : line_directive(path)).append(without_bom(text));
    };
    CompileUnit unit{numbered(source->path, source->text), {}, module.options};
    for (const IncludedFile& file : module.included_files)
        unit.headers.push_back({portable(file.path), numbered(file.path, file.text)});
    if (!unit.headers.empty())
        place_unit(unit, module);
    for (const std::string& file : module.manifest.includes) {
        const auto is_it = [&](const Header& header) {
            return platform::is_same_name(platform::file_name(header.path), file);
        };
        if (unit.source.find(fmt::format("#include \"{}\"", file)) != std::string::npos &&
            std::ranges::none_of(unit.headers, is_it))
            fail(ErrorKind::Compile, "{}, the CUDA C of a [CudafyDummy] member, was not found. Looked in: {}", file,
                 join_arguments(module.include_folders));
    }
    if (module.kind == ModuleKind::HandWritten && source->id == source_id(source->text))
        std::ranges::transform(module.manifest.functions, std::back_inserter(unit.kernels), &FunctionInfo::symbol);
    define_old_warp_functions(unit);
    unit.has_chosen_fusing = is_as_translated(module);
    unit.has_hand_written_code = !unit.has_chosen_fusing || has_includes(unit.source);
    return unit;
}

bool has_includes(std::string_view source) {
    bool found = false;
    for_each_line(source, [&](std::string_view line) { found |= directive(line, "include").has_value(); });
    return found;
}

std::string code_key(const CompileUnit& unit) {
    const bool keep_lines = unit.options.debug || unit.options.line_info || lines_matter(unit.source) ||
                            std::ranges::any_of(unit.headers, lines_matter, &Header::text);
    std::string key;
    const auto add = [&](std::string_view text) {
        key = keep_lines ? content_hash({key, text}) : content_hash({key, without_line_directives(text)});
    };
    add(unit.source);
    for (const Header& header : unit.headers)
        add(header.text);
    for (const std::string& argument : compiler_arguments(unit.options))
        key = content_hash({key, argument});
    return key;
}

std::vector<const Image*> current_images(const Module& module) {
    const bool has_source = running_source(module) != nullptr;
    const std::string key = has_source && !module.images.empty() ? code_key(compile_unit(module)) : "";
    std::vector<const Image*> images;
    for (const Image& image : module.images)
        if (has_source ? image.key == key : image.key != unusable_key)
            images.push_back(&image);
    return images;
}

int lowest_architecture(const Module& module) {
    const std::vector<const Image*> images = current_images(module);
    return images.empty() ? 0 : std::ranges::min(images, {}, &Image::architecture)->architecture;
}

} // namespace cudafy
