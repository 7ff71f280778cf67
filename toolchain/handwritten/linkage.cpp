#include "handwritten/linkage.h"

#include "handwritten/place_index.h"

#include <algorithm>

namespace cudafy::handwritten {
namespace {

void name_unnamed_namespaces(Tokens tokens, Editor& editor) {
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (tokens[i].text == "namespace" && tokens[i + 1].text == "{" && !tokens[i].from_macro) {
            editor.insert_before(tokens[i], "inline ");
            editor.insert_before(tokens[i + 1], " unnamed ");
        }
    }
}

} // namespace

void give_external_linkage(const Outline& outline, Editor& editor) {
    name_unnamed_namespaces(outline.tokens, editor);
    const PlaceIndex names(outline.names);
    for (const Declaration& declaration : split_declarations(outline.tokens)) {
        const Tokens head = declaration.head();
        const auto declared = names.within(head);
        if (declared.empty() || declared.back()->kind < NameKind::Kernel || !declaration.members.empty()) {
            continue;
        }
        bool is_static = false;
        for (std::size_t i = 0; i < head.size(); ++i) {
            if (head[i].text == "static" && !head[i].from_macro) {
                editor.remove(head.subspan(i, 1));
            } else if (head[i].text == "static") {
                is_static = true;
            }
        }
        if (declared.back()->kind == NameKind::DeviceConstant && !is_static && !declaration.head_has("extern")) {
            editor.insert_before(head.front(), "extern ");
        }
    }
}

} // namespace cudafy::handwritten
