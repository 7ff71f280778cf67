#include "emit/prelude.h"

#include "support/error.h"

#include <algorithm>

namespace cudafy::emit {

void Prelude::paste_for(Source::Owner user, std::string_view name) {
    const auto files = prelude_files();
    const auto file = std::ranges::find(files, std::string(name) + ".cuh", &EmbeddedFile::name);
    if (file == files.end()) {
        fail(ErrorKind::Internal, "The prelude has no file '{}'.", name);
    }
    source_.require(user, &*file);
    if (!pasted_.insert(&*file).second) {
        return;
    }
    constexpr std::string_view include = "#include \"";
    std::string own;
    for (std::string_view rest = file->content; !rest.empty();) {
        const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        rest.remove_prefix(line.size());
        if (line.starts_with(include) && line.ends_with(".cuh\"\n")) {
            paste_for(&*file, line.substr(include.size(), line.rfind('.') - include.size()));
        } else if (line != "#pragma once\n" && !(line == "\n" && own.ends_with("\n\n"))) {
            own += line;
        }
    }
    source_.append(&*file, own + "\n");
}

} // namespace cudafy::emit
