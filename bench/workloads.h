// Devices on the test driver, which compiles nothing, and the objects that an application would create.
#pragma once

#include "bench/bench.h"
#include "tests/conformance/vulkan/pipelines.h"

enum { SPECIALIZATIONS = 4 };

// `layer` may be NULL.
void open_device(Context *vk, const char *layer);
// `needs` is as in ContextOptions.
void open_device_with(Context *vk, const char *layer, const char *needs);
// Under a build of Tenon that counts its heap, for layer_heap_bytes.
void open_counted_device(Context *vk);
size_t layer_heap_bytes(void);
// Destroys the device's objects. Gives up if a layer objected to one: the work would not be what it seems.
void finish_work(Context *vk);

// What the generated shaders fit.
VkPipelineLayout make_shader_layout(Context *vk);
// For the generated compute shaders; the caller sets each stage's module.
void describe_compute_pipelines(Context *vk, VkComputePipelineCreateInfo infos[SPECIALIZATIONS]);

// Each prepares its work, and returns the CPU seconds of the creating calls alone.
typedef double Workload(const Bench *bench, Context *vk, uint32_t count);

// The first `count` compute modules, and their specialized pipelines.
Workload time_compute_pipelines;
// `count` pipelines, or libraries of both shader subsets, from modules that exist already.
Workload time_graphics_pipelines, time_graphics_libraries;
// The same pipelines, and their modules.
Workload time_graphics_with_modules;
