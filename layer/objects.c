#include "layer/objects.h"

#include <stdio.h>
#include <stdlib.h>

enum { NAME_LIMIT = 512 };

void set_name(Objects *objects, Named *object, const char *name) {
    char *copy = name && *name ? os_allocate(strlen(name) + 1) : NULL;
    if (copy) memcpy(copy, name, strlen(name) + 1);
    os_lock(&objects->name_lock);
    char *old = object->name;
    object->name = copy;
    os_unlock(&objects->name_lock);
    free(old);
}

const char *name_of(Objects *objects, const Named *object, Arena *arena) {
    char name[NAME_LIMIT];
    os_lock_shared(&objects->name_lock);
    snprintf(name, sizeof name, "%s", object->name ? object->name : "");
    os_unlock_shared(&objects->name_lock);
    return *name ? arena_string(arena, name) : NULL;
}
