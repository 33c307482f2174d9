// The constant operands of ray instructions.
#include "tests/interface_match/device/device_case.h"

enum {
    INFINITE = 0x7f800000,
    NOT_A_NUMBER = 0x7fc00000,
    ONE = 0x3f800000,
    TWO = 0x40000000,
    MINUS_ONE = -0x40800000
};

#define OPERANDS "scene, FLAGS, 255, 0, 0, 0, vec3(0, X, 0), START, vec3(1), END"

// Each VUID is 0 where the family has none.
typedef struct Family {
    const char *name, *extensions, *call;
    uint32_t infinite, negative, reversed, not_a_number, time, motion, conflicts[3], skips[2];
} Family;

static const Family families[] = {
    {"trace",
     "",
     "traceRayEXT(" OPERANDS ", 0)",
     6355,
     6356,
     6357,
     6358,
     0,
     0,
     {6552, 6892, 6893},
     {6553, 6554}},
    {"query",
     "EXT_ray_query",
     "rayQueryEXT query; rayQueryInitializeEXT(query, scene, FLAGS, 255, vec3(1), START, vec3(X), END)",
     6348,
     6349,
     6350,
     6351,
     0,
     0,
     {6889, 6890, 6891}},
    {"motion", "NV_ray_tracing_motion_blur", "traceRayMotionNV(" OPERANDS ", TIME, 0)", 6361, 6362, 6363,
     6364, 6366, 6367},
    {"hit_object_nv",
     "NV_ray_tracing_motion_blur NV_shader_invocation_reorder",
     "hitObjectNV hit; hitObjectTraceRayMotionNV(hit, " OPERANDS ", TIME, 0)",
     7705,
     7706,
     7707,
     7708,
     7710,
     7711,
     {7712, 7713, 7714},
     {7715, 7716}},
    {"hit_object",
     "NV_ray_tracing_motion_blur EXT_shader_invocation_reorder",
     "hitObjectEXT hit; hitObjectTraceRayMotionEXT(hit, " OPERANDS ", TIME, 0)",
     11878,
     11879,
     11880,
     11881,
     11882,
     11877,
     {11883, 11884, 11885},
     {11886, 11887}},
};

#define EXPECT_RAY(flags, x, start, end, time, rule, vuid)                                                   \
    EXPECT_CASE(specialized(test, SPEC_VALUES(flags, x, start, end, time)), (vuid) ? cited(rule, vuid) : "")

static void run_family(const void *data) {
    const Family *family = data;
    DeviceCase *test = glsl_case(
        "rgen", arena_printf(test_arena(), "EXT_ray_tracing %s", family->extensions),
        "layout(constant_id = 0) const uint FLAGS = 0; layout(constant_id = 1) const float X = 0;"
        "layout(constant_id = 2) const float START = 0; layout(constant_id = 3) const float END = 1;"
        "layout(constant_id = 4) const float TIME = 0; layout(location = 0) rayPayloadEXT float payload;"
        "layout(binding = 0) uniform accelerationStructureEXT scene; void main() { %s; }",
        family->call);
    EXPECT_RAY(0, 0, 0, ONE, 0, "ray-motion-not-allowed", family->motion);
    const VkPipelineCreateFlags2 motion = VK_PIPELINE_CREATE_RAY_TRACING_ALLOW_MOTION_BIT_NV;
    test->stage.pipeline_flags = motion;
    EXPECT_RAY(0x101, MINUS_ONE, ONE, ONE, ONE, "", 0);
    EXPECT_RAY(0x210, 0, 0, INFINITE, 0, "", 0);
    EXPECT_RAY(0, INFINITE, 0, ONE, 0, "ray-not-finite", family->infinite);
    EXPECT_RAY(0, 0, 0, NOT_A_NUMBER, 0, "ray-not-finite", family->not_a_number);
    EXPECT_RAY(0, 0, MINUS_ONE, ONE, 0, "ray-interval-invalid", family->negative);
    EXPECT_RAY(0, 0, TWO, ONE, 0, "ray-interval-invalid", family->reversed);
    EXPECT_RAY(0, 0, 0, ONE, TWO, "ray-time-out-of-range", family->time);
    EXPECT_RAY(0x300, 0, 0, ONE, 0, "ray-flags-conflict", family->conflicts[0]);
    EXPECT_RAY(0x030, 0, 0, ONE, 0, "ray-flags-conflict", family->conflicts[1]);
    EXPECT_RAY(0x041, 0, 0, ONE, 0, "ray-flags-conflict", family->conflicts[2]);
    test->stage.pipeline_flags = motion | VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR;
    EXPECT_RAY(0x200, 0, 0, ONE, 0, "", 0);
    EXPECT_RAY(0x100, 0, 0, ONE, 0, "ray-skips-all-geometry", family->skips[0]);
    test->stage.pipeline_flags = motion | VK_PIPELINE_CREATE_RAY_TRACING_SKIP_TRIANGLES_BIT_KHR;
    EXPECT_RAY(0x200, 0, 0, ONE, 0, "ray-skips-all-geometry", family->skips[1]);
}

TEST_REGISTRATION {
    EACH (const Family, family, families, COUNT_OF(families))
        test_register("rays", family->name, __FILE__, __LINE__, run_family, family);
}

TEST(rays, hit_kinds_and_record_indexes) {
    EXPECT_CASE(glsl_case("rint", "EXT_ray_tracing", "void main() { reportIntersectionEXT(1, 127); }"), "");
    EXPECT_CASE(glsl_case("rint", "EXT_ray_tracing", "void main() { reportIntersectionEXT(1, 128); }"),
                "hit-kind-out-of-range");
    DeviceCase *test =
        glsl_case("rgen", "EXT_ray_tracing EXT_shader_invocation_reorder",
                  "void main() { hitObjectEXT hit; hitObjectSetShaderBindingTableRecordIndexEXT(hit, 9); }");
    EXPECT_LIMIT(test, properties.maxShaderBindingTableRecordIndex, 9, "record-index-limit");
}
