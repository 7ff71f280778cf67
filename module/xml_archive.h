// A writer and a reader of one XML element. They have the same members, so one description of a record serves both.
#pragma once

#include "module/names.h"
#include "module/xml_text.h"
#include "support/error.h"

#include <pugixml.hpp>

#include <algorithm>
#include <charconv>
#include <type_traits>

namespace cudafy {

// All of an element's own text, even if comments or CDATA split it.
inline std::string element_text(pugi::xml_node element) {
    std::string text;
    for (const pugi::xml_node child : element.children())
        if (child.type() == pugi::node_pcdata || child.type() == pugi::node_cdata)
            text += child.value();
    return text;
}

class XmlWriter {
public:
    static constexpr bool reads = false;

    explicit XmlWriter(pugi::xml_node node) : node_(node) {}

    XmlWriter child(const char* name) { return XmlWriter(node_.append_child(name)); }

    template <typename T>
    void attribute(const char* name, const T& value) {
        node_.append_attribute(name).set_value(to_text(value).c_str());
    }

    // Left out when it is zero, false or empty.
    template <typename T>
    void optional(const char* name, const T& value) {
        if (value != T{})
            attribute(name, value);
    }

    // A flag that is spelled as one of two words.
    void choice(const char* name, bool value, const char* yes, const char* no) {
        attribute(name, std::string(value ? yes : no));
    }

    template <typename T>
    void text(const T& value) {
        node_.text().set(to_text(value).c_str());
    }

    void bytes(const std::string& value) { node_.text().set(encode_base64(value).c_str()); }

    // One child for each item, described by `describe(child, item)`.
    template <typename T, typename Describe>
    void each(const char* name, const std::vector<T>& items, Describe describe) {
        for (const T& item : items) {
            XmlWriter element = child(name);
            describe(element, item);
        }
    }

private:
    static std::string to_text(const std::string& value) { return escape_text(value); }
    static std::string to_text(bool value) { return value ? "true" : "false"; }

    template <typename T>
    static std::string to_text(const std::vector<T>& values) {
        std::string text;
        for (const T value : values)
            text += (text.empty() ? "" : " ") + to_text(value);
        return text;
    }

    template <typename T>
    static std::string to_text(T value) {
        if constexpr (std::is_enum_v<T>)
            return std::string(enum_name(value));
        else
            return std::to_string(value);
    }

    pugi::xml_node node_;
};

// What is absent keeps its value. What is malformed is an Input error.
class XmlReader {
public:
    static constexpr bool reads = true;

    // CUDAfy.NET's files have no %XX escapes.
    XmlReader(pugi::xml_node node, bool escaped) : node_(node), escaped_(escaped) {}

    pugi::xml_node node() const { return node_; }
    XmlReader child(const char* name) const { return {node_.child(name), escaped_}; }

    template <typename T>
    void attribute(const char* name, T& value) const {
        if (const pugi::xml_attribute found = node_.attribute(name); found && !parse(found.value(), value))
            fail(ErrorKind::Input, "{}=\"{:.80}\" is not valid in <{}>", name, escape_text(found.value()),
                 node_.name());
    }

    template <typename T>
    void optional(const char* name, T& value) const {
        attribute(name, value);
    }

    void choice(const char* name, bool& value, const char* yes, const char* no) const {
        const std::string_view word = node_.attribute(name).as_string(value ? yes : no);
        if (word != yes && word != no)
            fail(ErrorKind::Input, "{} must be {} or {} in <{}>", name, yes, no, node_.name());
        value = word == yes;
    }

    template <typename T>
    void text(T& value) const {
        if (node_ && !parse(trim_spaces(element_text(node_)), value))
            fail(ErrorKind::Input, "the text of <{}> is not valid", node_.name());
    }

    void bytes(std::string& value) const {
        std::optional<std::string> decoded = decode_base64(element_text(node_));
        if (!decoded)
            fail(ErrorKind::Input, "the text of <{}> is not base64", node_.name());
        value = std::move(*decoded);
    }

    template <typename T, typename Describe>
    void each(const char* name, std::vector<T>& items, Describe describe) const {
        for (const pugi::xml_node node : node_.children(name)) {
            if (items.size() == max_items)
                fail(ErrorKind::Input, "it has more than {} <{}> elements", max_items, name);
            XmlReader element(node, escaped_);
            describe(element, items.emplace_back());
        }
    }

private:
    static constexpr size_t max_items = 1'000'000;

    bool parse(std::string_view text, std::string& value) const {
        value = escaped_ ? unescape_text(text) : std::string(text);
        return true;
    }

    static bool parse(std::string_view text, bool& value) {
        value = text == "true" || text == "True";
        return value || text == "false" || text == "False";
    }

    template <typename T>
    static bool parse(std::string_view text, std::vector<T>& values) {
        for (; !(text = trim_spaces(text)).empty();) {
            const std::string_view word = text.substr(0, text.find(' '));
            if (!parse(word, values.emplace_back()))
                return false;
            text.remove_prefix(word.size());
        }
        return true;
    }

    template <typename T>
    static bool parse(std::string_view text, T& value) {
        if constexpr (std::is_enum_v<T>) {
            const auto names = enum_names(T{});
            const auto found = std::ranges::find(names, text);
            if (found != names.end())
                value = static_cast<T>(found - names.begin());
            return found != names.end();
        } else {
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
            return error == std::errc() && end == text.data() + text.size();
        }
    }

    pugi::xml_node node_;
    bool escaped_;
};

} // namespace cudafy
