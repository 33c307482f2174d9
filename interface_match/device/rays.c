// The constant operands of ray instructions, and what they ask of the pipeline.
#include "interface_match/device/shader.h"

#include "rays_rules.h"

#include <math.h>

enum { HIGHEST_HIT_KIND = 127 };

// Each family of instructions has its own VUIDs for the same rules; 0 where it has none.
typedef struct RayVuids {
    uint16_t infinite, negative, reversed, not_a_number, time, motion;
    uint16_t conflicts[3], skips[2];
} RayVuids;

static const RayVuids *vuids_of(uint32_t opcode) {
    static const RayVuids trace = {6355, 6356, 6357, 6358, 0, 0, {6552, 6892, 6893}, {6553, 6554}};
    static const RayVuids query = {6348, 6349, 6350, 6351, 0, 0, {6889, 6890, 6891}, {0, 0}};
    static const RayVuids motion = {6361, 6362, 6363, 6364, 6366, 6367, {0, 0, 0}, {0, 0}};
    static const RayVuids hit_nv = {7705, 7706, 7707, 7708, 7710, 7711, {7712, 7713, 7714}, {7715, 7716}};
    static const RayVuids hit = {11878,         11879, 11880, 11881, 11882, 11877, {11883, 11884, 11885},
                                 {11886, 11887}};
    switch (opcode) {
    case SpvOpTraceRayKHR: return &trace;
    case SpvOpRayQueryInitializeKHR: return &query;
    case SpvOpTraceRayMotionNV: return &motion;
    case SpvOpHitObjectTraceRayNV:
    case SpvOpHitObjectTraceRayMotionNV: return &hit_nv;
    default: return &hit;
    }
}

static void check_geometry(DeviceShader *shader, const Operation *ray, const RayVuids *vuids) {
    for (uint32_t index = RAY_MIN; index < RAY_TIME; index++) {
        float value;
        if (!read_float_argument(shader, ray, index, &value)) continue;
        const char *what = index == RAY_MIN        ? "tmin"
                           : index == RAY_MAX      ? "tmax"
                           : index < RAY_DIRECTION ? "origin"
                                                   : "direction";
        if (isnan(value))
            report_fault(shader->match,
                         DEVICE_FAULT(shader, &rule_ray_not_finite, .vuid = vuids->not_a_number,
                                      .origin = ray->origin),
                         "the ray's %s has a NaN", what);
        else if (index >= RAY_ORIGIN && isinf(value))
            report_fault(
                shader->match,
                DEVICE_FAULT(shader, &rule_ray_not_finite, .vuid = vuids->infinite, .origin = ray->origin),
                "the ray's %s is infinite", what);
        else if (index < RAY_ORIGIN && value < 0)
            report_fault(shader->match,
                         DEVICE_FAULT(shader, &rule_ray_interval_invalid, .vuid = vuids->negative,
                                      .origin = ray->origin),
                         "the ray's %s is %g, but may not be negative", what, value);
        else
            continue;
        return;
    }
    float start, end;
    if (read_float_argument(shader, ray, RAY_MIN, &start) &&
        read_float_argument(shader, ray, RAY_MAX, &end) && start > end)
        report_fault(
            shader->match,
            DEVICE_FAULT(shader, &rule_ray_interval_invalid, .vuid = vuids->reversed, .origin = ray->origin),
            "the ray's tmin is %g, but its tmax is only %g", start, end);
}

static const char *flag_names(Arena *arena, uint32_t flags) {
    static const char *const names[] = {"Opaque",
                                        "NoOpaque",
                                        "TerminateOnFirstHit",
                                        "SkipClosestHitShader",
                                        "CullBackFacingTriangles",
                                        "CullFrontFacingTriangles",
                                        "CullOpaque",
                                        "CullNoOpaque",
                                        "SkipTriangles",
                                        "SkipAABBs"};
    Text text = {.arena = arena};
    for (uint32_t bit = 0; bit < COUNT_OF(names); bit++) {
        if (!(flags >> bit & 1)) continue;
        text_separate(&text, " and ");
        text_append(&text, names[bit]);
    }
    return text_string(&text);
}

static void check_flags(DeviceShader *shader, const Operation *ray, const RayVuids *vuids, uint32_t flags) {
    static const uint32_t exclusive[] = {
        SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask,
        SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsCullBackFacingTrianglesKHRMask |
            SpvRayFlagsCullFrontFacingTrianglesKHRMask,
        SpvRayFlagsOpaqueKHRMask | SpvRayFlagsNoOpaqueKHRMask | SpvRayFlagsCullOpaqueKHRMask |
            SpvRayFlagsCullNoOpaqueKHRMask,
    };
    for (size_t i = 0; i < COUNT_OF(exclusive); i++) {
        uint32_t present = flags & exclusive[i];
        if (vuids->conflicts[i] && present & (present - 1))
            report_fault(shader->match,
                         DEVICE_FAULT(shader, &rule_ray_flags_conflict, .vuid = vuids->conflicts[i],
                                      .origin = ray->origin),
                         "the ray has the flags %s, which exclude each other",
                         flag_names(shader->match->arena, present));
    }
    VkPipelineCreateFlags2 pipeline = vuids->skips[0] ? shader->stage->pipeline_flags : 0;
    if (flags & SpvRayFlagsSkipTrianglesKHRMask &&
        pipeline & VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR)
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_ray_skips_all_geometry, .vuid = vuids->skips[0],
                                  .origin = ray->origin),
                     "the ray skips triangles, but the pipeline has "
                     "VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR");
    if (flags & SpvRayFlagsSkipAABBsKHRMask &&
        pipeline & VK_PIPELINE_CREATE_RAY_TRACING_SKIP_TRIANGLES_BIT_KHR)
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_ray_skips_all_geometry, .vuid = vuids->skips[1],
                                  .origin = ray->origin),
                     "the ray skips boxes, but the pipeline has "
                     "VK_PIPELINE_CREATE_RAY_TRACING_SKIP_TRIANGLES_BIT_KHR");
}

static void check_motion(DeviceShader *shader, const Operation *ray, const RayVuids *vuids) {
    float time;
    if (read_float_argument(shader, ray, RAY_TIME, &time) && !(time >= 0 && time <= 1))
        report_fault(
            shader->match,
            DEVICE_FAULT(shader, &rule_ray_time_out_of_range, .vuid = vuids->time, .origin = ray->origin),
            "the ray's time is %g, but must be from 0 to 1", time);
    if (!(shader->stage->pipeline_flags & VK_PIPELINE_CREATE_RAY_TRACING_ALLOW_MOTION_BIT_NV))
        report_fault(
            shader->match,
            DEVICE_FAULT(shader, &rule_ray_motion_not_allowed, .vuid = vuids->motion, .origin = ray->origin),
            "the ray has motion, but the pipeline lacks VK_PIPELINE_CREATE_RAY_TRACING_ALLOW_MOTION_BIT_NV");
}

void check_ray_operands(DeviceShader *shader) {
    uint32_t value;
    EACH_OPERATION(ray, shader, OPERATION_RAY) {
        const RayVuids *vuids = vuids_of(ray->opcode);
        check_geometry(shader, ray, vuids);
        if (read_argument(shader, ray, RAY_FLAGS, &value)) check_flags(shader, ray, vuids, value);
        if (ray->argument_count > RAY_TIME) check_motion(shader, ray, vuids);
    }
    EACH_OPERATION(index, shader, OPERATION_RAY_INDEX) {
        if (!read_argument(shader, index, 0, &value)) continue;
        if (index->opcode != SpvOpReportIntersectionKHR)
            require_at_most(shader, DEVICE_FAULT(shader, &rule_record_index_limit, .origin = index->origin),
                            "the hit object's record index", value,
                            PROPERTY(shader, maxShaderBindingTableRecordIndex));
        else if (value > HIGHEST_HIT_KIND)
            report_fault(shader->match,
                         DEVICE_FAULT(shader, &rule_hit_kind_out_of_range, .origin = index->origin),
                         "the reported hit kind is %u, but must be from 0 to %d", value, HIGHEST_HIT_KIND);
    }
}
