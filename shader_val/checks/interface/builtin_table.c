#include "shader_val/checks/interface/builtin_table.h"

#include "shader_val/checks/interface/interface.h"

static const BuiltInShape boolean = {KIND_BOOL, 0, 1, .name = "a bool"};
static const BuiltInShape any_int = {KIND_INT, 0, 1, .name = "an integer"};
static const BuiltInShape int1 = {KIND_INT, 32, 1, .name = "a 32-bit integer"};
static const BuiltInShape int2 = {KIND_INT, 32, 2, .name = "a vector of 2 32-bit integers"};
static const BuiltInShape int3 = {KIND_INT, 32, 3, .name = "a vector of 3 32-bit integers"};
static const BuiltInShape int4 = {KIND_INT, 32, 4, .name = "a vector of 4 32-bit integers"};
static const BuiltInShape float1 = {KIND_FLOAT, 32, 1, .name = "a `float`"};
static const BuiltInShape float2 = {KIND_FLOAT, 32, 2, .name = "a `vec2`"};
static const BuiltInShape float3 = {KIND_FLOAT, 32, 3, .name = "a `vec3`"};
static const BuiltInShape float4 = {KIND_FLOAT, 32, 4, .name = "a `vec4`"};
// For built-ins whose size Vulkan and their SPIR-V extension give differently.
static const BuiltInShape int_vector = {KIND_INT, 32, 0, .name = "a vector of 32-bit integers"};
static const BuiltInShape float_vector = {KIND_FLOAT, 32, 0, .name = "a vector of 32-bit floats"};
static const BuiltInShape transform = {.scalars = KIND_FLOAT,
                                       .width = 32,
                                       .components = 3,
                                       .columns = 4,
                                       .name = "a matrix of 4 `vec3` columns"};
static const BuiltInShape int_array = {.scalars = KIND_INT,
                                       .width = 32,
                                       .components = 1,
                                       .array_depth = 1,
                                       .name = "an array of 32-bit integers"};
static const BuiltInShape int2_array = {.scalars = KIND_INT,
                                        .width = 32,
                                        .components = 2,
                                        .array_depth = 1,
                                        .name = "an array of vectors of 2 32-bit integers"};
static const BuiltInShape int3_array = {.scalars = KIND_INT,
                                        .width = 32,
                                        .components = 3,
                                        .array_depth = 1,
                                        .name = "an array of vectors of 3 32-bit integers"};
static const BuiltInShape float_array = {
    .scalars = KIND_FLOAT, .width = 32, .components = 1, .array_depth = 1, .name = "an array of `float`"};
static const BuiltInShape float_array2 = {.scalars = KIND_FLOAT,
                                          .width = 32,
                                          .components = 1,
                                          .array_depth = 1,
                                          .length = 2,
                                          .name = "a `float[2]`"};
static const BuiltInShape float_array4 = {.scalars = KIND_FLOAT,
                                          .width = 32,
                                          .components = 1,
                                          .array_depth = 1,
                                          .length = 4,
                                          .name = "a `float[4]`"};
static const BuiltInShape float_grid = {.scalars = KIND_FLOAT,
                                        .width = 32,
                                        .components = 1,
                                        .array_depth = 2,
                                        .name = "an array of arrays of `float`"};
static const BuiltInShape float3_array2 = {.scalars = KIND_FLOAT,
                                           .width = 32,
                                           .components = 3,
                                           .array_depth = 1,
                                           .length = 2,
                                           .name = "a `vec3[2]`"};
static const BuiltInShape float3_array3 = {.scalars = KIND_FLOAT,
                                           .width = 32,
                                           .components = 3,
                                           .array_depth = 1,
                                           .length = 3,
                                           .name = "a `vec3[3]`"};
static const BuiltInShape float4_array = {
    .scalars = KIND_FLOAT, .width = 32, .components = 4, .array_depth = 1, .name = "an array of `vec4`"};

enum {
    AFTER_VERTEX = STAGES_TESSELLATION | STAGE_GEOMETRY,
    RASTERIZING = STAGES_VERTEX_PIPELINE | STAGES_MESH,
    LAST_BEFORE_RASTER = RASTERIZING & ~STAGE_CONTROL,
    AT_HIT = STAGE_ANY_HIT | STAGE_CLOSEST_HIT,
    AT_OBJECT = AT_HIT | STAGE_INTERSECTION,
    ALONG_RAY = AT_OBJECT | STAGE_MISS,

    PER_VERTEX = BUILTIN_PER_VERTEX | BUILTIN_TYPED_ON_USE,
    PER_PRIMITIVE = BUILTIN_MAYBE_ARRAY | BUILTIN_TYPED_ON_USE,
    VENDOR_PER_VERTEX = PER_VERTEX | BUILTIN_STRICT,
};

// Most have consecutive VUIDs: for the stage if that is limited, the storage class, and the type.
// clang-format off
#define INPUT(name, stages, shape, vuid, flags) \
    {SpvBuiltIn##name, stages, 0, flags, &shape, {vuid, vuid + 1, .type = vuid + 2}}
#define OUTPUT(name, stages, shape, vuid, flags) \
    {SpvBuiltIn##name, 0, stages, flags, &shape, {vuid, vuid + 1, .type = vuid + 2}}
#define ANYWHERE(name, shape, vuid, flags) \
    {SpvBuiltIn##name, STAGES_ALL, 0, flags, &shape, {0, vuid, .type = vuid + 1}}
// clang-format on

// Sorted by value.
static const BuiltIn builtins[] = {
    {.value = SpvBuiltInPosition,
     .input_stages = AFTER_VERTEX,
     .output_stages = RASTERIZING,
     .flags = PER_VERTEX,
     .shape = &float4,
     .vuids = {.stage = 4318, .storage = 4320, .input = 4319, .type = 4321}},
    {.value = SpvBuiltInPointSize,
     .input_stages = AFTER_VERTEX,
     .output_stages = RASTERIZING,
     .flags = PER_VERTEX,
     .shape = &float1,
     .vuids = {.stage = 4314, .storage = 4316, .input = 4315, .type = 4317}},
    {.value = SpvBuiltInClipDistance,
     .input_stages = AFTER_VERTEX | STAGE_FRAGMENT,
     .output_stages = RASTERIZING,
     .flags = PER_VERTEX,
     .shape = &float_array,
     .vuids = {.stage = 4187, .storage = 4190, .input = 4188, .output = 4189, .type = 4191}},
    {.value = SpvBuiltInCullDistance,
     .input_stages = AFTER_VERTEX | STAGE_FRAGMENT,
     .output_stages = RASTERIZING,
     .flags = PER_VERTEX,
     .shape = &float_array,
     .vuids = {.stage = 4196, .storage = 4199, .input = 4197, .output = 4198, .type = 4200}},
    INPUT(InstanceId, AT_OBJECT, int1, 4254, 0),
    {.value = SpvBuiltInPrimitiveId,
     .input_stages = AFTER_VERTEX | STAGE_FRAGMENT | AT_OBJECT,
     .output_stages = STAGE_GEOMETRY | STAGES_MESH,
     .flags = PER_PRIMITIVE,
     .shape = &int1,
     .vuids = {.stage = 4330,
               .storage = 4335,
               .input = 4336,
               .output = 4334,
               .type = 4337,
               .per_primitive = 7040,
               .mesh_type = 10595,
               .mesh_length = 10596}},
    INPUT(InvocationId, STAGE_CONTROL | STAGE_GEOMETRY, int1, 4257, 0),
    {.value = SpvBuiltInLayer,
     .input_stages = STAGE_FRAGMENT,
     .output_stages = LAST_BEFORE_RASTER,
     .flags = PER_PRIMITIVE,
     .shape = &int1,
     .vuids = {.stage = 4272,
               .input = 4274,
               .output = 4275,
               .type = 4276,
               .per_primitive = 7039,
               .mesh_type = 10592,
               .mesh_length = 10593}},
    {.value = SpvBuiltInViewportIndex,
     .input_stages = STAGE_FRAGMENT,
     .output_stages = LAST_BEFORE_RASTER,
     .flags = PER_PRIMITIVE,
     .shape = &int1,
     .vuids = {.stage = 4404,
               .input = 4406,
               .output = 4407,
               .type = 4408,
               .per_primitive = 7060,
               .mesh_type = 10601,
               .mesh_length = 10602}},
    {.value = SpvBuiltInTessLevelOuter,
     .input_stages = STAGE_EVALUATION,
     .output_stages = STAGE_CONTROL,
     .shape = &float_array4,
     .vuids = {.stage = 4390, .input = 4391, .output = 4392, .type = 4393}},
    {.value = SpvBuiltInTessLevelInner,
     .input_stages = STAGE_EVALUATION,
     .output_stages = STAGE_CONTROL,
     .shape = &float_array2,
     .vuids = {.stage = 4394, .input = 4395, .output = 4396, .type = 4397}},
    INPUT(TessCoord, STAGE_EVALUATION, float3, 4387, 0),
    INPUT(PatchVertices, STAGES_TESSELLATION, int1, 4308, 0),
    INPUT(FragCoord, STAGE_FRAGMENT, float4, 4210, 0),
    INPUT(PointCoord, STAGE_FRAGMENT, float2, 4311, 0),
    INPUT(FrontFacing, STAGE_FRAGMENT, boolean, 4229, 0),
    INPUT(SampleId, STAGE_FRAGMENT, int1, 4354, 0),
    INPUT(SamplePosition, STAGE_FRAGMENT, float2, 4360, 0),
    {.value = SpvBuiltInSampleMask,
     .input_stages = STAGE_FRAGMENT,
     .output_stages = STAGE_FRAGMENT,
     .shape = &int_array,
     .vuids = {.stage = 4357, .storage = 4358, .type = 4359}},
    OUTPUT(FragDepth, STAGE_FRAGMENT, float1, 4213, 0),
    INPUT(HelperInvocation, STAGE_FRAGMENT, boolean, 4239, 0),
    INPUT(NumWorkgroups, STAGES_WORKGROUP, int3, 4296, 0),
    {.value = SpvBuiltInWorkgroupSize,
     .input_stages = STAGES_WORKGROUP,
     .shape = &int3,
     .vuids = {.stage = 4425, .storage = 4426, .type = 4427}},
    INPUT(WorkgroupId, STAGES_WORKGROUP, int3, 4422, 0),
    INPUT(LocalInvocationId, STAGES_WORKGROUP, int3, 4281, 0),
    INPUT(GlobalInvocationId, STAGES_WORKGROUP, int3, 4236, 0),
    INPUT(LocalInvocationIndex, STAGES_WORKGROUP, int1, 4284, 0),
    ANYWHERE(SubgroupSize, int1, 4382, BUILTIN_NOT_MEMBER),
    INPUT(NumSubgroups, STAGES_WORKGROUP, int1, 4293, BUILTIN_NOT_MEMBER),
    INPUT(SubgroupId, STAGES_WORKGROUP, int1, 4367, BUILTIN_NOT_MEMBER),
    ANYWHERE(SubgroupLocalInvocationId, int1, 4380, BUILTIN_NOT_MEMBER),
    INPUT(VertexIndex, STAGE_VERTEX, int1, 4398, 0),
    INPUT(InstanceIndex, STAGE_VERTEX, int1, 4263, 0),
    ANYWHERE(CoreIDARM, int1, 7599, 0),
    ANYWHERE(CoreCountARM, int1, 7595, 0),
    ANYWHERE(CoreMaxIDARM, int1, 7597, 0),
    ANYWHERE(WarpIDARM, int1, 7603, 0),
    ANYWHERE(WarpMaxIDARM, int1, 7601, 0),
    ANYWHERE(SubgroupEqMask, int4, 4370, BUILTIN_NOT_MEMBER),
    ANYWHERE(SubgroupGeMask, int4, 4372, BUILTIN_NOT_MEMBER),
    ANYWHERE(SubgroupGtMask, int4, 4374, BUILTIN_NOT_MEMBER),
    ANYWHERE(SubgroupLeMask, int4, 4376, BUILTIN_NOT_MEMBER),
    ANYWHERE(SubgroupLtMask, int4, 4378, BUILTIN_NOT_MEMBER),
    INPUT(BaseVertex, STAGE_VERTEX, int1, 4184, 0),
    INPUT(BaseInstance, STAGE_VERTEX, int1, 4181, 0),
    INPUT(DrawIndex, STAGE_VERTEX | STAGES_TASK | STAGES_MESH, int1, 4207, 0),
    {.value = SpvBuiltInPrimitiveShadingRateKHR,
     .output_stages = STAGE_VERTEX | STAGE_GEOMETRY | STAGES_MESH,
     .flags = BUILTIN_TYPED_ON_USE,
     .shape = &int1,
     .vuids = {.stage = 4484,
               .storage = 4485,
               .type = 4486,
               .per_primitive = 7059,
               .mesh_type = 10598,
               .mesh_length = 10599}},
    ANYWHERE(DeviceIndex, int1, 4205, 0),
    INPUT(ViewIndex, STAGES_VERTEX_PIPELINE | STAGE_MESH_EXT | STAGE_FRAGMENT, int1, 4401, 0),
    INPUT(ShadingRateKHR, STAGE_FRAGMENT, int1, 4490, 0),
    INPUT(TileOffsetQCOM, STAGE_FRAGMENT | STAGE_COMPUTE, int2, 10626, 0),
    INPUT(TileDimensionQCOM, STAGE_FRAGMENT | STAGE_COMPUTE, int_vector, 10629, 0),
    INPUT(TileApronSizeQCOM, STAGE_FRAGMENT | STAGE_COMPUTE, int2, 10632, 0),
    INPUT(BaryCoordNoPerspAMD, STAGE_FRAGMENT, float2, 4157, BUILTIN_STRICT),
    INPUT(BaryCoordNoPerspCentroidAMD, STAGE_FRAGMENT, float_vector, 4163, BUILTIN_STRICT),
    INPUT(BaryCoordNoPerspSampleAMD, STAGE_FRAGMENT, float2, 4166, BUILTIN_STRICT),
    INPUT(BaryCoordSmoothAMD, STAGE_FRAGMENT, float2, 4172, BUILTIN_STRICT),
    INPUT(BaryCoordSmoothCentroidAMD, STAGE_FRAGMENT, float2, 4175, BUILTIN_STRICT),
    INPUT(BaryCoordSmoothSampleAMD, STAGE_FRAGMENT, float2, 4178, BUILTIN_STRICT),
    INPUT(BaryCoordPullModelAMD, STAGE_FRAGMENT, float3, 4169, BUILTIN_STRICT),
    OUTPUT(FragStencilRefEXT, STAGE_FRAGMENT, any_int, 4223, 0),
    ANYWHERE(ShaderIndexAMDX, int1, 9175, BUILTIN_STRICT),
    OUTPUT(ViewportMaskNV, LAST_BEFORE_RASTER & ~STAGE_MESH_EXT, int_array, 4409, VENDOR_PER_VERTEX),
    {.value = SpvBuiltInPositionPerViewNV,
     .input_stages = AFTER_VERTEX,
     .output_stages = STAGES_VERTEX_PIPELINE | STAGE_MESH_NV,
     .flags = VENDOR_PER_VERTEX,
     .shape = &float4_array,
     .vuids = {.stage = 4322, .storage = 4324, .input = 4323, .type = 4325}},
    OUTPUT(ViewportMaskPerViewNV, STAGES_VERTEX_PIPELINE | STAGE_MESH_NV, int_array, 4412, VENDOR_PER_VERTEX),
    INPUT(FullyCoveredEXT, STAGE_FRAGMENT, boolean, 4232, 0),
    OUTPUT(TaskCountNV, STAGE_TASK_NV, int1, 4384, BUILTIN_STRICT),
    OUTPUT(PrimitiveCountNV, STAGE_MESH_NV, int1, 4327, BUILTIN_STRICT),
    OUTPUT(PrimitiveIndicesNV, STAGE_MESH_NV, int_array, 4338, BUILTIN_STRICT),
    {.value = SpvBuiltInClipDistancePerViewNV,
     .output_stages = STAGE_MESH_NV,
     .flags = VENDOR_PER_VERTEX | BUILTIN_PER_VIEW,
     .shape = &float_grid,
     .vuids = {.stage = 4192, .storage = 4193, .type = 4195}},
    {.value = SpvBuiltInCullDistancePerViewNV,
     .output_stages = STAGE_MESH_NV,
     .flags = VENDOR_PER_VERTEX | BUILTIN_PER_VIEW,
     .shape = &float_grid,
     .vuids = {.stage = 4201, .storage = 4202, .type = 4204}},
    {.value = SpvBuiltInLayerPerViewNV,
     .output_stages = STAGE_MESH_NV,
     .flags = VENDOR_PER_VERTEX | BUILTIN_PER_VIEW,
     .shape = &int_array,
     .vuids = {.stage = 4277, .storage = 4278, .type = 4280}},
    INPUT(MeshViewCountNV, STAGE_TASK_NV | STAGE_MESH_NV, int1, 4287, BUILTIN_STRICT),
    INPUT(MeshViewIndicesNV, STAGE_TASK_NV | STAGE_MESH_NV, int_array, 4290, BUILTIN_STRICT),
    INPUT(BaryCoordKHR, STAGE_FRAGMENT, float3, 4154, 0),
    INPUT(BaryCoordNoPerspKHR, STAGE_FRAGMENT, float3, 4160, 0),
    INPUT(FragSizeEXT, STAGE_FRAGMENT, int2, 4220, 0),
    INPUT(FragInvocationCountEXT, STAGE_FRAGMENT, int1, 4217, 0),
    {.value = SpvBuiltInPrimitivePointIndicesEXT,
     .output_stages = STAGE_MESH_EXT,
     .shape = &int_array,
     .vuids = {.stage = 7041, .storage = 7043, .type = 7044}},
    {.value = SpvBuiltInPrimitiveLineIndicesEXT,
     .output_stages = STAGE_MESH_EXT,
     .shape = &int2_array,
     .vuids = {.stage = 7047, .storage = 7049, .type = 7050}},
    {.value = SpvBuiltInPrimitiveTriangleIndicesEXT,
     .output_stages = STAGE_MESH_EXT,
     .shape = &int3_array,
     .vuids = {.stage = 7053, .storage = 7055, .type = 7056}},
    {.value = SpvBuiltInCullPrimitiveEXT,
     .output_stages = STAGE_MESH_EXT,
     .flags = BUILTIN_TYPED_ON_USE,
     .shape = &boolean,
     .vuids = {.stage = 7034,
               .storage = 7035,
               .type = 7036,
               .per_primitive = 7038,
               .mesh_type = 7036,
               .mesh_length = 10589}},
    INPUT(LaunchIdKHR, STAGES_RAY, int3, 4266, 0),
    INPUT(LaunchSizeKHR, STAGES_RAY, int3, 4269, 0),
    INPUT(WorldRayOriginKHR, ALONG_RAY, float3, 4431, 0),
    INPUT(WorldRayDirectionKHR, ALONG_RAY, float3, 4428, 0),
    INPUT(ObjectRayOriginKHR, AT_OBJECT, float3, 4302, 0),
    INPUT(ObjectRayDirectionKHR, AT_OBJECT, float3, 4299, 0),
    INPUT(RayTminKHR, ALONG_RAY, float1, 4351, 0),
    INPUT(RayTmaxKHR, ALONG_RAY, float1, 4348, 0),
    INPUT(InstanceCustomIndexKHR, AT_OBJECT, int1, 4251, 0),
    INPUT(ObjectToWorldKHR, AT_OBJECT, transform, 4305, 0),
    INPUT(WorldToObjectKHR, AT_OBJECT, transform, 4434, 0),
    INPUT(HitTNV, AT_HIT, float1, 4245, 0),
    INPUT(HitKindKHR, AT_HIT, int1, 4242, 0),
    INPUT(CurrentRayTimeNV, ALONG_RAY, float1, 4942, BUILTIN_STRICT),
    INPUT(HitTriangleVertexPositionsKHR, AT_HIT, float3_array3, 8747, 0),
    INPUT(IncomingRayFlagsKHR, ALONG_RAY, int1, 4248, 0),
    INPUT(RayGeometryIndexKHR, AT_OBJECT, int1, 4345, 0),
    INPUT(HitIsSphereNV, AT_HIT, boolean, 10513, BUILTIN_STRICT),
    INPUT(HitIsLSSNV, AT_HIT, boolean, 10516, BUILTIN_STRICT),
    INPUT(HitSpherePositionNV, AT_HIT, float3, 10519, BUILTIN_STRICT),
    ANYWHERE(WarpsPerSMNV, int1, 4418, 0),
    ANYWHERE(SMCountNV, int1, 4363, 0),
    ANYWHERE(WarpIDNV, int1, 4420, 0),
    ANYWHERE(SMIDNV, int1, 4365, 0),
    INPUT(HitLSSPositionsNV, AT_HIT, float3_array2, 10525, BUILTIN_STRICT),
    INPUT(HitSphereRadiusNV, AT_HIT, float1, 10522, BUILTIN_STRICT),
    INPUT(HitLSSRadiiNV, AT_HIT, float_array2, 10528, BUILTIN_STRICT),
    INPUT(ClusterIDNV, AT_HIT, int1, 10531, BUILTIN_STRICT),
    INPUT(CullMaskKHR, ALONG_RAY, int1, 6735, 0),
};

const BuiltIn *builtin_facts(uint32_t value) {
    const BuiltIn *first = builtins;
    // Halving with no branch to mispredict.
    for (size_t count = COUNT_OF(builtins); count > 1; count -= count / 2)
        first += first[count / 2].value <= value ? count / 2 : 0;
    return first->value == value ? first : NULL;
}

bool has_shape(const Type *type, const BuiltInShape *shape) {
    bool is_open = type->kind == KIND_SIZED_ARRAY && !type->count; // until it is specialized
    if (shape->length && type->count != shape->length && !is_open) return false;
    for (uint32_t depth = 0; depth < shape->array_depth; depth++, type = type->element)
        if (!(type->kind & KIND_ARRAY)) return false;
    if (shape->columns) {
        if (type->kind != KIND_MATRIX || type->count != shape->columns) return false;
        type = type->element;
    }
    if (!(type->kind & (shape->components == 1 ? KIND_SCALAR : KIND_VECTOR))) return false;
    return type->scalar->kind & shape->scalars && (!shape->width || type->width == shape->width) &&
           (!shape->components || type->count == shape->components);
}
