// Vulkan, "Descriptor Set Updates": no descriptor covers more of a buffer than the device's largest range.
#include "interface_match/device/shader.h"

#include "block_ranges_rules.h"
#include "shader_val/module/source_language.h"

// To the end of the last member that is used. An array of open length counts as empty.
static uint64_t used_bytes(const DeviceShader *shader, const VariableUse *use, const ShaderType *block) {
    uint64_t end = 0;
    for (uint32_t i = 0; i < block->count.fixed; i++) {
        const ShaderMember *member = &block->members[i];
        if (member->qualifiers.offset != ABSENT && (use_reads(use, i) || use_writes(use, i)))
            end = MAX(end, (uint64_t)member->qualifiers.offset + member_size(shader->specialization, member));
    }
    return end;
}

// On a real device, the range that is bound is judged instead.
void check_block_ranges(DeviceShader *shader) {
    if (!shader->match->device->profile_name) return;
    EACH (const VariableUse, use, shader->entry->uses, shader->entry->use_count) {
        const ShaderVariable *variable = use->variable;
        const ShaderType *block = without_arrays(variable->type);
        if (variable->binding == ABSENT || !block || block->opcode != SpvOpTypeStruct) continue;
        bool is_uniform = variable->storage_class == SpvStorageClassUniform && block->flags & QUALIFIER_BLOCK;
        Trait limit =
            is_uniform ? LIMIT(shader, maxUniformBufferRange) : LIMIT(shader, maxStorageBufferRange);
        uint64_t size = used_bytes(shader, use, block);
        if (size <= limit.value) continue;
        require_at_most(
            shader,
            FAULT(&rule_block_past_range_limit, .stage = shader->stage, .variable = variable,
                  .help = is_uniform ? in_language(shader->reflection->source_language,
                                                   "make it a storage buffer, or shorten its arrays",
                                                   "make it a StructuredBuffer, or shorten its arrays")
                                     : NULL),
            arena_printf(shader->match->arena, "the size of %s in bytes", subject_variable(shader, variable)),
            size, limit);
    }
}
