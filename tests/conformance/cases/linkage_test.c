// Outputs against the inputs of the next stage.
#include "tests/conformance/cases/graphics.h"

#define MESHING "#extension GL_EXT_mesh_shader : require\n"
#define WRITER(outputs, body) GLSL(vert, outputs "void main() { gl_Position = vec4(0); " body " }")
#define READER(inputs, value)                                                                                \
    GLSL(frag, inputs "layout(location = 0) out vec4 color; void main() { color = vec4(" value "); }")
#define WRITES(type) WRITER("layout(location = 0) out " type " id;", "id = " type "(1);")
#define READS(type) READER("layout(location = 0) flat in " type " id;", "id.x")
#define PAYLOAD(length) "taskPayloadSharedEXT uint ids[" #length "];"
#define MESHER(declarations, body)                                                                           \
    GLSL(mesh, MESHING declarations "layout(triangles, max_vertices = 3, max_primitives = 1) out;"           \
                                    "void main() { SetMeshOutputsEXT(3, 1); "                                \
                                    "gl_MeshVerticesEXT[0].gl_Position = vec4(0); " body " }")

CASE(varyings, errors, "") {
    EXPECT_PIPELINE(vk, GRAPHICS(vk, WRITES("vec2"), READS("vec2")), "");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, WRITES("vec2"), READS("ivec2")), "varying-type-differs:07754");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, PLAIN_VERTEX, READS("vec2")), "input-without-output:08743");
    EXPECT_WORDS(vk, "`id`", "location 0");
}

CASE(varyings, wider_output_with_maintenance4, "maintenance4") {
    EXPECT_PIPELINE(vk, GRAPHICS(vk, WRITES("vec4"), READS("vec2")), "");
}

CASE(varyings, wider_output_without_maintenance4, "-maintenance4") {
    EXPECT_PIPELINE(vk, GRAPHICS(vk, WRITES("vec4"), READS("vec2")), "output-vector-wider:06817");
}

CASE(varyings, warnings, "") {
    EXPECT_PIPELINE(vk, GRAPHICS(vk, WRITES("ivec2"), READS("uvec2")), "varying-shape-differs");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, WRITER("layout(location = 0) out vec2 id;", ""), READS("vec2")),
                    "input-never-written");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, GLSL(vert, "void main() { gl_PointSize = 1; }"), PLAIN_FRAGMENT),
                    "position-never-written");
    Shader writer = WRITER("layout(location = 0) out float outFog; layout(location = 1) out float outFade;",
                           "outFog = outFade = 1;");
    Shader reader = READER("layout(location = 0) in float inFade; layout(location = 1) in float inFog;",
                           "inFade - inFog");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, writer, reader), "varyings-swapped");
    EXPECT_WORDS(vk, "`inFade`", "`outFog`");
}

CASE(varyings, per_patch, "tessellationShader") {
    Shader control = GLSL(tesc, "layout(vertices = 3) out; layout(location = 0) patch out float bulge;"
                                "void main() { bulge = 1; }");
#define EVALUATION(input, value)                                                                             \
    GLSL(tese, "layout(triangles) in; layout(location = 0) " input                                           \
               "; void main() { gl_Position = vec4(" value "); }")
    EXPECT_PIPELINE(
        vk, GRAPHICS(vk, PLAIN_VERTEX, control, EVALUATION("patch in float bulge", "bulge"), PLAIN_FRAGMENT),
        "");
    EXPECT_PIPELINE(
        vk, GRAPHICS(vk, PLAIN_VERTEX, control, EVALUATION("in float bulge[]", "bulge[0]"), PLAIN_FRAGMENT),
        "varying-decoration-differs:08746");
}

CASE(varyings, builtin_blocks, "geometryShader") {
    Shader geometry = GLSL(geom, "layout(triangles) in; layout(line_strip, max_vertices = 2) out;"
                                 "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, PLAIN_VERTEX, geometry, PLAIN_FRAGMENT), "");
    EXPECT_PIPELINE(
        vk, GRAPHICS(vk, WRITER("out gl_PerVertex { vec4 gl_Position; };", ""), geometry, PLAIN_FRAGMENT),
        "builtin-block-differs:08746");
}

CASE(varyings, per_primitive, "meshShader") {
    Shader mesh = MESHER("layout(location = 0) perprimitiveEXT out vec2 id[];", "id[0] = vec2(1);");
    EXPECT_PIPELINE(
        vk, GRAPHICS(vk, mesh, READER(MESHING "layout(location = 0) perprimitiveEXT in vec2 id;", "id.x")),
        "");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, mesh, READS("vec2")), "varying-decoration-differs:08746");
}

CASE(varyings, task_payload, "meshShader taskShader") {
    Shader mesh = MESHER(PAYLOAD(4), "gl_PrimitiveTriangleIndicesEXT[0] = uvec3(ids[0]);");
#define TASKER(declarations, body)                                                                           \
    GLSL(task, MESHING declarations "void main() { " body " EmitMeshTasksEXT(1, 1, 1); }")
    EXPECT_PIPELINE(vk, GRAPHICS(vk, TASKER(PAYLOAD(4), "ids[0] = 1;"), mesh, PLAIN_FRAGMENT), "");
    KHRONOS_DIFFERS("it cites 10883, which Vulkan 1.4.360 has replaced by 12380");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, TASKER(PAYLOAD(2), "ids[0] = 1;"), mesh, PLAIN_FRAGMENT),
                    "task-payload-differs:12380");
    EXPECT_PIPELINE(vk, GRAPHICS(vk, TASKER("", ""), mesh, PLAIN_FRAGMENT), "task-payload-differs:12380");
}

CASE(varyings, linked_shader_objects, "shaderObject") {
    VkShaderCreateInfoEXT infos[] = {shader_object_of(WRITES("vec2")), shader_object_of(READS("ivec2"))};
    infos[0].nextStage = VK_SHADER_STAGE_FRAGMENT_BIT;
    create_shader_objects(vk, 2, infos, NULL);
    EXPECT_CLEAN(vk);
    infos[0].flags = infos[1].flags = VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
    create_shader_objects(vk, 2, infos, NULL);
    EXPECT_MESSAGES(vk, "varying-type-differs:07754");
}
