#include "layer/delivery.h"

#include "interface_match/stage.h"
#include "notices_rules.h"

enum { NAME_LIMIT = 512, OBJECT_LIMIT = 16, SHARING_LIMIT = 32, PLACE_LIMIT = 4096 };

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
    if (object->name) return shortened(check->arena, object->name, NAME_LIMIT);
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
        if (name && object->stages && !message->shader) message->shader = printable(check->arena, name);
        if (name)
            text_printf(place, ", %s%s%s \"%s\"",
                        object->stages ? stage_names(check->arena, object->stages) : "",
                        object->stages ? " " : "", object->noun ? object->noun : object_noun(object->type),
                        printable(check->arena, name));
        if (object->label) text_printf(place, ", label \"%s\"", printable(check->arena, object->label));
    }
    if (message->object_count) return;
    objects[message->object_count++] =
        (VkDebugUtilsObjectNameInfoEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                        VK_OBJECT_TYPE_DEVICE, (uintptr_t)check->device->handle};
}

static Message message_for(Check *check, const Report *report, const Finding *finding) {
    Message message = {.finding = finding,
                       .code_hash = finding->code_hash ? finding->code_hash : report->code_hash,
                       .repeat_key = report->repeat_key,
                       .stops_checks = report->findings.is_cut_short && finding->severity == SEVERITY_ERROR};
    Text place = {.arena = check->arena};
    text_append(&place, check->command);
    if (check->element != ABSENT) text_printf(&place, ", pCreateInfos[%u]", check->element);
    if (report->part) text_printf(&place, ", %s", report->part);
    if (report->stages) text_printf(&place, ", %s stage", stage_names(check->arena, report->stages));
    VkShaderStageFlags stages = finding->stages ? finding->stages : report->stages;
    add_objects(check, stages, &message, &place);
    if (!message.shader && stages)
        message.shader = arena_printf(check->arena, "%s stage", stage_names(check->arena, stages));
    message.place = shortened(check->arena, place.bytes, PLACE_LIMIT);
    return message;
}

static void append_further_finding(Text *detail, const Finding *finding) {
    text_printf(detail, "also: %s [%s]\n", finding->message, finding->rule->name);
    if (finding->source.file)
        text_printf(detail, "  --> %s:%u\n", finding->source.file, finding->source.line);
    if (finding->instruction)
        text_printf(detail, "  at word %u: %s\n", finding->word_offset, finding->instruction);
}

typedef struct Pending {
    Message message;
    Showing showing;
} Pending;

// Puts the others of the first one's id in its detail, and shows them no more on their own.
static void merge_by_id(Arena *arena, Pending *pending, uint32_t count) {
    Finding *merged = ARENA_COPY(arena, pending->message.finding, 1);
    Text detail = {.arena = arena};
    if (merged->detail) text_append(&detail, merged->detail);
    uint32_t further_count = 0;
    EACH (Pending, other, pending + 1, count - 1) {
        const Finding *finding = other->message.finding;
        if (other->showing == SHOW_NOT || finding->severity != merged->severity ||
            strcmp(finding->id, merged->id) != 0)
            continue;
        if (further_count++ < SHARING_LIMIT) append_further_finding(&detail, finding);
        other->showing = SHOW_NOT;
    }
    if (further_count > SHARING_LIMIT)
        text_printf(&detail, "and %u more, which `tenon validate` lists\n", further_count - SHARING_LIMIT);
    merged->detail = detail.bytes;
    pending->message.finding = merged;
}

bool deliver_report(Check *check, const Report *report) {
    Messenger *messenger = &check->device->instance->messenger;
    Findings notes = {.arena = check->arena};
    if (report->findings.dropped_count)
        findings_add(&notes, &(Finding){.rule = &rule_findings_not_shown},
                     "findings past the first %d are not shown", FINDINGS_LIMIT);
    uint32_t own_count = report->findings.list.count, count = own_count + notes.list.count;
    Pending *pending = ARENA_NEW(check->arena, Pending, count);
    bool is_withheld = false;
    // Each is recorded on its own, so that filters, limits and summaries see through a shared message.
    for (uint32_t i = 0; i < count; i++) {
        pending[i].message =
            message_for(check, report, i < own_count ? report->findings.list.items[i] : *notes.list.items);
        pending[i].showing = record_message(messenger, check->arena, &pending[i].message, &is_withheld);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (pending[i].showing == SHOW_NOT) continue;
        if (report->findings.general_vuid) merge_by_id(check->arena, pending + i, count - i);
        show_message(messenger, check->arena, &pending[i].message, pending[i].showing, &is_withheld);
    }
    if (report->repeat_key) expect_repeats(messenger, report->repeat_key, is_withheld);
    return is_withheld;
}
