# Writes FILES into OUTPUT as C++ string literals. See cudafy_embed.
set(entries "")
list(LENGTH FILES count)
foreach(file IN LISTS FILES)
    file(RELATIVE_PATH name ${BASE} ${file})
    if(name MATCHES "^\\.\\./")
        get_filename_component(name ${file} NAME)
    endif()
    file(SIZE ${file} size)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "        {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"support/embedded_file.h\"

#include <array>

namespace cudafy {
std::span<const EmbeddedFile> ${FUNCTION}() {
    static constexpr std::array<EmbeddedFile, ${count}> files{{
${entries}    }};
    return files;
}
}
")
