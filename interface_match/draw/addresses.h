// "Physical Storage Buffer Access": an address that the push constants decide.
#pragma once

#include "interface_match/draw/needs.h"

typedef enum AddressMisfit { ADDRESS_IS_NULL, ADDRESS_IS_MISALIGNED, ADDRESS_IS_OUTSIDE } AddressMisfit;

typedef struct AddressFault {
    const AddressNeed *need;
    uint64_t base;
    uint64_t pointer; // the base before any index was added
    AddressMisfit misfit;
    // A buffer, live or lately destroyed, that the pointer lies in; its size is 0 if there is none.
    uint64_t buffer_address, buffer_size;
    const char *buffer_name;
    bool is_destroyed;
} AddressFault;

static inline bool is_aligned_for(const ResourceAccess *access, uint64_t base) {
    return !((base + access->aligned_at) & (((uint64_t)1 << access->alignment_log2) - 1));
}

// See AddressFault.pointer.
uint64_t pointer_behind(const AddressNeed *need, const Invocation *invocation, uint64_t base);
void report_address_fault(const Match *match, const AddressFault *fault);
