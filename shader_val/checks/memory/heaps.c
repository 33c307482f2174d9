// Descriptors that a shader finds by address: those in heaps, and bindless handles.
#include "memory_hooks.h"
#include "memory_rules.h"
#include "shader_val/checks/memory/pointers.h"

bool check_descriptor_source(Module *m, const Instruction *instruction) {
    uint32_t kind = instruction->type->kind;
    const Variable *variable = root_variable(m, instruction->words[OpLoad_Pointer]);
    // A parameter's source is not known here.
    if (!m->is_vulkan || !variable || !(kind & (KIND_SAMPLER | KIND_IMAGE | KIND_ACCELERATION_STRUCTURE)))
        return true;
    if (kind == KIND_ACCELERATION_STRUCTURE && variable->storage_class == SpvStorageClassPrivate) return true;
    uint32_t heap = kind == KIND_SAMPLER ? SpvBuiltInSamplerHeapEXT : SpvBuiltInResourceHeapEXT;
    return variable->qualifiers.builtin == heap || (variable->set != ABSENT && variable->binding != ABSENT) ||
           report(m,
                  AT(instruction, &rule_descriptor_source,
                     .vuid = kind == KIND_SAMPLER ? 11336
                             : kind == KIND_IMAGE ? 11337
                                                  : 11339),
                  "`%s` is loaded from %s, which has no set and binding and is not the %s",
                  type_name(m, instruction->type), id_name(m, variable->id),
                  enumerant_name(OPERAND_BuiltIn, heap));
}

static bool check_buffer_class(Module *m, const Instruction *instruction, uint32_t storage_class) {
    if (storage_class == SpvStorageClassUniform || storage_class == SpvStorageClassStorageBuffer) return true;
    bool is_pointer = instruction->opcode == SpvOpBufferPointerEXT;
    return report(
        m,
        AT(instruction, &rule_heap_buffer, .is_strict = is_pointer && spirv_val_overlooks_outside_vulkan(m)),
        "a buffer is Uniform or StorageBuffer memory, not %s", storage_class_name(storage_class));
}

bool check_buffer_type(Module *m, const Instruction *instruction) {
    return check_buffer_class(m, instruction, instruction->words[OpTypeBufferEXT_StorageClass]);
}

bool check_buffer_pointer(Module *m, const Instruction *instruction) {
    const Type *pointer = instruction->type, *type = pointer->element;
    if (!check_buffer_class(m, instruction, pointer->storage_class)) return false;
    const Variable *heap = root_variable(m, instruction->words[OpBufferPointerEXT_Buffer]);
    if (!heap || heap->qualifiers.builtin != SpvBuiltInResourceHeapEXT)
        return report(m, AT(instruction, &rule_heap_buffer),
                      "Buffer %s does not point into the ResourceHeapEXT",
                      id_name(m, instruction->words[OpBufferPointerEXT_Buffer]));
    if (pointer->kind == KIND_UNTYPED_POINTER || !m->is_vulkan) return true;
    bool is_uniform_block = pointer->storage_class == SpvStorageClassUniform &&
                            !(without_array(type)->flags & QUALIFIER_BUFFER_BLOCK);
    ARRAY_PUSH(m->arena, memory_state(m)->layout_uses,
               (LayoutUse){type, pointer->storage_class, is_uniform_block});
    return true;
}

bool check_descriptor_size(Module *m, const Instruction *instruction) {
    return is_descriptor_type(declared_type(m, instruction->words[OpConstantSizeOfEXT_Type])) ||
           fail_operand_type(m, instruction, OpConstantSizeOfEXT_Type, "a descriptor type", NULL);
}

bool check_handle_width(Module *m, const Instruction *instruction) {
    MemoryState *state = memory_state(m);
    if (state->handle_width)
        return report(m, AT(instruction, &rule_bindless_addressing),
                      "the width of handles is declared already");
    uint32_t width = instruction->words[OpSamplerImageAddressingModeNV_BitWidth];
    state->handle_width = width == 32 || width == 64 ? width : ABSENT;
    return state->handle_width != ABSENT ||
           report(m, AT(instruction, &rule_bindless_addressing), "a handle has 32 or 64 bits, not %u", width);
}

void check_handle_width_is_declared(Module *m) {
    if (m->has_capability[CAP_BindlessTextureNV] && !memory_state(m)->handle_width && !m->is_incomplete)
        report(m, AT(NULL, &rule_bindless_addressing),
               "BindlessTextureNV needs an OpSamplerImageAddressingModeNV");
}

bool check_bindless_handle(Module *m, const Instruction *instruction, uint32_t word) {
    const Type *type = word == 1 ? instruction->type : operand_type(m, instruction, word);
    uint32_t width = memory_state(m)->handle_width;
    if (width == 0 || width == ABSENT) return true;
    if (type->kind & KIND_UINTS && type->width >= 32 && type->width * type->count == width) return true;
    const char *wanted = width == 32 ? "a uint" : "a uint64_t or a uvec2";
    return word == 1 ? fail_result_type(m, instruction, wanted, NULL)
                     : fail_operand_type(m, instruction, word, wanted, NULL);
}
