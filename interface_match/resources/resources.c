#include "interface_match/resources/resources.h"

#include "interface_match/layout/checks.h"
#include "interface_match/resources/subjects.h"

void check_resources(const Match *match, const Stage *stages, uint32_t count, const PipelineLayout *layout) {
    if (!layout) return;
    check_descriptor_buffer_use(match, stages, count, layout);
    EACH (const Stage, stage, stages, count) {
        if (!stage->entry) continue;
        check_descriptors(match, stage, layout);
        check_push_constants(match, stage, layout);
    }
}
