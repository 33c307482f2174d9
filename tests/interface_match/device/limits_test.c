// Workgroups, interfaces, meshes and transform feedback against the device's limits.
#include "tests/interface_match/device/device_case.h"

#define SIZED "layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;"
#define MESH "layout(triangles, max_vertices = 6, max_primitives = 2) out;"
#define PAYLOAD "taskPayloadSharedEXT uint ids[8]; shared uint counts[4];"

#define EXPECT_WORKGROUP(test, stem, vuid)                                                                   \
    EXPECT_LIMIT(test, stem##WorkGroupSize[0], 8, cited("workgroup-size-limit", vuid));                      \
    EXPECT_LIMIT(test, stem##WorkGroupSize[1], 4, cited("workgroup-size-limit", (vuid) + 1));                \
    EXPECT_LIMIT(test, stem##WorkGroupSize[2], 2, cited("workgroup-size-limit", (vuid) + 2));                \
    EXPECT_LIMIT(test, stem##WorkGroupInvocations, 64, cited("workgroup-size-limit", (vuid) + 3))

TEST(workgroups, of_a_compute_shader) {
    DeviceCase *test = glsl_case(
        "comp", "", SIZED "shared float sum; shared vec4 tiles[4]; void main() { tiles[0].x = sum; }");
    EXPECT_WORKGROUP(test, limits.maxCompute, 6429);
}

static const Findings *with_shared_memory(DeviceCase *test, uint32_t size) {
    test->device->limits.maxComputeSharedMemorySize = size;
    return case_findings(test);
}

TEST(workgroups, shared_memory_between_its_bounds) {
    DeviceCase *test = glsl_case(
        "comp", "", "shared vec3 points[10]; shared vec4 unused[10]; void main() { points[0].x = 1; }");
    EXPECT_FINDINGS(with_shared_memory(test, 119), "shared-memory-limit:06530");
    EXPECT_FINDINGS(with_shared_memory(test, 120), "shared-memory-padded-past-limit");
    EXPECT_FINDINGS(with_shared_memory(test, 155), "shared-memory-padded-past-limit");
    EXPECT_FINDINGS(with_shared_memory(test, 156), "shared-memory-unused-past-limit");
    EXPECT_FINDINGS(with_shared_memory(test, 320), "");
}

TEST(workgroups, after_specialization) {
    DeviceCase *test = glsl_case("comp", "",
                                 "layout(local_size_x_id = 0) in; layout(constant_id = 1) const int N = 999;"
                                 "shared vec4 tiles[N * 2]; void main() { tiles[0] = vec4(0); }");
    specialized(test, SPEC_VALUES(256, 4));
    EXPECT_LIMIT(test, limits.maxComputeWorkGroupSize[0], 256, "workgroup-size-limit:06429");
    EXPECT_LIMIT(test, limits.maxComputeSharedMemorySize, 128, "shared-memory-limit:06530");
    CHECK_CONTAINS(rendered(case_findings(specialized(test, SPEC_VALUES(1, 5)))), "160  vec4 tiles[10]");
}

TEST(workgroups, shared_blocks_overlap) {
    DeviceCase *test =
        glsl_case("comp", "EXT_shared_memory_block",
                  "shared A { uint a[8]; }; shared B { float b[16]; }; void main() { a[0] = uint(b[1]); }");
    EXPECT_LIMIT(test, limits.maxComputeSharedMemorySize, 64, "shared-memory-limit:06530");
}

TEST(workgroups, of_a_task_shader) {
    DeviceCase *test =
        glsl_case("task", "EXT_mesh_shader",
                  SIZED PAYLOAD "void main() { ids[0] = counts[0]; EmitMeshTasksEXT(5, 3, 2); }");
    EXPECT_WORKGROUP(test, properties.maxTask, 7291);
    EXPECT_LIMIT(test, properties.maxTaskPayloadSize, 32, "task-payload-limit:08758");
    EXPECT_LIMIT(test, properties.maxTaskSharedMemorySize, 16, "shared-memory-limit:08759");
    EXPECT_LIMIT(test, properties.maxTaskPayloadAndSharedMemorySize, 48, "task-payload-limit:08760");
    EXPECT_LIMIT(test, properties.maxMeshWorkGroupCount[0], 5, "mesh-group-count-limit:07299");
    EXPECT_LIMIT(test, properties.maxMeshWorkGroupCount[1], 3, "mesh-group-count-limit:07300");
    EXPECT_LIMIT(test, properties.maxMeshWorkGroupCount[2], 2, "mesh-group-count-limit:07301");
    EXPECT_LIMIT(test, properties.maxMeshWorkGroupTotalCount, 30, "mesh-group-count-limit:07302");
}

TEST(workgroups, of_a_mesh_shader) {
    DeviceCase *test =
        glsl_case("mesh", "EXT_mesh_shader",
                  SIZED MESH PAYLOAD "layout(location = 0) out vec2 uv[];"
                                     "void main() { SetMeshOutputsEXT(6, 2); counts[0] = ids[0]; uv[0] = "
                                     "vec2(0); gl_MeshVerticesEXT[0].gl_Position = vec4(0); }");
    EXPECT_WORKGROUP(test, properties.maxMesh, 7295);
    EXPECT_LIMIT(test, properties.maxMeshSharedMemorySize, 16, "shared-memory-limit:08754");
    EXPECT_LIMIT(test, properties.maxMeshPayloadAndSharedMemorySize, 48, "task-payload-limit:08755");
    EXPECT_LIMIT(test, properties.maxMeshOutputVertices, 6, "mesh-output-limit:07115");
    EXPECT_LIMIT(test, properties.maxMeshOutputPrimitives, 2, "mesh-output-limit:07116");
    test->device->properties.meshOutputPerVertexGranularity = 4;
    EXPECT_LIMIT(test, properties.maxMeshOutputMemorySize, 8 * 32, "mesh-output-memory-limit:08756");
    EXPECT_LIMIT(test, properties.maxMeshPayloadAndOutputMemorySize, 8 * 32 + 32,
                 "mesh-output-memory-limit:08757");
    test = glsl_case("mesh", "NV_mesh_shader", MESH "void main() {}");
    EXPECT_LIMIT(test, properties.maxMeshOutputVerticesNV, 6, "mesh-output-limit:07113");
    EXPECT_LIMIT(test, properties.maxMeshOutputPrimitivesNV, 2, "mesh-output-limit:07114");
}

TEST(meshes, specialized_output_counts) {
    DeviceCase *test =
        glsl_case("mesh", "EXT_mesh_shader",
                  MESH "layout(constant_id = 0) const uint V = 1; layout(constant_id = 1) const uint P = 1;"
                       "void main() { SetMeshOutputsEXT(V, P); }");
    EXPECT_CASE(specialized(test, SPEC_VALUES(6, 2)), "");
    EXPECT_CASE(specialized(test, SPEC_VALUES(7, 2)), "mesh-output-count-too-high:07332");
    EXPECT_CASE(specialized(test, SPEC_VALUES(6, 3)), "mesh-output-count-too-high:07333");
}

static DeviceCase *primitives(const char *member) {
    return glsl_case("mesh", "EXT_mesh_shader EXT_fragment_shading_rate",
                     MESH "perprimitiveEXT out gl_MeshPerPrimitiveEXT { int gl_%s; } gl_MeshPrimitivesEXT[];"
                          "void main() { SetMeshOutputsEXT(6, 2); gl_MeshPrimitivesEXT[0].gl_%s = 0; }",
                     member, member);
}

TEST(meshes, shading_rate) {
    EXPECT_NEED(primitives("PrimitiveShadingRateEXT"), features.primitiveFragmentShadingRateMeshShader,
                "mesh-shading-rate-not-enabled");
    EXPECT_EDGE(primitives("PrimitiveID"), features.primitiveFragmentShadingRateMeshShader, true, false, "");
}

TEST(locations, of_each_stage) {
    DeviceCase *test =
        glsl_case("vert", "",
                  "layout(location = 2) in mat4 model; layout(location = 5) out dvec4 wide; void "
                  "main() { wide = model[0]; }");
    EXPECT_LIMIT(test, limits.maxVertexInputAttributes, 6, "location-limit");
    EXPECT_LIMIT(test, limits.maxVertexOutputComponents, 28, "location-limit");
    test = glsl_case("tesc", "",
                     "layout(vertices = 3) out; layout(location = 1) in float a[]; layout(location = 2) "
                     "out B { float b, c; } o[];"
                     "void main() { o[gl_InvocationID].b = a[0]; }");
    EXPECT_LIMIT(test, limits.maxTessellationControlPerVertexInputComponents, 8, "location-limit");
    EXPECT_LIMIT(test, limits.maxTessellationControlPerVertexOutputComponents, 16, "location-limit");
    test = glsl_case("frag", "",
                     "layout(location = 3) in vec2 uv; layout(location = 1) out vec2 colors[2]; void "
                     "main() { colors[0] = uv; }");
    EXPECT_LIMIT(test, limits.maxFragmentInputComponents, 16, "location-limit");
    EXPECT_LIMIT(test, limits.maxFragmentOutputAttachments, 3, "location-limit");
}

TEST(locations, leave_room_for_the_built_ins_that_are_used) {
    DeviceCase *test = glsl_case(
        "vert", "", "layout(location = 0) out vec4 all[2]; void main() { gl_Position = all[0] = vec4(0); }");
    EXPECT_LIMIT(test, limits.maxVertexOutputComponents, 12, "location-limit");
}

// These have one VUID for pipelines and one for shader objects.
#define EXPECT_STAGE_LIMIT(test, member, least, rule, pipeline_vuid, object_vuid)                            \
    (test)->match->kind = PROGRAM_GRAPHICS;                                                                  \
    EXPECT_LIMIT(test, limits.member, least, cited(rule, pipeline_vuid));                                    \
    (test)->match->kind = PROGRAM_SHADER_OBJECT;                                                             \
    EXPECT_LIMIT(test, limits.member, least, cited(rule, object_vuid))

TEST(stage_limits, built_in_arrays) {
    DeviceCase *test = glsl_case("vert", "",
                                 "out float gl_ClipDistance[3], gl_CullDistance[2]; void main() { "
                                 "gl_ClipDistance[0] = gl_CullDistance[0] = 1; }");
    EXPECT_STAGE_LIMIT(test, maxClipDistances, 3, "clip-distance-limit", 708, 8448);
    EXPECT_STAGE_LIMIT(test, maxCullDistances, 2, "cull-distance-limit", 709, 8449);
    EXPECT_STAGE_LIMIT(test, maxCombinedClipAndCullDistances, 5, "combined-distance-limit", 710, 8450);
    test = snippet_case("fragment", "OpDecorate %%u32_arr2_Output_var BuiltIn SampleMask");
    EXPECT_STAGE_LIMIT(test, maxSampleMaskWords, 2, "sample-mask-limit", 711, 8451);
}

TEST(stage_limits, spare_the_distances_that_compilers_always_declare) {
    DeviceCase *test = glsl_case("vert", "", "void main() { gl_Position = vec4(0); }");
    *test->device = device_bare(VK_API_VERSION_1_3);
    test->device->limits.maxClipDistances = test->device->limits.maxCullDistances = 0;
    test->device->limits.maxCombinedClipAndCullDistances = 0;
    EXPECT_CASE(test, "");
}

TEST(stage_limits, patches_and_geometry) {
    DeviceCase *test = glsl_case("tesc", "", "layout(vertices = 4) out; void main() {}");
    EXPECT_STAGE_LIMIT(test, maxTessellationPatchSize, 4, "patch-size-limit", 713, 8453);
    test =
        glsl_case("geom", "",
                  "layout(points, invocations = 3) in; layout(points, max_vertices = 5) out; void main() {}");
    EXPECT_STAGE_LIMIT(test, maxGeometryOutputVertices, 5, "geometry-vertex-limit", 714, 8454);
    EXPECT_STAGE_LIMIT(test, maxGeometryShaderInvocations, 3, "geometry-invocation-limit", 715, 8455);
    test = glsl_case("geom", "", "layout(points) in; layout(points, max_vertices = 0) out; void main() {}");
    EXPECT_CASE(test, "geometry-vertex-limit:00714");
}

TEST(transform_feedback, sizes) {
    DeviceCase *test = glsl_case(
        "vert", "",
        "layout(location = 0, xfb_buffer = 0, xfb_stride = 64, xfb_offset = 8) out vec3 a;"
        "layout(location = 1, xfb_buffer = 1) out B { layout(xfb_offset = 4) vec2 b; float unkept; };"
        "void main() { a = vec3(0); b = vec2(0); }");
    EXPECT_LIMIT(test, properties.maxTransformFeedbackBufferDataStride, 64, "transform-feedback-limit:06313");
    EXPECT_LIMIT(test, properties.maxTransformFeedbackBufferDataSize, 20, "transform-feedback-limit:06308");
    EXPECT_LIMIT(test, properties.maxTransformFeedbackStreamDataSize, 32, "transform-feedback-limit:06309");
}

static DeviceCase *emitting(const char *primitive, uint32_t first, uint32_t second) {
    return snippet_case("geometry no-modes",
                        "OpCapability GeometryStreams\nOpExecutionMode %%main InputPoints\n"
                        "OpExecutionMode %%main Invocations 1\nOpExecutionMode %%main OutputVertices "
                        "2\nOpExecutionMode %%main Output%s\n"
                        "OpEmitStreamVertex %%u32_%u\nOpEmitStreamVertex %%u32_%u",
                        primitive, first, second);
}

TEST(transform_feedback, streams) {
    DeviceCase *test =
        glsl_case("geom", "",
                  "layout(points) in; layout(points, max_vertices = 1) out; layout(location = 0, "
                  "stream = 2) out float a;"
                  "void main() { a = 1; }");
    EXPECT_LIMIT(test, properties.maxTransformFeedbackStreams, 3, "vertex-stream-limit:06312");
    EXPECT_LIMIT(emitting("Points", 0, 3), properties.maxTransformFeedbackStreams, 4,
                 "vertex-stream-limit:06310");
    EXPECT_NEED(emitting("LineStrip", 0, 1), properties.transformFeedbackStreamsLinesTriangles,
                "vertex-streams-need-points");
    EXPECT_EDGE(emitting("LineStrip", 1, 1), properties.transformFeedbackStreamsLinesTriangles, true, false,
                "");
    EXPECT_EDGE(emitting("Points", 0, 1), properties.transformFeedbackStreamsLinesTriangles, true, false, "");
}
