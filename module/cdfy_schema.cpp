#include "module/cdfy_schema.h"

#include <map>

namespace cudafy {
namespace {

// Each description takes a writer and a constant record, or a reader and a record to fill.
constexpr auto describe_text = [](auto& io, auto& text) { io.text(text); };

template <typename Io>
void describe_value(Io& io, auto& type, const char* name_attribute) {
    io.optional(name_attribute, type.name);
    io.optional("Kind", type.kind);
    io.optional("Size", type.size);
    io.attribute("Alignment", type.alignment);
}

template <typename Io>
void describe_dummy(Io& io, auto& dummy) {
    bool is_dummy = dummy != Dummy::No;
    bool suppressed = dummy == Dummy::NotIncluded;
    io.attribute("IsDummy", is_dummy);
    io.choice("DummyBehaviour", suppressed, "SuppressInclude", "Default");
    if constexpr (Io::reads)
        dummy = !is_dummy ? Dummy::No : suppressed ? Dummy::NotIncluded : Dummy::Included;
}

template <typename Io>
void describe_options(Io io, auto& options) {
    io.attribute("Float", options.float_mode);
    io.attribute("Checks", options.checks);
    io.attribute("Debug", options.debug);
    io.attribute("LineInfo", options.line_info);
    io.each("Argument", options.arguments, describe_text);
}

constexpr auto describe_assembly = [](auto& io, auto& assembly) {
    io.attribute("Name", assembly.name);
    io.attribute("DisplayName", assembly.display_name);
    io.attribute("Path", assembly.path);
    io.attribute("Mvid", assembly.mvid);
    io.attribute("Checksum", assembly.checksum);
};

constexpr auto describe_source = [](auto& io, auto& source) {
    io.attribute("ID", source.id);
    io.attribute("Language", source.language);
    io.attribute("Arch", source.architecture);
    io.optional("Path", source.path);
    io.bytes(source.text);
};

constexpr auto describe_included_file = [](auto& io, auto& file) {
    io.attribute("Path", file.path);
    io.bytes(file.text);
};

// Before format 2. Only CUDAfy.NET compiled for x86, and no driver of today loads that.
void read_old_platform(const XmlReader& io, Image& image) {
    bool is_x86 = false;
    io.choice("Platform", is_x86, "x86", "x64");
    if (is_x86)
        image.key = unusable_key;
}

// Format 1 had at most one variant, named by an attribute.
void read_old_variant(const XmlReader& io, FunctionInfo& function) {
    VariantInfo variant{.facts = {.no_overlap = true}};
    io.optional("RestrictedSymbol", variant.symbol);
    if (!variant.symbol.empty())
        function.variants.push_back(std::move(variant));
}

template <typename Io>
void describe_image(Io& io, auto& image) {
    std::string architecture = architecture_name(image.architecture);
    io.attribute("Arch", architecture);
    io.optional("SourceCodeFile", image.source_id);
    io.optional("Kind", image.kind);
    io.optional("Key", image.key);
    io.optional("Compiler", image.compiler);
    io.optional("IsLowest", image.is_lowest);
    io.bytes(image.data);
    if constexpr (Io::reads) {
        image.architecture = parse_architecture(architecture);
        read_old_platform(io, image);
    }
}

// As one list of numbers: each range's offset, then its length.
template <typename Io>
void describe_ranges(Io& io, auto& ranges) {
    std::vector<std::uint32_t> numbers;
    for (const TextRange& range : ranges)
        numbers.insert(numbers.end(), {range.offset, range.length});
    io.optional("Source", numbers);
    if constexpr (Io::reads) {
        if (numbers.size() % 2 != 0)
            fail(ErrorKind::Input, "a range of the source in <{}> has no length", io.node().name());
        for (std::size_t index = 0; index < numbers.size(); index += 2)
            ranges.push_back({numbers[index], numbers[index + 1]});
    }
}

// As two lists of numbers. A step is its operation and its two operands.
template <typename Io>
void describe_formulas(Io io, auto& formulas) {
    std::vector<std::int64_t> numbers;
    for (const Step& step : formulas.steps)
        numbers.insert(numbers.end(), {static_cast<std::int64_t>(step.operation), step.first, step.second});
    io.optional("Steps", numbers);
    io.optional("Results", formulas.results);
    if constexpr (Io::reads) {
        for (std::size_t index = 0; index + 2 < numbers.size(); index += 3)
            formulas.steps.push_back({static_cast<Operation>(numbers[index]), numbers[index + 1], numbers[index + 2]});
    }
}

constexpr auto describe_integer = [](auto& io, auto& integer) {
    io.attribute("Parameter", integer.parameter);
    io.optional("Offset", integer.offset);
    io.attribute("Size", integer.size);
    io.attribute("IsSigned", integer.is_signed);
};

constexpr auto describe_variant = [](auto& io, auto& variant) {
    io.attribute("Symbol", variant.symbol);
    io.optional("NoOverlap", variant.facts.no_overlap);
    io.optional("Aligned", variant.facts.aligned);
    io.attribute("Lanes", variant.lanes);
    io.optional("HasBatches", variant.has_batches);
    io.optional("Sites", variant.sites);
    describe_ranges(io, variant.source);
    describe_formulas(io.child("Formulas"), variant.formulas);
};

constexpr auto describe_object = [](auto& io, auto& object) {
    io.optional("Lambda", object.lambda);
    io.optional("Type", object.type);
    io.attribute("SameAs", object.same_as);
    io.optional("LowerBounds", object.lower_bounds);
    io.optional("Method", object.method);
    io.optional("MethodToken", object.method_token);
    io.optional("MethodNumber", object.method_number);
    io.optional("IsInGraph", object.is_in_graph);
    io.each("Capture", object.path, describe_text);
    io.each("TypeArgument", object.method_arguments, describe_text);
};

constexpr auto describe_graph_field = [](auto& io, auto& field) {
    io.attribute("Step", field.step);
    io.attribute("Offset", field.offset);
    io.attribute("IsUsed", field.is_used);
};

constexpr auto describe_graph_type = [](auto& io, auto& type) {
    io.attribute("Name", type.name);
    io.attribute("Size", type.size);
    io.attribute("Alignment", type.alignment);
    io.optional("Id", type.id);
    io.optional("IsPlain", type.is_plain);
    io.each("Field", type.fields, describe_graph_field);
};

constexpr auto describe_bound_calls = [](auto& io, auto& calls) {
    io.attribute("Type", calls.type);
    io.each("Method", calls.methods, describe_text);
};

constexpr auto describe_type_name = [](auto& io, auto& origin) {
    io.attribute("Type", origin.type);
    io.attribute("AssemblyName", origin.assembly);
};

constexpr auto describe_parameter = [](auto& io, auto& parameter) {
    io.attribute("Passing", parameter.passing);
    describe_value(io, parameter.type, "ValueType");
    io.optional("Rank", parameter.rank);
    io.attribute("Read", parameter.read);
    io.attribute("Written", parameter.written);
    io.optional("Lambda", parameter.lambda);
    io.optional("Supply", parameter.supply);
    io.each("Capture", parameter.capture_path, describe_text);
};

constexpr auto describe_field = [](auto& io, auto& field) {
    io.attribute("Name", field.name);
    io.attribute("Offset", field.offset);
    io.optional("Passing", field.passing);
    describe_value(io, field.type, "ValueType");
    io.optional("Rank", field.rank);
    io.optional("InlineCount", field.inline_count);
    io.optional("Depth", field.depth);
};

constexpr auto describe_fault_site = [](auto& io, auto& site) {
    io.attribute("Exception", site.exception);
    io.optional("Message", site.message);
    io.optional("File", site.file);
    io.optional("Line", site.line);
    io.optional("Method", site.method);
    io.optional("Array", site.array);
    io.optional("HasIndex", site.has_index);
    io.optional("OnlyWithChecks", site.only_with_checks);
    io.optional("Kernels", site.kernels);
};

constexpr auto describe_deferred = [](auto& io, auto& kernel) {
    io.attribute("Name", kernel.source_name);
    describe_type_name(io, kernel.origin);
    io.optional("IsGeneric", kernel.is_generic);
    io.optional("Reason", kernel.reason);
};

// Describes functions, constants and types, each of which repeats the facts of its assembly as CUDAfy.NET did.
class Members {
public:
    explicit Members(const std::vector<SourceAssembly>& known) {
        for (const SourceAssembly& assembly : known)
            assemblies_.emplace(assembly.name, assembly);
    }

    // Those that only members name.
    const std::vector<SourceAssembly>& new_assemblies() const { return new_assemblies_; }

    template <typename Io>
    void describe(Io& root, auto& manifest) {
        root.child("Functions").each("CudafyKernelMethod", manifest.functions, [&](Io& io, auto& item) {
            describe_function(io, item);
        });
        root.child("Constants").each("CudafyConstantInfo", manifest.variables, [&](Io& io, auto& item) {
            describe_variable(io, item);
        });
        root.child("Types").each("CudafyType", manifest.types, [&](Io& io, auto& item) { describe_type(io, item); });
    }

private:
    template <typename Io>
    void describe_origin(Io& io, auto& origin) {
        const auto known = Io::reads ? assemblies_.end() : assemblies_.find(origin.assembly);
        SourceAssembly assembly = known == assemblies_.end() ? SourceAssembly{} : known->second;
        io.child("Type").text(origin.type);
        io.child("Assembly").text(assembly.display_name);
        io.child("AssemblyName").text(origin.assembly);
        io.child("AssemblyPath").text(assembly.path);
        io.child("Checksum").text(assembly.checksum);
        assembly.name = origin.assembly;
        // A declaring assembly that the manifest does not list, such as the framework's, has no facts here.
        if (Io::reads && !assembly.display_name.empty() && assemblies_.emplace(assembly.name, assembly).second)
            new_assemblies_.push_back(assembly);
    }

    template <typename Io>
    void describe_function(Io& io, auto& function) {
        io.attribute("Name", function.name);
        io.choice("Type", function.is_kernel, "Global", "Device");
        describe_dummy(io, function.dummy);
        io.optional("SourceName", function.source_name);
        io.optional("MetadataName", function.metadata_name);
        io.optional("Symbol", function.symbol);
        describe_ranges(io, function.source);
        io.optional("StackBytes", function.stack_bytes);
        io.optional("MakesPointers", function.makes_pointers);
        io.optional("NeedsCudaSource", function.needs_cuda_source);
        io.optional("StoresReferences", function.stores_references);
        io.optional("TakesBlocks", function.takes_blocks);
        describe_origin(io, function.origin);
        Io parameters = io.child("Parameters");
        parameters.child("ReturnType").text(function.return_type);
        parameters.each("Parameter", function.parameters, [&](Io& element, auto& parameter) {
            auto position = &parameter - function.parameters.data();
            element.attribute("Type", parameter.declared_type);
            element.attribute("Name", parameter.name);
            element.attribute("Position", position);
            describe_parameter(element, parameter);
        });
        io.each("TypeArgument", function.type_arguments, describe_text);
        io.each("Lambda", function.lambdas, describe_text);
        io.each("Object", function.objects, describe_object);
        io.each("BoundCalls", function.bound_calls, describe_bound_calls);
        io.each("GraphType", function.graph, describe_graph_type);
        io.each("Initializes", function.initialized_types, describe_type_name);
        io.each("Integer", function.integers, describe_integer);
        io.child("Stored").bytes(function.stored);
        describe_formulas(io.child("Reach"), function.reach);
        io.each("Variant", function.variants, describe_variant);
        if constexpr (Io::reads)
            read_old_variant(io, function);
    }

    template <typename Io>
    void describe_variable(Io& io, auto& variable) {
        io.attribute("Name", variable.name);
        io.attribute("FieldName", variable.field_name);
        describe_dummy(io, variable.dummy);
        io.optional("Symbol", variable.symbol);
        describe_value(io, variable.type, "ValueType");
        io.optional("Rank", variable.rank);
        io.optional("Lengths", variable.lengths);
        io.optional("RowLengths", variable.row_lengths);
        io.attribute("IsMarked", variable.is_marked);
        io.optional("NeedsLiveValue", variable.needs_live_value);
        io.optional("Kernels", variable.kernels);
        describe_origin(io, variable.origin);
    }

    template <typename Io>
    void describe_type(Io& io, auto& layout) {
        std::string simple_name = layout.origin.type.empty() ? layout.type.name : layout.origin.type;
        simple_name.erase(0, simple_name.find_last_of(".+") + 1);
        io.attribute("Name", simple_name);
        describe_dummy(io, layout.dummy);
        io.optional("Symbol", layout.symbol);
        describe_value(io, layout.type, "ValueType");
        io.optional("InstanceSize", layout.size);
        io.optional("IsMarked", layout.is_marked);
        describe_origin(io, layout.origin);
        io.each("Field", layout.fields, describe_field);
    }

    std::map<std::string, SourceAssembly> assemblies_;
    std::vector<SourceAssembly> new_assemblies_;
};

template <typename Io>
void describe_module(Io& root, auto& module) {
    auto& manifest = module.manifest;
    root.child("SourceCodes").each("SourceCodeFile", module.sources, describe_source);
    std::vector<SourceAssembly> listed = manifest.assemblies;
    if constexpr (Io::reads)
        root.child("Assemblies").each("Assembly", listed, describe_assembly);
    Members members(listed);
    members.describe(root, manifest);
    if constexpr (Io::reads) {
        manifest.assemblies = listed;
        manifest.assemblies.insert(manifest.assemblies.end(), members.new_assemblies().begin(),
                                   members.new_assemblies().end());
    } else {
        root.child("Assemblies").each("Assembly", listed, describe_assembly);
    }
    root.child("Deferred").each("Kernel", manifest.deferred, describe_deferred);
    Io sites = root.child("FaultSites");
    sites.optional("Numbers", module.site_numbers);
    sites.each("FaultSite", manifest.fault_sites, describe_fault_site);
    describe_options(root.child("Options"), module.options);
    describe_options(root.child("ProgramOptions"), module.program_options);
    root.child("RequestedTypes").each("Type", module.requested_types, describe_text);
    Io includes = root.child("Includes");
    includes.each("Dummy", manifest.includes, describe_text);
    includes.each("Folder", module.include_folders, describe_text);
    includes.each("IncludedFile", module.included_files, describe_included_file);
}

template <typename Io>
void describe_identity(Io& root, auto& module) {
    root.attribute("Name", module.name);
    root.attribute("Kind", module.kind);
    root.attribute("Translator", module.translator);
    root.optional("IsBuilt", module.is_built);
    root.optional("IsCheckedOnEmulator", module.is_checked_on_emulator);
}

} // namespace

void write_elements(XmlWriter root, const Module& module) {
    describe_identity(root, module);
    XmlWriter ptx = root.child("PTXMODULES");
    XmlWriter binaries = root.child("BinaryModules");
    for (const Image& image : module.images) {
        XmlWriter element = image.kind == ImageKind::Ptx ? ptx.child("PTXMODULE") : binaries.child("BinaryModule");
        describe_image(element, image);
    }
    describe_module(root, module);
}

Module read_elements(XmlReader root) {
    Module module;
    describe_identity(root, module);
    const auto read_binary = [](XmlReader& io, Image& image) {
        image.kind = ImageKind::Cubin;
        describe_image(io, image);
    };
    root.child("PTXMODULES").each("PTXMODULE", module.images, [](XmlReader& io, Image& image) {
        describe_image(io, image);
    });
    root.child("BinaryModules").each("BinaryModule", module.images, read_binary);
    // CUDAfy.NET wrote this name and read the one above.
    root.child("BinaryModules").each("BinaryModules", module.images, read_binary);
    describe_module(root, module);
    return module;
}

LegacyElements read_legacy_elements(XmlReader root) {
    LegacyElements old;
    root.attribute("Version", old.version);
    root.attribute("DebugInfo", old.debug);
    root.attribute("HasPTX", old.has_ptx);
    root.attribute("HasBinary", old.has_binary);
    bool has_source = false;
    root.attribute("HasCudaSourceCode", has_source);
    if (has_source)
        root.child("CudaSourceCode").bytes(old.source);
    root.child("PTX").bytes(old.ptx);
    return old;
}

} // namespace cudafy
