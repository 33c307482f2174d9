// Queries that count mesh shading, during which no vertices may be drawn.
#include "layer/commands/graphics.h"

// Only such pools are tracked.
static void read_query_pool(Check *check, const void *create_info) {
    const VkQueryPoolCreateInfo *info = create_info;
    if (info->queryType == VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT)
        check->kept = ARENA_COPY(keep_arena(check), &info->queryType, 1);
}

CREATE_HOOK(CreateQueryPool, VkQueryPoolCreateInfo, VkQueryPool, VK_OBJECT_TYPE_QUERY_POOL, read_query_pool)
DESTROY_HOOK(DestroyQueryPool, VkQueryPool, VK_OBJECT_TYPE_QUERY_POOL)

static bool note_query(CommandBuffer *commands, VkQueryPool pool, bool begins) {
    if (!commands->device->description->features.meshShaderQueries ||
        !find_used(commands, VK_OBJECT_TYPE_QUERY_POOL, HANDLE_BITS(pool)))
        return true;
    commands->graphics.has_mesh_query = begins;
    mark_graphics_dirty(commands);
    return true;
}

COMMAND_HOOK(CmdBeginQuery, (VkQueryPool pool, uint32_t query, VkQueryControlFlags flags),
             (pool, query, flags), note_query(commands, pool, true))
COMMAND_HOOK(CmdEndQuery, (VkQueryPool pool, uint32_t query), (pool, query),
             note_query(commands, pool, false))
COMMAND_HOOK(CmdBeginQueryIndexedEXT,
             (VkQueryPool pool, uint32_t query, VkQueryControlFlags flags, uint32_t index),
             (pool, query, flags, index), note_query(commands, pool, true))
COMMAND_HOOK(CmdEndQueryIndexedEXT, (VkQueryPool pool, uint32_t query, uint32_t index), (pool, query, index),
             note_query(commands, pool, false))

#define LIST_HOOK(Name) HOOK(Name),

const Hook mesh_query_hooks[] = {QUERY_FUNCTIONS(LIST_HOOK){0}};
