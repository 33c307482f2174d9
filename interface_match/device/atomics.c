// Atomic operations, memory scopes and clocks against the enabled features.
#include "interface_match/device/shader.h"

#include "atomics_rules.h"

typedef enum AtomicMemory { IN_BUFFER, IN_SHARED, IN_IMAGE, ATOMIC_MEMORY_COUNT } AtomicMemory;
typedef enum AtomicAction { ACTION_MOVE, ACTION_ADD, ACTION_MIN_MAX, ATOMIC_ACTION_COUNT } AtomicAction;
enum { FLOAT_WIDTH_COUNT = 3 };

#define FLOAT_FEATURES(shader, stem)                                                                         \
    { FEATURE(shader, stem##Atomics), FEATURE(shader, stem##AtomicAdd), FEATURE(shader, stem##AtomicMinMax) }

static AtomicMemory memory_of(uint32_t storage_class) {
    switch (storage_class) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer: return IN_BUFFER;
    case SpvStorageClassWorkgroup: return IN_SHARED;
    case SpvStorageClassImage: return IN_IMAGE;
    default: return ATOMIC_MEMORY_COUNT;
    }
}

static AtomicAction action_of(uint32_t opcode) {
    if (opcode == SpvOpAtomicFAddEXT) return ACTION_ADD;
    return opcode == SpvOpAtomicFMinEXT || opcode == SpvOpAtomicFMaxEXT ? ACTION_MIN_MAX : ACTION_MOVE;
}

static void require_atomic(DeviceShader *shader, const Operation *atomic, uint32_t vuid, Trait feature) {
    if (feature.value) return;
    const char *what = arena_printf(shader->match->arena, "an atomic `%s` operation%s",
                                    subject_type(shader, atomic->type), on_variable(shader, atomic));
    require_feature(
        shader, DEVICE_FAULT(shader, &rule_atomic_type_not_enabled, .vuid = vuid, .origin = atomic->origin),
        what, feature);
}

static void check_float_atomic(DeviceShader *shader, const Operation *atomic, AtomicMemory memory) {
    const Trait features[ATOMIC_MEMORY_COUNT][FLOAT_WIDTH_COUNT][ATOMIC_ACTION_COUNT] = {
        [IN_BUFFER] = {FLOAT_FEATURES(shader, shaderBufferFloat16),
                       FLOAT_FEATURES(shader, shaderBufferFloat32),
                       FLOAT_FEATURES(shader, shaderBufferFloat64)},
        [IN_SHARED] = {FLOAT_FEATURES(shader, shaderSharedFloat16),
                       FLOAT_FEATURES(shader, shaderSharedFloat32),
                       FLOAT_FEATURES(shader, shaderSharedFloat64)},
        [IN_IMAGE] = {[1] = FLOAT_FEATURES(shader, shaderImageFloat32)},
    };
    uint32_t width_index = MIN(atomic->type->width / 32, FLOAT_WIDTH_COUNT - 1);
    Trait needed = features[memory][width_index][action_of(atomic->opcode)];
    if (!needed.name) return;

    // One VUID is about a kind of memory that takes no floats at all, the other about the width.
    bool takes_floats = memory != IN_IMAGE && shader->features->shaderFloat16VectorAtomics;
    for (uint32_t width = 0; width < FLOAT_WIDTH_COUNT; width++)
        EACH (const Trait, feature, features[memory][width], ATOMIC_ACTION_COUNT)
            takes_floats |= feature->value;
    require_atomic(shader, atomic, takes_floats ? 6337 + width_index : 6284 + memory, needed);
}

void check_atomic_support(DeviceShader *shader, const Operation *atomic) {
    uint32_t storage_class = fixed_argument(atomic, 0);
    AtomicMemory memory = memory_of(storage_class);
    if (atomic->variable && atomic->variable->storage_class == SpvStorageClassTileAttachmentQCOM)
        check_tile_atomic(shader, atomic);
    if (memory == ATOMIC_MEMORY_COUNT) return;
    if (atomic->type->opcode == SpvOpTypeVector)
        require_atomic(shader, atomic, 9581, FEATURE(shader, shaderFloat16VectorAtomics));
    else if (atomic->type->opcode == SpvOpTypeFloat)
        check_float_atomic(shader, atomic, memory);
    else if (atomic->type->width != 64 || storage_class == SpvStorageClassPhysicalStorageBuffer)
        return;
    else if (memory == IN_BUFFER)
        require_atomic(shader, atomic, 6278, FEATURE(shader, shaderBufferInt64Atomics));
    else if (memory == IN_SHARED)
        require_atomic(shader, atomic, 6279, FEATURE(shader, shaderSharedInt64Atomics));
    else
        require_atomic(shader, atomic, 6288, FEATURE(shader, shaderImageInt64Atomics));
}

void check_memory_scope_support(DeviceShader *shader, const Operation *operation) {
    uint32_t scope;
    if (!read_argument(shader, operation, 0, &scope)) return;
    if (scope == SpvScopeQueueFamily)
        require_feature(
            shader,
            DEVICE_FAULT(shader, &rule_memory_scope_not_enabled, .vuid = 6266, .origin = operation->origin),
            "the QueueFamily memory scope", FEATURE(shader, vulkanMemoryModel));
    else if (scope == SpvScopeDevice && shader->features->vulkanMemoryModel)
        require_feature(
            shader,
            DEVICE_FAULT(shader, &rule_memory_scope_not_enabled, .vuid = 6265, .origin = operation->origin),
            "with `vulkanMemoryModel` enabled, the Device memory scope",
            FEATURE(shader, vulkanMemoryModelDeviceScope));
}

void check_clock_scope(DeviceShader *shader, const Operation *read) {
    uint32_t scope;
    if (!read_argument(shader, read, 0, &scope)) return;
    if (scope == SpvScopeSubgroup)
        require_feature(
            shader, DEVICE_FAULT(shader, &rule_clock_scope_not_enabled, .vuid = 6267, .origin = read->origin),
            "reading the subgroup's clock", FEATURE(shader, shaderSubgroupClock));
    else if (scope == SpvScopeDevice)
        require_feature(
            shader, DEVICE_FAULT(shader, &rule_clock_scope_not_enabled, .vuid = 6268, .origin = read->origin),
            "reading the device's clock", FEATURE(shader, shaderDeviceClock));
}
