// Cooperative matrices against the configurations that the device lists.
#include "interface_match/device/checks.h"
#include "interface_match/device/shader.h"

#include "matrices_rules.h"

enum { SIDE_A, SIDE_B, SIDE_C, SIDE_RESULT, SIDE_COUNT, LISTED_CONFIGURATION_LIMIT = 24 };

typedef struct Matrix {
    uint32_t component, scope, rows, columns, use;
} Matrix;

// Any of the three kinds that drivers list. Sizes are granularities in a flexible one.
typedef struct Configuration {
    uint32_t m, n, k;
    VkComponentTypeKHR types[SIDE_COUNT];
    uint32_t scope, invocations;
    bool saturates, is_flexible;
} Configuration;

typedef struct Configurations {
    ARRAY(Configuration) list;
    bool is_known, is_flexible;
} Configurations;

static bool is_signed_component(uint32_t type) {
    return type >= VK_COMPONENT_TYPE_SINT8_KHR && type <= VK_COMPONENT_TYPE_SINT64_KHR;
}

static uint32_t without_sign(uint32_t type) {
    return is_signed_component(type) ? type + VK_COMPONENT_TYPE_UINT8_KHR - VK_COMPONENT_TYPE_SINT8_KHR
                                     : type;
}

bool same_component_bits(uint32_t first, uint32_t second) {
    return without_sign(first) == without_sign(second);
}

const char *component_name(Arena *arena, uint32_t type) {
    static const char prefix[] = "VK_COMPONENT_TYPE_";
    const char *name = name_of_VkComponentTypeKHR(type);
    if (strncmp(name, prefix, strlen(prefix)) != 0) return name;
    name += strlen(prefix);
    return arena_printf(arena, "%.*s", (int)(strrchr(name, '_') - name), name);
}

static Configurations configurations_for(const DeviceShader *shader, bool is_nv) {
    const Device *device = shader->match->device;
    Arena *arena = shader->match->arena;
    Configurations found = {0};
    if (is_nv) {
        found.is_known = device->cooperative_matrices_nv.items;
        ARRAY_EACH (const VkCooperativeMatrixPropertiesNV, row, device->cooperative_matrices_nv)
            ARRAY_PUSH(arena, found.list,
                       (Configuration){row->MSize,
                                       row->NSize,
                                       row->KSize,
                                       {row->AType, row->BType, row->CType, row->DType},
                                       .scope = row->scope});
        return found;
    }
    found.is_flexible = device->features.cooperativeMatrixFlexibleDimensions;
    // A newer extension may list more of them.
    found.is_known =
        device->cooperative_matrices.items && (!found.is_flexible || device->flexible_matrices.items) &&
        !has_extension_named(device, "VK_EXT_cooperative_matrix_maintenance1") &&
        !(device->unknown_extensions && strstr(device->unknown_extensions, "cooperative_matrix"));
    ARRAY_EACH (const VkCooperativeMatrixPropertiesKHR, row, device->cooperative_matrices)
        ARRAY_PUSH(arena, found.list,
                   (Configuration){row->MSize,
                                   row->NSize,
                                   row->KSize,
                                   {row->AType, row->BType, row->CType, row->ResultType},
                                   .scope = row->scope,
                                   .saturates = row->saturatingAccumulation});
    if (!found.is_flexible) return found;
    ARRAY_EACH (const VkCooperativeMatrixFlexibleDimensionsPropertiesNV, row, device->flexible_matrices)
        ARRAY_PUSH(arena, found.list,
                   (Configuration){row->MGranularity,
                                   row->NGranularity,
                                   row->KGranularity,
                                   {row->AType, row->BType, row->CType, row->ResultType},
                                   row->scope,
                                   row->workgroupInvocations,
                                   row->saturatingAccumulation,
                                   true});
    return found;
}

static bool read_matrix(const DeviceShader *shader, const Operation *operation, uint32_t position,
                        Matrix *matrix) {
    uint32_t values[MATRIX_ARGUMENT_COUNT];
    for (uint32_t i = 0; i < MATRIX_ARGUMENT_COUNT; i++)
        if (!read_argument(shader, operation, position * MATRIX_ARGUMENT_COUNT + i, &values[i])) return false;
    *matrix = (Matrix){values[MATRIX_COMPONENT], values[MATRIX_SCOPE], values[MATRIX_ROWS],
                       values[MATRIX_COLUMNS], values[MATRIX_USE]};
    return true;
}

// Signs are left to the multiplication. An NV matrix has no use, so it may be on any side.
static bool fits_side(const DeviceShader *shader, const Configuration *row, uint32_t side, Matrix matrix) {
    uint32_t rows = side == SIDE_B ? row->k : row->m, columns = side == SIDE_A ? row->k : row->n;
    if (matrix.use != ABSENT && matrix.use != MIN(side, SpvCooperativeMatrixUseMatrixAccumulatorKHR))
        return false;
    if (matrix.scope != row->scope || !same_component_bits(matrix.component, row->types[side])) return false;
    if (!row->is_flexible) return matrix.rows == rows && matrix.columns == columns;
    uint32_t invocations = matrix.scope == SpvScopeWorkgroup ? workgroup_invocations(shader) : 0;
    return round_up(matrix.rows, rows) == matrix.rows &&
           round_up(matrix.columns, columns) == matrix.columns &&
           (!invocations || invocations == row->invocations);
}

static const char *scope_word(uint32_t scope) {
    return scope == SpvScopeSubgroup ? "subgroup" : scope == SpvScopeWorkgroup ? "workgroup" : "other";
}

static const char *list_configurations(Arena *arena, const Configurations *configurations) {
    Text table = {.arena = arena};
    uint32_t count = configurations->list.count;
    text_append(&table, "supported: M x N x K, scope, types of A, B, C and the result\n");
    EACH (const Configuration, row, configurations->list.items, MIN(count, LISTED_CONFIGURATION_LIMIT)) {
        text_printf(&table, "%s%u x %u x %u, %s", row->is_flexible ? "multiples of " : "", row->m, row->n,
                    row->k, scope_word(row->scope));
        if (row->scope == SpvScopeWorkgroup && row->is_flexible)
            text_printf(&table, " of %u", row->invocations);
        EACH (const VkComponentTypeKHR, type, row->types, SIDE_COUNT)
            text_printf(&table, ", %s", component_name(arena, *type));
        text_append(&table, row->saturates ? ", saturating\n" : "\n");
    }
    if (count > LISTED_CONFIGURATION_LIMIT)
        text_printf(&table, "and %u more\n", count - LISTED_CONFIGURATION_LIMIT);
    return text_string(&table);
}

// True if the device has it.
static bool check_type(DeviceShader *shader, const Operation *type, const Configurations *configurations,
                       Matrix matrix) {
    bool is_nv = type->opcode == SpvOpTypeCooperativeMatrixNV;
    if (!is_nv && matrix.scope == SpvScopeWorkgroup &&
        !require_feature(shader,
                         DEVICE_FAULT(shader, &rule_cooperative_matrix_not_supported, .vuid = 10164,
                                      .origin = type->origin),
                         "a cooperative matrix of workgroup scope",
                         FEATURE(shader, cooperativeMatrixWorkgroupScope)))
        return false;
    if (configurations->is_flexible &&
        !require_at_most(shader,
                         DEVICE_FAULT(shader, &rule_cooperative_matrix_not_supported, .vuid = 10167,
                                      .origin = type->origin),
                         "the longer side of a cooperative matrix", MAX(matrix.rows, matrix.columns),
                         PROPERTY(shader, cooperativeMatrixFlexibleDimensionsMaxDimension)))
        return false;
    if (!configurations->is_known) return true;
    ARRAY_EACH (const Configuration, row, configurations->list)
        for (uint32_t side = 0; side < SIDE_COUNT; side++)
            if (fits_side(shader, row, side, matrix)) return true;

    static const char *const uses[] = {"A matrix", "B matrix", "accumulator"};
    Arena *arena = shader->match->arena;
    uint32_t vuid = is_nv ? 6316 : configurations->is_flexible ? 10165 : 10163;
    report_fault(shader->match,
                 DEVICE_FAULT(shader, &rule_cooperative_matrix_not_supported, .vuid = vuid,
                              .origin = type->origin, .detail = list_configurations(arena, configurations)),
                 "the device lists no cooperative %s of %u x %u %s with %s scope",
                 matrix.use < COUNT_OF(uses) ? uses[matrix.use] : "matrix", matrix.rows, matrix.columns,
                 component_name(arena, matrix.component), scope_word(matrix.scope));
    return false;
}

// In a KHR multiplication, flags give the signs.
static uint32_t with_sign(uint32_t type, bool is_signed) {
    type = without_sign(type);
    bool is_integer = type >= VK_COMPONENT_TYPE_UINT8_KHR && type <= VK_COMPONENT_TYPE_UINT64_KHR;
    return is_integer && is_signed ? type - VK_COMPONENT_TYPE_UINT8_KHR + VK_COMPONENT_TYPE_SINT8_KHR : type;
}

static void check_product(DeviceShader *shader, const Operation *product,
                          const Configurations *configurations) {
    bool is_nv = product->opcode == SpvOpCooperativeMatrixMulAddNV;
    uint32_t flags = fixed_argument(product, SIDE_COUNT * MATRIX_ARGUMENT_COUNT);
    bool saturates = flags & SpvCooperativeMatrixOperandsSaturatingAccumulationKHRMask;
    Matrix sides[SIDE_COUNT];
    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        if (!read_matrix(shader, product, side, &sides[side])) return;
        if (!is_nv) sides[side].component = with_sign(sides[side].component, flags >> side & 1);
    }
    ARRAY_EACH (const Configuration, row, configurations->list) {
        bool fits = row->saturates == saturates;
        for (uint32_t side = 0; fits && side < SIDE_COUNT; side++)
            fits = sides[side].component == row->types[side] && fits_side(shader, row, side, sides[side]);
        if (fits) return;
    }
    Arena *arena = shader->match->arena;
    uint32_t vuid = is_nv ? 10059 : configurations->is_flexible ? 10166 : 10060;
    report_fault(
        shader->match,
        DEVICE_FAULT(shader, &rule_cooperative_product_not_supported, .vuid = vuid, .origin = product->origin,
                     .detail = list_configurations(arena, configurations)),
        "the device lists no %smultiply-add of %u x %u x %u with the types %s, %s, %s and %s",
        saturates ? "saturating " : "", sides[SIDE_A].rows, sides[SIDE_B].columns, sides[SIDE_A].columns,
        component_name(arena, sides[SIDE_A].component), component_name(arena, sides[SIDE_B].component),
        component_name(arena, sides[SIDE_C].component), component_name(arena, sides[SIDE_RESULT].component));
}

static const Operation *find_scoped_matrix(const DeviceShader *shader, SpvScope wanted) {
    uint32_t scope;
    EACH_OPERATION(type, shader, OPERATION_MATRIX_TYPE)
    if (type->opcode == SpvOpTypeCooperativeMatrixKHR && read_argument(shader, type, MATRIX_SCOPE, &scope) &&
        scope == wanted)
        return type;
    return NULL;
}

bool has_workgroup_matrix(const DeviceShader *shader) {
    return find_scoped_matrix(shader, SpvScopeWorkgroup);
}

static void check_workgroup_shape(DeviceShader *shader) {
    uint32_t invocations = workgroup_invocations(shader),
             subgroup = subgroup_sizes_of(shader->match->device, shader->stage).least;
    if (!invocations || shader->match->kind == PROGRAM_SHADER_OBJECT) return;
    bool spans_workgroup = has_workgroup_matrix(shader);
    if (!spans_workgroup && !find_scoped_matrix(shader, SpvScopeSubgroup)) return;
    const Fault *fault =
        DEVICE_FAULT(shader, &rule_cooperative_matrix_workgroup_size, .vuid = spans_workgroup ? 10169 : 8987);
    uint32_t width = amount_of(shader->specialization, shader->entry->workgroup_size[0]);
    if (width % subgroup)
        report_fault(shader->match, fault,
                     "the shader uses cooperative matrices, but its workgroup size in x is %u, which is no "
                     "multiple of the subgroup size %u",
                     width, subgroup);
    else if (spans_workgroup && !is_power_of_two(invocations / subgroup))
        report_fault(shader->match, fault,
                     "the shader uses cooperative matrices of workgroup scope, but its %u invocations are no "
                     "power of two times the subgroup size %u",
                     invocations, subgroup);
    else if (spans_workgroup)
        require_at_most(shader, fault, "the number of invocations that share a cooperative matrix",
                        invocations, PROPERTY(shader, cooperativeMatrixWorkgroupScopeMaxWorkgroupSize));
}

static void check_full_subgroups(DeviceShader *shader, const Operation *type) {
    if (shader->stage->requires_full_subgroups || shader->reflection->spirv_version >= SPIRV_VERSION(1, 6))
        return;
    bool is_object = shader->match->kind == PROGRAM_SHADER_OBJECT;
    report_fault(
        shader->match,
        DEVICE_FAULT(
            shader, &rule_cooperative_matrix_needs_full_subgroups, .vuid = 10770 + is_object,
            .origin = type->origin,
            .help = is_object
                        ? "set VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT, or compile for Vulkan 1.3"
                        : "set VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT, or compile for "
                          "Vulkan 1.3"),
        "the shader uses cooperative matrices and is older than SPIR-V 1.6, but does not require "
        "full subgroups");
}

static void check_family(DeviceShader *shader, SpvOp type_opcode, SpvOp product_opcode) {
    const Operation *first = find_operation(&shader->operations, type_opcode);
    if (!first) return;
    bool is_nv = type_opcode == SpvOpTypeCooperativeMatrixNV;
    Trait stages = PROPERTY(shader, cooperativeMatrixSupportedStages);
    if (is_nv) stages.value = shader->properties->cooperativeMatrixSupportedStagesNV;
    if (!require_stage(shader,
                       DEVICE_FAULT(shader, &rule_cooperative_matrix_stage_not_supported,
                                    .vuid = is_nv ? 6322 : 8985, .origin = first->origin),
                       "cooperative matrices", stages))
        return;
    if (!is_nv) {
        check_full_subgroups(shader, first);
        check_workgroup_shape(shader);
    }
    Configurations configurations = configurations_for(shader, is_nv);
    bool has_all_types = true;
    Matrix matrix;
    EACH_OPERATION(type, shader, OPERATION_MATRIX_TYPE)
    if (type->opcode == type_opcode && read_matrix(shader, type, 0, &matrix))
        has_all_types &= check_type(shader, type, &configurations, matrix);
    if (!has_all_types || !configurations.is_known) return;
    EACH_OPERATION(product, shader, OPERATION_MATRIX_PRODUCT)
    if (product->opcode == product_opcode) check_product(shader, product, &configurations);
}

void check_matrix_configurations(DeviceShader *shader) {
    check_family(shader, SpvOpTypeCooperativeMatrixKHR, SpvOpCooperativeMatrixMulAddKHR);
    check_family(shader, SpvOpTypeCooperativeMatrixNV, SpvOpCooperativeMatrixMulAddNV);
}
