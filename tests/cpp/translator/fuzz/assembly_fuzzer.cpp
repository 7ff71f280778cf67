// Any bytes, as an assembly or as the PDB of a sound one, must give CUDA C or an error that blames the input.
#include "pipeline/translate.h"
#include "platform/files.h"
#include "support/error.h"

#include <algorithm>
#include <fstream>
#include <random>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

void write(const std::string& path, std::string_view bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
}

} // namespace

// Running a finding again with ASAN_OPTIONS=malloc_context_size=30 tells where its memory came from.
extern "C" const char* __asan_default_options() { // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
    return "malloc_context_size=0:quarantine_size_mb=16";
}

// A byte more or less spoils every offset after it, so most changes are made in place.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    constexpr std::size_t window = 8;
    std::mt19937 random(seed);
    if (size <= window || random() % 16 == 0) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    // The IL and the tables are near the start.
    const std::size_t start = std::min(random() % (size - window), random() % (size - window));
    LLVMFuzzerMutate(data + start, window, window);
    return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace cudafy;
    static const platform::TemporaryFolder folder;
    static const std::string assembly = platform::read_file(SEEDS "/Lines.dll");
    static const std::string pdb = platform::read_file(SEEDS "/Lines.pdb");
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    const bool is_pdb = bytes.starts_with("BSJB");
    write(folder.file("Lines.dll"), is_pdb ? assembly : bytes);
    write(folder.file("Lines.pdb"), is_pdb ? bytes : pdb);
    try {
        translate({.assembly = folder.file("Lines.dll")});
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::Internal) {
            throw;
        }
    }
    return 0;
}
