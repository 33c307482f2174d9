// A module's entry points and the code that they reach, against WebGPU's stages and WGSL's functions.
#include "shader_val/checks/portability/webgpu.h"
#include "shader_val/module/constants.h"

enum { FLOAT_ONE = 0x3f800000 };

static WebFeature feature_of_mode(uint32_t mode) {
    switch (mode) {
    case SpvExecutionModeOriginUpperLeft:
    case SpvExecutionModeDepthReplacing:
    case SpvExecutionModeDepthUnchanged:
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId: return WEB_CORE;
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess: return WEB_DEPTH_MODE;
    default: return WEB_NEVER;
    }
}

static void check_webgpu_mode(WebGpuCheck *webgpu, uint32_t offset) {
    uint32_t mode = webgpu->m->words[offset + 2];
    if (!is_first_sight(webgpu, OPERAND_ExecutionMode, mode)) return;
    const char *what =
        arena_printf(webgpu->m->arena, "the execution mode %s", enumerant_name(OPERAND_ExecutionMode, mode));
    if (feature_of_mode(mode) == WEB_NEVER)
        report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_execution_mode), "WGSL does not have %s%s", what,
               account_for_enumerant(webgpu, OPERAND_ExecutionMode, mode));
    else
        note_feature(webgpu, offset, feature_of_mode(mode), what);
}

static bool is_writable_resource(const Variable *variable) {
    const Type *type = variable->type->innermost;
    if (variable->qualifiers.flags & QUALIFIER_NON_WRITABLE) return false;
    if (type->kind == KIND_IMAGE) return type->words[OpTypeImage_Sampled] == 2;
    if (variable->storage_class != SpvStorageClassStorageBuffer && !(type->flags & QUALIFIER_BUFFER_BLOCK))
        return false;
    EACH (const Member, member, type->members, type->count)
        if (!(member->qualifiers.flags & QUALIFIER_NON_WRITABLE)) return true;
    return false;
}

static void check_webgpu_vertex_resources(WebGpuCheck *webgpu, const Entry *entry) {
    Module *m = webgpu->m;
    ARRAY_EACH (const Reference, use, entry->uses) {
        const Variable *variable = &m->variables.items[use->index];
        if (is_first_sight(webgpu, OPERAND_IdRef, variable->id) && is_writable_resource(variable))
            report(webgpu->m, AT_OFFSET(use->offset, &rule_webgpu_resource, .help = "declare it read-only"),
                   "the vertex shader uses %s, which is writable, but WebGPU lets that stage only read",
                   id_name(m, variable->id));
    }
}

bool check_webgpu_entry_points(WebGpuCheck *webgpu) {
    Module *m = webgpu->m;
    uint32_t refused = 0;
    ARRAY_EACH (const Entry, entry, m->entries) {
        uint32_t model = entry->model;
        if (model != SpvExecutionModelVertex && model != SpvExecutionModelFragment &&
            model != SpvExecutionModelGLCompute) {
            report(
                webgpu->m, AT_OFFSET(entry->offset, &rule_webgpu_stage),
                "entry point %s is a %s shader%s, but WebGPU has only vertex, fragment and compute shaders",
                entry_name(m, entry), enumerant_name(OPERAND_ExecutionModel, model),
                account_for_enumerant(webgpu, OPERAND_ExecutionModel, model));
            refused++;
            continue;
        }
        ARRAY_EACH (const uint32_t, mode, entry->modes) check_webgpu_mode(webgpu, *mode);
        ARRAY_EACH (const uint32_t, function, entry->functions)
            webgpu->function_models[*function] |= 1U << model;
        if (model == SpvExecutionModelVertex) check_webgpu_vertex_resources(webgpu, entry);
    }
    return !refused || refused < m->entries.count;
}

static WebFeature feature_of_builtin(uint32_t builtin, uint32_t models) {
    switch (builtin) {
    case SpvBuiltInPosition:
    case SpvBuiltInVertexIndex:
    case SpvBuiltInInstanceIndex:
    case SpvBuiltInFragCoord:
    case SpvBuiltInFrontFacing:
    case SpvBuiltInFragDepth:
    case SpvBuiltInSampleId:
    case SpvBuiltInSampleMask:
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInNumWorkgroups: return WEB_CORE;
    case SpvBuiltInClipDistance: return models & MODEL_BIT(Fragment) ? WEB_NEVER : WEB_CLIP_DISTANCES;
    case SpvBuiltInPrimitiveId: return WEB_PRIMITIVE_INDEX;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId: return models & MODEL_BIT(Vertex) ? WEB_NEVER : WEB_SUBGROUPS;
    case SpvBuiltInSubgroupId:
    case SpvBuiltInNumSubgroups: return WEB_SUBGROUP_ID;
    default: return WEB_NEVER;
    }
}

static void check_webgpu_builtin(WebGpuCheck *webgpu, uint32_t offset, uint32_t builtin, uint32_t models) {
    Module *m = webgpu->m;
    if (builtin == ABSENT) return;
    // WebGPU's points have this size anyway.
    uint64_t stored;
    if (builtin == SpvBuiltInPointSize && opcode_of(m->words + offset) == SpvOpStore &&
        constant_value(m, m->words[offset + 2], &stored) && stored == FLOAT_ONE)
        return;
    WebFeature feature = feature_of_builtin(builtin, models);
    if (feature == WEB_CORE ||
        !is_first_sight(webgpu, OPERAND_BuiltIn, builtin << 1 | (feature == WEB_NEVER)))
        return;
    const char *what = arena_printf(m->arena, "the built-in %s", enumerant_name(OPERAND_BuiltIn, builtin));
    const char *note = account_for_enumerant(webgpu, OPERAND_BuiltIn, builtin);
    if (feature != WEB_NEVER) {
        note_feature(webgpu, offset, feature, what);
        return;
    }
    bool is_elsewhere = feature_of_builtin(builtin, 0) != WEB_NEVER;
    report(webgpu->m,
           AT_OFFSET(offset, &rule_webgpu_builtin,
                     .help = builtin == SpvBuiltInPointSize
                                 ? "WebGPU's points are one pixel wide; draw instanced quads for larger ones"
                                 : NULL),
           "WGSL does not have %s%s", what, is_elsewhere ? " in this stage" : note);
}

// Compilers declare a whole block of built-ins, so only the members that are reached count.
static void check_webgpu_access(WebGpuCheck *webgpu, uint32_t offset, uint32_t pointer, uint32_t models) {
    const Module *m = webgpu->m;
    const Variable *variable = global_variable(m, pointer);
    uint64_t member = ABSENT;
    if (!variable && opcode_info(m->ids[pointer].opcode)->flags & OPCODE_IS_ACCESS_CHAIN) {
        const uint32_t *chain = words_of(m, pointer);
        uint32_t base = access_chain_base_word(m, chain);
        variable = global_variable(m, chain[base]);
        if (word_count_of(chain) > base + 1) constant_value(m, chain[base + 1], &member);
    }
    if (!variable) return;
    check_webgpu_builtin(webgpu, offset, variable->qualifiers.builtin, models);
    const Type *block = variable->type;
    if (block->kind != KIND_STRUCT || !(block->holds & HOLDS_BUILTIN)) return;
    for (uint32_t i = 0; i < block->count; i++)
        if (member == ABSENT || member == i)
            check_webgpu_builtin(webgpu, offset, block->members[i].qualifiers.builtin, models);
}

// NULL if WGSL has it.
static const char *missing_function(const Module *m, const uint32_t *words, uint32_t models) {
    uint32_t opcode = opcode_of(words), mask_word = opcode_info(opcode)->id_end;
    uint64_t scope;
    if (opcode == SpvOpImageQueryLod) return "query of the level of detail";
    if (opcode == SpvOpControlBarrier && constant_value(m, words[1], &scope) && scope == SpvScopeSubgroup)
        return "subgroup barrier";
    if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap &&
        models & MODEL_BIT(Vertex))
        return "subgroup operation in a vertex shader";
    if (opcode >= SpvOpGroupNonUniformSMin && opcode <= SpvOpGroupNonUniformLogicalXor &&
        (words[OpGroupNonUniformIAdd_Operation] == SpvGroupOperationInclusiveScan ||
         words[OpGroupNonUniformIAdd_Operation] == SpvGroupOperationExclusiveScan))
        return "subgroup scan but for sums and products";
    if (opcode < SpvOpImageSampleImplicitLod || opcode > SpvOpImageDrefGather ||
        word_count_of(words) <= mask_word)
        return NULL;
    if (words[mask_word] & SpvImageOperandsOffsetMask) return "texel offset that is not a constant";
    return words[mask_word] & SpvImageOperandsConstOffsetsMask ? "gather with an offset for each texel"
                                                               : NULL;
}

static void check_webgpu_instruction(WebGpuCheck *webgpu, const uint32_t *words, uint32_t models) {
    uint32_t opcode = opcode_of(words), offset = (uint32_t)(words - webgpu->m->words);
    if (opcode == SpvOpStore || opcode == SpvOpCopyMemory)
        check_webgpu_access(webgpu, offset, words[1], models);
    if (opcode == SpvOpLoad || opcode == SpvOpCopyMemory)
        check_webgpu_access(webgpu, offset, words[opcode == SpvOpLoad ? 3 : 2], models);
    const char *missing = missing_function(webgpu->m, words, models);
    if (missing &&
        !(*word_map_at(webgpu->m->arena, &webgpu->seen_enumerants, (uintptr_t)missing | (uint64_t)1 << 63))++)
        report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_instruction), "WGSL has no %s", missing);
}

void check_webgpu_functions(WebGpuCheck *webgpu) {
    const Module *m = webgpu->m;
    for (uint32_t i = 1; i < m->functions.count; i++) {
        const Function *function = &m->functions.items[i];
        if (!webgpu->function_models[i]) continue;
        EACH_INSTRUCTION (words, m, function->offset, function->end_offset)
            check_webgpu_instruction(webgpu, words, webgpu->function_models[i]);
    }
}
