// How undefined values spread, and what is known of a value that is one of two.
#include "shader_val/analysis/data_flow/run.h"

History *continue_history(Run *run, Value *value) {
    History history = run->histories.items[value->symbol];
    value->symbol = run->histories.count;
    ARRAY_PUSH(run->arena, run->histories, history);
    return &run->histories.items[value->symbol];
}

Value doubted_value(Run *run, Value value, const Reach *reach) {
    if (!(value.flags & IS_UNSET) || value.flags & (IS_DOUBTFUL | IS_ONE_SIDED)) return value;
    continue_history(run, &value)->decisions = reach->choices;
    value.flags |= IS_DOUBTFUL;
    return value;
}

// The higher, the surer it is that the value is a bug.
static int certainty(const Value *value) {
    if (!(value->flags & IS_UNDEFINED)) return 0;
    return (value->flags & IS_ONE_SIDED  ? 2
            : value->flags & IS_DOUBTFUL ? 4
                                         : 6) +
           (value->flags & IS_SPOILED ? 1 : 0);
}

Value spoiled_value(const Value *a, const Value *b) {
    Value result = certainty(b) > certainty(a) ? *b : *a;
    result.flags = (uint16_t)((result.flags & ~IS_UNSET) | IS_SPOILED);
    return result;
}

static bool is_surely_spoiled(const Value *value) {
    return (value->flags & (IS_SPOILED | IS_DOUBTFUL | IS_ONE_SIDED)) == IS_SPOILED;
}

static Value either_undefined(Run *run, Value a, Value b, uint32_t hash, uint32_t branch,
                              const Reach *reach) {
    if (is_surely_spoiled(&a)) return a;
    if (is_surely_spoiled(&b)) return b;
    if ((a.flags | b.flags) & IS_ONE_SIDED)
        return a.symbol == b.symbol && a.flags == b.flags ? a : vague_value(hash, FROM_ID);
    if (a.flags & IS_UNDEFINED && b.flags & IS_UNDEFINED)
        return b.flags & IS_SPOILED || (b.flags & IS_DOUBTFUL && !(a.flags & IS_SPOILED)) ? b : a;
    Value undefined = a.flags & IS_UNDEFINED ? a : b;
    if (!branch || undefined.flags & IS_DOUBTFUL) return vague_value(hash, FROM_ID);
    History *history = continue_history(run, &undefined);
    history->branch = branch;
    history->decisions = reach->decisions;
    undefined.flags |= IS_ONE_SIDED;
    return undefined;
}

Value either_value(Run *run, Value a, Value b, uint32_t hash, uint32_t branch, const Reach *reach) {
    uint32_t flags = a.flags | b.flags;
    if (flags & IS_UNDEFINED) return either_undefined(run, a, b, hash, branch, reach);
    if (a.bits != b.bits || a.symbol != b.symbol)
        return (Value){.symbol = mix_words(pair_key(hash_value(&a), hash_value(&b)), hash),
                       .flags = (uint16_t)(flags & ~FROM_WORKGROUP)};
    a.flags = (uint16_t)flags;
    return a;
}
