// Memory semantics: an order, the storage classes that it applies to, and some flags.
#include "shader_val/checks/synchronization/scopes.h"
#include "shader_val/module/constants.h"
#include "synchronization_rules.h"

enum {
    ACQUIRES = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask,
    RELEASES = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask,
    SEQUENTIAL = SpvMemorySemanticsSequentiallyConsistentMask,
    ORDERS = ACQUIRES | RELEASES | SEQUENTIAL,
    VULKAN_STORAGE = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
                     SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
    MAKES_AVAILABLE = SpvMemorySemanticsMakeAvailableMask,
    MAKES_VISIBLE = SpvMemorySemanticsMakeVisibleMask,
    VOLATILE = SpvMemorySemanticsVolatileMask,
    OF_VULKAN_MODEL = SpvMemorySemanticsOutputMemoryMask | MAKES_AVAILABLE | MAKES_VISIBLE | VOLATILE,
};

typedef struct Fault {
    const Rule *rule; // NULL if there is none
    uint32_t vuid_number;
    const char *reason;
} Fault;

static const char *semantics_text(Module *m, uint32_t semantics) {
    Text text = {.arena = m->arena};
    if (!(semantics & ORDERS)) text_append(&text, "Relaxed");
    for (uint32_t bits = semantics; bits; bits &= bits - 1) {
        const Token *token = find_enumerant(OPERAND_MemorySemantics, bits & -bits);
        if (!token) continue;
        text_separate(&text, "|");
        text_append(&text, token->name);
    }
    return text_string(&text);
}

static bool has_vulkan_orders(const Module *m) {
    return m->is_vulkan || m->memory_model == SpvMemoryModelVulkan;
}

static Fault order_fault(const Module *m, uint32_t opcode, uint32_t order) {
    const Rule *rule = &rule_memory_order;
    if (order & (order - 1))
        return (Fault){rule, 10865, "there can be one order only; AcquireRelease does both"};
    if (order == SEQUENTIAL && has_vulkan_orders(m))
        return (Fault){rule, 10866, "the strongest order of Vulkan is AcquireRelease"};
    if (opcode == SpvOpAtomicStore && order & ACQUIRES) return (Fault){rule, 10867, "a store cannot acquire"};
    if (opcode == SpvOpAtomicLoad && order & RELEASES) return (Fault){rule, 10868, "a load cannot release"};
    if (opcode == SpvOpControlBarrierArriveINTEL && order & ACQUIRES && m->is_vulkan)
        return (Fault){rule, 13556, "arriving at a barrier cannot acquire"};
    if (opcode == SpvOpControlBarrierWaitINTEL && order & RELEASES && m->is_vulkan)
        return (Fault){rule, 13557, "waiting at a barrier cannot release"};
    if (opcode == SpvOpMemoryBarrier && !order && has_vulkan_orders(m))
        return (Fault){rule, 10869, "a memory barrier must acquire or release"};
    return (Fault){0};
}

static Fault flag_fault(const Module *m, uint32_t opcode, uint32_t semantics) {
    const Rule *rule = &rule_memory_semantics;
    if (has_vulkan_orders(m) && semantics & ORDERS && !(semantics & VULKAN_STORAGE))
        return (Fault){rule, 10870,
                       "an order needs UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory"};
    if (has_vulkan_orders(m) && semantics & VULKAN_STORAGE && !(semantics & ORDERS))
        return (Fault){rule, 10871, "a storage class needs Acquire, Release or AcquireRelease"};
    if (semantics & MAKES_AVAILABLE && !(semantics & RELEASES))
        return (Fault){rule, 10872, "MakeAvailable needs Release or AcquireRelease"};
    if (semantics & MAKES_VISIBLE && !(semantics & ACQUIRES))
        return (Fault){rule, 10873, "MakeVisible needs Acquire or AcquireRelease"};
    if (semantics & VOLATILE && !(opcode_info(opcode)->flags & OPCODE_IS_ATOMIC))
        return (Fault){rule, 13551, "Volatile is for atomics only"};
    return (Fault){0};
}

// `equal` is ABSENT if it is not known.
static Fault unequal_fault(const Module *m, uint32_t unequal, uint32_t equal) {
    const Rule *rule = &rule_unequal_semantics;
    if (unequal & RELEASES)
        return (Fault){rule, 10875, "a failed exchange stores nothing, so it cannot release"};
    if (equal == ABSENT) return (Fault){0};
    if ((unequal & SEQUENTIAL && !(equal & SEQUENTIAL)) || (unequal & ACQUIRES && !(equal & ORDERS)))
        return (Fault){rule, 10876, "its order must not be stronger than that of Equal"};
    if (has_vulkan_orders(m) && unequal & ~equal & VULKAN_STORAGE)
        return (Fault){rule, 10877, "it must have no storage class that Equal lacks"};
    if (unequal & ~equal & MAKES_VISIBLE) return (Fault){rule, 10878, "MakeVisible needs the same in Equal"};
    if ((unequal ^ equal) & VOLATILE) return (Fault){rule, 10879, "it must be Volatile exactly if Equal is"};
    return (Fault){0};
}

static void check_capabilities(Module *m, const Instruction *instruction, uint32_t semantics) {
    if (semantics & SpvMemorySemanticsUniformMemoryMask)
        require_ordering_capability(m, instruction, "UniformMemory", CAP_Shader);
    uint32_t bits = semantics & OF_VULKAN_MODEL;
    if (bits)
        require_ordering_capability(m, instruction, enumerant_name(OPERAND_MemorySemantics, bits & -bits),
                                    CAP_VulkanMemoryModel);
}

static bool has_invocation_scope(const Module *m, const Instruction *instruction, uint32_t word) {
    uint64_t scope;
    return judged_value(m, instruction->words[word], &scope) && scope == SpvScopeInvocation;
}

// `semantics` holds those of the previous operand, and takes these if they are known and sound.
static bool check_semantics(Module *m, const Instruction *instruction, uint32_t scope_word, uint32_t word,
                            uint32_t *semantics) {
    uint32_t value;
    if (!read_ordering_operand(m, instruction, word, &value)) return false;
    if (value == ABSENT) return true;
    check_capabilities(m, instruction, value);
    Fault fault = order_fault(m, instruction->opcode, value & ORDERS);
    if (!fault.rule) fault = flag_fault(m, instruction->opcode, value);
    if (!fault.rule && word == scope_word + 2) fault = unequal_fault(m, value, *semantics);
    if (!fault.rule && has_vulkan_orders(m) && value & ORDERS &&
        has_invocation_scope(m, instruction, scope_word))
        fault = (Fault){&rule_memory_order, 4641, "the Invocation scope allows Relaxed only"};
    if (fault.rule)
        return report(m, AT(instruction, fault.rule, .vuid = fault.vuid_number), "%s of %s is %s, but %s",
                      operand_name(m, instruction, word), instruction_name(m, instruction),
                      semantics_text(m, value), fault.reason);
    *semantics = value;
    return true;
}

bool check_memory_ordering(Module *m, const Instruction *instruction, uint32_t word) {
    bool has_sound_scope = check_memory_scope(m, instruction, word);
    uint32_t semantics = ABSENT;
    if (!check_semantics(m, instruction, word, word + 1, &semantics)) return false;
    bool has_unequal = instruction->opcode == SpvOpAtomicCompareExchange ||
                       instruction->opcode == SpvOpAtomicCompareExchangeWeak;
    return (!has_unequal || check_semantics(m, instruction, word, word + 2, &semantics)) && has_sound_scope;
}
