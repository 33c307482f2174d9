#include "layer/descriptors/addresses.h"

#include "layer/heap_array.h"
#include "layer/hooks.h"

static uint64_t address_of(const TrackedResource *buffer) {
    return atomic_load_explicit(&buffer->address, memory_order_relaxed);
}

// How many buffers start at or below the address.
static uint32_t count_up_to(const Objects *objects, uint64_t address) {
    uint32_t first = 0;
    for (uint32_t end = objects->by_address.count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (address_of(objects->by_address.items[middle]) <= address)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

// Buffers that share memory overlap, so the nearest need not be the one.
static const TrackedResource *search(const Objects *objects, uint64_t start, uint64_t end) {
    for (uint32_t at = count_up_to(objects, start); at--;) {
        const TrackedResource *buffer = objects->by_address.items[at];
        if (holds_bytes(buffer, start, end)) return buffer;
        if (start - address_of(buffer) >= objects->largest_addressed) break;
    }
    return NULL;
}

const TrackedResource *find_buffer_with(Objects *objects, uint64_t start, uint64_t end) {
    _Atomic(const TrackedResource *) *hint =
        &objects->address_hints[hash_of_handle(start) % ADDRESS_HINT_COUNT];
    const TrackedResource *buffer = atomic_load_explicit(hint, memory_order_acquire);
    if (holds_bytes(buffer, start, end)) return buffer;
    if (!start) return NULL;
    os_lock_shared(&objects->lock);
    buffer = search(objects, start, end);
    os_unlock_shared(&objects->lock);
    if (buffer) atomic_store_explicit(hint, buffer, memory_order_release);
    return buffer;
}

void describe_nearest_buffer(Check *check, AddressFault *fault) {
    Objects *objects = &check->device->objects;
    os_lock_shared(&objects->lock);
    const TrackedResource *buffer = search(objects, fault->pointer, fault->pointer + 1);
    for (const TrackedResource *gone = buffer || !objects->free_count ? NULL : objects->first_free; gone;
         gone = gone->next_free)
        if (address_of(gone) && fault->pointer - address_of(gone) < gone->resource.facts.size) {
            buffer = gone;
            fault->is_destroyed = true;
        }
    uint32_t generation = buffer ? generation_of(&buffer->resource) - fault->is_destroyed : 0;
    if (buffer) {
        fault->buffer_address = address_of(buffer);
        fault->buffer_size = buffer->resource.facts.size;
    }
    os_unlock_shared(&objects->lock);
    if (buffer) fault->buffer_name = mention_resource(check, &buffer->resource, generation);
}

void forget_address(Objects *objects, TrackedResource *resource) {
    if (!atomic_exchange(&resource->end_address, 0)) return;
    TrackedResource **items = objects->by_address.items;
    uint32_t at = count_up_to(objects, address_of(resource)) - 1;
    while (items[at] != resource) at--;
    memmove((void *)(items + at), (void *)(items + at + 1),
            (--objects->by_address.count - at) * sizeof *items);
}

// False if there is no memory.
static bool insert(Objects *objects, TrackedResource *buffer, uint64_t address) {
    if (atomic_load(&buffer->end_address)) return true;
    if (!HEAP_ARRAY_RESERVE(objects->by_address, 1)) return false;
    TrackedResource **items = objects->by_address.items;
    uint32_t at = count_up_to(objects, address);
    memmove((void *)(items + at + 1), (void *)(items + at),
            (objects->by_address.count++ - at) * sizeof *items);
    items[at] = buffer;
    uint64_t size = buffer->resource.facts.size;
    atomic_store(&buffer->address, address);
    atomic_store(&buffer->end_address, address + MIN(size, UINT64_MAX - address));
    objects->largest_addressed = MAX(objects->largest_addressed, size);
    note_reference(buffer);
    return true;
}

static VkDeviceAddress note_address(LayerDevice *device, VkBuffer handle, VkDeviceAddress address) {
    TrackedResource *buffer = address ? find_resource(device, RESOURCE_BUFFER, HANDLE_BITS(handle)) : NULL;
    if (!buffer || atomic_load(&buffer->end_address)) return address;
    os_lock(&device->objects.lock);
    bool has_memory = insert(&device->objects, buffer, address);
    os_unlock(&device->objects.lock);
    if (has_memory) return address;
    atomic_store(&device->objects.has_lost_resources, true);
    report_lack_of_memory(&device->instance->messenger, "accesses through device addresses");
    return address;
}

#define ADDRESS_HOOK(Name)                                                                                   \
    static VKAPI_ATTR VkDeviceAddress VKAPI_CALL hook_##Name(VkDevice handle,                                \
                                                             const VkBufferDeviceAddressInfo *info) {        \
        LayerDevice *device = find_device(handle);                                                           \
        return note_address(device, info->buffer, device->next.Name(handle, info));                          \
    }

ADDRESS_HOOK(GetBufferDeviceAddress)
ADDRESS_HOOK(GetBufferDeviceAddressKHR)
ADDRESS_HOOK(GetBufferDeviceAddressEXT)

const Hook address_hooks[] = {
    HOOK(GetBufferDeviceAddress), HOOK(GetBufferDeviceAddressKHR), HOOK(GetBufferDeviceAddressEXT), {0}};
