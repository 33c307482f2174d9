#include "interface_match/resources/resources.h"

#include "interface_match/passed_checks.h"
#include "interface_match/resources/parts.h"

void check_resources(const Match *match, const Stage *stages, uint32_t count, const PipelineLayout *layout) {
    if (!layout) return;
    check_descriptor_buffer_use(match, stages, count, layout);
    EACH (const Stage, stage, stages, count) {
        uint64_t key = joined_keys(joined_keys(PASS_OF_RESOURCES, layout->key), stage->key);
        if (!stage->entry || has_passed(match, key)) continue;
        check_descriptors(match, stage, layout);
        check_push_constants(match, stage, layout);
        note_pass(match, key);
    }
}
