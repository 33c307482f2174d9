// These cases run on the test driver, under the layer whose heap is counted. Invalid calls cannot hurt it.
#pragma once

#include "tests/conformance/harness/case.h"
#include "tests/layer/counted_heap.h"
#include "tests/layer/driver/driver.h"

// It uses a storage buffer at binding 0.
#define SUMMING GLSL(comp, "layout(binding = 0) buffer Sums { uint sum; }; void main() { sum += 1; }")
#define SUMS_MISSING ":VkComputePipelineCreateInfo-layout-07988"
#define SUMS_LAYOUT(vk) BINDINGS_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, COMPUTE_BIT))

DriverLog *driver_log(Context *vk);
CountedHeap *counted_heap(void);

// Each brings SUMS_MISSING, or nothing.
VkComputePipelineCreateInfo faulty_compute(Context *vk);
VkComputePipelineCreateInfo clean_compute(Context *vk);

// An instance under the layer whose create info has this chain, and a bare device. It records no messages,
// and context_close closes it.
VkResult open_by_hand(Context *vk, const void *next);
// `extension` may be NULL.
VkResult open_device_by_hand(Context *vk, const char *extension);
