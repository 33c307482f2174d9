#include "layer/messages.h"

#include "base/render.h"
#include "notices_rules.h"

#include <errno.h>
#include <inttypes.h>

enum { NOTICE_MEMORY = 6 << 10 };

static void open_output(Output *output, const char *path) {
    bool is_stream = strcmp(path, "stdout") == 0 || strcmp(path, "stderr") == 0;
    output->file = !is_stream                    ? os_open_for_append(path)
                   : strcmp(path, "stdout") == 0 ? OS_STDOUT
                                                 : OS_STDERR;
    output->path = is_stream ? NULL : path;
}

static void give_up(Messenger *messenger, Output *output) {
    if (!atomic_exchange(&output->has_failed, true))
        report_unwritable(messenger, output == &messenger->log ? "the log" : "the report", output->path);
}

// Once a file has failed, the log goes to standard output and the report goes nowhere.
static void write_output(Messenger *messenger, Output *output, const char *text) {
    if (!atomic_load(&output->has_failed)) {
        if (os_write(output->file, text, strlen(text)) || !output->path) return;
        give_up(messenger, output);
    }
    if (output == &messenger->log) os_write(OS_STDOUT, text, strlen(text));
}

void messenger_open(Messenger *messenger, const Settings *settings) {
    messenger->settings = settings;
    messenger->report.file = OS_NO_FILE;
    open_output(&messenger->log, settings->log_filename ? settings->log_filename : "stdout");
    if (messenger->log.file == OS_NO_FILE) give_up(messenger, &messenger->log);
    if (!settings->report_file) return;
    open_output(&messenger->report, settings->report_file);
    if (messenger->report.file == OS_NO_FILE) give_up(messenger, &messenger->report);
    write_output(messenger, &messenger->report, "{\"event\": \"loaded\"}\n");
}

void messenger_close(Messenger *messenger) {
    if (messenger->log.path && messenger->log.file != OS_NO_FILE) os_close(messenger->log.file);
    if (messenger->report.path && messenger->report.file != OS_NO_FILE) os_close(messenger->report.file);
    callbacks_clear(&messenger->callbacks);
}

// How many times the key has come, this time included. With the table full, a new key is never limited.
static uint32_t count_message(Messenger *messenger, uint32_t key) {
    uint32_t count = 1;
    os_lock(&messenger->lock);
    for (uint32_t probe = 0; probe < COUNTED_ID_LIMIT; probe++) {
        uint32_t slot = (key + probe) % COUNTED_ID_LIMIT;
        if (messenger->sent[slot].count && messenger->sent[slot].key != key) continue;
        messenger->sent[slot].key = key;
        count = messenger->sent[slot].count = saturate((uint64_t)messenger->sent[slot].count + 1);
        break;
    }
    os_unlock(&messenger->lock);
    return count;
}

static const char *as_json(Arena *arena, const Message *message) {
    Text line = {.arena = arena};
    text_append(&line, "{\"event\": \"finding\", ");
    render_finding_json(&line, message->finding, message->umbrella);
    if (message->place) {
        text_append(&line, ", \"place\": ");
        text_append_json_string(&line, message->place);
    }
    text_append(&line, ", \"objects\": [");
    EACH (const VkDebugUtilsObjectNameInfoEXT, object, message->objects, message->object_count) {
        text_printf(&line, "%s{\"type\": %d, \"handle\": \"0x%" PRIx64 "\"",
                    object == message->objects ? "" : ", ", object->objectType, object->objectHandle);
        if (object->pObjectName) {
            text_append(&line, ", \"name\": ");
            text_append_json_string(&line, object->pObjectName);
        }
        text_append(&line, "}");
    }
    text_append(&line, "]}\n");
    return line.bytes;
}

static Text as_text(Arena *arena, const Message *message, bool colour, bool is_last) {
    Text text = {.arena = arena};
    render_finding(&text, message->finding, &(RenderContext){message->umbrella, message->place, colour});
    if (is_last)
        text_append(&text, "  note: this id has reached duplicate_message_limit, and is not shown again\n");
    return text;
}

static bool wants_log(Messenger *messenger) {
    const Settings *settings = messenger->settings;
    if (settings->debug_action & ACTION_LOG) return true;
    return settings->debug_action & ACTION_LOG_WITHOUT_CALLBACK &&
           (settings->log_filename || !callbacks_exist(&messenger->callbacks));
}

static void write_log(Messenger *messenger, Arena *scratch, const Message *message, bool is_last) {
    if (messenger->settings->log_format == LOG_JSON) {
        write_output(messenger, &messenger->log, as_json(scratch, message));
        return;
    }
    Text text = as_text(scratch, message, os_wants_colour(messenger->log.file), is_last);
    text_append(&text, "\n");
    write_output(messenger, &messenger->log, text.bytes);
}

static bool call_back(Messenger *messenger, Arena *scratch, const Message *message, const char *id,
                      bool is_last) {
    if (!callbacks_exist(&messenger->callbacks)) return false;
    Text text = as_text(scratch, message, false, is_last);
    text.bytes[text.length - 1] = '\0';
    VkDebugUtilsMessengerCallbackDataEXT data = {VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
                                                 .pMessageIdName = id,
                                                 .messageIdNumber = (int32_t)message_id_number(id),
                                                 .pMessage = text.bytes,
                                                 .objectCount = message->object_count,
                                                 .pObjects = message->objects};
    return callbacks_call(&messenger->callbacks, message->finding->severity, &data);
}

bool send_message(Messenger *messenger, Arena *scratch, const Message *message) {
    const Settings *settings = messenger->settings;
    const Finding *finding = message->finding;
    const char *id = finding_id(finding, message->umbrella);
    if (is_muted(settings, finding, id)) return false;
    // What is not checked is said once.
    bool is_info = finding->severity == SEVERITY_INFO;
    uint32_t count = count_message(messenger, message_id_number(is_info ? finding->message : id));
    if (is_info && count > 1) return false;

    // The limit is there to spare the reader, so it affects neither the report nor fail_on_error.
    if (messenger->report.file != OS_NO_FILE)
        write_output(messenger, &messenger->report, as_json(scratch, message));
    bool is_withheld = settings->fail_on_error && finding->severity == SEVERITY_ERROR;
    uint32_t limit = settings->enable_message_limit && !is_info ? settings->duplicate_message_limit : 0;
    if (limit && count > limit) return is_withheld;

    if (wants_log(messenger)) write_log(messenger, scratch, message, count == limit);
    is_withheld |= call_back(messenger, scratch, message, id, count == limit);
    if (settings->debug_action & ACTION_BREAK && finding->severity == SEVERITY_ERROR)
        os_break_into_debugger();
    return is_withheld && !is_info;
}

typedef struct Notice {
    Messenger *messenger;
    Finding finding; // its message is made of the rest, if it has none
    const char *what, *path, *cause;
    Arena arena;
} Notice;

static void compose_and_send(void *context) {
    Notice *notice = context;
    Finding *finding = &notice->finding;
    if (notice->path)
        finding->message = arena_printf(&notice->arena, "cannot write %s `%s`: %s", notice->what,
                                        printable(&notice->arena, notice->path), notice->cause);
    else if (notice->what)
        finding->message = arena_printf(&notice->arena, "memory ran out, so Tenon skips %s", notice->what);
    send_message(notice->messenger, &notice->arena, &(Message){finding});
}

static void send_from_the_stack(Notice *notice) {
    _Alignas(8) char memory[NOTICE_MEMORY];
    notice->arena = (Arena){.next = memory, .end = memory + sizeof memory};
    arena_try(&notice->arena, compose_and_send, notice);
    arena_free(&notice->arena);
}

void send_notice(Messenger *messenger, const Finding *finding) {
    send_from_the_stack(&(Notice){messenger, *finding});
}

void report_lack_of_memory(Messenger *messenger, const char *what) {
    Finding finding = findings_classify(&(Findings){0}, &(Finding){.rule = &rule_not_checked_without_memory});
    send_from_the_stack(&(Notice){messenger, finding, what});
}

void report_unwritable(Messenger *messenger, const char *what, const char *path) {
    Finding finding = findings_classify(&(Findings){0}, &(Finding){.rule = &rule_output_unwritable});
    send_from_the_stack(&(Notice){messenger, finding, what, path, strerror(errno)});
}
