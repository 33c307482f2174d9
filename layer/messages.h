// Where messages go.
#pragma once

#include "base/os.h"
#include "layer/settings.h"

typedef struct Messenger {
    OsFile log;
} Messenger;

void messenger_close(Messenger *messenger);
void report_lack_of_memory(Messenger *messenger, const char *what);
