#include "module/cdfy.h"

#include "module/cdfy_schema.h"
#include "module/hash.h"
#include "module/legacy.h"
#include "module/validate.h"
#include "platform/files.h"

namespace cudafy {
namespace {

constexpr const char* root_name = "CudafyModule";
constexpr const char* checksum_name = "ContentChecksum";
constexpr int max_depth = 16;
// Parsing takes some 60 bytes for each, however short it is in the file.
constexpr std::ptrdiff_t max_tags = 2'000'000;
constexpr std::ptrdiff_t max_attributes = 10'000'000;

class StringWriter final : public pugi::xml_writer {
public:
    void write(const void* data, size_t size) override { text.append(static_cast<const char*>(data), size); }
    std::string text;
};

bool holds_base64(std::string_view name) {
    return name == "PTXMODULE" || name == "BinaryModule" || name == "SourceCodeFile" || name == "IncludedFile";
}

// Spells the element so that nothing that an editor may change shows: layout, comments, attribute order, wrapping.
void append_canonical(std::string& text, pugi::xml_node element, int depth) {
    if (depth > max_depth)
        fail(ErrorKind::Input, "its elements nest more than {} deep", max_depth);
    const auto append = [&](char mark, std::string_view part) { text.append(1, mark).append(part).append(1, '\0'); };
    append('<', element.name());
    std::vector<std::pair<std::string_view, std::string_view>> attributes;
    for (const pugi::xml_attribute attribute : element.attributes())
        if (depth > 0 || std::string_view(attribute.name()) != checksum_name)
            attributes.emplace_back(attribute.name(), attribute.value());
    std::ranges::sort(attributes);
    for (const auto& [name, value] : attributes) {
        append('@', name);
        append('=', value);
    }
    std::string content = element_text(element);
    if (holds_base64(element.name()))
        std::erase_if(content, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    append('"', trim_spaces(content));
    for (const pugi::xml_node child : element.children())
        if (child.type() == pugi::node_element)
            append_canonical(text, child, depth + 1);
    append('>', "");
}

std::string content_checksum(pugi::xml_node root) {
    std::string text;
    append_canonical(text, root, 0);
    return content_hash({text});
}

[[noreturn]] void refuse_other_file(std::string_view bytes, std::string_view name) {
    const char* what = bytes.empty()                                  ? "it is empty"
                       : bytes.starts_with("MZ")                      ? "it is an assembly or a Windows program"
                       : bytes.starts_with("\177ELF")                 ? "it is a program, a library or a cubin"
                       : bytes.starts_with("version https://git-lfs") ? "it is a Git LFS pointer"
                                                                      : "it has no <CudafyModule> element";
    fail(ErrorKind::Input, "{} is not a Cudafy module: {}.", name, what);
}

Module read_root(pugi::xml_node root) {
    if (!root.attribute("FormatVersion"))
        return read_legacy(XmlReader(root, false));
    if (root.attribute(checksum_name).value() != content_checksum(root))
        fail(ErrorKind::Input, "its content does not match its checksum. Build it again");
    Module module = read_elements(XmlReader(root, true));
    if (root.attribute("FormatVersion").as_llong() == 1)
        migrate_format_1(module);
    return module;
}

bool has_too_much_markup(std::string_view bytes) {
    return std::ranges::count(bytes, '<') > max_tags || std::ranges::count(bytes, '=') > max_attributes;
}

void limit_markup(std::string_view bytes, std::string_view name) {
    if (has_too_much_markup(bytes))
        fail(ErrorKind::Input, "{} is past the limit of {} XML tags and {} attributes.", name, max_tags,
             max_attributes);
}

bool is_built_file(const std::string& path) {
    const std::optional<std::string> bytes = platform::try_read_file(path);
    pugi::xml_document document;
    return bytes && !has_too_much_markup(*bytes) && document.load_buffer(bytes->data(), bytes->size()) &&
           document.child(root_name).attribute("IsBuilt").as_bool();
}

} // namespace

std::string write_cdfy(const Module& module) {
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "utf-8";
    pugi::xml_node root = document.append_child(root_name);
    root.append_attribute("Version") = CUDAFY_VERSION ".0";
    root.append_attribute("FormatVersion") = cdfy_format_version;
    write_elements(XmlWriter(root), module);
    const std::string checksum = content_checksum(root);
    root.append_attribute(checksum_name) = checksum.c_str();
    StringWriter writer;
    document.save(writer, "  ");
    limit_markup(writer.text, fmt::format("Module '{}'", module.name));
    return std::move(writer.text);
}

Module read_cdfy(std::string_view bytes, std::string_view name) {
    if (bytes.size() > platform::max_file_size)
        fail(ErrorKind::Input, "{} is larger than the limit of {} bytes.", name, platform::max_file_size);
    limit_markup(bytes, name);
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(bytes.data(), bytes.size());
    const pugi::xml_node root = document.document_element();
    if (std::string_view(root.name()) != root_name)
        refuse_other_file(bytes, name);
    if (!parsed)
        fail(ErrorKind::Input, "{} is damaged or cut short: bad XML at byte {} ({}).", name, parsed.offset,
             parsed.description());
    if (const long long format = root.attribute("FormatVersion").as_llong(); format > cdfy_format_version)
        fail(ErrorKind::Input,
             "{} is in a newer format (version {}) than this Cudafy reads (version {}). Update Cudafy, or build the "
             "module again.",
             name, format, cdfy_format_version);
    try {
        if (root.next_sibling())
            fail(ErrorKind::Input, "something follows its <{}> element", root_name);
        Module module = read_root(root);
        validate(module);
        return module;
    } catch (const Error& error) {
        fail(ErrorKind::Input, "{} is damaged or was altered: {}.", name, error.what());
    }
}

Module load_cdfy(const std::string& path) {
    return read_cdfy(platform::read_file(path), path);
}

bool save_cdfy(const Module& module, const std::string& path) {
    if (!module.is_built && is_built_file(path))
        return false;
    platform::write_file_atomically(path, write_cdfy(module));
    return true;
}

} // namespace cudafy
