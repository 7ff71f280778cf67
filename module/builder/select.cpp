#include "builder/select.h"

#include "builder/edit.h"
#include "manifest/fault_record.h"
#include "module/source.h"
#include "module/units.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace cudafy {
namespace {

bool is_within(const Origin& member, const std::vector<Origin>& types) {
    return std::ranges::any_of(types, [&](const Origin& type) {
        return member.assembly == type.assembly && member.type.starts_with(type.type) &&
               (member.type.size() == type.type.size() || member.type[type.type.size()] == '+');
    });
}

template <typename Member, typename BareName>
void use_bare_names(std::vector<Member>& members, BareName bare_name) {
    std::map<std::string, int> uses;
    for (const Member& member : members)
        ++uses[bare_name(member)];
    for (Member& member : members)
        if (uses[bare_name(member)] == 1)
            member.name = bare_name(member);
}

Module keep_members(Module module, const std::vector<std::uint32_t>& functions, const std::vector<Origin>& types) {
    module.is_built = false;
    Manifest& manifest = module.manifest;
    keep_functions(manifest, functions);
    std::erase_if(manifest.variables, [&](const VariableInfo& variable) {
        return variable.kernels.empty() && !(variable.is_marked && is_within(variable.origin, types));
    });
    std::erase_if(manifest.deferred, [&](const DeferredKernel& kernel) { return !is_within(kernel.origin, types); });
    for (TypeLayout& layout : manifest.types)
        layout.is_marked = layout.is_marked && is_within(layout.origin, types);
    // An instance of a generic kernel has no bare name.
    use_bare_names(manifest.functions, [](const FunctionInfo& function) {
        return function.type_arguments.empty() ? function.source_name : function.name;
    });
    use_bare_names(manifest.variables, [](const VariableInfo& variable) { return variable.field_name; });
    return module;
}

// Gives the text of all the kernel's forms, and points their ranges into that.
Source take_source(const Module& built, FunctionInfo& kernel) {
    std::vector<TextRange> all = kernel.source;
    for (const VariantInfo& variant : kernel.variants)
        all.insert(all.end(), variant.source.begin(), variant.source.end());
    all = united(std::move(all));
    std::vector<std::uint32_t> new_offsets{0};
    for (const TextRange& range : all)
        new_offsets.push_back(new_offsets.back() + range.length);
    const auto move = [&](TextRange& range) {
        const auto holder = std::ranges::upper_bound(all, range.offset, {}, &TextRange::offset) - 1;
        range.offset = new_offsets[holder - all.begin()] + (range.offset - holder->offset);
    };
    std::ranges::for_each(kernel.source, move);
    for (VariantInfo& variant : kernel.variants)
        std::ranges::for_each(variant.source, move);

    Source source{.text = compile_unit(built, all).source, .architecture = running_source(built)->architecture};
    source.id = source_id(source.text);
    return source;
}

} // namespace

Module select_types(const Module& built, const std::vector<Origin>& types) {
    std::vector<std::uint32_t> functions;
    for (std::uint32_t index = 0; index < built.manifest.functions.size(); ++index)
        if (const FunctionInfo& function = built.manifest.functions[index];
            function.lambdas.empty() && is_within(function.origin, types))
            functions.push_back(index);
    return keep_members(built, functions, types);
}

KernelSelector::KernelSelector(const Module& built) : built_(built) {
    if (!is_as_translated(built))
        return;
    const Manifest& manifest = built.manifest;
    uses_.resize(manifest.functions.size());
    for (std::uint32_t index = 0; index < manifest.variables.size(); ++index)
        for (const std::uint32_t kernel : manifest.variables[index].kernels)
            uses_[kernel].variables.push_back(index);
    for (std::uint32_t index = 0; index < manifest.fault_sites.size(); ++index)
        for (const std::uint32_t kernel : manifest.fault_sites[index].kernels)
            uses_[kernel].fault_sites.push_back(index);
    for (std::uint32_t index = 0; index < manifest.types.size(); ++index)
        types_.emplace(manifest.types[index].type.name, index);
    for (const Image* image : current_images(built)) {
        CurrentImage& current = images_.emplace_back(CurrentImage{image});
        if (image->kind == ImageKind::Ptx && PtxIndex::can_cut(image->data))
            current.ptx.emplace(image->data);
    }
}

Module KernelSelector::select(std::uint32_t index) const {
    const Manifest& whole = built_.manifest;
    if (uses_.empty() || whole.functions.at(index).source.empty())
        return keep_members(built_, {index}, {});
    Module part{.name = built_.name,
                .translator = built_.translator,
                .program_options = built_.program_options,
                .manifest = {.assemblies = whole.assemblies, .functions = {whole.functions[index]}},
                .options = built_.options};
    Manifest& manifest = part.manifest;
    for (const std::uint32_t variable : uses_[index].variables)
        manifest.variables.emplace_back(whole.variables[variable]).kernels = std::vector{0U};
    for (const std::uint32_t site : uses_[index].fault_sites) {
        manifest.fault_sites.emplace_back(whole.fault_sites[site]).kernels = std::vector{0U};
        part.site_numbers.push_back(number_of(built_, whole.fault_sites[site]));
    }
    add_types(manifest);
    part.sources = {take_source(built_, manifest.functions.front())};
    add_images(part);
    return keep_members(std::move(part), {0}, {});
}

// The layouts of what the host passes to the kernel.
void KernelSelector::add_types(Manifest& part) const {
    const std::vector<TypeLayout>& layouts = built_.manifest.types;
    std::set<std::uint32_t> kept;
    std::vector<std::uint32_t> pending;
    const auto reach = [&](std::string_view name) {
        if (const auto found = types_.find(name); found != types_.end() && kept.insert(found->second).second)
            pending.push_back(found->second);
    };
    for (const Parameter& parameter : part.functions.front().parameters)
        reach(parameter.type.name);
    for (const CapturedObject& object : part.functions.front().objects)
        reach(object.type);
    for (const VariableInfo& variable : part.variables)
        reach(variable.type.name);
    for (bool has_classes = false; !pending.empty();) {
        const TypeLayout& layout = layouts[pending.back()];
        pending.pop_back();
        for (const FieldLayout& field : layout.fields)
            reach(field.type.name);
        // An object may be of any derived class, and a layout does not name its base.
        if (layout.type.kind == ValueKind::Class && !std::exchange(has_classes, true))
            for (const TypeLayout& other : layouts)
                if (other.type.kind == ValueKind::Class)
                    reach(other.type.name);
    }
    for (const std::uint32_t index : kept)
        part.types.push_back(layouts[index]);
}

void KernelSelector::add_images(Module& part) const {
    const FunctionInfo& kernel = part.manifest.functions.front();
    std::vector<std::string_view> symbols{kernel.symbol, fault_record_symbol};
    for (const VariantInfo& variant : kernel.variants)
        symbols.emplace_back(variant.symbol);
    for (const VariableInfo& variable : part.manifest.variables)
        symbols.emplace_back(variable.symbol);
    const std::string key = images_.empty() ? "" : code_key(compile_unit(part));
    for (const auto& [image, ptx] : images_) {
        part.images.push_back({.kind = image->kind,
                               .architecture = image->architecture,
                               .data = ptx ? ptx->cut(symbols) : image->data,
                               .source_id = part.sources.front().id,
                               .key = key,
                               .compiler = image->compiler,
                               .is_lowest = image->is_lowest});
    }
}

} // namespace cudafy
