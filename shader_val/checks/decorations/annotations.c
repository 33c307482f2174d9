// Whether each decoration is well formed, and whether those of one target go together.
#include "decorations_hooks.h"
#include "decorations_rules.h"
#include "shader_val/checks/decorations/targets.h"
#include "shader_val/checks/synchronization/scopes.h"
#include "shader_val/module/constants.h"

static NOINLINE bool fail_decoration(Module *m, const Decoration *decoration, const Rule *rule,
                                     uint32_t vuid_number, const char *why) {
    Instruction instruction = instruction_at(m, decoration->offset);
    return report(m, AT(&instruction, rule, .vuid = vuid_number), "%s on %s %s",
                  decoration_name(decoration->kind), decorated_name(m, decoration), why);
}

static bool check_member_exists(Module *m, const Instruction *instruction, uint32_t id, uint32_t member) {
    const Type *type = declared_type(m, id);
    if (type->kind != KIND_STRUCT)
        return report(m, AT(instruction, &rule_decoration_member),
                      "%s is an %s, so it has no members to decorate", id_name(m, id),
                      opcode_name(m->ids[id].opcode));
    return member < type->count || report(m, AT(instruction, &rule_decoration_member),
                                          "struct %s has %u member%s, so there is no member %u",
                                          id_name(m, id), type->count, plural(type->count), member);
}

bool check_group_application(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    if (m->ids[words[1]].opcode != SpvOpDecorationGroup)
        return report(m, AT(instruction, &rule_decoration_group), "%s is an %s, not a decoration group",
                      id_name(m, words[1]), opcode_name(m->ids[words[1]].opcode));
    bool is_for_members = instruction->opcode == SpvOpGroupMemberDecorate;
    WordMap listed = {0};
    for (uint32_t word = 2; word < instruction->count; word += 1 + is_for_members) {
        if (is_for_members)
            check_member_exists(m, instruction, words[word], words[word + 1]);
        else if (m->ids[words[word]].opcode == SpvOpDecorationGroup)
            report(m, AT(instruction, &rule_decoration_group), "the target %s is a decoration group itself",
                   id_name(m, words[word]));
        else if ((*word_map_at(m->arena, &listed, words[word]))++)
            report(m, AT(instruction, &rule_decoration_group), "the target %s is listed twice",
                   id_name(m, words[word]));
    }
    return true;
}

static bool is_rounded_store(const Module *m, const Instruction *instruction) {
    if (instruction->opcode != SpvOpStore) return false;
    const Type *type = operand_type(m, instruction, OpStore_Object);
    switch (operand_type(m, instruction, OpStore_Pointer)->storage_class) {
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
    case SpvStorageClassInput:
    case SpvStorageClassOutput: return type->kind & KIND_FLOATS && type->width == 16;
    default: return false;
    }
}

bool check_rounded_use(Module *m, const Instruction *instruction) {
    uint32_t word = word_with_flag(m, instruction, ID_ROUNDED);
    if (word && operand_id(m, instruction, word)->opcode == SpvOpFConvert && m->has_capability[CAP_Shader] &&
        !(m->ids[instruction->result].flags & ID_NON_SEMANTIC) && !is_rounded_store(m, instruction))
        report(m, AT(instruction, &rule_rounded_conversion_use),
               "%s has an FPRoundingMode, so it can only be stored as 16-bit floats to a buffer or an output",
               id_name(m, instruction->words[word]));
    return true;
}

static ALWAYS_INLINE bool takes_ids(uint32_t kind) {
    if (kind < SpvDecorationAlignmentId) return kind == SpvDecorationUniformId;
    const Token *token = find_enumerant(OPERAND_Decoration, kind);
    return token->operand_count && operand_kinds[token->operands[0].kind].category == CATEGORY_ID;
}

static bool is_usable(const Id *id) {
    return id->offset && !(id->flags & ID_POISON);
}

static bool check_id_operand(Module *m, const Decoration *decoration) {
    Instruction instruction = instruction_at(m, decoration->offset);
    uint32_t kind = decoration->kind, id = decoration->operands[0];
    const Id *operand = &m->ids[id];
    if (!is_usable(operand)) return false;
    if (operand->offset >= m->ids[decoration->target].offset && instruction.opcode == SpvOpDecorateId)
        return fail_decoration(
            m, decoration, &rule_decoration_form, 0,
            arena_printf(m->arena, "has the operand %s, which is not defined before it", id_name(m, id)));
    if (kind == SpvDecorationUniformId) return check_execution_scope(m, &instruction, instruction.count - 1);
    if (kind != SpvDecorationOffsetIdEXT && kind != SpvDecorationArrayStrideIdEXT) return true;
    if (!(operand->flags & ID_CONSTANT) || !(operand->type->kind & KIND_INT) || operand->type->width != 32)
        return fail_decoration(m, decoration, &rule_decoration_operand, 0, "needs a 32-bit integer constant");
    return kind == SpvDecorationOffsetIdEXT ||
           require_constant(m, &instruction, id,
                            (ConstantRule){.rule = &rule_decoration_operand,
                                           .what = "the array's stride",
                                           .least = 1,
                                           .most = UINT64_MAX});
}

static NOINLINE bool fail_form(Module *m, const Decoration *decoration, uint32_t opcode) {
    return fail_decoration(m, decoration, &rule_decoration_form, 0,
                           arena_printf(m->arena, "takes %s, so %s cannot apply it",
                                        takes_ids(decoration->kind) ? "an id" : "no id",
                                        opcode_name(opcode)));
}

static ALWAYS_INLINE bool check_form(Module *m, const Decoration *decoration, uint32_t kind) {
    uint32_t opcode = opcode_of(m->words + decoration->offset);
    bool has_ids = takes_ids(kind);
    if (UNLIKELY(has_ids != (opcode == SpvOpDecorateId || opcode == SpvOpMemberDecorateIdEXT)))
        return fail_form(m, decoration, opcode);
    return !has_ids || check_id_operand(m, decoration);
}

static bool is_import(const Decoration *linkage) {
    return linkage &&
           linkage->operands[string_words((const char *)linkage->operands)] == SpvLinkageTypeImport;
}

static void check_import(Module *m, const Decoration *decoration) {
    const Variable *variable = global_variable(m, decoration->target);
    const Function *function = function_named(m, decoration->target);
    if (is_import(decoration) && ((variable && variable->initializer) || (function && function->block_count)))
        fail_decoration(m, decoration, &rule_import_linkage, 0,
                        variable ? "imports it, but it has an initializer" : "imports it, but it has a body");
}

static ALWAYS_INLINE void check_meaning(Module *m, const Decoration *decoration, uint32_t kind) {
    enum { TRANSFORM_NEEDS = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask };
    switch (kind) {
    case SpvDecorationGLSLShared:
    case SpvDecorationGLSLPacked:
        if (m->is_vulkan)
            fail_decoration(m, decoration, &rule_decoration_not_in_vulkan, 4669, "is not a Vulkan layout");
        break;
    case SpvDecorationFPRoundingMode:
        if (m->is_vulkan && decoration->operands[0] > SpvFPRoundingModeRTZ)
            fail_decoration(m, decoration, &rule_decoration_not_in_vulkan, 4675, "must be RTE or RTZ");
        break;
    case SpvDecorationCoherent:
    case SpvDecorationVolatile:
        if (m->memory_model == SpvMemoryModelVulkan)
            fail_decoration(m, decoration, &rule_decoration_in_memory_model, 0,
                            "cannot go with the Vulkan memory model");
        break;
    case SpvDecorationFPFastMathMode:
        if (decoration->operands[0] & SpvFPFastMathModeAllowTransformMask &&
            ~decoration->operands[0] & TRANSFORM_NEEDS)
            fail_decoration(m, decoration, &rule_decoration_operand, 0,
                            "has AllowTransform, which needs AllowContract and AllowReassoc");
        break;
    case SpvDecorationLinkageAttributes: check_import(m, decoration); break;
    default: break;
    }
}

// The decorations that one id or member has. The first kinds are their own bit numbers.
typedef uint64_t KindSet;
enum { LAST_LOW_KIND = SpvDecorationMaxByteOffsetId };
static const uint32_t high_kinds[] = {SpvDecorationRestrictPointer, SpvDecorationAliasedPointer,
                                      SpvDecorationOffsetIdEXT, SpvDecorationArrayStrideIdEXT};

// 0 for a kind that has no bit.
static ALWAYS_INLINE KindSet kind_bit(uint32_t kind) {
    if (LIKELY(kind <= LAST_LOW_KIND)) return (KindSet)1 << kind;
    for (size_t i = 0; i < COUNT_OF(high_kinds); i++)
        if (kind == high_kinds[i]) return (KindSet)2 << (LAST_LOW_KIND + i);
    return 0;
}

static const struct Exclusion {
    uint32_t first, second;
    const Rule *rule;
} exclusions[] = {
    {SpvDecorationBlock, SpvDecorationBufferBlock, &rule_decorations_exclusive},
    {SpvDecorationRowMajor, SpvDecorationColMajor, &rule_decorations_exclusive},
    {SpvDecorationRestrict, SpvDecorationAliased, &rule_decorations_exclusive},
    {SpvDecorationRestrictPointer, SpvDecorationAliasedPointer, &rule_decorations_exclusive},
    {SpvDecorationOffset, SpvDecorationOffsetIdEXT, &rule_decorations_exclusive},
    {SpvDecorationArrayStride, SpvDecorationArrayStrideIdEXT, &rule_decorations_exclusive},
    {SpvDecorationFPFastMathMode, SpvDecorationNoContraction, &rule_decorations_exclusive},
    {SpvDecorationFlat, SpvDecorationNoPerspective, &rule_qualifiers_exclusive},
    {SpvDecorationCentroid, SpvDecorationSample, &rule_qualifiers_exclusive},
    {SpvDecorationPatch, SpvDecorationCentroid, &rule_qualifiers_exclusive},
    {SpvDecorationPatch, SpvDecorationSample, &rule_qualifiers_exclusive},
};

static NOINLINE void report_exclusion(Module *m, const Decoration *decoration, const struct Exclusion *pair) {
    report(m, AT_OFFSET(decoration->offset, pair->rule), "%s is decorated both %s and %s",
           decorated_name(m, decoration), decoration_name(pair->first), decoration_name(pair->second));
}

static ALWAYS_INLINE void check_exclusions(Module *m, const Decoration *decoration, uint32_t kind,
                                           KindSet others) {
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT_OF(exclusions); i++) {
        const struct Exclusion *pair = &exclusions[i];
        if (UNLIKELY((kind == pair->first && others & kind_bit(pair->second)) ||
                     (kind == pair->second && others & kind_bit(pair->first))))
            report_exclusion(m, decoration, pair);
    }
}

static bool may_repeat(const Decoration *decoration) {
    uint32_t kind = decoration->kind;
    return kind == SpvDecorationFuncParamAttr || kind == SpvDecorationUserSemantic ||
           kind == SpvDecorationUserTypeGOOGLE || (takes_ids(kind) && decoration->member == ABSENT);
}

// One id's decorations while they are checked.
typedef struct TargetState {
    KindSet own, *of_members;
    WordMap *seen_without_bit;
    bool is_group, is_overlooked;
} TargetState;

// Returns whether it may be there twice.
static NOINLINE bool check_repeat(Module *m, const Decoration *decoration, bool is_overlooked) {
    if (may_repeat(decoration)) return true;
    report(m, AT_OFFSET(decoration->offset, &rule_decoration_repeated, .is_strict = is_overlooked),
           "%s on %s is there twice", decoration_name(decoration->kind), decorated_name(m, decoration));
    if (!is_overlooked && decoration->member != ABSENT) note_stray_decoration(m, decoration);
    return false;
}

// False if the target has that kind of decoration already.
static ALWAYS_INLINE bool check_beside_others(Module *m, const Decoration *decoration, uint32_t kind,
                                              TargetState *state) {
    KindSet *seen = decoration->member == ABSENT ? &state->own : &state->of_members[decoration->member];
    KindSet bit = kind_bit(kind), others = *seen;
    bool is_repeated = others & bit;
    if (!bit) {
        uint64_t key = pair_key(decoration->target, decoration->member << 16 | kind);
        is_repeated = (*word_map_at(m->arena, state->seen_without_bit, key))++;
    }
    *seen |= bit;
    if (UNLIKELY(is_repeated)) return check_repeat(m, decoration, state->is_overlooked);
    check_exclusions(m, decoration, kind, others);
    return true;
}

static ALWAYS_INLINE void check_as_kind(Module *m, const Decoration *decoration, uint32_t kind,
                                        TargetState *state) {
    if (!check_form(m, decoration, kind) || UNLIKELY(state->is_group) ||
        !check_beside_others(m, decoration, kind, state))
        return;
    check_meaning(m, decoration, kind);
    check_decoration_target(m, decoration, kind);
}

static NOINLINE void check_as_any_kind(Module *m, const Decoration *decoration, TargetState *state) {
    check_as_kind(m, decoration, decoration->kind, state);
}

#define CHECK_AS_KIND(name)                                                                                  \
    case SpvDecoration##name: check_as_kind(m, decoration, SpvDecoration##name, state); break

// The commonest kinds each get a copy in which the compiler has settled what the tables decide.
static ALWAYS_INLINE void check_decoration(Module *m, const Decoration *decoration, TargetState *state) {
    switch (decoration->kind) {
        CHECK_AS_KIND(RelaxedPrecision);
        CHECK_AS_KIND(Block);
        CHECK_AS_KIND(ArrayStride);
        CHECK_AS_KIND(BuiltIn);
        CHECK_AS_KIND(NonWritable);
        CHECK_AS_KIND(Location);
        CHECK_AS_KIND(Binding);
        CHECK_AS_KIND(DescriptorSet);
        CHECK_AS_KIND(Offset);
    default: check_as_any_kind(m, decoration, state);
    }
}

static void check_decorations_of(Module *m, uint32_t id, WordMap *seen_without_bit) {
    const Type *type = declared_type(m, id);
    uint32_t member_count = type->kind == KIND_STRUCT ? type->count : 0;
    TargetState state = {.of_members = member_count ? ARENA_NEW(m->arena, KindSet, member_count) : NULL,
                         .seen_without_bit = seen_without_bit,
                         .is_group = m->ids[id].opcode == SpvOpDecorationGroup};
    EACH_DECORATION (decoration, m, id) {
        state.is_overlooked |= spirv_val_overlooks_grouped(m, decoration);
        uint32_t member = decoration->member;
        if (UNLIKELY(member != ABSENT && member >= member_count)) {
            // The instruction that applies a group reports its own targets.
            Instruction instruction = instruction_at(m, decoration->offset);
            if (instruction.words[1] == id && !check_member_exists(m, &instruction, id, member))
                note_stray_decoration(m, decoration);
        } else {
            check_decoration(m, decoration, &state);
        }
    }
}

void check_decorations(Module *m) {
    WordMap seen_without_bit = {0};
    for (uint32_t index = 1; index < m->decorations.count; index++) {
        uint32_t id = m->decorations.items[index].target;
        if (m->ids[id].decorations == index && is_usable(&m->ids[id]))
            check_decorations_of(m, id, &seen_without_bit);
    }
    EACH (const Function, function, m->functions.items + 1, m->functions.count - 1)
        if (UNLIKELY(!function->block_count) && !m->is_incomplete && is_usable(&m->ids[function->id]) &&
            !is_import(find_decoration(m, function->id, SpvDecorationLinkageAttributes)))
            report(m, AT_OFFSET(function->offset, &rule_import_linkage),
                   "function %s has no body, and is not imported", id_name(m, function->id));
}
