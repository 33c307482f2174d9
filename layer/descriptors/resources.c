#include "layer/descriptors/resources.h"

#include "layer/call.h"
#include "layer/descriptors/addresses.h"
#include "layer/hooks.h"

#include <stdlib.h>

// So many destroyed resources keep their names and addresses, for messages.
enum { SLAB_SIZE = 128, REMEMBERED_COUNT = 256 };

typedef struct ResourceSlab {
    struct ResourceSlab *next;
    uint32_t used_count;
    TrackedResource resources[SLAB_SIZE];
} ResourceSlab;

static const struct ResourceType {
    VkObjectType type;
    const char *noun;
} types[RESOURCE_KIND_COUNT] = {
    [RESOURCE_BUFFER] = {VK_OBJECT_TYPE_BUFFER, "buffer"},
    [RESOURCE_BUFFER_VIEW] = {VK_OBJECT_TYPE_BUFFER_VIEW, "view"},
    [RESOURCE_IMAGE] = {VK_OBJECT_TYPE_IMAGE, "image"},
    [RESOURCE_IMAGE_VIEW] = {VK_OBJECT_TYPE_IMAGE_VIEW, "view"},
    [RESOURCE_SAMPLER] = {VK_OBJECT_TYPE_SAMPLER, "sampler"},
};

ResourceKind resource_kind_of(VkObjectType type) {
    ResourceKind kind = 0;
    while (kind < RESOURCE_KIND_COUNT && types[kind].type != type) kind++;
    return kind;
}

const char *mention_resource(Check *check, const Resource *resource, uint32_t generation) {
    if (resource == &unknown_resource || resource == &invalid_resource) return NULL;
    const TrackedResource *tracked = (const TrackedResource *)resource;
    Objects *objects = &check->device->objects;
    os_lock_shared(&objects->lock);
    bool is_same = (uint16_t)(generation_of(resource) - generation) <= 1;
    uint64_t handle = tracked->named.handle;
    const struct ResourceType *type = &types[tracked->kind];
    os_unlock_shared(&objects->lock);
    if (!is_same) return NULL;
    const char *name = name_of(objects, &tracked->named, check->arena);
    ARRAY_PUSH(check->arena, check->objects,
               (CheckedObject){.type = type->type, .handle = handle, .name = name, .noun = type->noun});
    return name;
}

// Call it under the lock. NULL if there is no memory.
static TrackedResource *take_slot(Objects *objects) {
    if (objects->free_count > REMEMBERED_COUNT) {
        TrackedResource *oldest = objects->first_free;
        objects->first_free = oldest->next_free;
        objects->free_count--;
        atomic_fetch_add(&oldest->resource.generation, 1);
        return oldest;
    }
    if (!objects->slabs || objects->slabs->used_count == SLAB_SIZE) {
        ResourceSlab *slab = os_allocate(sizeof *slab);
        if (!slab) return NULL;
        memset(slab, 0, sizeof *slab);
        slab->next = objects->slabs;
        objects->slabs = slab;
    }
    return &objects->slabs->resources[objects->slabs->used_count++];
}

// Call it under the lock.
static void end_life(Objects *objects, TrackedResource *resource) {
    forget_address(objects, resource);
    atomic_fetch_add(&resource->resource.generation, 1);
    if (atomic_load(&resource->is_referenced)) atomic_fetch_add(&objects->destructions, RESOURCE_DESTRUCTION);
    resource->next_free = NULL;
    *(objects->free_count++ ? &objects->last_free->next_free : &objects->first_free) = resource;
    objects->last_free = resource;
}

void track_resource(LayerDevice *device, ResourceKind kind, uint64_t handle, ResourceFacts facts,
                    TrackedResource *parent) {
    if (!device->checks_draws) return;
    Objects *objects = &device->objects;
    if (parent) note_reference(parent);
    os_lock(&objects->lock);
    TrackedResource *resource = find_resource(device, kind, handle);
    if (resource) {
        resource->creation_count++;
    } else if ((resource = take_slot(objects))) {
        resource->resource.facts = facts;
        resource->resource.parent = parent ? &parent->resource : NULL;
        resource->resource.parent_generation = parent ? generation_of(&parent->resource) : 0;
        atomic_store(&resource->is_referenced, false);
        atomic_store(&resource->address, 0);
        resource->kind = (uint8_t)kind;
        resource->creation_count = 1;
        resource->named.handle = handle;
        forget_name(objects, &resource->named);
        if (!handle_map_put(&objects->resources[kind], handle, resource)) {
            end_life(objects, resource);
            resource = NULL;
        }
    }
    os_unlock(&objects->lock);
    if (resource) return;
    atomic_store(&objects->has_lost_resources, true);
    report_lack_of_memory(&device->instance->messenger, "later uses of a new object");
}

void forget_resource(LayerDevice *device, ResourceKind kind, uint64_t handle) {
    Objects *objects = &device->objects;
    os_lock(&objects->lock);
    TrackedResource *resource = find_resource(device, kind, handle);
    if (resource && !--resource->creation_count) {
        handle_map_remove(&objects->resources[kind], handle, resource);
        end_life(objects, resource);
    }
    os_unlock(&objects->lock);
}

void forget_all_resources(Objects *objects) {
    EACH (HandleMap, map, objects->resources, RESOURCE_KIND_COUNT) handle_map_clear(map, NULL, NULL);
    for (ResourceSlab *slab = objects->slabs, *next; slab; slab = next) {
        next = slab->next;
        EACH (TrackedResource, resource, slab->resources, slab->used_count) free(resource->named.name);
        free(slab);
    }
    free((void *)objects->by_address.items);
}

static void track_buffer(LayerDevice *device, const VkBufferCreateInfo *info, uint64_t handle) {
    track_resource(device, RESOURCE_BUFFER, handle, buffer_facts(info), NULL);
}

static void track_buffer_view(LayerDevice *device, const VkBufferViewCreateInfo *info, uint64_t handle) {
    track_resource(device, RESOURCE_BUFFER_VIEW, handle, buffer_view_facts(device->description, info),
                   find_resource(device, RESOURCE_BUFFER, HANDLE_BITS(info->buffer)));
}

static void track_image(LayerDevice *device, const VkImageCreateInfo *info, uint64_t handle) {
    track_resource(device, RESOURCE_IMAGE, handle, image_facts(info), NULL);
}

static void track_image_view(LayerDevice *device, const VkImageViewCreateInfo *info, uint64_t handle) {
    TrackedResource *image = find_resource(device, RESOURCE_IMAGE, HANDLE_BITS(info->image));
    track_resource(device, RESOURCE_IMAGE_VIEW, handle,
                   image_view_facts(device->description, info, image ? &image->resource.facts : NULL), image);
}

#define RESOURCE_HOOKS(Name, kind, track)                                                                    \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_Create##Name(                                                 \
        VkDevice handle, const Vk##Name##CreateInfo *info, const VkAllocationCallbacks *allocator,           \
        Vk##Name *created) {                                                                                 \
        LayerDevice *device = find_device(handle);                                                           \
        VkResult result = device->next.Create##Name(handle, info, allocator, created);                       \
        if (result == VK_SUCCESS && device->checks_draws) track(device, info, HANDLE_BITS(*created));        \
        return result;                                                                                       \
    }                                                                                                        \
    static VKAPI_ATTR void VKAPI_CALL hook_Destroy##Name(VkDevice handle, Vk##Name object,                   \
                                                         const VkAllocationCallbacks *allocator) {           \
        LayerDevice *device = find_device(handle);                                                           \
        forget_resource(device, kind, HANDLE_BITS(object));                                                  \
        device->next.Destroy##Name(handle, object, allocator);                                               \
    }

RESOURCE_HOOKS(Buffer, RESOURCE_BUFFER, track_buffer)
RESOURCE_HOOKS(BufferView, RESOURCE_BUFFER_VIEW, track_buffer_view)
RESOURCE_HOOKS(Image, RESOURCE_IMAGE, track_image)
RESOURCE_HOOKS(ImageView, RESOURCE_IMAGE_VIEW, track_image_view)

const Hook resource_hooks[] = {HOOK(CreateBuffer),      HOOK(DestroyBuffer),    HOOK(CreateBufferView),
                               HOOK(DestroyBufferView), HOOK(CreateImage),      HOOK(DestroyImage),
                               HOOK(CreateImageView),   HOOK(DestroyImageView), {0}};
