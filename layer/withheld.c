#include "layer/withheld.h"

#include "graphics_layouts_rules.h"
#include "notices_rules.h"
#include "pipeline_layout_rules.h"
#include "stage_info_rules.h"

// LayerDevice.withheld_kinds has a bit for each row.
static const struct FollowOn {
    VkObjectType type;
    const char *noun;
    const Rule *rule;
} follow_ons[] = {
    {VK_OBJECT_TYPE_SHADER_MODULE, "shader module", &rule_stage_has_no_code},
    {VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, "set layout", &rule_null_set_layout},
    {VK_OBJECT_TYPE_PIPELINE_LAYOUT, "pipeline layout", &rule_pipeline_needs_layout},
    {VK_OBJECT_TYPE_PIPELINE_LAYOUT, "pipeline layout", &rule_graphics_layout_missing},
};

void note_withheld(LayerDevice *device, VkObjectType type) {
    for (uint32_t row = 0; row < COUNT_OF(follow_ons); row++)
        if (follow_ons[row].type == type) atomic_fetch_or(&device->withheld_kinds, 1U << row);
}

static bool is_of_rule(const void *rule, const Finding *finding) {
    return finding->rule == rule;
}

bool drop_follow_on_findings(const LayerDevice *device, Findings *findings) {
    uint32_t kinds = atomic_load(&device->withheld_kinds);
    bool has_dropped = false;
    for (uint32_t row = 0; row < COUNT_OF(follow_ons); row++) {
        uint32_t count = findings->list.count;
        if (kinds >> row & 1) findings_remove_if(findings, 0, is_of_rule, follow_ons[row].rule);
        if (findings->list.count == count) continue;
        has_dropped = true;
        findings_add(
            findings, &(Finding){.rule = &rule_withheld_after_earlier_call},
            "a %s is VK_NULL_HANDLE after the creation of one was withheld, so this call is withheld too",
            follow_ons[row].noun);
    }
    return has_dropped;
}
