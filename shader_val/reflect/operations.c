#include "shader_val/reflect/operations.h"

OperationList entry_operations(Arena *arena, const EntryPoint *entry) {
    OperationList list = {0};
    const ModuleOperations *module = entry->operations ? entry->operations->module : NULL;
    if (!module || !module->operation_count) return list;

    bool *is_reached = ARENA_NEW(arena, bool, module->group_count);
    uint32_t *reached = ARENA_RAW(arena, uint32_t, module->group_count);
    uint32_t count = 0;
    reached[count++] = 0;
    if (entry->operations->group) reached[count++] = entry->operations->group;
    is_reached[0] = is_reached[entry->operations->group] = true;
    for (uint32_t i = 0; i < count; i++) {
        const OperationGroup *group = &module->groups[reached[i]];
        EACH (const Operation, operation, module->operations + group->first_operation, group->operation_count)
            ARRAY_PUSH(arena, list, operation);
        EACH (const uint32_t, callee, module->callees + group->first_callee, group->callee_count) {
            if (!is_reached[*callee]) reached[count++] = *callee;
            is_reached[*callee] = true;
        }
    }
    return list;
}

const Operation *find_operation(const OperationList *list, SpvOp opcode) {
    ARRAY_EACH (const Operation *const, operation, *list)
        if ((*operation)->opcode == opcode) return *operation;
    return NULL;
}

uint32_t output_stream(const EntryPoint *entry, const ShaderVariable *variable, uint32_t member) {
    const ModuleOperations *module = entry->operations ? entry->operations->module : NULL;
    if (!module || !module->operation_count) return 0;
    EACH (const Operation, output, module->operations, module->groups[0].operation_count) {
        if (output->kind != OPERATION_CAPTURED_OUTPUT || output->variable != variable) continue;
        uint32_t own_member = output->arguments[CAPTURE_MEMBER].fixed;
        if (own_member == member || own_member == ABSENT || member == ABSENT)
            return output->arguments[CAPTURE_STREAM].fixed;
    }
    return 0;
}

bool repacks_invocations(SpvOp opcode) {
    switch (opcode) {
    case SpvOpTraceRayKHR:
    case SpvOpTraceRayMotionNV:
    case SpvOpReorderThreadWithHintNV:
    case SpvOpReorderThreadWithHitObjectNV:
    case SpvOpReorderThreadWithHintEXT:
    case SpvOpReorderThreadWithHitObjectEXT:
    case SpvOpHitObjectTraceRayEXT:
    case SpvOpHitObjectTraceRayMotionEXT:
    case SpvOpHitObjectReorderExecuteShaderEXT:
    case SpvOpHitObjectTraceReorderExecuteEXT:
    case SpvOpHitObjectTraceMotionReorderExecuteEXT:
    case SpvOpReportIntersectionKHR:
    case SpvOpExecuteCallableKHR: return true;
    default: return false;
    }
}
