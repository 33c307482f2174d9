#include "interface_match/device/checks.h"

#include "interface_match/device/subjects.h"

void check_module_against_device(const Match *match, const Reflection *reflection) {
    check_capabilities(match, reflection);
}

void check_stage_against_device(const Match *match, const Stage *stage) {
    (void)match, (void)stage;
}

void check_stages_against_device(const Match *match, const Stage *stages, uint32_t count) {
    (void)match, (void)stages, (void)count;
}
