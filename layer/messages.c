#include "base/render.h"
#include "layer/delivery.h"

void messenger_close(Messenger *messenger) {
    messenger->log = OS_NO_FILE;
}

void report_lack_of_memory(Messenger *messenger, const char *what) {
    os_write(messenger->log, what, strlen(what));
}

bool deliver_report(Check *check, const Report *report) {
    Text text = {.arena = check->arena};
    ARRAY_EACH (Finding *, finding, report->findings.list)
        render_finding(&text, *finding, &(RenderContext){report->umbrella, check->command});
    os_write(OS_STDOUT, text.bytes, text.length);
    return false;
}
