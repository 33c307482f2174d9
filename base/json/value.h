// One JSON value. C++ reads this header too.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum JsonKind {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_INTEGER,
    JSON_REAL,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} JsonKind;

// Text that nests deeper is refused, so recursion over a value is safe.
enum { JSON_DEPTH_LIMIT = 64 };

typedef struct Json {
    uint8_t kind;     // JsonKind
    bool is_negative; // of an integer
    uint32_t line;    // in the text that it was read from
    const char *key;  // of an object's member
    struct Json *next;
    union {
        bool boolean;
        uint64_t magnitude;
        double real;
        const char *string;
        struct Json *first;
    };
    struct Json *last;
} Json;

static inline void json_link(Json *container, Json *value) {
    *(container->last ? &container->last->next : &container->first) = value;
    container->last = value;
}
