// Every built-in as Vulkan declares it, and then in the wrong stage, storage class and type.
#include "shader_val/grammar/grammar.h"
#include "tests/shader_val/runner/snippet.h"
#include "tests/support/expect.h"
#include "tests/support/oracle.h"

enum {
    VENDOR = 1 << 0, // spirv-val does not check it
    ANY_STAGE = 1 << 1,
    SKIP_STORAGE = 1 << 2,   // no VUID says that it is an input or output in this stage
    ORACLE_DIFFERS = 1 << 3, // the pinned spirv-val does not check it, but later ones do
};

typedef struct Declaration {
    const char *builtin, *stage, *storage_class, *type;
    uint32_t flags;
    const char *decoration; // may be NULL
    const char *modes;      // in place of the stage's own; may be NULL
} Declaration;

#define MESH_OF(primitive)                                                                                   \
    "OpExecutionMode %main LocalSize 1 1 1\nOpExecutionMode %main OutputVertices 3\n"                        \
    "OpExecutionMode %main OutputPrimitivesEXT 1\nOpExecutionMode %main " primitive

static const Declaration declarations[] = {
    {"Position", "geometry", "Output", "f32x4"},
    {"PointSize", "geometry", "Output", "f32"},
    {"ClipDistance", "geometry", "Output", "f32_arr2"},
    {"CullDistance", "geometry", "Output", "f32_arr2"},
    {"PrimitiveId", "geometry", "Input", "i32"},
    {"Layer", "geometry", "Output", "i32", SKIP_STORAGE},
    {"ViewportIndex", "geometry", "Output", "i32", SKIP_STORAGE},
    {"PrimitiveShadingRateKHR", "vertex", "Output", "i32"},
    {"VertexIndex", "vertex", "Input", "i32"},
    {"InstanceIndex", "vertex", "Input", "i32"},
    {"BaseVertex", "vertex", "Input", "i32"},
    {"BaseInstance", "vertex", "Input", "i32"},
    {"DrawIndex", "vertex", "Input", "i32"},
    {"ViewIndex", "vertex", "Input", "i32"},
    {"InvocationId", "control", "Input", "i32"},
    {"PatchVertices", "control", "Input", "i32"},
    {"TessLevelOuter", "control", "Output", "f32_arr4", SKIP_STORAGE, "Patch"},
    {"TessLevelInner", "control", "Output", "f32_arr2", SKIP_STORAGE, "Patch"},
    {"TessCoord", "evaluation", "Input", "f32x3"},
    {"FragCoord", "fragment", "Input", "f32x4"},
    {"PointCoord", "fragment", "Input", "f32x2"},
    {"SamplePosition", "fragment", "Input", "f32x2"},
    {"FrontFacing", "fragment", "Input", "bool"},
    {"HelperInvocation", "fragment", "Input", "bool"},
    {"FullyCoveredEXT", "fragment", "Input", "bool"},
    {"SampleId", "fragment", "Input", "i32", 0, "Flat"},
    {"ShadingRateKHR", "fragment", "Input", "i32", 0, "Flat"},
    {"FragInvocationCountEXT", "fragment", "Input", "i32", 0, "Flat"},
    {"FragSizeEXT", "fragment", "Input", "i32x2", 0, "Flat"},
    {"SampleMask", "fragment", "Output", "i32_arr1"},
    {"FragDepth", "fragment", "Output", "f32", 0, NULL,
     "OpExecutionMode %main OriginUpperLeft\nOpExecutionMode %main DepthReplacing"},
    {"FragStencilRefEXT", "fragment", "Output", "i32"},
    {"BaryCoordKHR", "fragment", "Input", "f32x3"},
    {"BaryCoordNoPerspKHR", "fragment", "Input", "f32x3"},
    {"BaryCoordNoPerspAMD", "fragment", "Input", "f32x2", VENDOR},
    {"BaryCoordNoPerspCentroidAMD", "fragment", "Input", "f32x2", VENDOR},
    {"BaryCoordNoPerspSampleAMD", "fragment", "Input", "f32x2", VENDOR},
    {"BaryCoordSmoothAMD", "fragment", "Input", "f32x2", VENDOR},
    {"BaryCoordSmoothCentroidAMD", "fragment", "Input", "f32x2", VENDOR},
    {"BaryCoordSmoothSampleAMD", "fragment", "Input", "f32x2", VENDOR},
    {"BaryCoordPullModelAMD", "fragment", "Input", "f32x3", VENDOR},
    {"NumWorkgroups", "compute", "Input", "u32x3"},
    {"WorkgroupId", "compute", "Input", "u32x3"},
    {"LocalInvocationId", "compute", "Input", "u32x3"},
    {"GlobalInvocationId", "compute", "Input", "u32x3"},
    {"LocalInvocationIndex", "compute", "Input", "u32"},
    {"NumSubgroups", "compute", "Input", "u32"},
    {"SubgroupId", "compute", "Input", "u32"},
    {"SubgroupSize", "compute", "Input", "u32", ANY_STAGE},
    {"SubgroupLocalInvocationId", "compute", "Input", "u32", ANY_STAGE},
    {"DeviceIndex", "compute", "Input", "u32", ANY_STAGE},
    {"CoreIDARM", "compute", "Input", "u32", ANY_STAGE},
    {"CoreCountARM", "compute", "Input", "u32", ANY_STAGE},
    {"CoreMaxIDARM", "compute", "Input", "u32", ANY_STAGE},
    {"WarpIDARM", "compute", "Input", "u32", ANY_STAGE},
    {"WarpMaxIDARM", "compute", "Input", "u32", ANY_STAGE},
    {"WarpsPerSMNV", "compute", "Input", "u32", ANY_STAGE},
    {"SMCountNV", "compute", "Input", "u32", ANY_STAGE},
    {"WarpIDNV", "compute", "Input", "u32", ANY_STAGE},
    {"SMIDNV", "compute", "Input", "u32", ANY_STAGE},
    {"SubgroupEqMask", "compute", "Input", "u32x4", ANY_STAGE},
    {"SubgroupGeMask", "compute", "Input", "u32x4", ANY_STAGE},
    {"SubgroupGtMask", "compute", "Input", "u32x4", ANY_STAGE},
    {"SubgroupLeMask", "compute", "Input", "u32x4", ANY_STAGE},
    {"SubgroupLtMask", "compute", "Input", "u32x4", ANY_STAGE},
    {"ShaderIndexAMDX", "compute", "Input", "u32", VENDOR | ANY_STAGE},
    {"TileOffsetQCOM", "compute", "Input", "u32x2", ORACLE_DIFFERS},
    {"TileApronSizeQCOM", "compute", "Input", "u32x2", ORACLE_DIFFERS},
    {"TileDimensionQCOM", "compute", "Input", "u32x3", ORACLE_DIFFERS},
    {"ViewportMaskNV", "vertex", "Output", "i32_arr1", VENDOR},
    {"ViewportMaskPerViewNV", "vertex", "Output", "i32_arr1", VENDOR},
    {"PositionPerViewNV", "geometry", "Output", "f32x4_arr2", VENDOR},
    {"TaskCountNV", "task-nv", "Output", "u32", VENDOR},
    {"PrimitiveCountNV", "mesh-nv", "Output", "u32", VENDOR},
    {"PrimitiveIndicesNV", "mesh-nv", "Output", "u32_arr3", VENDOR},
    {"ClipDistancePerViewNV", "mesh-nv", "Output", "f32_arr2_arr2_arr3", VENDOR, "PerViewNV"},
    {"CullDistancePerViewNV", "mesh-nv", "Output", "f32_arr2_arr2_arr3", VENDOR, "PerViewNV"},
    {"LayerPerViewNV", "mesh-nv", "Output", "i32_arr2_arr1", VENDOR, "PerViewNV"},
    {"MeshViewCountNV", "mesh-nv", "Input", "u32", VENDOR},
    {"MeshViewIndicesNV", "mesh-nv", "Input", "u32_arr2", VENDOR},
    {"PrimitivePointIndicesEXT", "mesh", "Output", "u32_arr1", 0, NULL, MESH_OF("OutputPoints")},
    {"PrimitiveLineIndicesEXT", "mesh", "Output", "u32x2_arr1", 0, NULL, MESH_OF("OutputLinesEXT")},
    {"PrimitiveTriangleIndicesEXT", "mesh", "Output", "u32x3_arr1"},
    {"CullPrimitiveEXT", "mesh", "Output", "bool_arr1", 0, "PerPrimitiveEXT"},
    {"LaunchIdKHR", "raygen", "Input", "u32x3"},
    {"LaunchSizeKHR", "raygen", "Input", "u32x3"},
    {"WorldRayOriginKHR", "miss", "Input", "f32x3"},
    {"WorldRayDirectionKHR", "miss", "Input", "f32x3"},
    {"RayTminKHR", "miss", "Input", "f32"},
    {"RayTmaxKHR", "miss", "Input", "f32"},
    {"IncomingRayFlagsKHR", "miss", "Input", "u32"},
    {"CullMaskKHR", "miss", "Input", "u32"},
    {"CurrentRayTimeNV", "miss", "Input", "f32", VENDOR},
    {"ObjectRayOriginKHR", "intersection", "Input", "f32x3"},
    {"ObjectRayDirectionKHR", "intersection", "Input", "f32x3"},
    {"InstanceId", "intersection", "Input", "i32"},
    {"InstanceCustomIndexKHR", "intersection", "Input", "i32"},
    {"RayGeometryIndexKHR", "intersection", "Input", "i32"},
    {"ObjectToWorldKHR", "intersection", "Input", "f32x3x4"},
    {"WorldToObjectKHR", "intersection", "Input", "f32x3x4"},
    {"HitTNV", "closest-hit", "Input", "f32"},
    {"HitKindKHR", "closest-hit", "Input", "u32"},
    {"HitTriangleVertexPositionsKHR", "closest-hit", "Input", "f32x3_arr3"},
    {"HitIsSphereNV", "closest-hit", "Input", "bool", VENDOR},
    {"HitIsLSSNV", "closest-hit", "Input", "bool", VENDOR},
    {"HitSpherePositionNV", "closest-hit", "Input", "f32x3", VENDOR},
    {"HitSphereRadiusNV", "closest-hit", "Input", "f32", VENDOR},
    {"HitLSSPositionsNV", "closest-hit", "Input", "f32x3_arr2", VENDOR},
    {"HitLSSRadiiNV", "closest-hit", "Input", "f32_arr2", VENDOR},
    {"ClusterIDNV", "closest-hit", "Input", "i32", VENDOR},
};

static void declare_needs(Text *text, OperandKind kind, const char *name) {
    EACH (const Token, token, operand_kinds[kind].tokens, operand_kinds[kind].count) {
        const Requirement *needs = &requirements[token->requirement];
        if (strcmp(token->name, name) != 0) continue;
        EACH (const uint16_t, extension, needs->extensions, needs->extension_count)
            text_printf(text, "OpExtension \"%s\"\n", extension_names[*extension]);
        EACH (const uint16_t, capability, needs->capabilities, needs->capability_count) {
            if (*capability == CAP_Kernel) continue;
            text_printf(text, "OpCapability %s\n", capability_name(*capability));
            declare_needs(text, OPERAND_Capability, capability_name(*capability));
            break;
        }
    }
}

// `aspect` ends the name of the rule that is broken; it is NULL for a legal declaration.
static void expect_verdict(Declaration row, const char *aspect) {
    Text snippet = {.arena = test_arena()};
    declare_needs(&snippet, OPERAND_BuiltIn, row.builtin);
    text_printf(&snippet, "%s\nOpDecorate %%it BuiltIn %s\n", row.modes ? row.modes : "", row.builtin);
    if (row.decoration) text_printf(&snippet, "OpDecorate %%it %s\n", row.decoration);
    const char *pointer = arena_printf(test_arena(), "%%%s_%s", row.type, row.storage_class);
    text_printf(&snippet, "%%it = OpVariable %s %s\n%%use = OpAccessChain %s %%it\n", pointer,
                row.storage_class, pointer);
    SnippetOptions options = snippet_options(row.stage);
    options.has_no_modes = row.modes != NULL;
    Code code = assemble(complete_snippet(text_string(&snippet), &options), options.validator.spirv_version);
    Findings *findings = test_findings();
    validate_module(code.words, code.size, &options.validator, findings, NULL);
    const char *objection = oracle_objection(code, &options.validator);
    const char *expected =
        aspect ? arena_printf(test_arena(), "%sbuiltin-%s", row.flags & VENDOR ? "extension-" : "", aspect)
               : "";
    // The capability of these is itself confined to their stages.
    if (aspect && strcmp(aspect, "stage") == 0 && strstr(row.builtin, "QCOM"))
        expected = arena_printf(test_arena(), "%s tile-shading-stage", expected);
    if (!EXPECT_FINDINGS(findings, expected)) return;
    if (row.flags & ORACLE_DIFFERS)
        objection = NULL;
    else
        CHECK_EQUAL(objection != NULL, findings->error_count != 0);
    if (!aspect) return;
    const char *vuid = findings->list.items[findings->list.count - 1]->id;
    CHECK_CONTAINS(vuid, arena_printf(test_arena(), "VUID-%s-", row.builtin));
    if (objection && !(row.flags & VENDOR) && strstr(objection, "VUID-")) CHECK_CONTAINS(objection, vuid);
}

static void test_builtin(const void *data) {
    const Declaration *row = data;
    expect_verdict(*row, NULL);

    Declaration wrong = *row;
    bool is_of_mesh = strcmp(row->stage, "mesh") == 0;
    wrong.type = is_of_mesh ? "f32x2_arr1" : "f32x2x2";
    expect_verdict(wrong, "type");

    wrong = *row;
    wrong.storage_class = "Private";
    wrong.decoration = NULL;
    if (!(row->flags & SKIP_STORAGE)) expect_verdict(wrong, "storage-class");

    wrong = *row;
    wrong.modes = NULL;
    bool is_input = strcmp(row->storage_class, "Input") == 0,
         is_of_rays = strstr("raygen", row->stage) != NULL;
    wrong.stage = strcmp(row->builtin, "ViewIndex") == 0 ? "compute"
                  : !is_input                            ? "task"
                  : is_of_rays                           ? "compute"
                                                         : "callable";
    if (!(row->flags & ANY_STAGE)) expect_verdict(wrong, "stage");
}

TEST_REGISTRATION {
    EACH (const Declaration, row, declarations, COUNT_OF(declarations))
        test_register("builtin_table", row->builtin, __FILE__, __LINE__, test_builtin, row);
}
