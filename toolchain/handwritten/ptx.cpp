#include "handwritten/image.h"
#include "handwritten/symbols.h"
#include "support/error.h"
#include "toolchain/ptx_words.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>

namespace cudafy::handwritten {
namespace {

std::uint32_t leading_number(std::string_view text) {
    std::uint32_t value = 0;
    const bool is_hexadecimal = text.starts_with("0x");
    std::from_chars(text.data() + (is_hexadecimal ? 2 : 0), text.data() + text.size(), value, is_hexadecimal ? 16 : 10);
    return value;
}

struct PtxDeclaration {
    std::string name;
    std::uint32_t size = 0;
    std::uint32_t alignment = 0;
    // Any other type may stand for an integer, an enum, a pointer or a struct.
    bool is_float = false;
};

Parameter parameter_of(std::size_t index, const PtxDeclaration& declared) {
    Parameter parameter = sized_parameter(index, declared.size, declared.alignment);
    if (declared.is_float) {
        parameter.type.kind = declared.size == 4 ? ValueKind::Float32 : ValueKind::Float64;
        parameter.type.name = parameter.declared_type = declared.size == 4 ? "float" : "double";
    }
    return parameter;
}

class PtxReader {
public:
    PtxReader(std::string_view text, const std::string& name) : words_(text), name_(name) {}

    ImageContent read() {
        if (words_.next() != ".version") {
            damaged("it does not start with .version");
        }
        std::string_view previous;
        for (std::string_view word = words_.next(); !word.empty(); previous = word, word = words_.next()) {
            if (word == ".target") {
                const std::string_view target = words_.next();
                content_.architecture = static_cast<int>(leading_number(target.substr(target.find('_') + 1)));
            } else if (word == ".entry") {
                read_entry();
            } else if ((word == ".global" || word == ".const") && previous != ".extern") {
                read_variable();
            } else if (word == "{") {
                skip_block();
            }
        }
        return std::move(content_);
    }

private:
    [[noreturn]] void damaged(std::string_view what) const {
        fail(ErrorKind::Input, "{}({}): not valid PTX: {}.", name_, words_.line(), what);
    }

    std::string_view take() {
        const std::string_view word = words_.next();
        if (word.empty()) {
            damaged("it is cut short");
        }
        return word;
    }

    bool take_if(std::string_view word) { return words_.peek() == word && !words_.next().empty(); }

    void skip_block() {
        for (int depth = 1; depth > 0;) {
            const std::string_view word = take();
            depth += word == "{" ? 1 : word == "}" ? -1 : 0;
        }
    }

    // What follows a state space, such as `.align 8 .b8 name[32]`. The size is 0 for a texture or an open array.
    PtxDeclaration read_declaration() {
        PtxDeclaration result;
        std::uint64_t count = 1;
        std::uint32_t element = 0;
        bool describes_target = false;
        std::string_view word = take();
        for (; word.starts_with('.'); word = take()) {
            if (word == ".align") {
                const std::uint32_t alignment = leading_number(take());
                result.alignment = describes_target ? result.alignment : alignment;
            } else if (word == ".ptr") {
                describes_target = true;
            } else if (word == ".attribute") {
                while (take() != ")") {
                }
            } else if (word == ".v2" || word == ".v4") {
                count = leading_number(word.substr(2));
            } else if (word.size() > 2 && leading_number(word.substr(2)) != 0) {
                element = leading_number(word.substr(2)) / 8;
                result.is_float = word == ".f32" || word == ".f64";
            }
        }
        result.name = word;
        if (result.alignment == 0) {
            result.alignment = static_cast<std::uint32_t>(element * count);
        }
        result.is_float &= count == 1 && words_.peek() != "[";
        count *= element;
        while (take_if("[")) {
            const std::string_view length = take();
            count *= leading_number(length);
            if (count > std::numeric_limits<std::uint32_t>::max() || (length != "]" && take() != "]")) {
                damaged(fmt::format("the size of {} cannot be read", result.name));
            }
        }
        result.size = static_cast<std::uint32_t>(count);
        return result;
    }

    void read_entry() {
        FunctionInfo kernel = kernel_named_by(std::string(take()));
        if (take_if("(") && !take_if(")")) {
            do {
                const bool is_parameter = take() == ".param";
                const PtxDeclaration parameter = read_declaration();
                if (!is_parameter || parameter.size == 0 || !std::has_single_bit(parameter.alignment)) {
                    damaged(fmt::format("a parameter of {} cannot be read", kernel.name));
                }
                kernel.parameters.push_back(parameter_of(kernel.parameters.size(), parameter));
            } while (take_if(","));
            if (take() != ")") {
                damaged(fmt::format("the parameters of {} do not end", kernel.name));
            }
        }
        // Directives such as .maxntid stand before the body. A kernel may also be declared before it is defined.
        std::string_view word = take();
        for (; word != "{" && word != ";"; word = take()) {
            if (word == ".pragma") {
                while (take() != ";") {
                }
            }
        }
        if (word == "{") {
            skip_block();
            content_.manifest.functions.push_back(std::move(kernel));
        }
    }

    void read_variable() {
        const PtxDeclaration variable = read_declaration();
        // The compiler's own, such as string literals, have a dollar sign.
        if (variable.size != 0 && variable.name.find('$') == std::string::npos) {
            content_.manifest.variables.push_back(sized_variable(variable.name, variable.size));
        }
    }

    PtxWords words_;
    const std::string& name_;
    ImageContent content_;
};

} // namespace

bool looks_like_ptx(std::string_view text) {
    return PtxWords(text).next() == ".version";
}

ImageContent read_ptx(std::string_view text, const std::string& name) {
    return PtxReader(text, name).read();
}

} // namespace cudafy::handwritten
