// An entry point's inputs or outputs, laid out by location and component.
#pragma once

#include "shader_val/specialize/specialize.h"

// Far more than any device has locations for; what lies beyond is left out.
enum { SLOT_LIMIT = 4096 };

// A scalar or vector, or the part of a 64-bit vector, that lies in one location.
typedef struct InterfaceSlot {
    uint32_t location;
    uint32_t component, component_count; // of 32 bits
    const ShaderType *type;              // the scalar or vector
    const VariableUse *use;
    uint32_t member; // of the variable's struct, or ABSENT if it is not one
    uint32_t scalar; // how many of the variable's scalars lie before it
    uint32_t flags;  // QUALIFIER_ bits of the variable and that member
    bool is_read, is_written;
} InterfaceSlot;

typedef ARRAY(InterfaceSlot) SlotArray;

// Sorted by location and component. Built-ins have no slots.
SlotArray interface_slots(Arena *arena, const Specialization *specialization, const EntryPoint *entry,
                          SpvStorageClass direction);
