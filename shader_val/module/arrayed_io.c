#include "shader_val/module/arrayed_io.h"

uint32_t arrayed_stages(const Variable *variable) {
    uint32_t builtin = variable->qualifiers.builtin, flags = block_flags(variable);
    if (builtin == SpvBuiltInTessLevelOuter || builtin == SpvBuiltInTessLevelInner ||
        builtin == SpvBuiltInPrimitiveIndicesNV || builtin == SpvBuiltInMeshViewIndicesNV)
        return 0;
    uint32_t tessellation = flags & QUALIFIER_PATCH ? 0 : STAGES_TESSELLATION;
    if (variable->storage_class == SpvStorageClassInput)
        return tessellation | STAGE_GEOMETRY | (flags & QUALIFIER_PER_VERTEX ? STAGE_FRAGMENT : 0);
    if (variable->storage_class == SpvStorageClassOutput)
        return (tessellation & STAGE_CONTROL) | (flags & QUALIFIER_PER_TASK ? 0 : STAGES_MESH);
    return 0;
}
