// Generated pipelines get the same findings, and equal programs, whether or not the device remembers passed
// checks and shares programs. Each is a clean pipeline with a few changes, so near misses of a key are
// common.
#include "interface_match/passed_checks.h"
#include "tests/interface_match/graphics/draft.h"
#include "tests/support/random.h"

enum { ROUNDS = 12000, MOST_CHANGES = 3, SHADER_COUNT = 10, LAYOUT_COUNT = 3, CHANGE_KINDS = 44 };

#define VERTEX_WITH(declarations, body)                                                                      \
    "layout(location = 0) in vec4 position; layout(location = 0) " declarations ";"                          \
    "void main() { gl_Position = position;" body "}"

static const char *const vertex_sources[SHADER_COUNT] = {
    "layout(location = 0) in vec4 position; layout(location = 0) out vec2 uv;"
    "void main() { gl_Position = position; uv = position.xy; }",
    "layout(location = 0) in ivec4 position; layout(location = 0) out vec2 uv;"
    "void main() { gl_Position = position; gl_PointSize = 1; uv = position.xy; }",
    "layout(location = 0) in vec4 position; layout(location = 1) out vec2 uv;"
    "void main() { gl_Position = position; uv = position.xy; }",
    "#extension GL_ARB_shader_viewport_layer_array : require\n"
    "layout(location = 0) in vec4 position; layout(location = 0) out vec2 uv;"
    "void main() { gl_Position = position; uv = position.xy; gl_Layer = 1; gl_ViewportIndex = 1; }",
    VERTEX_WITH("out vec2 uv", "uv = position.yx;"),
    VERTEX_WITH("out vec2 uv", ""),
    VERTEX_WITH("out vec2 uv", "if (position.x > 0) uv = position.xy;"),
    VERTEX_WITH("out vec2 shade; layout(location = 1) out vec2 uv", "uv = shade = position.xy;"),
    VERTEX_WITH("out vec2 uv; layout(push_constant) uniform Push { int scale; }",
                "uv = position.xy * scale;"),
    VERTEX_WITH("out vec2 uv; layout(push_constant) uniform Push { float scale; }",
                "uv = position.xy * scale;"),
};

#define READS_MAPS                                                                                           \
    "layout(constant_id = 0) const int COUNT = 2; layout(binding = 0) uniform sampler2D maps[COUNT];"
#define SHADES(type, value)                                                                                  \
    READS_MAPS "layout(location = 0) in vec2 uv; layout(location = 0) out " type " color;"                   \
               "void main() { color = " type "(texture(maps[0], uv) + " value "); }"

#define FRAGMENT_WITH(declarations, value)                                                                   \
    "layout(location = 0) " declarations "; layout(location = 0) out vec4 color;"                            \
    "void main() { color = vec4(" value "); }"

static const char *const fragment_sources[SHADER_COUNT] = {
    SHADES("vec4", "0"),
    SHADES("vec3", "gl_Layer"),
    "layout(input_attachment_index = 0, binding = 1) uniform subpassInput below;" SHADES(
        "vec4", "subpassLoad(below)"),
    "layout(early_fragment_tests) in;" SHADES("vec4", "gl_SampleID"),
    SHADES("vec4", "1"),
    "layout(push_constant) uniform Push { float scale; };" SHADES("vec4", "scale"),
    "layout(push_constant) uniform Push { int scale; };" SHADES("vec4", "scale"),
    FRAGMENT_WITH("in vec2 uv; layout(location = 1) in vec2 shade", "uv, shade"),
    FRAGMENT_WITH("in vec2 shade; layout(location = 1) in vec2 uv", "uv, shade"),
    FRAGMENT_WITH("in vec2 uv; layout(push_constant) uniform Push { float scale; }", "uv, scale, 1"),
};

typedef struct Materials {
    Stage vertex[SHADER_COUNT], fragment[SHADER_COUNT], compute;
    PipelineLayout layouts[LAYOUT_COUNT];
} Materials;

static Stage unresolved_stage(const char *kind, const char *source, uint64_t key) {
    const Reflection *reflection = reflect_code(compile_glsl(kind, source, (GlslOptions){0}));
    PreparedModule prepared = prepare_module(test_arena(), reflection, key);
    return (Stage){.kind = stage_of_model(reflection->entry_points->model),
                   .reflection = reflection,
                   .entry_name = "main",
                   .prepared = ARENA_COPY(test_arena(), &prepared, 1)};
}

static PipelineLayout layout_with(uint32_t map_count, uint64_t key) {
    const LayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, map_count, VK_SHADER_STAGE_ALL},
        {1, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, 1, VK_SHADER_STAGE_FRAGMENT_BIT}};
    SetLayout set = {.binding_count = 2, .bindings = ARENA_COPY(test_arena(), bindings, 2)};
    const SetLayout *kept = ARENA_COPY(test_arena(), &set, 1);
    static const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, 4};
    return (PipelineLayout){.set_count = 1,
                            .push_range_count = 1,
                            .push_ranges = &range,
                            .sets = ARENA_COPY(test_arena(), &kept, 1),
                            .key = key};
}

static void make_materials(Materials *materials) {
    for (uint32_t i = 0; i < SHADER_COUNT; i++) {
        materials->vertex[i] = unresolved_stage("vert", vertex_sources[i], 100 + i);
        materials->fragment[i] = unresolved_stage("frag", fragment_sources[i], 200 + i);
    }
    materials->compute = unresolved_stage(
        "comp", READS_MAPS "layout(local_size_x = 48) in; void main() { textureSize(maps[0], 0); }", 300);
    for (uint32_t i = 0; i < LAYOUT_COUNT; i++) materials->layouts[i] = layout_with(4 >> i, i + 1);
}

// `program` and `graphics` point at the other members.
typedef struct Description {
    ProgramInfo program;
    GraphicsPipeline graphics;
    Subpass subpass;
    StageInfo stages[2];
    CodeSource source;
    VkSpecializationInfo specialization;
    VkSpecializationMapEntry entry;
    VkVertexInputBindingDescription binding;
    VkVertexInputAttributeDescription attribute;
    Attachment color, input;
    VkPipelineColorBlendAttachmentState blend;
    uint32_t constant, location, input_index;
} Description;

static void describe_clean(Description *d, const Materials *materials) {
    memset(d, 0, sizeof *d);
    d->program = (ProgramInfo){.stage_count = 2,
                               .stages = d->stages,
                               .has_layout = true,
                               .layout = materials->layouts,
                               .graphics = &d->graphics};
    d->source.has_module = true;
    d->stages[0] = (StageInfo){.stage = materials->vertex[0], .source = &d->source};
    d->stages[1] = (StageInfo){.stage = materials->fragment[0], .source = &d->source};
    d->entry.size = sizeof d->constant;
    d->constant = 2;
    d->specialization = (VkSpecializationInfo){1, &d->entry, sizeof d->constant, &d->constant};
    d->graphics.subsets = ALL_SUBSETS;
    d->graphics.subpass = &d->subpass;
    d->graphics.pre_rasterization.viewport_count = 2;
    VertexInputState *vertex = &d->graphics.vertex_input;
    vertex->has_attributes = vertex->has_topology = true;
    vertex->topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    vertex->binding_count = vertex->attribute_count = 1;
    vertex->bindings = &d->binding;
    vertex->attributes = &d->attribute;
    d->binding.stride = 16;
    d->attribute.format = VK_FORMAT_R32G32B32A32_SFLOAT;
    d->subpass.color_count = d->subpass.input_count = 1;
    d->subpass.colors = &d->color;
    d->subpass.inputs = &d->input;
    d->color.is_used = d->input.is_used = true;
    d->color.format = d->input.format = VK_FORMAT_R8G8B8A8_UNORM;
    d->color.samples = d->input.samples = VK_SAMPLE_COUNT_1_BIT;
    d->graphics.fragment_output.blend_count = 1;
    d->graphics.fragment_output.blends = &d->blend;
    d->blend.colorWriteMask = 0xf;
}

static void change(Description *d, const Materials *materials, uint32_t kind, uint32_t pick) {
    GraphicsPipeline *graphics = &d->graphics;
    Stage *last = &d->stages[1].stage;
    switch (kind) {
    case 0: d->program.layout = &materials->layouts[pick % LAYOUT_COUNT]; break;
    case 1: d->program.layout = NULL, d->program.has_layout = pick & 1; break;
    case 2: d->program.flags = VK_PIPELINE_CREATE_2_DESCRIPTOR_BUFFER_BIT_EXT; break;
    case 3: d->program.stage_count = 1; break;
    case 4: last->entry_name = "paint"; break;
    case 5: last->requires_full_subgroups = true; break;
    case 6: last->allows_varying_subgroup_size = true; break;
    case 7: last->requires_subgroup_size = true, last->required_subgroup_size = 31 + pick % 2; break;
    case 8: last->specialization_info = &d->specialization, d->constant = pick % 6; break;
    case 9: last->specialization_info = &d->specialization, d->entry.size = 2; break;
    case 10: last->specialization_info = &d->specialization, d->entry.offset = 4; break;
    case 11: last->specialization_info = &d->specialization, d->entry.constantID = 1, d->constant = 5; break;
    case 12: d->source.identifier_size = 8; break;
    case 13: d->source.has_module = false, d->source.has_inline_code = pick & 1; break;
    case 14: d->binding.binding = 1; break;
    case 15: d->binding.stride = 1 << 20; break;
    case 16: d->attribute.location = 1; break;
    case 17: d->attribute.format = VK_FORMAT_R32G32B32A32_SINT; break;
    case 18: graphics->vertex_input.attribute_count = 0; break;
    case 19: graphics->vertex_input.has_attributes = false; break;
    case 20: graphics->vertex_input.has_dynamic_strides = true; break;
    case 21: graphics->vertex_input.has_topology = false; break;
    case 22: graphics->vertex_input.topology = pick & 1 ? 0 : VK_PRIMITIVE_TOPOLOGY_PATCH_LIST; break;
    case 23: graphics->pre_rasterization.discards = true; break;
    case 24: graphics->pre_rasterization.viewport_count = 1; break;
    case 25: graphics->pre_rasterization.stream = 1; break;
    case 26: graphics->fragment_shader.depth_stencil_flags = 1; break;
    case 27: graphics->fragment_output.has_alpha_to_coverage = true; break;
    case 28: graphics->fragment_output.has_dynamic_blending = true; break;
    case 29: graphics->fragment_output.blend_count = 0; break;
    case 30:
        d->location = pick % 2;
        graphics->fragment_output.location_count = 1;
        graphics->fragment_output.locations = &d->location;
        break;
    case 31:
        d->input_index = pick % 2;
        d->subpass.is_dynamic_rendering = true;
        graphics->fragment_shader.input_indices = (InputIndices){.is_given = true,
                                                                 .color_count = 1,
                                                                 .colors = &d->input_index,
                                                                 .depth = VK_ATTACHMENT_UNUSED,
                                                                 .stencil = VK_ATTACHMENT_UNUSED};
        break;
    case 32: d->blend.colorWriteMask = 0; break;
    case 33: d->blend.blendEnable = true, d->blend.srcColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR; break;
    case 34: d->color.format = VK_FORMAT_R8G8B8A8_UINT; break;
    case 35: d->input.format = VK_FORMAT_R8G8B8A8_UINT; break;
    case 36: d->input.samples = VK_SAMPLE_COUNT_4_BIT; break;
    case 37: d->input.is_used = false; break;
    case 38: d->subpass.input_count = 0; break;
    case 39: d->subpass.view_mask = 3; break;
    case 40: d->subpass.flags = VK_SUBPASS_DESCRIPTION_FRAGMENT_REGION_BIT_EXT; break;
    case 41: d->subpass.is_dynamic_rendering = true; break;
    case 42: graphics->subpass = NULL; break;
    default: graphics->dynamic_states = DYNAMIC_BIT(PRIMITIVE_TOPOLOGY);
    }
}

typedef struct ListStore {
    ProgramStore store;
    ARRAY(const Program *) programs;
    uint32_t found_count;
} ListStore;

static const Program *find_listed(ProgramStore *store, uint64_t key) {
    ListStore *list = (ListStore *)store;
    ARRAY_EACH (const Program *, program, list->programs) {
        if ((*program)->key != key) continue;
        list->found_count++;
        return *program;
    }
    return NULL;
}

static Arena *begin_listed(ProgramStore *store, size_t size) {
    (void)store, (void)size;
    return test_arena();
}

static void finish_listed(ProgramStore *store, uint64_t key, const Program *program, const Program *base) {
    CHECK(!base || base->stages == program->stages);
    if (key) ARRAY_PUSH(test_arena(), ((ListStore *)store)->programs, program);
}

// Each has its own list of findings, as it would in the layer.
static const Program *create(Match match, const ProgramInfo *info, ProgramStore *store, Text *outcome) {
    match.findings = test_findings();
    const Program *program = check_program(&match, info, store);
    text_printf(outcome, "%s; flags %x, layout %p", rendered(match.findings), (unsigned)program->flags,
                (const void *)program->layout);
    EACH (const Stage, stage, program->stages, program->stage_count)
        text_printf(outcome, ", %p", (const void *)stage->entry);
    if (program->graphics)
        text_printf(outcome, ", dynamic %x\n", (unsigned)program->graphics->dynamic_states);
    return program;
}

// With `first_subsets`, from two libraries, of which the second has the state of `other`.
static const char *outcome_of(const Match *match, const Description *d, const Description *other,
                              uint32_t first_subsets, ProgramStore *store) {
    Text outcome = {.arena = test_arena()};
    ProgramInfo whole = d->program;
    const Program *libraries[2];
    for (uint32_t i = 0; first_subsets && i < COUNT_OF(libraries); i++) {
        GraphicsPipeline part;
        memcpy(&part, i ? &other->graphics : &d->graphics, sizeof part);
        part.subsets = i ? ALL_SUBSETS & ~first_subsets : first_subsets;
        part.names_its_subsets = true;
        ProgramInfo library = d->program;
        library.flags |= VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR;
        library.graphics = &part;
        if (!(part.subsets & SUBSET_FRAGMENT_SHADER)) library.stage_count = 1;
        if (!(part.subsets & SUBSET_PRE_RASTERIZATION)) library.stages++, library.stage_count--;
        libraries[i] = create(*match, &library, store, &outcome);
        static const GraphicsPipeline no_state;
        whole.graphics = &no_state;
        whole.stage_count = 0;
        whole.libraries = libraries;
        whole.library_count++;
    }
    create(*match, &whole, store, &outcome);
    return text_string(&outcome);
}

TEST(sharing, changes_no_finding_of_generated_pipelines) {
    Materials materials;
    make_materials(&materials);
    Match fresh = *new_draft(0)->match;
    test_device(&fresh)->limits.maxVertexInputBindingStride = 2048;
    test_device(&fresh)->properties.maxSubgroupSize = test_device(&fresh)->properties.subgroupSize = 32;
    PassedChecks *passed = ARENA_NEW(test_arena(), PassedChecks, 1);
    ListStore list = {{.find = find_listed, .begin = begin_listed, .finish = finish_listed}};
    Random random = {1};
    uint32_t faulty_count = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        Description d;
        describe_clean(&d, &materials);
        bool is_compute = random_below(&random, 8) == 0;
        if (random_below(&random, 2))
            d.stages[0].stage = materials.vertex[random_below(&random, SHADER_COUNT)];
        d.stages[1].stage =
            is_compute ? materials.compute : materials.fragment[random_below(&random, SHADER_COUNT)];
        for (uint32_t left = random_below(&random, MOST_CHANGES + 1); left; left--) {
            uint32_t kind = random_below(&random, CHANGE_KINDS);
            change(&d, &materials, kind, random_below(&random, UINT32_MAX));
        }
        uint32_t first_subsets =
            !is_compute && random_below(&random, 4) == 0 ? random_below(&random, ALL_SUBSETS) : 0;
        if (is_compute) {
            d.program.stages++;
            d.program.stage_count = 1;
            d.program.graphics = NULL;
            d.program.is_compute_pipeline = true;
        }
        Description changed;
        describe_clean(&changed, &materials);
        change(&changed, &materials, random_below(&random, CHANGE_KINDS), round);
        const Description *other = round % 2 ? &changed : &d;
        fresh.kind = is_compute ? PROGRAM_COMPUTE : PROGRAM_GRAPHICS;
        Match remembering = fresh;
        remembering.passed = passed;
        const char *expected = outcome_of(&fresh, &d, other, first_subsets, NULL);
        faulty_count += strstr(expected, "error") || strstr(expected, "warning");
        if (!CHECK_TEXT(outcome_of(&remembering, &d, other, first_subsets, &list.store), expected) ||
            !CHECK_TEXT(outcome_of(&remembering, &d, other, first_subsets, NULL), expected))
            return;
    }
    CHECK(faulty_count > ROUNDS / 4 && faulty_count < ROUNDS * 3 / 4);
    CHECK(list.found_count > ROUNDS / 2);
}

TEST(sharing, pipelines_that_differ_only_in_state_share_their_stages) {
    Materials materials;
    make_materials(&materials);
    Match *match = new_draft(0)->match;
    ListStore list = {{.find = find_listed, .begin = begin_listed, .finish = finish_listed}};
    Description d;
    describe_clean(&d, &materials);
    const Program *first = check_program(match, &d.program, &list.store);
    CHECK(check_program(match, &d.program, &list.store) == first);
    d.color.format = VK_FORMAT_B8G8R8A8_SRGB;
    const Program *second = check_program(match, &d.program, &list.store);
    CHECK(second->stages == first->stages);
    CHECK_EQUAL(first->graphics->subpass->colors[0].format, VK_FORMAT_R8G8B8A8_UNORM);
    CHECK_EQUAL(second->graphics->subpass->colors[0].format, VK_FORMAT_B8G8R8A8_SRGB);
}
