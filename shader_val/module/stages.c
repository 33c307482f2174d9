#include "shader_val/module/stages.h"

#include "shader_val/grammar/grammar.h"

// In the order of the STAGE_ bits.
static const uint16_t models[] = {
    SpvExecutionModelVertex,
    SpvExecutionModelTessellationControl,
    SpvExecutionModelTessellationEvaluation,
    SpvExecutionModelGeometry,
    SpvExecutionModelFragment,
    SpvExecutionModelGLCompute,
    SpvExecutionModelKernel,
    SpvExecutionModelTaskNV,
    SpvExecutionModelMeshNV,
    SpvExecutionModelRayGenerationKHR,
    SpvExecutionModelIntersectionKHR,
    SpvExecutionModelAnyHitKHR,
    SpvExecutionModelClosestHitKHR,
    SpvExecutionModelMissKHR,
    SpvExecutionModelCallableKHR,
    SpvExecutionModelTaskEXT,
    SpvExecutionModelMeshEXT,
};

uint32_t stage_bit_of_model(uint32_t model) {
    for (uint32_t bit = 0; bit < COUNT_OF(models); bit++)
        if (models[bit] == model) return 1u << bit;
    return 0;
}

const char *spell_stage_set(Arena *arena, uint32_t stages) {
    Text names = {.arena = arena};
    for (uint32_t left = stages & STAGES_ALL & ~STAGE_KERNEL; left; left &= left - 1) {
        text_separate(&names, left & (left - 1) ? ", " : " or ");
        text_append(&names, enumerant_name(OPERAND_ExecutionModel, models[lowest_set_bit(left)]));
    }
    return text_string(&names);
}
