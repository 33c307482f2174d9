#include "interface_match/resources/registers.h"

#include "interface_match/resources/resource_kind.h"
#include "shader_val/module/source_language.h"

static bool is_read_only(const ShaderVariable *variable) {
    const ShaderType *block = without_arrays(variable->type);
    return variable->qualifiers.flags & QUALIFIER_NON_WRITABLE ||
           (block && block->members && block->count.fixed &&
            block->members->qualifiers.flags & QUALIFIER_NON_WRITABLE);
}

// Zero if it has none.
static char register_class(StageResource resource) {
    if (!speaks_hlsl(resource.stage->reflection->source_language)) return 0;
    switch (natural_descriptor_type(resource.variable)) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER: return 'b';
    case VK_DESCRIPTOR_TYPE_SAMPLER: return 's';
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR: return 't';
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: return 'u';
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER: return is_read_only(resource.variable) ? 't' : 'u';
    default: return 0;
    }
}

bool register_classes_differ(StageResource a, StageResource b) {
    return register_class(a) && register_class(b) && register_class(a) != register_class(b);
}

const char *register_shift_help(Arena *arena, StageResource a, StageResource b) {
    char first = register_class(a), second = register_class(b);
    uint32_t set = a.variable->set;
    return arena_printf(arena,
                        "`%c` and `%c` registers share Vulkan's bindings; compile with `-fvk-%c-shift N %u` "
                        "or `-fvk-%c-shift N %u`, "
                        "or give each a [[vk::binding]]",
                        first, second, first, set, second, set);
}
