#include "shader_val/checks/decorations/targets.h"
#include "decorations_rules.h"

static const char *const target_phrases[] = {
    [ANY_ID] = "an id",
    [NO_ID] = "a member of a struct",
    [NO_TYPE] = "a value, a variable or a member",
    [OBJECT] = "a value",
    [SPEC_SCALAR] = "a scalar specialization constant",
    [STRUCT_TYPE] = "a struct type",
    [STRIDED_TYPE] = "an array or pointer type",
    [DESCRIPTOR_ARRAY] = "an array type that holds descriptors",
    [VARIABLE] = "a variable",
    [MEMORY_OBJECT] = "a variable or a pointer parameter",
    [LINKABLE] = "a function or a global variable",
    [WRAPPING_OPERATION] = "an integer addition, subtraction, multiplication, negation or left shift",
    [FLOAT_CONVERSION] = "an OpFConvert",
    [ROUNDED_OPERATION] = "a conversion, a division or a square root",
    [FLOAT8_CONVERSION] = "a conversion to an 8-bit float",
};

void note_stray_decoration(Module *m, const Decoration *decoration) {
    switch (decoration->kind) {
    case SpvDecorationBlock:
    case SpvDecorationBufferBlock:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
    case SpvDecorationOffset:
    case SpvDecorationBuiltIn:
    case SpvDecorationLocation:
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet: m->is_incomplete = true; break;
    default: break;
    }
}

const char *decorated_name(Module *m, const Decoration *decoration) {
    const char *name = id_name(m, decoration->target);
    if (decoration->member == ABSENT) return name;
    return arena_printf(m->arena, "%s of %s",
                        member_name(m, declared_type(m, decoration->target), decoration->member), name);
}

static COLD bool fail_target(Module *m, const Decoration *decoration, const Rule *rule, const char *wanted) {
    const Id *target = &m->ids[decoration->target];
    const char *found = "";
    if (decoration->member == ABSENT && target->type->kind & KIND_POINTER)
        found = arena_printf(m->arena, ", an %s of type `%s`", opcode_name(target->opcode),
                             type_name(m, target->type));
    else if (decoration->member == ABSENT)
        found = arena_printf(m->arena, ", an %s", opcode_name(target->opcode));
    report(m, AT_OFFSET(decoration->offset, rule), "%s is on %s%s, but belongs on %s",
           decoration_name(decoration->kind), decorated_name(m, decoration), found, wanted);
    return false;
}

static bool is_storage_resource(const Module *m, uint32_t id, bool is_read_only) {
    const Id *target = &m->ids[id];
    uint32_t storage_class = target->type->storage_class;
    const Variable *variable = global_variable(m, id);
    const Type *type = (variable ? variable->type : target->type->element)->innermost;
    if (target->opcode == SpvOpRawAccessChainNV || storage_class == SpvStorageClassTileAttachmentQCOM)
        return true;
    if (storage_class == SpvStorageClassStorageBuffer)
        return target->opcode != SpvOpVariable || is_block(type);
    if (target->opcode == SpvOpBufferPointerEXT) return !is_read_only;
    if (storage_class == SpvStorageClassUniform) return is_block(type);
    if (type->kind == KIND_IMAGE && type->words[OpTypeImage_Sampled] == 2) return true;
    if (storage_class == SpvStorageClassUniformConstant) return type->kind == KIND_TENSOR;
    return is_read_only && target->opcode != SpvOpFunctionParameter && m->version >= SPIRV_VERSION(1, 4) &&
           (storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate);
}

bool check_access_qualifier(Module *m, const Decoration *decoration) {
    bool is_read_only = decoration->kind == SpvDecorationNonWritable;
    return is_storage_resource(m, decoration->target, is_read_only) ||
           fail_target(
               m, decoration, &rule_decoration_target,
               is_read_only
                   ? "a storage image, a tensor, a buffer or, from SPIR-V 1.4, a Private or Function variable"
                   : "a storage image, a tensor or a buffer");
}

bool fail_placement(Module *m, const Decoration *decoration, TargetKind wanted) {
    bool is_for_values = wanted == NO_TYPE || wanted == OBJECT || wanted >= WRAPPING_OPERATION;
    bool is_enforced = !spirv_val_overlooks_grouped(m, decoration) ||
                       spirv_val_checks_grouped_target(decoration, is_for_values);
    if (is_enforced) note_stray_decoration(m, decoration);
    return fail_target(m, decoration,
                       is_enforced ? &rule_decoration_target : &rule_decoration_target_by_specification,
                       target_phrases[wanted]);
}

void report_target_by_specification(Module *m, const Decoration *decoration, TargetKind wanted) {
    fail_target(m, decoration, &rule_decoration_target_by_specification, target_phrases[wanted]);
}

bool check_member_only_decoration(Module *m, const Decoration *decoration) {
    const Type *type = m->ids[decoration->target].declared;
    if (decoration->kind == SpvDecorationOffsetIdEXT)
        return type->holds & HOLDS_DESCRIPTOR || fail_target(m, decoration, &rule_decoration_target,
                                                             "a member of a struct that holds a descriptor");
    if (type->members[decoration->member].type->innermost->kind != KIND_MATRIX)
        fail_target(m, decoration, &rule_decoration_target_by_specification,
                    "a matrix or an array of matrices");
    return true;
}
