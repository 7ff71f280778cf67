# Writes OUTPUT, which defines translator_version() as VERSION and a hash of FILES. See module/builder.
set(hashes "")
foreach(file IN LISTS FILES)
    file(SHA256 ${file} hash)
    string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 hash)
file(WRITE ${OUTPUT} "#include \"builder/version.h\"

const char* cudafy::translator_version() {
    return \"${VERSION}+${hash}\";
}
")
