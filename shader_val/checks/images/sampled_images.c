// OpSampledImage, whose result a driver need not be able to keep: it is used at once, by an image
// instruction.
#include "image_instructions_rules.h"
#include "images_hooks.h"
#include "shader_val/checks/images/image.h"

bool check_combination(Module *m, const Instruction *instruction) {
    const Type *given = operand_type(m, instruction, OpSampledImage_Image),
               *wanted = instruction->type->element;
    m->ids[instruction->result].flags |= ID_SAMPLED_IMAGE;
    if (LIKELY(given == wanted)) return true;
    ImageShape shape = *shape_of(given);
    if (shape.sampled == SAMPLED_AS_STORAGE)
        return report(m, AT(instruction, &rule_sampled_image_type, .vuid = 6671),
                      "%s is a storage image, so it cannot be combined with a sampler",
                      id_name(m, instruction->words[OpSampledImage_Image]));
    shape.depth = shape_of(wanted)->depth;
    return (given->element == wanted->element && !memcmp(&shape, shape_of(wanted), sizeof shape)) ||
           fail_operand_type(m, instruction, OpSampledImage_Image,
                             "the image of the result type, but for its Depth", wanted);
}

static bool check_same_block(Module *m, const Instruction *instruction, uint32_t word) {
    const Id *id = operand_id(m, instruction, word);
    if (LIKELY(!(id->flags & ID_SAMPLED_IMAGE) || id->block == m->block)) return true;
    report(m,
           AT(instruction, &rule_sampled_image_use,
              .help = "repeat the OpSampledImage in each block that uses it"),
           "%s comes from an OpSampledImage in another block", id_name(m, instruction->words[word]));
    return false;
}

bool check_sampled_operand(Module *m, const Instruction *instruction) {
    check_same_block(m, instruction, OpImage_SampledImage);
    return true;
}

static bool takes_sampled_images(const Module *m, uint32_t opcode) {
    switch (opcode) {
    case SpvOpCopyObject:
    case SpvOpImageSampleFootprintNV:
    case SpvOpImageSampleWeightedQCOM:
    case SpvOpImageBoxFilterQCOM:
    case SpvOpImageBlockMatchSSDQCOM:
    case SpvOpImageBlockMatchSADQCOM:
    case SpvOpImageBlockMatchWindowSSDQCOM:
    case SpvOpImageBlockMatchWindowSADQCOM:
    case SpvOpImageBlockMatchGatherSSDQCOM:
    case SpvOpImageBlockMatchGatherSADQCOM:
    case SpvOpConvertSampledImageToUNV: return true;
    case SpvOpStore: return m->has_capability[CAP_BindlessTextureNV];
    default: return false;
    }
}

bool check_sampled_image_use(Module *m, const Instruction *instruction) {
    uint32_t word = word_with_flag(m, instruction, ID_SAMPLED_IMAGE);
    if (!word || (instruction->opcode == SpvOpPhi && m->options->before_hlsl_legalization)) return true;
    if (takes_sampled_images(m, instruction->opcode)) return check_same_block(m, instruction, word);
    return report(m, AT(instruction, &rule_sampled_image_use),
                  "%s cannot take %s, which comes from an OpSampledImage", instruction_name(m, instruction),
                  id_name(m, instruction->words[word]));
}
