#include "module/source.h"

#include "module/hash.h"
#include "module/legacy_warp.h"
#include "module/text.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "support/error.h"

#include <algorithm>
#include <functional>
#include <map>

namespace cudafy {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr size_t max_included_files = 10'000;
constexpr std::uint64_t max_included_size = std::uint64_t{64} << 20;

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

// The "name" or <name> of an #include line, delimiters and all.
std::optional<std::string_view> included_name(std::string_view line) {
    const auto rest = directive(line, "include");
    if (!rest || !(rest->starts_with('"') || rest->starts_with('<')))
        return std::nullopt;
    const size_t end = rest->find(rest->front() == '"' ? '"' : '>', 1);
    return end == npos ? std::nullopt : std::optional(rest->substr(0, end + 1));
}

std::string_view without_bom(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

// The paths that an included name may stand for, in the order that a compiler tries them.
std::vector<std::string> candidates(const Module& module, const std::string& includer, std::string_view delimited) {
    std::string name(delimited.substr(1, delimited.size() - 2));
    std::ranges::replace(name, '\\', '/');
    std::vector<std::string> paths;
    if (delimited.front() == '"' && !includer.empty())
        paths.push_back(platform::absolute_path(platform::join_path(platform::parent_folder(includer), name)));
    for (const std::string& folder : module.include_folders)
        paths.push_back(platform::absolute_path(platform::join_path(folder, name)));
    return paths;
}

std::map<std::string, const IncludedFile*> by_path(const std::vector<IncludedFile>& files) {
    std::map<std::string, const IncludedFile*> index;
    for (const IncludedFile& file : files)
        index.emplace(file.path, &file);
    return index;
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
    return text.find("__LINE__") != npos || text.find("__FILE__") != npos || text.find(" R\"") != npos ||
           text.find("(R\"") != npos || text.find("=R\"") != npos;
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

void gather_included_files(Module& module) {
    const Source* source = running_source(module);
    if (source == nullptr)
        return;
    const auto copies = by_path(module.included_files);
    std::map<std::string, std::string> found;
    std::vector<std::pair<std::string, std::string_view>> pending{{source->path, source->text}};
    const auto resolve = [&](const std::vector<std::string>& paths) -> std::optional<IncludedFile> {
        for (const std::string& path : paths) {
            if (found.contains(path))
                return std::nullopt;
            if (platform::is_file(path))
                return IncludedFile{path, decode_text(platform::read_file(path, max_included_size))};
        }
        for (const std::string& path : paths)
            if (const auto copy = copies.find(path); copy != copies.end())
                return *copy->second;
        return std::nullopt;
    };
    while (!pending.empty()) {
        const auto includer = std::move(pending.back());
        pending.pop_back();
        for_each_line(without_bom(includer.second), [&](std::string_view line) {
            const auto name = included_name(line);
            if (auto file = name ? resolve(candidates(module, includer.first, *name)) : std::nullopt)
                pending.emplace_back(file->path, found[file->path] = std::move(file->text));
        });
        if (found.size() > max_included_files)
            fail(ErrorKind::Input, "Module '{}' includes more than {} files.", module.name, max_included_files);
    }
    module.included_files.clear();
    for (auto& [path, text] : found)
        module.included_files.push_back({path, std::move(text)});
}

bool files_changed(const Module& module, const std::vector<std::string>& first_folders) {
    const Source* source = running_source(module);
    if (source == nullptr)
        return false;
    if (const auto text = platform::try_read_file(source->path); text && decode_text(*text) != source->text)
        return true;
    if (module.included_files.empty())
        return false;
    Module now{
        .sources = {*source}, .include_folders = module.include_folders, .included_files = module.included_files};
    const std::string key = code_key(compile_unit(now));
    now.include_folders.insert(now.include_folders.begin(), first_folders.begin(), first_folders.end());
    gather_included_files(now);
    return key != code_key(compile_unit(now));
}

CompileUnit compile_unit(const Module& module) {
    const Source* source = running_source(module);
    if (source == nullptr)
        fail(ErrorKind::Compile, "Module '{}' has no CUDA C source{}.", module.name,
             module.sources.empty() ? "" : ", only OpenCL. Translate the program again");

    // Headers are numbered as they are met, so that their names do not depend on where the files lie.
    const auto copies = by_path(module.included_files);
    std::map<const IncludedFile*, std::string> names;
    std::vector<const IncludedFile*> met;
    const auto header_for = [&](const std::string& includer, std::string_view name) -> std::optional<std::string> {
        for (const std::string& path : candidates(module, includer, name)) {
            if (const auto copy = copies.find(path); copy != copies.end()) {
                if (names.try_emplace(copy->second, fmt::format("cudafy_included_{}.h", met.size())).second)
                    met.push_back(copy->second);
                return names[copy->second];
            }
        }
        return std::nullopt;
    };
    const auto rewrite = [&](const std::string& path, std::string_view text) {
        std::string result = path.empty() ? "" : line_directive(path);
        for_each_line(without_bom(text), [&](std::string_view line) {
            const auto name = copies.empty() ? std::nullopt : included_name(line);
            if (const auto header = name ? header_for(path, *name) : std::nullopt) {
                const size_t start = name->data() - line.data();
                result += fmt::format("{}\"{}\"{}", line.substr(0, start), *header, line.substr(start + name->size()));
            } else {
                result += line;
            }
        });
        return result;
    };

    CompileUnit unit{rewrite(source->path, source->text), {}, module.options};
    for (const std::string& file : module.manifest.includes)
        if (unit.source.find(fmt::format("#include \"{}\"", file)) != npos)
            fail(ErrorKind::Compile, "{}, the CUDA C of a [CudafyDummy] member, was not found. Looked in: {}", file,
                 join_arguments(module.include_folders));
    while (unit.headers.size() < met.size()) {
        const IncludedFile* file = met[unit.headers.size()];
        unit.headers.push_back({names[file], rewrite(file->path, file->text)});
    }
    define_old_warp_functions(unit);
    unit.has_chosen_fusing = is_as_translated(module);
    unit.has_hand_written_code = !unit.has_chosen_fusing || !unit.headers.empty() || has_outside_includes(unit);
    return unit;
}

bool has_outside_includes(const CompileUnit& unit) {
    bool found = false;
    const auto check = [&](std::string_view line) {
        const auto name = directive(line, "include");
        found |= name && !name->starts_with("\"cudafy_included_");
    };
    for_each_line(unit.source, check);
    for (const Header& header : unit.headers)
        for_each_line(header.text, check);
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

} // namespace cudafy
