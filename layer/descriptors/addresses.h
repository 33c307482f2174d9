// Which buffer lies at a device address.
#pragma once

#include "interface_match/draw/addresses.h"
#include "layer/descriptors/resources.h"

static inline bool holds_bytes(const TrackedResource *buffer, uint64_t start, uint64_t end) {
    return buffer && atomic_load_explicit(&buffer->address, memory_order_relaxed) <= start && start < end &&
           end <= atomic_load_explicit(&buffer->end_address, memory_order_relaxed);
}

// NULL if there is none.
const TrackedResource *find_buffer_with(Objects *objects, uint64_t start, uint64_t end);

// `*latest` is a guess, which this brings up to date.
static inline bool is_in_live_buffer(Objects *objects, const TrackedResource **latest, uint64_t start,
                                     uint64_t end) {
    if (!holds_bytes(*latest, start, end)) *latest = find_buffer_with(objects, start, end);
    return *latest;
}

// Fills in the buffer of a fault, and lists it with the check's findings.
void describe_nearest_buffer(Check *check, AddressFault *fault);
// Call it under Objects.lock.
void forget_address(Objects *objects, TrackedResource *resource);
