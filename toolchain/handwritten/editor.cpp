#include "handwritten/editor.h"

#include <algorithm>

namespace cudafy::handwritten {
namespace {

// Whether the directive that follows a # affects later lines.
bool has_lasting_effect(std::string_view directive) {
    directive.remove_prefix(std::min(directive.find_first_not_of(" \t"), directive.size()));
    return std::ranges::any_of(std::initializer_list<std::string_view>{"if", "el", "endif", "define", "undef", "line"},
                               [&](std::string_view word) { return directive.starts_with(word); });
}

// The end of the comment or continued line break at `position`, or of the one character there.
std::size_t after_item(std::string_view text, std::size_t position) {
    const std::string_view rest = text.substr(position);
    if (rest.starts_with("/*")) {
        return position + std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    }
    if (rest.starts_with("//")) {
        return position + std::min(rest.find('\n'), rest.size());
    }
    return position + (rest.starts_with("\\\n") ? 2 : rest.starts_with("\\\r\n") ? 3 : 1);
}

} // namespace

Editor::Editor(const CompileUnit& unit, Tokens tokens) : unit_(unit), tokens_(tokens), removed_(tokens.size()) {
    files_.push_back({unit.source, unit.source});
    for (const Header& header : unit.headers) {
        files_.push_back({header.text, header.text});
    }
}

std::string_view Editor::text_of(TextRange range) const {
    return files_[range.file].original.substr(range.begin, range.end - range.begin);
}

void Editor::blank(TextRange range) {
    std::string& text = files_[range.file].text;
    std::replace_if(text.begin() + range.begin, text.begin() + range.end, [](char c) { return c != '\n'; }, ' ');
}

void Editor::blank_between_tokens(TextRange gap) {
    const std::string_view text = text_of(gap);
    bool at_line_start = false;
    bool keeping = false;
    for (std::size_t i = 0; i < text.size();) {
        const std::size_t next = after_item(text, i);
        if (text[i] == '\n') {
            at_line_start = true;
            keeping = false;
        } else if (text[i] != ' ' && text[i] != '\t') {
            keeping = keeping || (at_line_start && text[i] == '#' && has_lasting_effect(text.substr(next)));
            at_line_start = false;
        }
        if (!keeping) {
            blank({gap.file, static_cast<std::uint32_t>(gap.begin + i), static_cast<std::uint32_t>(gap.begin + next)});
        }
        i = next;
    }
}

void Editor::remove(Tokens tokens) {
    // Tokens of a file that is included in their midst go with its #include line.
    TextRange previous = tokens.front().range;
    for (const SourceToken& token : tokens) {
        removed_[static_cast<std::size_t>(&token - tokens_.data())] = true;
        if (token.range.file == previous.file) {
            if (previous.end < token.range.begin) {
                blank_between_tokens({previous.file, previous.end, token.range.begin});
            }
            blank(token.range);
            previous = token.range;
        }
    }
}

void Editor::insert(std::uint32_t file, std::uint32_t offset, const std::string& text) {
    // A file that is included twice asks for the same change twice.
    std::string& inserted = files_[file].insertions[offset];
    if (!inserted.ends_with(text)) {
        inserted += text;
    }
}

void Editor::insert_before(const SourceToken& token, const std::string& text) {
    insert(token.range.file, token.range.begin, text);
}

void Editor::append(const std::string& text) {
    insert(0, static_cast<std::uint32_t>(unit_.source.size()), text);
}

CompileUnit Editor::result() const {
    std::vector<File> files = files_;
    // Text that gave tokens twice, in a macro or a file included twice, stays if either use does.
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
        const TextRange range = tokens_[i].range;
        if (!removed_[i] && (i == 0 || removed_[i - 1] || tokens_[i - 1].range != range)) {
            files[range.file].text.replace(range.begin, range.end - range.begin, text_of(range));
        }
    }
    CompileUnit edited = unit_;
    for (std::size_t i = 0; i < files.size(); ++i) {
        std::string& text = i == 0 ? edited.source : edited.headers[i - 1].text;
        text.clear();
        std::size_t copied = 0;
        for (const auto& [offset, inserted] : files[i].insertions) {
            text.append(files[i].text, copied, offset - copied).append(inserted);
            copied = offset;
        }
        text.append(files[i].text, copied);
    }
    return edited;
}

} // namespace cudafy::handwritten
