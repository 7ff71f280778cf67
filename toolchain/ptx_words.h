// Splits PTX into words, directives and single signs. Comments are passed over.
#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

namespace cudafy {

class PtxWords {
public:
    explicit PtxWords(std::string_view text) : text_(text) {}

    // Empty at the end.
    std::string_view next() {
        skip_blanks();
        const std::size_t start = position_;
        if (position_ < text_.size() && text_[position_++] == '"') {
            skip_past("\"");
        } else if (start < text_.size() && (text_[start] == '.' || is_letter(text_[start]))) {
            while (position_ < text_.size() && is_letter(text_[position_])) {
                ++position_;
            }
        }
        return text_.substr(start, position_ - start);
    }

    std::string_view peek() const { return PtxWords(*this).next(); }
    void skip_line() { skip_past("\n"); }
    std::size_t position() const { return position_; }
    std::ptrdiff_t line() const { return 1 + std::ranges::count(text_.substr(0, position_), '\n'); }

private:
    static bool is_letter(char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%';
    }

    void skip_past(std::string_view end) {
        const std::size_t found = text_.find(end, position_);
        position_ = found == std::string_view::npos ? text_.size() : found + end.size();
    }

    void skip_blanks() {
        while (position_ < text_.size()) {
            const std::string_view rest = text_.substr(position_);
            if (rest.starts_with("//")) {
                skip_past("\n");
            } else if (rest.starts_with("/*")) {
                skip_past("*/");
            } else if (rest[0] == '\0' || std::isspace(static_cast<unsigned char>(rest[0])) != 0) {
                ++position_;
            } else {
                return;
            }
        }
    }

    std::string_view text_;
    std::size_t position_ = 0;
};

} // namespace cudafy
