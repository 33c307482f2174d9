// The reflection is written out here, so that each shape is exactly the one under test.
#include "shader_val/specialize/slots.h"
#include "shader_val/specialize/spelling.h"
#include "tests/support/test.h"

#define PLAIN                                                                                                \
    { 0, ABSENT, ABSENT, ABSENT, ABSENT }
#define AT_LOCATION(location, component)                                                                     \
    { 0, location, component, ABSENT, ABSENT }

enum { COUNT = 1, TWO, DOUBLED, SWITCH, QUOTIENT };

static const SpecConstant constants[] = {
    [COUNT] = {SpvOpSpecConstant, 32, .spec_id = 0, .value = 1},
    [TWO] = {SpvOpConstant, 32, .spec_id = ABSENT, .value = 2},
    [DOUBLED] = {SpvOpIMul, 32, .spec_id = ABSENT, .operands = {COUNT, TWO}},
    [SWITCH] = {SpvOpSpecConstant, 1, .spec_id = 9},
    [QUOTIENT] = {SpvOpUDiv, 32, .spec_id = ABSENT, .operands = {TWO, COUNT}},
};

static const ShaderType real = {SpvOpTypeFloat, 32, .index = 0, .encoding = ABSENT};
static const ShaderType wide = {SpvOpTypeFloat, 64, .index = 1, .encoding = ABSENT};
static const ShaderType half_int = {SpvOpTypeInt, 16, true, .index = 2};
static const ShaderType vec3 = {SpvOpTypeVector, 32, .index = 3, .count = {3}, .element = &real};
static const ShaderType dvec3 = {SpvOpTypeVector, 64, .index = 4, .count = {3}, .element = &wide};
static const ShaderType mat2x3 = {SpvOpTypeMatrix, 32, .index = 5, .count = {2}, .element = &vec3};
static const ShaderType matrices = {SpvOpTypeArray, .index = 6, .count = {0, DOUBLED}, .array_stride = 48,
                                    .element = &mat2x3};
static const ShaderMember block_members[] = {
    {"normal", &vec3, PLAIN}, {"fog", &real, AT_LOCATION(7, 2)}, {"basis", &mat2x3, PLAIN}};
static const ShaderType block = {SpvOpTypeStruct, .index = 7, .count = {3}, .members = block_members};
static const ShaderType blocks = {SpvOpTypeArray, .index = 8, .count = {3}, .element = &block};
static const ShaderType image = {SpvOpTypeImage, .index = 9, .element = &real,
                                 .image = {SpvDim2D, .depth = 1, .arrayed = 1, .sampled = 1}};
static const ShaderType sampled = {SpvOpTypeSampledImage, .index = 10, .element = &image};
static const ShaderType samplers = {SpvOpTypeRuntimeArray, .index = 11, .element = &sampled};
static const ShaderMember builtin_members[] = {
    {"size", &real, {0, ABSENT, ABSENT, SpvBuiltInPointSize, ABSENT}}};
static const ShaderType builtins = {SpvOpTypeStruct, .index = 12, .count = {1}, .members = builtin_members,
                                    .name = "PerVertex"};
static const ShaderType *const types[] = {&real,    &wide,     &half_int, &vec3,   &dvec3,
                                          &mat2x3,  &matrices, &block,    &blocks, &image,
                                          &sampled, &samplers, &builtins};

static const Reflection glsl = {.type_count = COUNT_OF(types),
                                .types = types,
                                .constant_count = COUNT_OF(constants),
                                .constants = constants};

static Specialization with_count(uint64_t count) {
    return specialize(test_arena(), &glsl, &(SpecValue){0, count}, 1);
}

TEST(specialize, the_first_value_for_an_id_wins_however_many_there_are) {
    SpecValue values[40] = {{0, 0x100000005}, {9, 0x100}};
    for (uint32_t count = 3; count <= COUNT_OF(values); count += 37) {
        Specialization specialization = specialize(test_arena(), &glsl, values, count);
        CHECK_EQUAL(specialization.values[DOUBLED], 10);
        CHECK_EQUAL(specialization.values[SWITCH], 1);
    }
    CHECK_EQUAL(specialize(test_arena(), &glsl, NULL, 0).values[DOUBLED], 2);
}

TEST(specialize, an_undefined_result_is_unknown) {
    Specialization specialization = with_count(0);
    CHECK(!amount_is_known(&specialization, (Amount){0, QUOTIENT}));
    CHECK_EQUAL(amount_of(&specialization, (Amount){0, QUOTIENT}), 1);
}

TEST(specialize, types_are_measured_to_their_last_scalar) {
    Specialization specialization = with_count(2);
    CHECK_EQUAL(measure_type(&specialization, &dvec3).locations, 2);
    CHECK_EQUAL(measure_type(&specialization, &dvec3).alignment, 32);
    CHECK_EQUAL(measure_type(&specialization, &block).size, 16 + 28);
    CHECK_EQUAL(measure_type(&specialization, &blocks).size, 2 * 48 + 44);
    CHECK_EQUAL(measure_type(&specialization, &blocks).components, 30);
    ShaderMember member = {"m", &matrices, PLAIN, .matrix_stride = 16};
    CHECK_EQUAL(member_size(&specialization, &member), 3 * 48 + 16 + 12);
    member.qualifiers.flags = QUALIFIER_ROW_MAJOR;
    CHECK_EQUAL(member_size(&specialization, &member), 3 * 48 + 32 + 8);
    CHECK_EQUAL(descriptor_count(&specialization, &(ShaderVariable){.type = &matrices}), 4);
    CHECK_EQUAL(descriptor_count(&specialization, &(ShaderVariable){.type = &samplers}), 0);
    specialization = with_count(INT32_MAX);
    CHECK_EQUAL(member_size(&specialization, &member), UINT32_MAX);
}

static SlotArray input_slots(bool is_arrayed, const ShaderType *type, Qualifiers qualifiers, uint64_t count) {
    ShaderVariable variable = {"v", type, SpvStorageClassInput, qualifiers,
                               .arrayed_stages = is_arrayed ? STAGE_GEOMETRY : 0};
    VariableUse use = {&variable, ACCESS_USED | ACCESS_READ, .members_read = part_bit(1)};
    Specialization specialization = with_count(count);
    return interface_slots(test_arena(), &specialization,
                           &(EntryPoint){.stage = STAGE_GEOMETRY, .use_count = 1, .uses = &use},
                           SpvStorageClassInput);
}

static const char *listed(SlotArray slots) {
    Text text = {.arena = test_arena()};
    ARRAY_EACH (InterfaceSlot, slot, slots)
        text_printf(&text, "%u.%u+%u%s ", slot->location, slot->component, slot->component_count,
                    slot->is_read ? "r" : "");
    return text_string(&text);
}

TEST(slots, follow_locations_components_and_members) {
    CHECK_TEXT(listed(input_slots(false, &dvec3, (Qualifiers)AT_LOCATION(2, ABSENT), 1)), "2.0+4r 3.0+2r ");
    CHECK_TEXT(listed(input_slots(true, &blocks, (Qualifiers)AT_LOCATION(10, ABSENT), 1)),
               "7.2+1r 8.0+3 9.0+3 10.0+3 ");
    CHECK_TEXT(listed(input_slots(true, &builtins, (Qualifiers)PLAIN, 1)), "");
}

TEST(slots, an_array_of_vertices_is_left_out_and_a_huge_array_is_cut_off) {
    Qualifiers qualifiers = AT_LOCATION(0, ABSENT);
    CHECK_EQUAL(input_slots(true, &matrices, qualifiers, 1).count, 2);
    CHECK_EQUAL(input_slots(false, &matrices, qualifiers, 1).count, 4);
    CHECK_EQUAL(input_slots(false, &matrices, qualifiers, INT32_MAX).count, SLOT_LIMIT);
}

TEST(queries, a_builtin_is_found_in_its_block) {
    ShaderVariable variable = {"", &builtins, SpvStorageClassOutput, PLAIN};
    VariableUse use = {&variable, ACCESS_USED | ACCESS_WRITTEN, .members_written = part_bit(0)};
    EntryPoint entry = {.model = SpvExecutionModelVertex, .use_count = 1, .uses = &use};
    BuiltinUse found = find_builtin(&entry, SpvStorageClassOutput, SpvBuiltInPointSize);
    CHECK(found.use == &use && found.type == &real && found.is_written && !found.is_read);
    CHECK(!find_builtin(&entry, SpvStorageClassInput, SpvBuiltInPointSize).use);
    CHECK(!find_builtin(&entry, SpvStorageClassOutput, SpvBuiltInPosition).use);
    CHECK_TEXT(variable_name(&variable), "PerVertex");
}

TEST(spelling, follows_the_source_language) {
    static const struct {
        const ShaderType *type;
        const char *glsl, *hlsl;
    } cases[] = {
        {&half_int, "int16_t v", "int16_t v"},
        {&dvec3, "dvec3 v", "double3 v"},
        {&matrices, "mat2x3 v[2]", "float2x3 v[2]"},
        {&image, "texture2DArray v", "Texture2DArray v"},
        {&samplers, "sampler2DArrayShadow v[]", "Sampler2DArray v[]"},
        {&block, "struct { vec3 normal; float fog; mat2x3 basis; } v",
         "struct { float3 normal; float fog; float2x3 basis; } v"},
    };
    Reflection hlsl = glsl;
    hlsl.source_language = SpvSourceLanguageHLSL;
    Specialization in_glsl = with_count(1), in_hlsl = specialize(test_arena(), &hlsl, NULL, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_TEXT(spell_declaration(test_arena(), &in_glsl, cases[i].type, "v"), cases[i].glsl);
        CHECK_TEXT(spell_declaration(test_arena(), &in_hlsl, cases[i].type, "v"), cases[i].hlsl);
    }
}

TEST(spelling, a_stripped_variable_is_described_by_its_place) {
    Specialization specialization = with_count(1);
    ShaderVariable resource = {NULL, &block, SpvStorageClassUniform, PLAIN, .set = 0, .binding = 3};
    ShaderVariable input = {NULL, &vec3, SpvStorageClassInput, AT_LOCATION(4, ABSENT), ABSENT, ABSENT};
    CHECK_TEXT(describe_variable(test_arena(), &specialization, &resource),
               "the uniform block at set 0, binding 3");
    CHECK_TEXT(describe_variable(test_arena(), &specialization, &input), "the vec3 at location 4");
    input.name = "normal";
    CHECK_TEXT(describe_variable(test_arena(), &specialization, &input), "`normal`");
}
