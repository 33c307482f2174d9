// Lists of files in the registry.
#include "base/os_settings.h"
#include "base/os_windows.h"
#include "base/text.h"

enum { LONGEST_VALUE_NAME = 16384 };

static bool is_elevated(void) {
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return false;
    union {
        TOKEN_MANDATORY_LABEL integrity;
        char with_its_identifier[sizeof(TOKEN_MANDATORY_LABEL) + SECURITY_MAX_SID_SIZE];
    } answer;
    DWORD size;
    bool is_known = GetTokenInformation(token, TokenIntegrityLevel, &answer, sizeof answer, &size);
    CloseHandle(token);
    return is_known && *GetSidSubAuthority(answer.integrity.Label.Sid, 0) >= SECURITY_MANDATORY_HIGH_RID;
}

static bool find_listed_file(HKEY hive, const char *key, wchar_t *path) {
    HKEY list;
    if (RegOpenKeyExA(hive, key, 0, KEY_QUERY_VALUE, &list) != ERROR_SUCCESS) return false;
    bool is_found = false;
    LSTATUS status = ERROR_SUCCESS;
    for (DWORD index = 0; !is_found && (status == ERROR_SUCCESS || status == ERROR_MORE_DATA); index++) {
        DWORD length = LONGEST_VALUE_NAME, type, data, size = sizeof data;
        status = RegEnumValueW(list, index, path, &length, NULL, &type, (BYTE *)&data, &size);
        // The attributes of a file that is not there have every bit set.
        is_found = status == ERROR_SUCCESS && type == REG_DWORD && data == 0 &&
                   !(GetFileAttributesW(path) & FILE_ATTRIBUTE_DIRECTORY);
    }
    RegCloseKey(list);
    return is_found;
}

const char *os_registered_file(Arena *arena, const char *key) {
    wchar_t *path = ARENA_RAW(arena, wchar_t, LONGEST_VALUE_NAME);
    bool is_found = find_listed_file(HKEY_LOCAL_MACHINE, key, path) ||
                    (!is_elevated() && find_listed_file(HKEY_CURRENT_USER, key, path));
    return is_found ? arena_utf8(arena, path) : NULL;
}

const char *os_register_file_if_elevated(Arena *arena, const char *key, const char *folder,
                                         const char *name) {
    if (!is_elevated()) return NULL;
    // The Vulkan loader reads only ASCII from the registry, which a short name is.
    wchar_t *short_folder = ARENA_RAW(arena, wchar_t, LONGEST_VALUE_NAME), *wide = to_system_path(folder);
    DWORD length = wide ? GetShortPathNameW(wide, short_folder, LONGEST_VALUE_NAME) : 0;
    release_text(wide);
    if (!length || length >= LONGEST_VALUE_NAME) return NULL;
    // Windows drops `x\..` from a path unseen, so processes that run at once do not remove each other's.
    const char *registered = arena_printf(arena, "%s\\tenon-run-%u\\..\\%s", arena_utf8(arena, short_folder),
                                          os_process_id(), name);
    wchar_t *wide_key = to_utf16(key), *value = to_utf16(registered);
    const DWORD zero = 0;
    bool is_set =
        wide_key && value &&
        RegSetKeyValueW(HKEY_LOCAL_MACHINE, wide_key, value, REG_DWORD, &zero, sizeof zero) == ERROR_SUCCESS;
    release_text(wide_key);
    release_text(value);
    return is_set ? registered : NULL;
}

void os_unregister_file(const char *key, const char *registered) {
    wchar_t *wide_key = to_utf16(key), *value = to_utf16(registered);
    if (wide_key && value) RegDeleteKeyValueW(HKEY_LOCAL_MACHINE, wide_key, value);
    release_text(wide_key);
    release_text(value);
}
