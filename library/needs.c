#include "interface_match/device/needs.h"
#include "library/objects.h"

_Static_assert((int)TENON_CHOICE_VERSION == ENABLER_VERSION &&
                   (int)TENON_CHOICE_EXTENSION == ENABLER_EXTENSION &&
                   (int)TENON_CHOICE_FEATURE == ENABLER_FEATURE &&
                   (int)TENON_CHOICE_PROPERTY == ENABLER_PROPERTY,
               "public values are passed through");

struct TenonNeed {
    DeviceNeed need;
};

void describe_needs(TenonResult *result, Arena *keep, Arena *scratch, const void *code, size_t size,
                    const Reflection *reflection) {
    DeviceNeeds needs = gather_device_needs(scratch, keep, code, size, reflection);
    TenonNeed *kept = ARENA_NEW(keep, TenonNeed, needs.list.count);
    ARRAY_EACH (const DeviceNeed, need, needs.list) kept[result->need_count++].need = *need;
    result->needs = kept;
}

size_t tenon_result_need_count(const TenonResult *result) {
    return result->need_count;
}

const TenonNeed *tenon_result_need(const TenonResult *result, size_t index) {
    return index < result->need_count ? &result->needs[index] : NULL;
}

const char *tenon_need_reason(const TenonNeed *need) {
    return need->need.reason;
}

size_t tenon_need_choice_count(const TenonNeed *need) {
    return need->need.choice_count;
}

const char *tenon_need_choice(const TenonNeed *need, size_t index, TenonChoiceKind *kind) {
    if (index >= need->need.choice_count) return NULL;
    if (kind) *kind = (TenonChoiceKind)need->need.choices[index].kind;
    return need->need.choices[index].name;
}
