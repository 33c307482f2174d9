#include "layer/recording.h"

#include "layer/commands/command_buffer.h"
#include "layer/descriptors/resources.h"
#include "layer/descriptors/sets.h"
#include "layer/descriptors/writes.h"

static OsLock device_count_lock;
static uint32_t device_count;

void start_recording_checks(void) {
    os_lock(&device_count_lock);
    device_count++;
    os_unlock(&device_count_lock);
}

void stop_recording_checks(LayerDevice *device) {
    forget_all_command_pools(device);
    forget_all_sets(device);
    forget_all_templates(&device->objects);
    forget_all_resources(&device->objects);
    os_lock(&device_count_lock);
    if (!--device_count) handle_map_clear(&command_buffers, NULL, NULL);
    os_unlock(&device_count_lock);
}

void name_drawn_object(LayerDevice *device, VkObjectType type, uint64_t handle, const char *name) {
    ResourceKind kind = resource_kind_of(type);
    TrackedResource *resource = kind < RESOURCE_KIND_COUNT ? find_resource(device, kind, handle) : NULL;
    TrackedSet *set =
        type == VK_OBJECT_TYPE_DESCRIPTOR_SET ? handle_map_find(&device->objects.sets, handle) : NULL;
    CommandBuffer *commands =
        type == VK_OBJECT_TYPE_COMMAND_BUFFER ? handle_map_find(&command_buffers, handle) : NULL;
    Named *named = resource ? &resource->named : set ? &set->named : commands ? &commands->named : NULL;
    if (named) set_name(&device->objects, named, name);
}
