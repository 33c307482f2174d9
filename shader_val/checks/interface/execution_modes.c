// Execution modes: each on its own, and those of one entry point together.
#include "execution_modes_rules.h"
#include "interface_hooks.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/constants.h"

static const char *mode_name(uint32_t mode) {
    return enumerant_name(OPERAND_ExecutionMode, mode);
}

static bool check_fast_math_default(Module *m, const Instruction *instruction) {
    enum {
        PARTS = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask,
        ALLOWED = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask | SpvFPFastMathModeNSZMask |
                  SpvFPFastMathModeAllowRecipMask | SpvFPFastMathModeAllowTransformMask | PARTS,
    };
    const uint32_t *words = instruction->words;
    const Rule *rule = &rule_fast_math_default;
    if (declared_type(m, words[ModeFPFastMathDefault_TargetType])->kind != KIND_FLOAT)
        return report(m, AT(instruction, rule), "the target %s is not a scalar float type",
                      id_name(m, words[ModeFPFastMathDefault_TargetType]));
    const Type *type = operand_type(m, instruction, ModeFPFastMathDefault_FastMathMode);
    uint64_t mask;
    if (!(type->kind & KIND_INT) || type->width != 32 ||
        !judged_value(m, words[ModeFPFastMathDefault_FastMathMode], &mask))
        return report(m, AT(instruction, rule),
                      "the mask %s must be a 32-bit integer constant that cannot be specialized",
                      id_name(m, words[ModeFPFastMathDefault_FastMathMode]));
    if (mask & ~(uint64_t)ALLOWED)
        return report(m, AT(instruction, rule), "the mask 0x%x has %s", (uint32_t)mask,
                      mask & SpvFPFastMathModeFastMask ? "Fast, which cannot be a default"
                                                       : "bits that mean nothing");
    return !(mask & SpvFPFastMathModeAllowTransformMask) || (mask & PARTS) == PARTS ||
           report(m, AT(instruction, rule),
                  "the mask has AllowTransform, so it needs AllowContract and AllowReassoc");
}

static bool check_mode_ids(Module *m, const Instruction *instruction) {
    uint32_t mode = instruction->words[OpExecutionMode_Mode];
    if (mode == SpvExecutionModeFPFastMathDefault) return check_fast_math_default(m, instruction);
    if (mode == SpvExecutionModeLocalSizeId && m->is_vulkan && m->options->vulkan < VULKAN_1_3 &&
        !m->options->allow_local_size_id)
        report(m, AT(instruction, &rule_local_size_id_not_allowed),
               "LocalSizeId needs Vulkan 1.3 or the maintenance4 feature");
    for (uint32_t word = OpExecutionMode_Mode + 1; word < instruction->count; word++) {
        const Id *id = operand_id(m, instruction, word);
        bool is_name = id->opcode == SpvOpConstantStringAMDX || id->opcode == SpvOpSpecConstantStringAMDX;
        if (!(id->flags & ID_CONSTANT) && !is_name)
            return report(m, AT(instruction, &rule_mode_operand), "%s of %s is an %s, not a constant",
                          operand_name(m, instruction, word), mode_name(mode), opcode_name(id->opcode));
    }
    return mode != SpvExecutionModeOpacityMicromapIdKHR ||
           operand_type(m, instruction, ModeOpacityMicromapIdKHR_Enable)->kind == KIND_BOOL ||
           report(m, AT(instruction, &rule_mode_operand), "Enable of OpacityMicromapIdKHR must be a Boolean");
}

static bool check_mode_literals(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    switch (words[2]) {
    case SpvExecutionModeOriginLowerLeft:
    case SpvExecutionModePixelCenterInteger:
        return !m->is_vulkan || report(m,
                                       AT(instruction, &rule_mode_not_in_vulkan,
                                          .vuid = words[2] == SpvExecutionModeOriginLowerLeft ? 4653 : 4654),
                                       "Vulkan has no %s mode", mode_name(words[2]));
    case SpvExecutionModeTileShadingRateQCOM:
        return !((words[ModeTileShadingRateQCOM_XRate] & (words[ModeTileShadingRateQCOM_XRate] - 1)) |
                 (words[ModeTileShadingRateQCOM_YRate] & (words[ModeTileShadingRateQCOM_YRate] - 1))) ||
               report(m,
                      AT(instruction, &rule_tile_shading_rate,
                         .is_strict = spirv_val_overlooks_outside_vulkan(m)),
                      "the rate is %u by %u, but both must be powers of two",
                      words[ModeTileShadingRateQCOM_XRate], words[ModeTileShadingRateQCOM_YRate]);
    default: return true;
    }
}

bool check_execution_mode(Module *m, const Instruction *instruction) {
    const Token *token = find_enumerant(OPERAND_ExecutionMode, instruction->words[OpExecutionMode_Mode]);
    bool takes_ids = token->operand_count && operand_kinds[token->operands[0].kind].category == CATEGORY_ID;
    if (takes_ids != (instruction->opcode == SpvOpExecutionModeId))
        return report(m, AT(instruction, &rule_mode_form), "%s has %s, so it takes %s", token->name,
                      takes_ids ? "id operands" : "no id operand",
                      takes_ids ? "OpExecutionModeId" : "OpExecutionMode");
    return takes_ids ? check_mode_ids(m, instruction) : check_mode_literals(m, instruction);
}

void check_mode_targets(Module *m) {
    ARRAY_EACH (const uint32_t, offset, m->execution_modes) {
        uint32_t id = m->words[*offset + 1];
        const Function *function = function_named(m, id);
        if (function && function->is_entry_point) continue;
        m->interfaces->has_stray_mode = true;
        if (is_poisoned(m, id) || !m->ids[id].offset) continue;
        // Without one entry point that is sound, the fault lies with the entry points.
        if (m->is_incomplete || (!m->entries.count && m->has_error)) return;
        report(m, AT_OFFSET(*offset, &rule_mode_target),
               "%s is not an entry point, so it cannot have mode %s", id_name(m, id),
               mode_name(m->words[*offset + OpExecutionMode_Mode]));
    }
}

typedef struct ModeFacts {
    uint32_t stages;
    ModeGroup group;
    bool is_per_operand; // it may come again with another first operand
} ModeFacts;

static ModeFacts mode_facts(uint32_t mode) {
    switch (mode) {
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeOriginLowerLeft: return (ModeFacts){STAGE_FRAGMENT, MODE_ORIGIN};
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged: return (ModeFacts){STAGE_FRAGMENT, MODE_DEPTH_BOUND};
    case SpvExecutionModeDepthReplacing: return (ModeFacts){STAGE_FRAGMENT, MODE_DEPTH_REPLACING};
    case SpvExecutionModeStencilRefUnchangedFrontAMD:
    case SpvExecutionModeStencilRefGreaterFrontAMD:
    case SpvExecutionModeStencilRefLessFrontAMD: return (ModeFacts){STAGE_FRAGMENT, MODE_STENCIL_FRONT};
    case SpvExecutionModeStencilRefUnchangedBackAMD:
    case SpvExecutionModeStencilRefGreaterBackAMD:
    case SpvExecutionModeStencilRefLessBackAMD: return (ModeFacts){STAGE_FRAGMENT, MODE_STENCIL_BACK};
    case SpvExecutionModePixelInterlockOrderedEXT:
    case SpvExecutionModePixelInterlockUnorderedEXT:
    case SpvExecutionModeSampleInterlockOrderedEXT:
    case SpvExecutionModeSampleInterlockUnorderedEXT:
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
    case SpvExecutionModeShadingRateInterlockUnorderedEXT: return (ModeFacts){STAGE_FRAGMENT, MODE_INTERLOCK};
    case SpvExecutionModePixelCenterInteger:
    case SpvExecutionModeEarlyFragmentTests:
    case SpvExecutionModeEarlyAndLateFragmentTestsAMD:
    case SpvExecutionModePostDepthCoverage:
    case SpvExecutionModeStencilRefReplacingEXT:
    case SpvExecutionModeNonCoherentColorAttachmentReadEXT:
    case SpvExecutionModeNonCoherentDepthAttachmentReadEXT:
    case SpvExecutionModeNonCoherentStencilAttachmentReadEXT:
    case SpvExecutionModeNonCoherentTileAttachmentReadQCOM:
    case SpvExecutionModeRequireFullQuadsKHR: return (ModeFacts){STAGE_FRAGMENT};
    case SpvExecutionModeQuadDerivativesKHR: return (ModeFacts){STAGE_FRAGMENT | STAGE_COMPUTE};

    case SpvExecutionModeSpacingEqual:
    case SpvExecutionModeSpacingFractionalEven:
    case SpvExecutionModeSpacingFractionalOdd: return (ModeFacts){STAGES_TESSELLATION, MODE_SPACING};
    case SpvExecutionModeVertexOrderCw:
    case SpvExecutionModeVertexOrderCcw: return (ModeFacts){STAGES_TESSELLATION, MODE_VERTEX_ORDER};
    case SpvExecutionModePointMode: return (ModeFacts){STAGES_TESSELLATION};
    case SpvExecutionModeQuads:
    case SpvExecutionModeIsolines: return (ModeFacts){STAGES_TESSELLATION, MODE_INPUT_PRIMITIVE};
    case SpvExecutionModeTriangles:
        return (ModeFacts){STAGES_TESSELLATION | STAGE_GEOMETRY, MODE_INPUT_PRIMITIVE};
    case SpvExecutionModeInputPoints:
    case SpvExecutionModeInputLines:
    case SpvExecutionModeInputLinesAdjacency:
    case SpvExecutionModeInputTrianglesAdjacency: return (ModeFacts){STAGE_GEOMETRY, MODE_INPUT_PRIMITIVE};
    case SpvExecutionModeInvocations: return (ModeFacts){STAGE_GEOMETRY};
    case SpvExecutionModeOutputLineStrip:
    case SpvExecutionModeOutputTriangleStrip: return (ModeFacts){STAGE_GEOMETRY, MODE_OUTPUT_PRIMITIVE};
    case SpvExecutionModeOutputPoints:
        return (ModeFacts){STAGE_GEOMETRY | STAGES_MESH, MODE_OUTPUT_PRIMITIVE};
    case SpvExecutionModeOutputLinesEXT:
    case SpvExecutionModeOutputTrianglesEXT: return (ModeFacts){STAGES_MESH, MODE_OUTPUT_PRIMITIVE};
    case SpvExecutionModeOutputVertices:
        return (ModeFacts){STAGES_TESSELLATION | STAGE_GEOMETRY | STAGES_MESH, MODE_OUTPUT_VERTICES};
    case SpvExecutionModeOutputPrimitivesEXT: return (ModeFacts){STAGES_MESH, MODE_OUTPUT_PRIMITIVES};
    case SpvExecutionModeXfb: return (ModeFacts){STAGES_ALL, MODE_XFB};

    case SpvExecutionModeLocalSize: return (ModeFacts){STAGES_WORKGROUP | STAGE_KERNEL, MODE_LOCAL_SIZE};
    case SpvExecutionModeLocalSizeId: return (ModeFacts){STAGES_WORKGROUP | STAGE_KERNEL, MODE_LOCAL_SIZE_ID};
    case SpvExecutionModeTileShadingRateQCOM: return (ModeFacts){STAGE_COMPUTE, MODE_TILE_RATE};
    case SpvExecutionModeDerivativeGroupQuadsKHR: return (ModeFacts){STAGES_ALL, MODE_QUAD_DERIVATIVES};
    case SpvExecutionModeDerivativeGroupLinearKHR: return (ModeFacts){STAGES_ALL, MODE_LINEAR_DERIVATIVES};
    case SpvExecutionModeLocalSizeHint:
    case SpvExecutionModeLocalSizeHintId:
    case SpvExecutionModeVecTypeHint: return (ModeFacts){STAGE_KERNEL};

    case SpvExecutionModeContractionOff: return (ModeFacts){STAGE_KERNEL, MODE_EXACT_MATH};
    case SpvExecutionModeSignedZeroInfNanPreserve: return (ModeFacts){STAGES_ALL, MODE_EXACT_MATH, true};
    case SpvExecutionModeFPFastMathDefault: return (ModeFacts){STAGES_ALL, MODE_FAST_MATH_DEFAULT, true};
    case SpvExecutionModeDenormPreserve:
    case SpvExecutionModeDenormFlushToZero:
    case SpvExecutionModeRoundingModeRTE:
    case SpvExecutionModeRoundingModeRTZ:
    case SpvExecutionModeRoundingModeRTPINTEL:
    case SpvExecutionModeRoundingModeRTNINTEL:
    case SpvExecutionModeFloatingPointModeALTINTEL:
    case SpvExecutionModeFloatingPointModeIEEEINTEL: return (ModeFacts){STAGES_ALL, MODE_UNGROUPED, true};
    default: return (ModeFacts){STAGES_ALL};
    }
}

// Both are offsets, or 0; the later one is blamed.
static void forbid_pair(Module *m, const Entry *entry, uint32_t a, uint32_t b, const Rule *rule,
                        uint32_t number) {
    if (!a || !b) return;
    report(m, AT_OFFSET(MAX(a, b), rule, .vuid = number, .once = true), "%s has both %s and %s",
           describe_entry(m, entry), mode_name(m->words[MIN(a, b) + 2]), mode_name(m->words[MAX(a, b) + 2]));
}

static uint32_t opposite_mode(uint32_t mode) {
    switch (mode) {
    case SpvExecutionModeDenormPreserve: return SpvExecutionModeDenormFlushToZero;
    case SpvExecutionModeDenormFlushToZero: return SpvExecutionModeDenormPreserve;
    case SpvExecutionModeRoundingModeRTE: return SpvExecutionModeRoundingModeRTZ;
    case SpvExecutionModeRoundingModeRTZ: return SpvExecutionModeRoundingModeRTE;
    default: return ABSENT;
    }
}

// `seen` has the offsets of the earlier modes that belong to no group or may be repeated.
static bool is_repeated(Module *m, const Entry *entry, WordMap *seen, uint32_t offset, ModeFacts facts) {
    uint32_t mode = m->words[offset + OpExecutionMode_Mode],
             operand = facts.is_per_operand ? m->words[offset + ModeDenormPreserve_TargetWidth] : 0;
    uint32_t *earlier = word_map_at(m->arena, seen, pair_key(mode + 1, operand));
    if (*earlier) return true;
    *earlier = offset;
    if (opposite_mode(mode) != ABSENT)
        forbid_pair(m, entry, word_map_get(seen, pair_key(opposite_mode(mode) + 1, operand)), offset,
                    &rule_modes_contradict, 0);
    return false;
}

// Returns false after an error.
static COLD bool report_mode_stage(Module *m, const Entry *entry, uint32_t offset, uint32_t stages) {
    uint32_t mode = m->words[offset + OpExecutionMode_Mode];
    uint32_t number = mode == SpvExecutionModeNonCoherentTileAttachmentReadQCOM ? 10687
                      : mode == SpvExecutionModeTileShadingRateQCOM             ? 10688
                                                                                : 0;
    return report(m,
                  AT_OFFSET(offset, &rule_mode_stage, .vuid = number, .once = true,
                            .is_strict = number && spirv_val_overlooks_outside_vulkan(m)),
                  "%s has mode %s, which is for %s", describe_entry(m, entry), mode_name(mode),
                  stages == STAGE_KERNEL ? "Kernel" : spell_stage_set(m->arena, stages));
}

// Returns false if a mode is in the wrong stage, and so may stand where a missing one was meant.
static bool sort_modes_into_groups(Module *m, Interface *io) {
    const Entry *entry = io->entry;
    WordMap seen = {0};
    bool fit_stage = true;
    memset(io->modes, 0, sizeof io->modes);
    ARRAY_EACH (const uint32_t, offset, entry->modes) {
        uint32_t mode = m->words[*offset + OpExecutionMode_Mode];
        ModeFacts facts = mode_facts(mode);
        if (!(facts.stages & entry->stage)) {
            fit_stage &= report_mode_stage(m, entry, *offset, facts.stages);
            continue;
        }
        uint32_t first = io->modes[facts.group];
        bool is_exclusive = facts.group != MODE_UNGROUPED && !facts.is_per_operand;
        if (is_exclusive ? first && m->words[first + 2] == mode
                         : is_repeated(m, entry, &seen, *offset, facts))
            report(m, AT_OFFSET(*offset, &rule_mode_repeated, .once = true), "%s has mode %s%s already",
                   describe_entry(m, entry), mode_name(mode),
                   facts.is_per_operand ? " for that operand" : "");
        else if (is_exclusive)
            forbid_pair(m, entry, first, *offset,
                        entry->stage == STAGE_MESH_NV ? &rule_modes_contradict : &rule_modes_exclusive, 0);
        if (!first) io->modes[facts.group] = *offset;
    }
    return fit_stage;
}

static void require_mode(Module *m, const Interface *io, ModeGroup group, const char *choices) {
    const Entry *entry = io->entry;
    if (io->modes[group]) return;
    report(m,
           AT_OFFSET(entry->offset,
                     entry->stage == STAGE_MESH_NV ? &rule_mesh_nv_mode_missing : &rule_mode_missing),
           "%s needs execution mode %s", describe_entry(m, entry), choices);
}

static void check_required_modes(Module *m, const Interface *io) {
    const Entry *entry = io->entry;
    if (entry->stage == STAGE_FRAGMENT) {
        require_mode(m, io, MODE_ORIGIN,
                     m->is_vulkan ? "OriginUpperLeft" : "OriginUpperLeft or OriginLowerLeft");
    } else if (entry->stage == STAGE_GEOMETRY) {
        require_mode(m, io, MODE_INPUT_PRIMITIVE,
                     "InputPoints, InputLines, InputLinesAdjacency, Triangles or InputTrianglesAdjacency");
        require_mode(m, io, MODE_OUTPUT_PRIMITIVE, "OutputPoints, OutputLineStrip or OutputTriangleStrip");
    } else if (entry->stage & STAGES_MESH) {
        require_mode(m, io, MODE_OUTPUT_PRIMITIVE, "OutputPoints, OutputLinesEXT or OutputTrianglesEXT");
        require_mode(m, io, MODE_OUTPUT_VERTICES, "OutputVertices");
        require_mode(m, io, MODE_OUTPUT_PRIMITIVES, "OutputPrimitivesEXT");
    }
    const uint32_t *modes = io->modes;
    if (m->is_vulkan && entry->stage & STAGES_WORKGROUP && !modes[MODE_LOCAL_SIZE] &&
        !modes[MODE_LOCAL_SIZE_ID] && !modes[MODE_TILE_RATE] && !m->workgroup_size)
        report(m, AT_OFFSET(entry->offset, &rule_workgroup_size_missing),
               "%s needs LocalSize, LocalSizeId or a WorkgroupSize constant", describe_entry(m, entry));
}

static void forbid_no_output(Module *m, const Interface *io, ModeGroup group, uint32_t number) {
    if (mode_operand(m, io, group) == 0)
        report(m, AT_OFFSET(io->modes[group], &rule_mesh_output_empty, .vuid = number, .once = true),
               "%s of %s is 0", mode_name(mode_of_group(m, io, group)), describe_entry(m, io->entry));
}

void check_execution_modes(Module *m, Interface *io) {
    const Entry *entry = io->entry;
    const uint32_t *modes = io->modes;
    if (sort_modes_into_groups(m, io) && !m->is_incomplete && !m->interfaces->has_stray_mode)
        check_required_modes(m, io);
    forbid_pair(m, entry, modes[MODE_FAST_MATH_DEFAULT], modes[MODE_EXACT_MATH], &rule_modes_exclusive, 0);
    forbid_pair(m, entry, modes[MODE_LOCAL_SIZE], modes[MODE_LOCAL_SIZE_ID], &rule_modes_contradict, 0);
    forbid_pair(m, entry, modes[MODE_QUAD_DERIVATIVES], modes[MODE_LINEAR_DERIVATIVES],
                &rule_modes_contradict, 0);
    if (!m->is_vulkan) return;
    forbid_pair(m, entry, modes[MODE_TILE_RATE], MAX(modes[MODE_LOCAL_SIZE], modes[MODE_LOCAL_SIZE_ID]),
                &rule_modes_exclusive, 10692);
    if (entry->stage == STAGE_MESH_EXT) {
        forbid_no_output(m, io, MODE_OUTPUT_VERTICES, 7330);
        forbid_no_output(m, io, MODE_OUTPUT_PRIMITIVES, 7331);
    }
}

void check_fast_math_decorations(Module *m, const bool *has_default) {
    EACH (const Decoration, decoration, m->decorations.items + 1, m->decorations.count - 1) {
        bool is_fast = decoration->kind == SpvDecorationFPFastMathMode &&
                       decoration->operands[0] & SpvFPFastMathModeFastMask;
        const Id *target = &m->ids[decoration->target];
        if ((!is_fast && decoration->kind != SpvDecorationNoContraction) ||
            target->flags & (ID_GLOBAL | ID_POISON) || target->type == &no_type ||
            !has_default[m->blocks.items[target->block].function])
            continue;
        report(m, AT_OFFSET(target->offset, &rule_fast_math_conflict),
               "%s is decorated %s, but an entry point with FPFastMathDefault reaches it",
               id_name(m, decoration->target), is_fast ? "FPFastMathMode Fast" : "NoContraction");
    }
}
