// The mailslot that a supervised program's descendants write to. It is apart from the code that runs
// programs, which would make the layer load the shell's DLL, and with it the window system, into the
// application.
#pragma once

#include "base/os_windows.h"

// Puts its address into the environment. NULL on failure.
HANDLE open_mailslot(const char *address_variable);
// Waits a moment if there is no message.
void hear_messages(HANDLE mailslot, const Supervision *supervision, DWORD most);
