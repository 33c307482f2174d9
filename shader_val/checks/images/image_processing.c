// The image processing of SPV_QCOM_image_processing, whose textures and samplers are set aside for it.
#include "image_instructions_rules.h"
#include "images_hooks.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/pointer_tracing.h"

enum {
    IMAGE_WORD = OpSampledImage_Image,
    SAMPLER_WORD = OpSampledImage_Sampler,
    SECOND_TEXTURE_WORD = OpImageSampleWeightedQCOM_Weights
};

// The image or the sampler of a value.
static uint32_t part_of(const Module *m, uint32_t id, uint32_t part_word) {
    return m->ids[id].opcode == SpvOpSampledImage ? words_of(m, id)[part_word] : id;
}

static bool require_decorated(Module *m, const Instruction *instruction, uint32_t word, uint32_t part_word,
                              SpvDecoration kind) {
    uint32_t part = part_of(m, instruction->words[word], part_word);
    const Variable *variable = m->ids[part].opcode == SpvOpLoad ? traced_variable(m, part) : NULL;
    // For an element of an array, glslang decorates the access chain.
    if (m->ids[part].opcode == SpvOpLoad && (find_decoration(m, derived_from(m, part), kind) ||
                                             (variable && find_decoration(m, variable->id, kind))))
        return true;
    return report(m, AT(instruction, &rule_image_processing_decoration),
                  "%s of %s comes from %s, but needs a variable decorated with %s",
                  operand_name(m, instruction, word), instruction_name(m, instruction),
                  id_name(m, variable ? variable->id : instruction->words[word]),
                  enumerant_name(OPERAND_Decoration, kind));
}

bool check_weighted_sampling(Module *m, const Instruction *instruction) {
    return require_decorated(m, instruction, SECOND_TEXTURE_WORD, IMAGE_WORD, SpvDecorationWeightTextureQCOM);
}

bool check_block_match(Module *m, const Instruction *instruction) {
    bool has_window = instruction->opcode == SpvOpImageBlockMatchWindowSSDQCOM ||
                      instruction->opcode == SpvOpImageBlockMatchWindowSADQCOM;
    for (uint32_t word = IMAGE_WORD; word <= SECOND_TEXTURE_WORD; word += 2)
        if (!require_decorated(m, instruction, word, IMAGE_WORD, SpvDecorationBlockMatchTextureQCOM) ||
            (has_window &&
             !require_decorated(m, instruction, word, SAMPLER_WORD, SpvDecorationBlockMatchSamplerQCOM)))
            return false;
    return true;
}

static bool is_plain_image_instruction(uint32_t opcode) {
    return (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageQuerySamples &&
            opcode != SpvOpImageWrite) ||
           (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseDrefGather) ||
           opcode == SpvOpImageSparseRead;
}

static void check_not_set_aside(Module *m, const Instruction *instruction) {
    for (uint32_t part_word = IMAGE_WORD; part_word <= SAMPLER_WORD; part_word++) {
        uint32_t part = part_of(m, instruction->words[IMAGE_WORD], part_word);
        const Variable *variable = m->ids[part].opcode == SpvOpLoad ? traced_variable(m, part) : NULL;
        EACH_DECORATION (decoration, m, variable ? variable->id : 0) {
            if (decoration->kind != SpvDecorationWeightTextureQCOM &&
                decoration->kind != SpvDecorationBlockMatchTextureQCOM &&
                decoration->kind != SpvDecorationBlockMatchSamplerQCOM)
                continue;
            report(m, AT(instruction, &rule_image_processing_decoration),
                   "%s uses %s, which %s sets aside for image processing", instruction_name(m, instruction),
                   id_name(m, variable->id), enumerant_name(OPERAND_Decoration, decoration->kind));
            return;
        }
    }
}

void check_image_processing_uses(Module *m) {
    if (m->is_incomplete ||
        !(m->has_capability[CAP_TextureSampleWeightedQCOM] || m->has_capability[CAP_TextureBlockMatchQCOM] ||
          m->has_capability[CAP_TextureBlockMatch2QCOM]))
        return;
    EACH_INSTRUCTION (words, m, m->functions_offset, m->word_count) {
        uint32_t offset = (uint32_t)(words - m->words);
        if (!is_plain_image_instruction(opcode_of(words)) || !is_readable_instruction(m, offset)) continue;
        Instruction instruction = instruction_at(m, offset);
        check_not_set_aside(m, &instruction);
    }
}
