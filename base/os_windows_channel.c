#define _CRT_RAND_S
#include "base/os_windows_channel.h"

#include <errno.h>
#include <stdlib.h>

enum { POLL_MILLISECONDS = 20 };

#define ADDRESS_START "\\\\.\\mailslot\\tenon-"

// Its name cannot be guessed, so only those who are told can write to it.
HANDLE open_mailslot(const char *address_variable) {
    unsigned random[3];
    EACH (unsigned, number, random, COUNT_OF(random))
        if ((errno = rand_s(number))) return NULL;
    char address[64];
    snprintf(address, sizeof address, ADDRESS_START "%08x%08x%08x", random[0], random[1], random[2]);
    HANDLE mailslot = CreateMailslotA(address, OS_MESSAGE_LIMIT, POLL_MILLISECONDS, NULL);
    if (!translate_error(mailslot != INVALID_HANDLE_VALUE)) return NULL;
    os_set_environment(address_variable, address);
    return mailslot;
}

void hear_messages(HANDLE mailslot, const Supervision *supervision, DWORD most) {
    char message[OS_MESSAGE_LIMIT + 1];
    for (DWORD size; most-- && ReadFile(mailslot, message, OS_MESSAGE_LIMIT, &size, NULL);) {
        message[size] = '\0';
        supervision->hear(supervision->context, message, size);
    }
}

bool os_send_to_supervisor(const char *address, const void *message, size_t size) {
    if (strncmp(address, ADDRESS_START, strlen(ADDRESS_START)) != 0 || size > OS_MESSAGE_LIMIT) {
        errno = EINVAL;
        return false;
    }
    HANDLE mailslot =
        CreateFileA(address, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    if (!translate_error(mailslot != INVALID_HANDLE_VALUE)) return false;
    DWORD written;
    bool is_sent = translate_error(WriteFile(mailslot, message, (DWORD)size, &written, NULL));
    CloseHandle(mailslot);
    return is_sent;
}
