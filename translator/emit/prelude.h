// The helpers that emitted code calls, kept as real header files in prelude/.
#pragma once

#include "emit/source.h"
#include "support/embedded_file.h"

#include <set>

namespace cudafy {

std::span<const EmbeddedFile> prelude_files();

namespace emit {

// Pastes files into the source, each once and after those that it includes.
class Prelude {
public:
    explicit Prelude(Source& source) : source_(source) {}

    // The name has no extension.
    void paste_for(Source::Owner user, std::string_view name);

private:
    Source& source_;
    std::set<const EmbeddedFile*> pasted_;
};

} // namespace emit
} // namespace cudafy
