// Makes a console program's arguments and streams what they are on other systems.
#include "base/os_windows.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>

static UINT found_code_page;

void use_utf8_console(bool is_wanted) {
    if (found_code_page) SetConsoleOutputCP(is_wanted ? CP_UTF8 : found_code_page);
}

static void restore_console(void) {
    fflush(NULL);
    use_utf8_console(false);
}

static BOOL WINAPI restore_console_on_interrupt(DWORD event) {
    (void)event;
    use_utf8_console(false);
    return FALSE;
}

bool os_enter_program(int *count, char ***arguments) {
    // Reports are then the same bytes on every system.
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    found_code_page = GetConsoleOutputCP();
    use_utf8_console(true);
    atexit(restore_console);
    SetConsoleCtrlHandler(restore_console_on_interrupt, TRUE);

    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    char **narrow = wide ? calloc((size_t)*count + 1, sizeof *narrow) : NULL;
    bool is_complete = narrow;
    for (int i = 0; is_complete && i < *count; i++) {
        narrow[i] = to_utf8(wide[i], -1);
        is_complete = narrow[i];
    }
    LocalFree(wide);
    *arguments = narrow;
    return is_complete;
}
