#include "handwritten/declarations.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace cudafy::handwritten {
namespace {

bool is_any(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, word) != choices.end();
}

std::string_view word_at(Tokens tokens, std::size_t index) {
    return index < tokens.size() ? std::string_view(tokens[index].text) : std::string_view();
}

// The index after the bracket that closes the one at `open`.
std::size_t after_group(Tokens tokens, std::size_t open) {
    const std::string& opening = tokens[open].text;
    const std::string_view closing = opening == "(" ? ")" : opening == "[" ? "]" : "}";
    int depth = 0;
    for (std::size_t i = open; i < tokens.size(); ++i) {
        depth += tokens[i].text == opening ? 1 : tokens[i].text == closing ? -1 : 0;
        if (depth == 0) {
            return i + 1;
        }
    }
    return tokens.size();
}

// The number of tokens at the start that open or close a scope, or name an access.
std::size_t frame_length(Tokens tokens) {
    const std::string_view first = tokens[0].text;
    if (first == "}" || first == ";") {
        return 1;
    }
    if (is_any(first, {"public", "protected", "private"}) && word_at(tokens, 1) == ":") {
        return 2;
    }
    if (first == "extern" && word_at(tokens, 1).starts_with('"') && word_at(tokens, 2) == "{") {
        return 3;
    }
    if (first == "namespace" || (first == "inline" && word_at(tokens, 1) == "namespace")) {
        std::size_t i = 1;
        while (!is_any(word_at(tokens, i), {"{", "=", ";", ""})) {
            ++i;
        }
        return word_at(tokens, i) == "{" ? i + 1 : 0;
    }
    return 0;
}

Declaration read_declaration(Tokens tokens) {
    Declaration result;
    bool names_class = false;
    std::size_t body_start = 0;
    std::size_t i = 0;
    while (i < tokens.size() && tokens[i].text != "}") {
        const std::string_view word = tokens[i].text;
        const std::size_t next = is_any(word, {"(", "[", "{"}) ? after_group(tokens, i) : i + 1;
        const std::size_t start = std::exchange(i, next);
        if (word == ";") {
            break;
        }
        if (is_any(word, {"struct", "class", "union", "enum"})) {
            names_class = true;
        } else if (word == "(" && start > 0 && !is_any(tokens[start - 1].text, {"__attribute__", "alignas"})) {
            names_class = false;
            result.has_parameters = true;
        } else if (word == ":" && result.has_parameters && body_start == 0) {
            body_start = start;
        } else if (word == "{" && names_class) {
            result.members = tokens.subspan(start + 1, std::max<std::size_t>(next - start, 2) - 2);
            result.has_parameters = names_class = false;
        } else if (word == "{" && result.has_parameters && !is_any(word_at(tokens, next), {",", "{", "catch", "("})) {
            body_start = body_start == 0 ? start : body_start;
            result.body = tokens.subspan(body_start, next - body_start);
            i += word_at(tokens, next) == ";" ? 1 : 0;
            break;
        }
    }
    result.tokens = tokens.first(i);
    return result;
}

} // namespace

bool Declaration::is_for_device() const {
    const Tokens words = head();
    for (std::size_t i = 3; i < words.size(); ++i) {
        if (words[i - 3].text == "__attribute__" &&
            is_any(words[i].text, {"global", "device", "constant", "shared", "managed"})) {
            return true;
        }
    }
    return false;
}

bool Declaration::head_has(std::string_view word) const {
    const Tokens words = head();
    return std::ranges::find(words, word, &SourceToken::text) != words.end();
}

std::vector<Declaration> split_declarations(Tokens tokens) {
    std::vector<Declaration> declarations;
    while (!tokens.empty()) {
        if (const std::size_t frame = frame_length(tokens); frame > 0) {
            tokens = tokens.subspan(frame);
            continue;
        }
        const Declaration next = read_declaration(tokens);
        tokens = tokens.subspan(next.tokens.size());
        if (!declarations.empty() && declarations.back().tokens.back().range == next.tokens.front().range) {
            declarations.back() = {.tokens = Tokens(declarations.back().tokens.data(), tokens.data())};
        } else {
            declarations.push_back(next);
        }
    }
    return declarations;
}

} // namespace cudafy::handwritten
