// The workgroup size, from whichever of its three sources decides it.
#include "execution_modes_rules.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/constants.h"

#include <inttypes.h>

// False if a dimension is not known yet; it is then tested with each pipeline's value.
static bool read_size_ids(Module *m, uint32_t offset, uint64_t size[3]) {
    Instruction instruction = instruction_at(m, offset);
    bool is_known = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t id = instruction.words[ModeLocalSizeId_XSize + axis];
        if (constant_value(m, id, &size[axis])) continue;
        is_known = false;
        if (!is_poisoned(m, id))
            require_constant(m, &instruction, id,
                             (ConstantRule){.rule = &rule_workgroup_size_zero,
                                            .what = "a dimension of the workgroup",
                                            .least = 1,
                                            .most = UINT64_MAX});
    }
    return is_known;
}

// Returns the offset of the instruction that fixes the size, or 0.
static uint32_t read_size(Module *m, const Interface *io, uint64_t size[3]) {
    uint32_t constant = m->workgroup_size, offset = io->modes[MODE_LOCAL_SIZE];
    if (constant) {
        const Id *id = &m->ids[constant];
        bool is_composite = id->opcode == SpvOpConstantComposite || id->opcode == SpvOpSpecConstantComposite;
        if (!is_composite || is_poisoned(m, constant) || word_count_of(words_of(m, constant)) != 6) return 0;
        return read_size_ids(m, id->offset, size) ? id->offset : 0;
    }
    if (offset) {
        for (uint32_t axis = 0; axis < 3; axis++) size[axis] = m->words[offset + 3 + axis];
        return offset;
    }
    offset = io->modes[MODE_LOCAL_SIZE_ID];
    return offset && read_size_ids(m, offset, size) ? offset : 0;
}

static const char *size_text(Module *m, const uint64_t size[3]) {
    return arena_printf(m->arena, "%" PRIu64 " x %" PRIu64 " x %" PRIu64, size[0], size[1], size[2]);
}

void check_workgroup_size(Module *m, const Interface *io) {
    uint64_t size[3];
    uint32_t offset = read_size(m, io, size);
    uint32_t quads = io->modes[MODE_QUAD_DERIVATIVES], linear = io->modes[MODE_LINEAR_DERIVATIVES];
    if (!offset && (quads || linear)) validate_again_when_specialized(m);
    if (!offset) return;
    if (!size[0] || !size[1] || !size[2]) {
        if (m->specialized || opcode_of(m->words + offset) != SpvOpSpecConstantComposite)
            report(m, AT_OFFSET(offset, &rule_workgroup_size_zero, .once = true),
                   "the workgroup is %s, which is empty", size_text(m, size));
    } else if (quads && (size[0] | size[1]) % 2) {
        report(m, AT_OFFSET(quads, &rule_derivative_group_size, .vuid = 10151, .once = true),
               "the workgroup is %s, but DerivativeGroupQuadsKHR needs an even width and height",
               size_text(m, size));
    } else if (linear && size[0] * size[1] * size[2] % 4) {
        report(m, AT_OFFSET(linear, &rule_derivative_group_size, .vuid = 10152, .once = true),
               "the workgroup is %s, but DerivativeGroupLinearKHR needs a multiple of 4 invocations",
               size_text(m, size));
    }
}
