// Variables and memory accesses against the features that their storage needs.
#include "interface_match/device/shader.h"

#include "base/word_map.h"
#include "storage_rules.h"

#include <inttypes.h>

// The features for 8 and for 16 bits; no names where any width is allowed.
typedef struct NarrowAccess {
    const char *place;
    Trait features[2];
    uint32_t vuids[2];
} NarrowAccess;

static NarrowAccess narrow_access(const DeviceShader *shader, uint32_t storage_class) {
#define NARROW(place, byte, half, ...)                                                                       \
    (NarrowAccess) {                                                                                         \
        place, {FEATURE(shader, byte), FEATURE(shader, half)}, {                                             \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }
    switch (storage_class) {
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassPhysicalStorageBuffer:
        return NARROW("a storage buffer", storageBuffer8BitAccess, storageBuffer16BitAccess, 6328, 11161);
    case SpvStorageClassUniform:
        return NARROW("a uniform buffer", uniformAndStorageBuffer8BitAccess,
                      uniformAndStorageBuffer16BitAccess, 6329, 6332);
    case SpvStorageClassPushConstant:
        return NARROW("push constants", storagePushConstant8, storagePushConstant16, 6330, 6333);
    case SpvStorageClassWorkgroup:
        return NARROW("a shared block", workgroupMemoryExplicitLayout8BitAccess,
                      workgroupMemoryExplicitLayout16BitAccess, 10756, 10757);
    default: return (NarrowAccess){0};
    }
#undef NARROW
}

static const char *narrow_values(DeviceShader *shader, const Operation *storage, const char *place) {
    const char *holder =
        storage->variable ? subject_variable(shader, storage->variable) : "a buffer reference";
    return arena_printf(shader->match->arena, "%s keeps %u-bit values in %s, and that", holder,
                        fixed_argument(storage, 1), place);
}

void check_narrow_storage(DeviceShader *shader, const Operation *storage) {
    uint32_t storage_class = fixed_argument(storage, 0);
    bool is_half = fixed_argument(storage, 1) == 16;
    if (storage_class == SpvStorageClassInput || storage_class == SpvStorageClassOutput) {
        if (is_half && shader->features->storageInputOutput16) return;
        const char *what = narrow_values(shader, storage, "the stage's interface");
        if (is_half)
            require_feature(shader,
                            DEVICE_FAULT(shader, &rule_narrow_storage_not_enabled, .vuid = 11162,
                                         .origin = storage->origin),
                            what, FEATURE(shader, storageInputOutput16));
        else
            report_fault(shader->match,
                         DEVICE_FAULT(shader, &rule_narrow_storage_not_enabled, .vuid = 10980,
                                      .origin = storage->origin),
                         "%s is not possible in Vulkan", what);
        return;
    }
    // The feature for 8 bits also allows 16. With untyped pointers it depends on the size of each access.
    NarrowAccess access = narrow_access(shader, storage_class);
    if (!access.place || access.features[0].value || access.features[is_half].value ||
        shader->features->shaderUntypedPointers)
        return;
    require_feature(shader,
                    DEVICE_FAULT(shader, &rule_narrow_storage_not_enabled, .vuid = access.vuids[is_half],
                                 .origin = storage->origin),
                    narrow_values(shader, storage, access.place), access.features[is_half]);
}

void check_sized_copy(DeviceShader *shader, const Operation *copy) {
    uint32_t size;
    if (!read_argument(shader, copy, 0, &size) || size % 4 == 0) return;
    bool is_even = size % 2 == 0;
    for (uint32_t side = 1; side <= 2; side++) {
        NarrowAccess access = narrow_access(shader, fixed_argument(copy, side));
        if (!access.place || access.features[0].value || access.features[is_even].value) continue;
        const char *what = arena_printf(shader->match->arena, "copying %u byte%s %s %s", size, plural(size),
                                        side == 1 ? "to" : "from", access.place);
        require_feature(shader, DEVICE_FAULT(shader, &rule_copy_size_not_supported, .origin = copy->origin),
                        what, access.features[is_even]);
        return;
    }
}

void check_descriptor_member(DeviceShader *shader, const Operation *member) {
    const struct DescriptorKind {
        SpvOp opcode;
        uint32_t vuid;
        const char *name;
        Trait alignment;
    } kinds[] = {
        {SpvOpTypeSampler, 11476, "a sampler", PROPERTY(shader, samplerDescriptorAlignment)},
        {SpvOpTypeImage, 11477, "an image", PROPERTY(shader, imageDescriptorAlignment)},
        {SpvOpTypeBufferEXT, 11478, "a buffer", PROPERTY(shader, bufferDescriptorAlignment)},
        {SpvOpTypeAccelerationStructureKHR, 11479, "an acceleration structure",
         PROPERTY(shader, bufferDescriptorAlignment)},
        {SpvOpTypeTensorARM, 11480, "a tensor", PROPERTY(shader, tensorDescriptorAlignment)},
    };
    uint32_t offset;
    if (!read_argument(shader, member, 0, &offset)) return;
    EACH (const struct DescriptorKind, kind, kinds, COUNT_OF(kinds))
        if (kind->opcode == member->opcode && round_up(offset, kind->alignment.value) != offset)
            report_fault(shader->match,
                         DEVICE_FAULT(shader, &rule_descriptor_member_misaligned, .vuid = kind->vuid,
                                      .origin = member->origin),
                         "a struct has %s at offset %u, but `%s` is %" PRIu64, kind->name, offset,
                         kind->alignment.name, kind->alignment.value);
}

// `format` takes the variable.
#define REQUIRE_FOR_VARIABLE(shader, culprit, rule, number, format, feature)                                 \
    if (!(shader)->features->feature)                                                                        \
    require_feature(shader, DEVICE_FAULT(shader, &rule_##rule, .vuid = number, .variable = culprit),         \
                    arena_printf((shader)->match->arena, format, subject_variable(shader, culprit)),         \
                    FEATURE(shader, feature))

static void check_input_attachment(DeviceShader *shader, const ShaderVariable *variable) {
    if (variable->index != ABSENT) return;
    if (variable->type->opcode == SpvOpTypeArray)
        report_fault(
            shader->match,
            DEVICE_FAULT(shader, &rule_input_attachment_index_required, .vuid = 9644, .variable = variable),
            "%s is an array of input attachments, but has no input attachment index",
            subject_variable(shader, variable));
    else
        REQUIRE_FOR_VARIABLE(shader, variable, input_attachment_index_required, 9558,
                             "%s has no input attachment index, and that", dynamicRenderingLocalRead);
}

static void check_formatless_image(DeviceShader *shader, const ShaderVariable *variable) {
    if (shader->match->device->has_wide_format_features) return;
    if (!(variable->qualifiers.flags & QUALIFIER_NON_WRITABLE))
        REQUIRE_FOR_VARIABLE(shader, variable, formatless_image_not_enabled, 7954,
                             "%s has no format and is not read-only, and that",
                             shaderStorageImageWriteWithoutFormat);
    if (!(variable->qualifiers.flags & QUALIFIER_NON_READABLE))
        REQUIRE_FOR_VARIABLE(shader, variable, formatless_image_not_enabled, 7955,
                             "%s has no format and is not write-only, and that",
                             shaderStorageImageReadWithoutFormat);
}

static bool is_storage_image(const ShaderType *type) {
    return type->opcode == SpvOpTypeImage && type->image.sampled == 2 &&
           type->image.dim != SpvDimSubpassData && type->image.dim != SpvDimTileImageDataEXT;
}

static bool is_open_ended_block(const ShaderType *type) {
    return type->opcode == SpvOpTypeStruct && type->flags & QUALIFIER_BLOCK && type->count.fixed &&
           type->members[type->count.fixed - 1].type->opcode == SpvOpTypeRuntimeArray;
}

void check_variable_features(DeviceShader *shader, const ShaderVariable *variable) {
    const ShaderType *type = without_arrays(variable->type);
    if (variable->storage_class == SpvStorageClassWorkgroup && variable->has_initializer) {
        REQUIRE_FOR_VARIABLE(shader, variable, workgroup_initializer_not_enabled, 0, "the initializer of %s",
                             shaderZeroInitializeWorkgroupMemory);
    } else if (variable->storage_class == SpvStorageClassUniform && is_open_ended_block(type)) {
        REQUIRE_FOR_VARIABLE(shader, variable, unsized_uniform_array_not_enabled, 0,
                             "the array without a size at the end of %s", shaderUniformBufferUnsizedArray);
    } else if (type->opcode == SpvOpTypeImage && type->image.dim == SpvDimSubpassData) {
        check_input_attachment(shader, variable);
    } else if (is_storage_image(type) && type->image.format == SpvImageFormatUnknown) {
        check_formatless_image(shader, variable);
    }
}

static bool is_storage_resource(const ShaderVariable *variable) {
    if (!variable->type) return false;
    const ShaderType *type = without_arrays(variable->type);
    if (type->opcode != SpvOpTypeStruct) return is_storage_image(type);
    return variable->storage_class == SpvStorageClassStorageBuffer ||
           (variable->storage_class == SpvStorageClassUniform && type->flags & QUALIFIER_BUFFER_BLOCK);
}

static bool is_read_only(const ShaderVariable *variable) {
    if (variable->qualifiers.flags & QUALIFIER_NON_WRITABLE) return true;
    const ShaderType *type = without_arrays(variable->type);
    if (type->opcode != SpvOpTypeStruct) return false;
    EACH (const ShaderMember, member, type->members, type->count.fixed)
        if (!(member->qualifiers.flags & QUALIFIER_NON_WRITABLE)) return false;
    return true;
}

static void check_stage_stores(DeviceShader *shader, uint32_t vuid, Trait feature) {
    if (feature.value) return;
    EACH (const VariableUse, use, shader->entry->uses, shader->entry->use_count) {
        if (!(use->access & ACCESS_USED) || !is_storage_resource(use->variable) ||
            is_read_only(use->variable))
            continue;
        const char *what =
            arena_printf(shader->match->arena, "%s is writable in the %s shader, and that",
                         subject_variable(shader, use->variable), stage_name(shader->stage->kind));
        const char *help = use->access & (ACCESS_WRITTEN | ACCESS_ATOMIC)
                               ? NULL
                               : "the shader only reads it, so declare it read-only";
        require_feature(shader,
                        DEVICE_FAULT(shader, &rule_stage_stores_not_enabled, .vuid = vuid,
                                     .variable = use->variable, .help = help),
                        what, feature);
    }
}

// Of an array, only one element is sure to be written.
static void check_output_resources(DeviceShader *shader) {
    WordMap bindings = {0};
    uint64_t count = 0;
    EACH (const VariableUse, use, shader->entry->uses, shader->entry->use_count) {
        const ShaderVariable *variable = use->variable;
        if (!(use->access & ACCESS_WRITTEN) || !variable->type) continue;
        if (is_storage_resource(variable))
            count += !(*word_map_at(shader->match->arena, &bindings,
                                    pair_key(variable->set, variable->binding) | (uint64_t)1 << 63))++;
        else if (variable->storage_class == SpvStorageClassOutput &&
                 variable->qualifiers.location != ABSENT && variable->index != 1)
            count += !(
                *word_map_at(shader->match->arena, &bindings, pair_key(1, variable->qualifiers.location)))++;
    }
    require_at_most(
        shader, DEVICE_FAULT(shader, &rule_fragment_output_resource_limit),
        "the number of storage buffers, storage images and colour outputs that the fragment shader writes",
        count, LIMIT(shader, maxFragmentCombinedOutputResources));
}

void check_storage_writes(DeviceShader *shader) {
    if (shader->stage->kind == VK_SHADER_STAGE_FRAGMENT_BIT) {
        check_stage_stores(shader, 6340, FEATURE(shader, fragmentStoresAndAtomics));
        if (shader->entry->use_count > shader->limits->maxFragmentCombinedOutputResources)
            check_output_resources(shader);
    } else if (shader->stage->kind & VK_SHADER_STAGE_ALL_GRAPHICS) {
        check_stage_stores(shader, 6341, FEATURE(shader, vertexPipelineStoresAndAtomics));
    }
}

void check_wide_indices(DeviceShader *shader) {
    if (shader->stage->pipeline_flags & VK_PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT ||
        find_execution_mode(shader->entry, SpvExecutionModeShader64BitIndexingEXT))
        return;
    EACH_OPERATION(operation, shader, OPERATION_WIDE_INDEX) {
        uint32_t vuid = 11809;
        const char *what = "the offset of a cooperative vector";
        switch (operation->opcode) {
        case SpvOpArrayLength:
        case SpvOpUntypedArrayLengthKHR: vuid = 11807, what = "the length of an array"; break;
        case SpvOpConstantSizeOfEXT: vuid = 11475, what = "the size of a descriptor"; break;
        case SpvOpCooperativeVectorMatrixMulNV:
        case SpvOpCooperativeVectorMatrixMulAddNV:
            vuid = 11808, what = "the offset of a matrix or bias";
            break;
        default: break;
        }
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_wide_index_not_enabled, .vuid = vuid,
                                  .origin = operation->origin,
                                  .help = "use a 32-bit type, the 64_BIT_INDEXING creation flag, or the mode "
                                          "Shader64BitIndexingEXT"),
                     "%s has 64 bits, but the shader is created without 64-bit indexing", what);
    }
}
