#include "layer/delivery.h"

#include "interface_match/stage.h"
#include "notices_rules.h"

enum { NAME_LIMIT = 512, OBJECT_LIMIT = 16, SHARING_LIMIT = 32 };

static const char *object_noun(VkObjectType type) {
    switch (type) {
    case VK_OBJECT_TYPE_SHADER_MODULE: return "module";
    case VK_OBJECT_TYPE_PIPELINE_LAYOUT: return "layout";
    case VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT: return "set layout";
    case VK_OBJECT_TYPE_RENDER_PASS: return "render pass";
    case VK_OBJECT_TYPE_PIPELINE: return "library";
    case VK_OBJECT_TYPE_SAMPLER: return "sampler";
    default: return "object";
    }
}

static const char *object_name(Check *check, const CheckedObject *object) {
    char name[NAME_LIMIT];
    if (object->name) return object->name;
    return tracker_copy_name(&check->device->tracker, object->type, object->handle, name, sizeof name)
               ? arena_string(check->arena, name)
               : NULL;
}

static bool is_listed(const Message *message, const CheckedObject *object) {
    EACH (const VkDebugUtilsObjectNameInfoEXT, listed, message->objects, message->object_count)
        if (object->handle && listed->objectHandle == object->handle && listed->objectType == object->type)
            return true;
    return false;
}

// Lists the objects that the finding concerns, and adds those with names to the place.
static void add_objects(Check *check, VkShaderStageFlags stages, Message *message, Text *place) {
    VkDebugUtilsObjectNameInfoEXT *objects =
        ARENA_NEW(check->arena, VkDebugUtilsObjectNameInfoEXT, OBJECT_LIMIT);
    message->objects = objects;
    ARRAY_EACH (const CheckedObject, object, check->objects) {
        if (message->object_count == OBJECT_LIMIT) break;
        if ((stages && object->stages && !(stages & object->stages)) || is_listed(message, object)) continue;
        const char *name = object_name(check, object);
        objects[message->object_count++] = (VkDebugUtilsObjectNameInfoEXT){
            VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL, object->type, object->handle, name};
        if (!name) continue;
        text_printf(place, ", %s%s%s \"%s\"", object->stages ? stage_names(check->arena, object->stages) : "",
                    object->stages ? " " : "", object_noun(object->type), printable(check->arena, name));
    }
    if (message->object_count) return;
    objects[message->object_count++] =
        (VkDebugUtilsObjectNameInfoEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                        VK_OBJECT_TYPE_DEVICE, (uintptr_t)check->device->handle};
}

static bool deliver(Check *check, const Report *report, const Finding *finding) {
    Message message = {finding, report->umbrella};
    Text place = {.arena = check->arena};
    text_append(&place, check->command);
    if (check->element != ABSENT) text_printf(&place, ", pCreateInfos[%u]", check->element);
    if (report->part) text_printf(&place, ", %s", report->part);
    if (report->stages) text_printf(&place, ", %s stage", stage_names(check->arena, report->stages));
    add_objects(check, finding->stages ? finding->stages : report->stages, &message, &place);
    message.place = place.bytes;
    return send_message(&check->device->instance->messenger, check->arena, &message);
}

static void append_further_finding(Text *detail, const Finding *finding) {
    text_printf(detail, "also: %s [%s]\n", finding->message, finding->rule->name);
    if (finding->source.file)
        text_printf(detail, "  --> %s:%u\n", finding->source.file, finding->source.line);
    if (finding->instruction)
        text_printf(detail, "  at word %u: %s\n", finding->word_offset, finding->instruction);
}

// The first of `pending`, with the others of its id in its detail. Those become NULL.
static Finding merge_by_id(Arena *arena, const Finding **pending, uint32_t count, const char *umbrella) {
    Finding merged = *pending[0];
    Text detail = {.arena = arena};
    if (merged.detail) text_append(&detail, merged.detail);
    uint32_t further_count = 0;
    EACH (const Finding *, other, pending + 1, count - 1) {
        if (!*other || (*other)->severity != merged.severity ||
            strcmp(finding_id(*other, umbrella), finding_id(&merged, umbrella)) != 0)
            continue;
        if (further_count++ < SHARING_LIMIT) append_further_finding(&detail, *other);
        *other = NULL;
    }
    if (further_count > SHARING_LIMIT)
        text_printf(&detail, "and %u more, which `tenon validate` lists\n", further_count - SHARING_LIMIT);
    merged.detail = detail.bytes;
    return merged;
}

bool deliver_report(Check *check, const Report *report) {
    // Muted before they are merged, so that a filter can take one rule out of a shared message.
    ARRAY(const Finding *) pending = {0};
    ARRAY_EACH (const Finding *const, finding, report->findings.list)
        if (!is_muted(&check->device->instance->settings, *finding, finding_id(*finding, report->umbrella)))
            ARRAY_PUSH(check->arena, pending, *finding);
    bool is_withheld = false;
    for (uint32_t i = 0; i < pending.count; i++) {
        if (!pending.items[i]) continue;
        Finding finding = report->umbrella ? merge_by_id(check->arena, pending.items + i, pending.count - i,
                                                         report->umbrella)
                                           : *pending.items[i];
        is_withheld |= deliver(check, report, &finding);
    }
    if (report->findings.dropped_count) {
        Findings notes = {.arena = check->arena};
        deliver(check, report,
                findings_add(&notes, &(Finding){.rule = &rule_findings_not_shown},
                             "findings past the first %d are not shown", FINDINGS_LIMIT));
    }
    return is_withheld;
}
