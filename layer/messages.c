#include "layer/messages.h"

#include "base/render.h"
#include "notices_rules.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

enum { NOTICE_MEMORY = 8 << 10 };

static void give_up(Messenger *messenger, Output *output) {
    if (output->path && !atomic_exchange(&output->has_failed, true))
        report_unwritable(messenger, output == &messenger->log ? "the log" : "the report", output->path);
}

static bool open_output(Output *output, const char *path) {
    if (strcmp(path, "stdout") == 0) return os_log_open_stream(&output->log, OS_STDOUT);
    if (strcmp(path, "stderr") == 0) return os_log_open_stream(&output->log, OS_STDERR);
    output->path = path;
    return os_log_open(&output->log, path);
}

// Once a file has failed, the log goes to standard output and the report goes nowhere.
static void write_output(Messenger *messenger, Output *output, const char *text) {
    if (!atomic_load(&output->has_failed)) {
        if (os_log_write(&output->log, text, strlen(text))) return;
        give_up(messenger, output);
    }
    if (output == &messenger->log) os_log_write(&messenger->fallback, text, strlen(text));
}

static bool has_report(const Messenger *messenger) {
    return messenger->settings->report_file || messenger->settings->run.address;
}

static void write_report(Messenger *messenger, const char *line) {
    const Settings *settings = messenger->settings;
    if (settings->run.address && !os_send_to_supervisor(settings->run.address, line, strlen(line)) &&
        !atomic_exchange(&messenger->has_lost_run, true))
        report_unwritable(messenger, "the report for", "tenon run");
    if (settings->report_file) write_output(messenger, &messenger->report, line);
}

void messenger_open(Messenger *messenger, const Settings *settings) {
    messenger->settings = settings;
    messenger->salt = (uint64_t)os_process_id() << 40 ^ (uint64_t)(os_seconds() * 1e9);
    // Both are opened before either is reported, as a notice about one goes to the other.
    bool has_failed_report = settings->report_file && !open_output(&messenger->report, settings->report_file);
    int report_cause = errno;
    bool has_failed_log =
        !open_output(&messenger->log, settings->log_filename ? settings->log_filename : "stdout");
    int log_cause = errno;
    if (messenger->log.path) os_log_open_stream(&messenger->fallback, OS_STDOUT);
    errno = report_cause;
    if (has_failed_report) give_up(messenger, &messenger->report);
    errno = log_cause;
    if (has_failed_log) give_up(messenger, &messenger->log);
    write_report(messenger, "{\"event\": \"loaded\"}\n");
}

static void tell_repeats(void *context, uint64_t key, uint64_t count) {
    Messenger *messenger = context;
    char line[128];
    snprintf(line, sizeof line,
             "{\"event\": \"repeats\", \"series\": \"%016" PRIx64 "\", \"count\": %" PRIu64 "}\n",
             key ^ messenger->salt, count);
    write_report(messenger, line);
}

void messenger_close(Messenger *messenger) {
    repeats_clear(&messenger->recurring, tell_repeats, messenger);
    repeats_clear(&messenger->faults, NULL, NULL);
    os_log_close(&messenger->log.log);
    os_log_close(&messenger->report.log);
    os_log_close(&messenger->fallback);
    callbacks_clear(&messenger->callbacks);
}

static uint32_t repeat_limit(const Settings *settings) {
    return settings->enable_message_limit ? settings->duplicate_message_limit : 0;
}

bool count_repeat(Messenger *messenger, uint64_t key, bool *is_withheld) {
    uint64_t untold_count = 0;
    if (!repeats_recur(&messenger->recurring, key, is_withheld, &untold_count)) return false;
    if (untold_count && has_report(messenger)) tell_repeats(messenger, key, untold_count);
    return true;
}

void expect_repeats(Messenger *messenger, uint64_t key, bool is_withheld) {
    if (repeat_limit(messenger->settings)) repeats_enter(&messenger->recurring, key, is_withheld);
}

// The same for each time that the application repeats a fault, whatever its handles. A source line names the
// fault in every variant of a shader; without one, only the code can tell shaders apart.
static uint64_t fault_key(const Message *message) {
    const Finding *finding = message->finding;
    uint64_t key = finding->source.line;
    if (!finding->source.file && finding->severity != SEVERITY_INFO)
        key = message->code_hash + finding->word_offset;
    const char *const parts[] = {finding->rule->name, finding->id,          finding->message,
                                 finding->subject,    finding->source.file, finding->source.text,
                                 finding->detail};
    EACH (const char *const, part, parts, COUNT_OF(parts))
        if (*part) key = XXH3_64bits_withSeed(*part, strlen(*part), key);
    return key;
}

static void append_objects(Text *line, const Message *message) {
    text_append(line, ", \"objects\": [");
    EACH (const VkDebugUtilsObjectNameInfoEXT, object, message->objects, message->object_count) {
        text_printf(line, "%s{\"type\": %d, \"handle\": \"0x%" PRIx64 "\"",
                    object == message->objects ? "" : ", ", object->objectType, object->objectHandle);
        if (object->pObjectName) {
            text_append(line, ", \"name\": ");
            text_append_json_string(line, object->pObjectName);
        }
        text_append(line, "}");
    }
    text_append(line, "]");
}

static const char *as_json(const Messenger *messenger, Arena *arena, const Message *message) {
    Text line = {.arena = arena};
    text_append(&line, "{\"event\": \"finding\", ");
    render_finding_json(&line, message->finding);
    if (message->place) {
        text_append(&line, ", \"place\": ");
        text_append_json_string(&line, message->place);
    }
    if (message->shader) {
        text_append(&line, ", \"shader\": ");
        text_append_json_string(&line, message->shader);
    }
    text_printf(&line, ", \"fault\": \"%016" PRIx64 "\"", fault_key(message));
    if (message->repeat_key)
        text_printf(&line, ", \"series\": \"%016" PRIx64 "\"", message->repeat_key ^ messenger->salt);
    if (message->stops_checks) text_append(&line, ", \"stops_checks\": true");
    // Names of control characters could outgrow a message to `tenon run`; the finding's own strings cannot.
    size_t length_without_objects = line.length;
    append_objects(&line, message);
    if (line.length + strlen("}\n") > OS_MESSAGE_LIMIT) line.length = length_without_objects;
    text_append(&line, "}\n");
    return line.bytes;
}

Showing record_message(Messenger *messenger, Arena *scratch, const Message *message, bool *is_withheld) {
    const Settings *settings = messenger->settings;
    const Finding *finding = message->finding;
    if (is_muted(settings, finding)) return SHOW_NOT;
    // What is not checked is said once.
    bool is_info = finding->severity == SEVERITY_INFO;
    uint64_t key = fault_key(message);
    if (is_info && repeats_count(&messenger->faults, key) > 1) return SHOW_NOT;

    // The limit is there to spare the reader, so it affects neither the report nor fail_on_error.
    if (has_report(messenger)) write_report(messenger, as_json(messenger, scratch, message));
    *is_withheld |= settings->fail_on_error && finding->severity == SEVERITY_ERROR;
    if (!is_shown(settings, finding)) return SHOW_NOT;
    uint32_t limit = repeat_limit(settings);
    if (is_info || !limit) return SHOW;
    if (message->repeat_key) limit = 1;
    uint64_t count = repeats_count(&messenger->faults, key);
    return count < limit ? SHOW : count == limit ? SHOW_A_LAST_TIME : SHOW_NOT;
}

static Text as_text(Arena *arena, const Message *message, bool colour, Showing showing) {
    Text text = {.arena = arena};
    render_finding(&text, message->finding, &(RenderContext){.place = message->place, .colour = colour});
    if (showing == SHOW_A_LAST_TIME)
        text_append(&text,
                    message->repeat_key
                        ? "  note: repeats of this fault are counted, and not shown\n"
                        : "  note: this fault has reached duplicate_message_limit, and is not shown again\n");
    return text;
}

static bool wants_log(Messenger *messenger) {
    const Settings *settings = messenger->settings;
    if (settings->debug_action & ACTION_LOG) return true;
    return settings->debug_action & ACTION_LOG_WITHOUT_CALLBACK &&
           (settings->log_filename || !callbacks_exist(&messenger->callbacks));
}

// By default too, as the standard output of a windowed program or an Android app goes nowhere.
static bool wants_debug_output(Messenger *messenger) {
    uint32_t actions = OS_HAS_DEBUG_OUTPUT ? messenger->settings->debug_action : 0;
    return actions & ACTION_DEBUG_OUTPUT ||
           (actions & ACTION_LOG_WITHOUT_CALLBACK && !callbacks_exist(&messenger->callbacks));
}

static void write_log(Messenger *messenger, Arena *scratch, const Message *message, Showing showing) {
    if (messenger->settings->run.prints_findings && !messenger->log.path &&
        !atomic_load(&messenger->has_lost_run))
        return;
    if (messenger->settings->log_format == LOG_JSON) {
        write_output(messenger, &messenger->log, as_json(messenger, scratch, message));
        return;
    }
    bool colour = !messenger->log.path && os_wants_colour(messenger->log.log.stream);
    Text text = as_text(scratch, message, colour, showing);
    text_append(&text, "\n");
    write_output(messenger, &messenger->log, text.bytes);
}

static CallbackAnswer call_back(Messenger *messenger, Arena *scratch, const Message *message,
                                Showing showing) {
    if (!callbacks_exist(&messenger->callbacks)) return NONE_LISTENS;
    Text text = as_text(scratch, message, false, showing);
    text.bytes[text.length - 1] = '\0';
    VkDebugUtilsMessengerCallbackDataEXT data = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
        .pMessageIdName = message->finding->id,
        .messageIdNumber = (int32_t)message_id_number(message->finding->id),
        .pMessage = text.bytes,
        .objectCount = message->object_count,
        .pObjects = message->objects};
    return callbacks_call(&messenger->callbacks, message->finding->severity, &data);
}

void show_message(Messenger *messenger, Arena *scratch, const Message *message, Showing showing,
                  bool *is_withheld) {
    Severity severity = message->finding->severity;
    bool is_logged = wants_log(messenger);
    if (is_logged) write_log(messenger, scratch, message, showing);
    if (wants_debug_output(messenger)) os_write_debug_output(as_text(scratch, message, false, showing).bytes);
    CallbackAnswer answer = call_back(messenger, scratch, message, showing);
    if (!is_logged && answer == NONE_LISTENS && is_about_settings(message->finding->rule))
        write_log(messenger, scratch, message, showing);
    if (messenger->settings->debug_action & ACTION_BREAK && severity == SEVERITY_ERROR)
        os_break_into_debugger();
    *is_withheld |= answer == ONE_ASKS_TO_STOP && severity != SEVERITY_INFO;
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
        finding->message = arena_printf(
            &notice->arena, "cannot write %s `%s`: %s", notice->what,
            shortened(&notice->arena, printable(&notice->arena, notice->path), LONGEST_LINE), notice->cause);
    else if (notice->what)
        finding->message = arena_printf(&notice->arena, "memory ran out, so Tenon skips %s", notice->what);
    Message message = {.finding = finding, .stops_checks = finding->rule == &rule_profile_unusable};
    bool is_withheld = false;
    Showing showing = record_message(notice->messenger, &notice->arena, &message, &is_withheld);
    if (showing != SHOW_NOT) show_message(notice->messenger, &notice->arena, &message, showing, &is_withheld);
}

static void send_from_the_stack(Notice *notice) {
    _Alignas(8) char memory[NOTICE_MEMORY];
    notice->arena = (Arena){.next = memory, .end = memory + sizeof memory};
    arena_try(&notice->arena, compose_and_send, notice);
    arena_free(&notice->arena);
}

void send_notice(Messenger *messenger, const Finding *finding) {
    send_from_the_stack(&(Notice){.messenger = messenger, .finding = *finding});
}

void report_lack_of_memory(Messenger *messenger, const char *what) {
    Finding finding = findings_classify(&(Findings){0}, &(Finding){.rule = &rule_not_checked_without_memory});
    send_from_the_stack(&(Notice){.messenger = messenger, .finding = finding, .what = what});
}

void report_unwritable(Messenger *messenger, const char *what, const char *path) {
    const char *cause = strerror(errno);
    Finding finding = findings_classify(&(Findings){0}, &(Finding){.rule = &rule_output_unwritable});
    send_from_the_stack(
        &(Notice){.messenger = messenger, .finding = finding, .what = what, .path = path, .cause = cause});
}
