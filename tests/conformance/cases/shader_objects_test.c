#include "tests/conformance/harness/case.h"

#define STAGE(NAME) VK_SHADER_STAGE_##NAME##_BIT
#define FLAG(NAME) VK_SHADER_CREATE_##NAME##_BIT_EXT
#define LINK FLAG(LINK_STAGE)
#define TO_CONTROL STAGE(TESSELLATION_CONTROL)
#define TO_EVALUATION STAGE(TESSELLATION_EVALUATION)
#define TO_GEOMETRY STAGE(GEOMETRY)
#define TO_MESH VK_SHADER_STAGE_MESH_BIT_EXT
#define TO_FRAGMENT STAGE(FRAGMENT)

#define VERTEX PLAIN_VERTEX
#define FRAGMENT PLAIN_FRAGMENT
#define COMPUTE PLAIN_COMPUTE
#define GEOMETRY GLSL(geom, "layout(points) in; layout(points, max_vertices = 1) out; void main() {}")
#define MESH_EXTENSION "#extension GL_EXT_mesh_shader : require\n"
#define TASK GLSL(task, MESH_EXTENSION "void main() { EmitMeshTasksEXT(1, 1, 1); }")
#define MESH_DOING(body)                                                                                     \
    GLSL(mesh,                                                                                               \
         MESH_EXTENSION "layout(points, max_vertices = 1, max_primitives = 1) out; void main() {" body "}")
#define MESH MESH_DOING("")
#define TESSELLATION(stage, model, modes)                                                                    \
    ASSEMBLY(stage, 1.0,                                                                                     \
             "OpCapability Tessellation\n OpMemoryModel Logical GLSL450\n OpEntryPoint " model               \
             " %main \"main\"\n" modes "%void = OpTypeVoid\n %function = OpTypeFunction %void\n"             \
             "%main = OpFunction %void None %function\n %1 = OpLabel\n OpReturn\n OpFunctionEnd")
#define MODE(mode) "OpExecutionMode %main " #mode "\n"
#define CONTROL_WITH(modes) TESSELLATION(tesc, "TessellationControl", modes)
#define EVALUATION_WITH(modes) TESSELLATION(tese, "TessellationEvaluation", modes)
#define CONTROL CONTROL_WITH(MODE(OutputVertices 3))
#define EVALUATION EVALUATION_WITH(MODE(Triangles) MODE(SpacingEqual) MODE(VertexOrderCw))
#define AGAINST_EVALUATION(modes)                                                                            \
    {                                                                                                        \
        {CONTROL_WITH(MODE(OutputVertices 3) modes), LINK, TO_EVALUATION}, {                                 \
            EVALUATION, LINK                                                                                 \
        }                                                                                                    \
    }
#define AFTER_CONTROL(modes)                                                                                 \
    {                                                                                                        \
        {CONTROL, LINK, TO_EVALUATION}, {                                                                    \
            EVALUATION_WITH(MODE(Triangles) modes), LINK                                                     \
        }                                                                                                    \
    }
#define WRITES_FOG                                                                                           \
    GLSL(vert, "layout(location = 0) out float fog; void main() { gl_Position = vec4(fog = 1); }")
#define READS(type)                                                                                          \
    GLSL(frag, "layout(location = 0) flat in " type                                                          \
               " fog; layout(location = 0) out vec4 color; void main() { color = vec4(fog); }")

typedef struct Element {
    Shader shader;
    VkShaderCreateFlagsEXT flags;
    VkShaderStageFlags next;
} Element;

typedef struct Call {
    const char *name, *needs, *expected;
    Element elements[5];
} Call;

#define ON "shaderObject"
#define TESSELLATING ON " tessellationShader"
#define MESHING ON " meshShader taskShader"
#define HEAPS ON " descriptorHeap"

static const Call calls[] = {
    {"feature_off", "VK_EXT_shader_object -shaderObject", "shader-objects-not-enabled:08400", {{COMPUTE}}},
    {"unlinked",
     ON,
     "",
     {{VERTEX, 0, TO_FRAGMENT}, {READS("int")}, {VERTEX}, {COMPUTE, FLAG(DISPATCH_BASE)}}},
    {"linked_in_any_order",
     TESSELLATING " geometryShader",
     "",
     {{FRAGMENT, LINK},
      {EVALUATION, LINK, TO_FRAGMENT},
      {COMPUTE},
      {VERTEX, LINK, TO_CONTROL},
      {CONTROL, LINK, TO_EVALUATION}}},
    {"linked_meshes", MESHING, "", {{TASK, LINK, TO_MESH}, {MESH, LINK, TO_FRAGMENT}, {FRAGMENT, LINK}}},
    {"linked_varyings", ON, "", {{WRITES_FOG, LINK, TO_FRAGMENT}, {READS("float"), LINK}}},
    {"linked_varying_missing", ON, ":08743", {{VERTEX, LINK, TO_FRAGMENT}, {READS("float"), LINK}}},
    {"linked_varying_retyped", ON, ":07754", {{WRITES_FOG, LINK, TO_FRAGMENT}, {READS("int"), LINK}}},

    {"linked_compute", ON, "shader-flag-on-wrong-stage:08412", {{COMPUTE, LINK}}},
    {"vertex_without_task", MESHING, "shader-flag-on-wrong-stage:08414", {{VERTEX, FLAG(NO_TASK_SHADER)}}},
    {"vertex_with_dispatch_base", ON, "shader-flag-on-wrong-stage:08485", {{VERTEX, FLAG(DISPATCH_BASE)}}},
    {"shading_rate",
     ON " -attachmentFragmentShadingRate",
     "shader-flag-on-wrong-stage:08486 shader-flag-not-enabled:08487",
     {{VERTEX, FLAG(FRAGMENT_SHADING_RATE_ATTACHMENT)}}},
    {"density_map",
     ON,
     "shader-flag-on-wrong-stage:08488 shader-flag-not-enabled:08489",
     {{VERTEX, FLAG(FRAGMENT_DENSITY_MAP_ATTACHMENT)}}},
    {"indirect_off",
     ON " -deviceGeneratedCommands",
     "shader-flag-not-enabled:11005",
     {{COMPUTE, FLAG(INDIRECT_BINDABLE)}}},
    {"indirect_feedback",
     ON " deviceGeneratedCommands transformFeedback",
     "indirect-shader-object-uses-xfb:11006",
     {{GLSL(vert,
            "layout(location = 0, xfb_offset = 0) out float x; void main() { gl_Position = vec4(x = 1); }"),
       FLAG(INDIRECT_BINDABLE)}}},

    {"after_vertex", TESSELLATING, "next-stage-impossible:08427", {{VERTEX, 0, TO_EVALUATION}}},
    {"after_control", TESSELLATING, "next-stage-impossible:08430", {{CONTROL, 0, TO_FRAGMENT}}},
    {"after_evaluation", TESSELLATING, "next-stage-impossible:08431", {{EVALUATION, 0, TO_CONTROL}}},
    {"after_geometry", ON " geometryShader", "next-stage-impossible:08433", {{GEOMETRY, 0, TO_GEOMETRY}}},
    {"after_fragment", ON, "next-stage-impossible:08434", {{FRAGMENT, 0, TO_FRAGMENT}}},
    {"after_task", MESHING, "next-stage-impossible:08435", {{TASK, 0, TO_FRAGMENT}}},
    {"after_mesh", MESHING, "next-stage-impossible:08436", {{MESH, 0, TO_MESH}}},
    {"next_stages_off",
     ON " -tessellationShader -geometryShader",
     "next-stage-not-enabled:08428 next-stage-not-enabled:08429",
     {{VERTEX, 0, TO_CONTROL | TO_GEOMETRY}}},
    {"stages_off",
     ON " -tessellationShader -geometryShader",
     "stage-not-enabled:08419 stage-not-enabled:08420 :08740",
     {{CONTROL}, {GEOMETRY}}},
    {"mesh_stages_off",
     ON " VK_EXT_mesh_shader -meshShader -taskShader",
     "stage-not-enabled:08421 stage-not-enabled:08422",
     {{TASK}, {MESH}}},

    {"draw_index_after_task",
     MESHING,
     "mesh-shader-object-draw-index:09632",
     {{MESH_DOING("SetMeshOutputsEXT(gl_DrawID & 1, 0);")}}},
    {"draw_index_without_task",
     MESHING,
     "",
     {{MESH_DOING("SetMeshOutputsEXT(gl_DrawID & 1, 0);"), FLAG(NO_TASK_SHADER)}}},
    {"no_patch_size", TESSELLATING, "shader-object-tessellation-mode-missing:12226", {{CONTROL_WITH("")}}},
    {"no_subdivision",
     TESSELLATING,
     "shader-object-tessellation-mode-missing:08872",
     {{EVALUATION_WITH("")}}},
    {"no_orientation", TESSELLATING, "shader-object-tessellation-mode-missing:12224",
     AFTER_CONTROL(MODE(SpacingEqual))},
    {"no_spacing", TESSELLATING, "shader-object-tessellation-mode-missing:12225",
     AFTER_CONTROL(MODE(VertexOrderCw))},
    {"same_modes", TESSELLATING, "", AGAINST_EVALUATION(MODE(Triangles) MODE(SpacingEqual))},
    {"other_subdivision", TESSELLATING, "linked-tessellation-modes-differ:08867",
     AGAINST_EVALUATION(MODE(Quads))},
    {"other_orientation", TESSELLATING, "linked-tessellation-modes-differ:08868",
     AGAINST_EVALUATION(MODE(VertexOrderCcw))},
    {"other_spacing", TESSELLATING, "linked-tessellation-modes-differ:08870",
     AGAINST_EVALUATION(MODE(SpacingFractionalOdd))},
    {"other_patch_size", TESSELLATING, "linked-tessellation-modes-differ:08871",
     AFTER_CONTROL(MODE(SpacingEqual) MODE(VertexOrderCw) MODE(OutputVertices 4))},

    {"fragment_left_out", ON, "shader-left-out-of-link:08402", {{VERTEX, LINK, TO_FRAGMENT}, {FRAGMENT}}},
    {"mesh_left_out", MESHING, "shader-left-out-of-link:08403", {{TASK, LINK, TO_MESH}, {MESH}}},
    {"stage_linked_twice", ON, "linked-stage-repeated:08410", {{FRAGMENT, LINK}, {FRAGMENT, LINK}}},
    {"geometry_and_mesh",
     MESHING " geometryShader",
     "linked-vertex-and-mesh:08404",
     {{GEOMETRY, LINK}, {MESH, LINK}}},
    {"vertex_and_mesh", MESHING, "linked-vertex-and-mesh:08404", {{VERTEX, LINK}, {MESH, LINK}}},
    {"task_refused",
     MESHING,
     "linked-task-refused:08405",
     {{TASK, LINK, TO_MESH}, {MESH, LINK | FLAG(NO_TASK_SHADER)}}},
    {"next_stage_not_the_link", ON, "linked-next-stage-differs:08409", {{VERTEX, LINK}, {FRAGMENT, LINK}}},
    {"heaps_in_one",
     HEAPS,
     "linked-heap-use-differs:11472",
     {{VERTEX, LINK | FLAG(DESCRIPTOR_HEAP), TO_FRAGMENT}, {FRAGMENT, LINK}}},
};

static void make_call(Context *vk, const void *data) {
    const Call *call = data;
    VkShaderCreateInfoEXT infos[COUNT_OF(call->elements)];
    uint32_t count = 0;
    for (; count < COUNT_OF(infos) && call->elements[count].shader; count++) {
        infos[count] = shader_object_of(call->elements[count].shader);
        infos[count].flags = call->elements[count].flags;
        infos[count].nextStage = call->elements[count].next;
    }
    create_shader_objects(vk, count, infos, NULL);
    if (*call->expected)
        EXPECT_MESSAGES(vk, call->expected);
    else
        EXPECT_CLEAN(vk);
}

TEST_REGISTRATION {
    EACH (const Call, call, calls, COUNT_OF(calls))
        case_register("shader_objects", call->name, __FILE__, __LINE__, call->needs, make_call, call);
}

CASE(shader_objects, own_layouts, ON) {
    VkShaderCreateInfoEXT info =
        shader_object_of(GLSL(comp, "layout(binding = 0) buffer Sums { uint sum; }; layout(push_constant) "
                                    "uniform Step { uint step; }; void main() { sum += step; }"));
    info.pSetLayouts = GARBAGE;
    info.pPushConstantRanges = GARBAGE;
    create_shader_objects(vk, 1, &info, NULL);
    EXPECT_MESSAGES(vk, ":10383 :10064");
    info.setLayoutCount = info.pushConstantRangeCount = 1;
    info.pSetLayouts = &(VkDescriptorSetLayout){SET_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, COMPUTE_BIT))};
    info.pPushConstantRanges = &(VkPushConstantRange)PUSH_RANGE(COMPUTE_BIT, 0, 4);
    create_shader_objects(vk, 1, &info, NULL);
    EXPECT_CLEAN(vk);
}

CASE(shader_objects, heaps_replace_the_layouts, HEAPS) {
    VkShaderCreateInfoEXT info = shader_object_of(COMPUTE);
    info.flags = FLAG(DESCRIPTOR_HEAP);
    create_shader_objects(vk, 1, &info, NULL);
    EXPECT_CLEAN(vk);
    info.pSetLayouts = &(VkDescriptorSetLayout){make_set_layout(vk, 0, EMPTY_LIST)};
    info.pPushConstantRanges = &(VkPushConstantRange)PUSH_RANGE(COMPUTE_BIT, 0, 4);
    create_shader_objects(vk, 1, &info, NULL);
    EXPECT_MESSAGES(vk, "shader-object-has-heaps-and-layout:11291 shader-object-has-heaps-and-layout:11371");
    info.setLayoutCount = info.pushConstantRangeCount = 1;
    create_shader_objects(vk, 1, &info, NULL);
    EXPECT_MESSAGES(vk, "shader-object-has-heaps-and-layout:11290 shader-object-has-heaps-and-layout:11370");
}
