// Any bytes must give a module or an Error, and a module must survive being written and read back.
#include "builder/loadable.h"
#include "builder/select.h"
#include "module/cdfy.h"
#include "module/cdfy_schema.h"
#include "module/source.h"

#include <cstdlib>

namespace cudafy {
namespace {

void use(const Module& module) {
    const std::string written = write_cdfy(module);
    Module again;
    try {
        again = read_cdfy(written, "copy");
    } catch (const Error&) {
        std::abort();
    }
    if (again.sources != module.sources || again.images != module.images ||
        again.manifest.functions != module.manifest.functions)
        std::abort();
    for (const Image& image : module.images) {
        driver_needed(image);
        PtxIndex(image.data).cut({"Weigh"});
    }
    if (!module.manifest.functions.empty())
        select_types(KernelSelector(module).select(0), {module.manifest.functions[0].origin});
    code_key(compile_unit(module));
    current_images(module);
}

} // namespace
} // namespace cudafy

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace cudafy;
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    try {
        use(read_cdfy(bytes, "input"));
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a refusal is a right result.
    }
    // Almost no mutation keeps the checksum, so the elements are read without it and then given a right one.
    try {
        pugi::xml_document document;
        if (document.load_buffer(data, size))
            use(read_cdfy(write_cdfy(read_elements(XmlReader(document.document_element(), true))), "repaired"));
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    }
    return 0;
}
