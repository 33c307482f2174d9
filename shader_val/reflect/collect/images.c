// The operations of image and interpolation instructions.
#include "shader_val/reflect/collect/collector.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    OFFSET_OPERANDS =
        SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetsMask,
    GATHERED_TEXELS = 4,
};

static Operation *begin_on_image(Collector *collector, OperationKind kind, const uint32_t *words,
                                 uint32_t word) {
    const ShaderVariable *variable = source_variable(collector, words[word]);
    Operation *operation = begin_operation(collector, kind, words);
    operation->variable = variable;
    return operation;
}

// The mask is the first operand that is no id.
void collect_sampling(Collector *collector, const uint32_t *words) {
    uint32_t mask_word = opcode_info(opcode_of(words))->id_end;
    if (word_count_of(words) <= mask_word || !(words[mask_word] & OFFSET_OPERANDS)) return;
    uint32_t mask = words[mask_word];
    uint32_t earlier = !!(mask & SpvImageOperandsBiasMask) + !!(mask & SpvImageOperandsLodMask) +
                       2 * !!(mask & SpvImageOperandsGradMask);
    uint32_t offset = words[mask_word + 1 + earlier];
    const Type *type = collector->m->ids[offset].type;
    begin_on_image(collector, OPERATION_TEXEL_OFFSET, words, 3);
    if (type->kind & KIND_ARRAY)
        for (uint32_t i = 0; i < GATHERED_TEXELS; i++)
            add_components(collector, constituent_of(collector->m, offset, i), 2);
    else if (type->kind & KIND_VECTOR)
        add_components(collector, offset, MIN(type->count, 3));
    else
        add_operand(collector, offset);
    keep_operation(collector);
}

void collect_image_use(Collector *collector, const uint32_t *words) {
    if (begin_on_image(collector, OPERATION_IMAGE_USE, words, 3)->variable) keep_operation(collector);
    collect_sampling(collector, words);
}

void collect_image_write(Collector *collector, const uint32_t *words) {
    const Type *image = collector->m->ids[words[OpImageWrite_Image]].type,
               *texel = collector->m->ids[words[OpImageWrite_Texel]].type;
    if (!texel->count || texel->count >= 4 || image->kind != KIND_IMAGE ||
        image->words[OpTypeImage_ImageFormat] == SpvImageFormatUnknown)
        return;
    begin_on_image(collector, OPERATION_IMAGE_WRITE, words, 1);
    add_fixed(collector, image->words[OpTypeImage_ImageFormat]);
    add_fixed(collector, texel->count);
    keep_operation(collector);
}

// `size` is 0 if the image has none of its own.
static void collect_filtered_image(Collector *collector, const uint32_t *words, uint32_t word,
                                   uint32_t size) {
    const Type *sampled = collector->m->ids[words[word]].type;
    if (sampled->kind != KIND_SAMPLED_IMAGE) return;
    const ShaderType *image = reflect_type(collector->builder, sampled->element);
    begin_on_image(collector, OPERATION_IMAGE_FILTER, words, word)->type = image;
    add_fixed(collector,
              opcode_of(words) == SpvOpImageSampleWeightedQCOM && word == OpImageSampleWeightedQCOM_Weights);
    add_components(collector, size, 2);
    keep_operation(collector);
}

void collect_image_filter(Collector *collector, const uint32_t *words) {
    bool is_box = opcode_of(words) == SpvOpImageBoxFilterQCOM,
         matches_blocks = word_count_of(words) > OpImageBlockMatchSADQCOM_BlockSize;
    collect_filtered_image(collector, words, OpImageBoxFilterQCOM_Texture,
                           is_box           ? words[OpImageBoxFilterQCOM_BoxSize]
                           : matches_blocks ? words[OpImageBlockMatchSADQCOM_BlockSize]
                                            : 0);
    if (!is_box) collect_filtered_image(collector, words, OpImageSampleWeightedQCOM_Weights, 0);
}

void collect_interpolation(Collector *collector, const uint32_t *words) {
    if (words[OpExtInst_Instruction] != GLSLstd450InterpolateAtOffset ||
        extended_set(collector->m, words) != SET_GLSL)
        return;
    Operation *operation = begin_operation(collector, OPERATION_INTERPOLATION, words);
    add_components(collector, words[GLSL_InterpolateAtOffset_Offset], 2);
    if (operation->constant_arguments) keep_operation(collector);
}
