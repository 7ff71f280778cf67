#include "sample.h"

#include "metadata/attributes.h"
#include "metadata/il_printer.h"
#include "metadata/type_name.h"

namespace cudafy::metadata {
namespace {

TEST(Assembly, KnowsItsIdentity) {
    EXPECT_EQ(debug_sample().name(), "Sample");
    EXPECT_EQ(release_sample().display_name(), "Sample, Version=1.2.3.4, Culture=neutral, PublicKeyToken=null");
    EXPECT_EQ(debug_sample().mvid().size(), 36U);
    EXPECT_EQ(debug_sample().mvid()[14], '4') << "the version digit of a GUID";
    EXPECT_NE(debug_sample().mvid(), release_sample().mvid());
    EXPECT_NE(debug_sample().crc32(), release_sample().crc32());
}

TEST(Assembly, FindsTypesAndMembers) {
    const Assembly& assembly = release_sample();
    const Token outer = type_named("Outer`1");
    const Token inner = assembly.find_nested_type(outer, "Inner");
    EXPECT_EQ(assembly.full_name(inner), "Samples.Reader.Outer`1+Inner");
    EXPECT_EQ(assembly.enclosing_type(inner), outer);
    EXPECT_EQ(assembly.nested_types(outer), std::vector{inner});
    EXPECT_FALSE(assembly.find_type("", "Inner"));
    EXPECT_EQ(assembly.full_name(assembly.type_def(inner).extends), "System.ValueType");
    EXPECT_EQ(assembly.generic_param(assembly.generic_params(outer).at(0)).name, "T");
    EXPECT_EQ(assembly.full_name(assembly.interfaces(outer).at(0)), "System.IDisposable");
    EXPECT_EQ(assembly.member_ref(assembly.method_impls(outer).at(0).declaration).name, "Dispose");

    const Token mix = member_named("Outer`1", "Mix");
    EXPECT_EQ(assembly.owner(mix), outer);
    EXPECT_EQ(assembly.owner(member_named("Outer`1", "Flag")), outer);
    EXPECT_EQ(assembly.parameter_names(mix, 2), (std::vector<std::string_view>{"first", "second"}));
}

TEST(Assembly, ReadsLayoutsAndConstants) {
    const Assembly& assembly = release_sample();
    const ClassLayout layout = assembly.class_layout(type_named("Overlay")).value_or(ClassLayout{});
    EXPECT_EQ(assembly.type_def(type_named("Overlay")).layout(), TypeLayout::Explicit);
    EXPECT_EQ(layout.packing, 2);
    EXPECT_EQ(layout.size, 24U);
    EXPECT_EQ(assembly.field_offset(member_named("Overlay", "Value")), 6U);

    const FieldMarshal flags = assembly.field_marshal(member_named("Marshalled", "Flags")).value_or(FieldMarshal{});
    EXPECT_TRUE(flags.is_by_value_array());
    EXPECT_EQ(flags.size, 300U);

    const Constant limit = assembly.constant(member_named("Outer`1", "Limit")).value_or(Constant{});
    EXPECT_EQ(limit.type, ElementType::I2);
    EXPECT_EQ(limit.value.at<std::int16_t>(0), -300);

    const Token data = *assembly.type_def(assembly.find_type("", "<PrivateImplementationDetails>")).fields.begin();
    EXPECT_EQ(assembly.field_data(data, 3)[2], 30);
}

TEST(Assembly, GivesForwarders) {
    const Assembly& assembly = release_sample();
    const ExportedType uri = assembly.exported_type(assembly.find_exported_type("System", "Uri"));
    EXPECT_EQ(assembly.assembly_ref(uri.implementation).name, "System.Runtime");
}

TEST(Signature, ShowsGenericsArraysAndModifiers) {
    const Assembly& assembly = release_sample();
    EXPECT_EQ(
        print_token(assembly, member_named("Outer`1", "Mix")),
        "instance System.Collections.Generic.Dictionary`2<!0[], !!0[,]> Samples.Reader.Outer`1::Mix(!0&, !!0[]&)");
    EXPECT_EQ(method_signature(assembly, member_named("Outer`1", "Mix")).generic_count, 1U);
    const Modifier modifier = field_signature(assembly, member_named("Outer`1", "Flag")).modifiers.at(0);
    EXPECT_EQ(assembly.type_name(modifier.type).name, "IsVolatile");
}

TEST(Attributes, DecodeEveryKindOfArgument) {
    const Assembly& assembly = release_sample();
    EXPECT_FALSE(find_attribute(assembly, type_named("Outer`1"), "Elsewhere", "NoteAttribute"));
    const AttributeArguments note = attribute_arguments(
        assembly, find_attribute(assembly, type_named("Outer`1"), "Samples.Reader", "NoteAttribute"));
    ASSERT_EQ(note.fixed.size(), 6U);
    EXPECT_EQ(note.fixed[0].integer, -7);
    EXPECT_TRUE(note.fixed[1].is_null);
    EXPECT_EQ(parse_type_name(note.fixed[2].text).arguments.at(0).full_name(), "System.Int32");
    EXPECT_EQ(note.fixed[3].integer, 200);
    EXPECT_EQ(note.fixed[4].type, ElementType::Char);
    EXPECT_EQ(note.fixed[5].elements.at(1).real, 2.5);
    ASSERT_EQ(note.named.size(), 3U);
    EXPECT_EQ(note.find("Level")->integer, 1);
    EXPECT_EQ(note.find("Day")->integer, 5);
    EXPECT_EQ(note.find("Types")->elements.at(0).text, "Samples.Reader.Code");
    EXPECT_EQ(note.find("Other"), nullptr);
}

TEST(TypeName, ReadsBothSpellings) {
    for (const char* text :
         {"A.B.Outer`2+Inner[System.Int32[,],C.D*][]",
          "A.B.Outer`2+Inner[[System.Int32[,], mscorlib, Version=4.0.0.0],[C.D*, Lib]][], App, Culture=neutral"}) {
        const TypeName type = parse_type_name(text);
        EXPECT_EQ(type.name_space, "A.B");
        EXPECT_EQ(type.full_name(), "A.B.Outer`2+Inner");
        EXPECT_EQ(type.suffixes.at(0).kind, TypeSuffix::Kind::SzArray);
        EXPECT_EQ(type.arguments.at(0).suffixes.at(0).rank, 2U);
        EXPECT_EQ(type.arguments.at(1).suffixes.at(0).kind, TypeSuffix::Kind::Pointer);
    }
    EXPECT_EQ(parse_type_name("T, App, Version=1.0.0.0").assembly, "App");
    EXPECT_EQ(parse_type_name("a\\+b\\,c").names, std::vector<std::string>{"a+b,c"});
}

TEST(TypeName, RefusesOtherText) {
    for (const char* text : {"", "A[", "A[B", "A]", "A+", "A\\", "A[[B]"}) {
        EXPECT_TRUE(is_refused("is not a type name", [&] { parse_type_name(text); })) << text;
    }
    std::string deep;
    for (int i = 0; i < 100000; ++i) {
        deep += "A[";
    }
    EXPECT_TRUE(is_refused("more than 100 deep", [&] { parse_type_name(deep); }));
}

// Its tables need wide indices, and its code has nearly every opcode.
TEST(Assembly, ReadsTheWholeCoreLibrary) {
    const auto assembly = Assembly::open(DOTNET_RUNTIME "/System.Private.CoreLib.dll");
    EXPECT_TRUE(assembly->display_name().ends_with("PublicKeyToken=7cec85d7bea7798e"));
    std::size_t text_size = 0;
    for (const Token method : assembly->rows(Table::MethodDef)) {
        text_size += print_il(*assembly, method).size();
    }
    EXPECT_GT(text_size, 10'000'000U);
    for (const Token attribute : assembly->rows(Table::CustomAttribute)) {
        ASSERT_NO_THROW(attribute_arguments(*assembly, attribute)) << attribute_name(*assembly, attribute).name;
    }
}

} // namespace
} // namespace cudafy::metadata
