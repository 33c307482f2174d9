#include "shader_val/module/decorations.h"

#include "shader_val/module/decoder.h"
#include "shader_val/module/report.h"
#include "structure_rules.h"

const Decoration *find_decoration(const Module *m, uint32_t id, SpvDecoration kind) {
    EACH_DECORATION (decoration, m, id)
        if (decoration->kind == kind && decoration->member == ABSENT) return decoration;
    return NULL;
}

uint32_t decoration_value(const Module *m, uint32_t id, SpvDecoration kind) {
    const Decoration *decoration = find_decoration(m, id, kind);
    return decoration ? decoration->operands[0] : ABSENT;
}

static void apply_group(Module *m, uint32_t group, uint32_t target, uint32_t member) {
    if (m->ids[group].opcode != SpvOpDecorationGroup || target == group) return;
    for (uint32_t at = m->ids[group].decorations; at; at = m->decorations.items[at].next) {
        if (m->decorations.count > DECORATION_LIMIT) return;
        Decoration copy = m->decorations.items[at];
        copy.target = target;
        copy.member = member;
        attach_decoration(m, copy);
    }
}

void record_decoration_group(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    switch (instruction->opcode) {
    case SpvOpDecorationGroup:
        if (m->workgroup_size == instruction->result) m->workgroup_size = 0;
        break;
    case SpvOpGroupDecorate:
        for (uint32_t word = 2; word < instruction->count; word++)
            apply_group(m, words[1], words[word], ABSENT);
        break;
    case SpvOpGroupMemberDecorate:
        for (uint32_t word = 2; word < instruction->count; word += 2)
            apply_group(m, words[1], words[word], MIN(words[word + 1], ABSENT - 1));
        break;
    default: break;
    }
}

void refuse_decorations(Module *m, const Instruction *instruction) {
    report(m, AT(instruction, &rule_module_too_large),
           "the module has %d decorations or more, with those that groups apply; Tenon checks fewer",
           DECORATION_LIMIT);
    m->decoder->must_stop = true;
}

static uint32_t qualifier_flag(uint32_t kind) {
    switch (kind) {
    case SpvDecorationFlat: return QUALIFIER_FLAT;
    case SpvDecorationNoPerspective: return QUALIFIER_NO_PERSPECTIVE;
    case SpvDecorationCentroid: return QUALIFIER_CENTROID;
    case SpvDecorationSample: return QUALIFIER_SAMPLE;
    case SpvDecorationPatch: return QUALIFIER_PATCH;
    case SpvDecorationPerPrimitiveEXT: return QUALIFIER_PER_PRIMITIVE;
    case SpvDecorationPerVertexKHR: return QUALIFIER_PER_VERTEX;
    case SpvDecorationPerViewNV: return QUALIFIER_PER_VIEW;
    case SpvDecorationPerTaskNV: return QUALIFIER_PER_TASK;
    case SpvDecorationInvariant: return QUALIFIER_INVARIANT;
    case SpvDecorationRelaxedPrecision: return QUALIFIER_RELAXED_PRECISION;
    case SpvDecorationNonWritable: return QUALIFIER_NON_WRITABLE;
    case SpvDecorationNonReadable: return QUALIFIER_NON_READABLE;
    case SpvDecorationAliased: return QUALIFIER_ALIASED;
    case SpvDecorationRowMajor: return QUALIFIER_ROW_MAJOR;
    case SpvDecorationBlock: return QUALIFIER_BLOCK;
    case SpvDecorationBufferBlock: return QUALIFIER_BUFFER_BLOCK;
    case SpvDecorationPassthroughNV: return QUALIFIER_PASSTHROUGH;
    default: return 0;
    }
}

static void qualify(Qualifiers *qualifiers, const Decoration *decoration) {
    switch (decoration->kind) {
    case SpvDecorationOffset: qualifiers->offset = decoration->operands[0]; break;
    case SpvDecorationLocation: qualifiers->location = MIN(decoration->operands[0], ABSENT - 1); break;
    case SpvDecorationComponent: qualifiers->component = decoration->operands[0]; break;
    case SpvDecorationBuiltIn: qualifiers->builtin = decoration->operands[0]; break;
    default: qualifiers->flags |= qualifier_flag(decoration->kind);
    }
}

void qualify_type(const Module *m, Type *type) {
    uint32_t member_count = type->members ? type->count : 0;
    EACH_DECORATION (decoration, m, type->id) {
        if (decoration->member < member_count) {
            Member *member = &type->members[decoration->member];
            if (decoration->kind == SpvDecorationMatrixStride)
                member->matrix_stride = decoration->operands[0];
            if (decoration->kind == SpvDecorationBuiltIn) type->holds |= HOLDS_BUILTIN;
            if (decoration->kind == SpvDecorationLocation) type->holds |= HOLDS_MEMBER_LOCATION;
            qualify(&member->qualifiers, decoration);
        } else if (decoration->member == ABSENT) {
            if (decoration->kind == SpvDecorationArrayStride) type->array_stride = decoration->operands[0];
            type->flags |= qualifier_flag(decoration->kind);
        }
    }
    if (type->flags & (QUALIFIER_BLOCK | QUALIFIER_BUFFER_BLOCK)) type->holds |= HOLDS_BLOCK;
}

void qualify_variable(const Module *m, Variable *variable) {
    variable->qualifiers = (Qualifiers)NO_QUALIFIERS;
    variable->set = variable->binding = variable->index = ABSENT;
    EACH_DECORATION (decoration, m, variable->id) {
        if (decoration->member != ABSENT) continue;
        switch (decoration->kind) {
        case SpvDecorationDescriptorSet: variable->set = decoration->operands[0]; break;
        case SpvDecorationBinding: variable->binding = decoration->operands[0]; break;
        case SpvDecorationIndex:
        case SpvDecorationInputAttachmentIndex: variable->index = decoration->operands[0]; break;
        default: qualify(&variable->qualifiers, decoration);
        }
    }
}
