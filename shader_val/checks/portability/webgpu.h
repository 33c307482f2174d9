// What the parts of the WebGPU check share. Constructs come first; a capability or extension is reported
// only if none of them has accounted for it.
#pragma once

#include "shader_val/checks/portability/portability.h"
#include "shader_val/module/report.h"
#include "webgpu_rules.h"

typedef enum WebFeature {
    WEB_CORE,
    WEB_F16,
    WEB_CLIP_DISTANCES,
    WEB_DUAL_SOURCE,
    WEB_SUBGROUPS,
    WEB_PRIMITIVE_INDEX,
    WEB_FORMATS_TIER1,
    WEB_FORMATS_TIER2,
    WEB_READABLE_TEXTURES,
    WEB_PACKED_DOT_PRODUCT,
    WEB_SUBGROUP_ID,
    WEB_IMMEDIATES,
    WEB_DEPTH_MODE,
    WEB_FEATURE_COUNT,
    WEB_NEVER = WEB_FEATURE_COUNT,
} WebFeature;

#define MODEL_BIT(name) (1U << SpvExecutionModel##name)

typedef struct WebGpuCheck {
    Module *m;
    uint32_t *function_models; // MODEL_BIT of the WebGPU stages that reach each function
    WordMap seen_enumerants;
    bool is_capability_accounted_for[CAP_COUNT], is_extension_accounted_for[EXT_COUNT];
    bool is_feature_noted[WEB_FEATURE_COUNT];
} WebGpuCheck;

// Says once that the module needs the feature. `what` starts the message.
void note_feature(WebGpuCheck *webgpu, uint32_t offset, WebFeature feature, const char *what);

// These account for a capability, or for what an enumerant requires. Each returns " (capability Name)" if
// the module has one that WebGPU may lack, and otherwise "".
const char *account_for_capability(WebGpuCheck *webgpu, Capability capability);
const char *account_for_enumerant(WebGpuCheck *webgpu, OperandKind kind, uint32_t value);
// True only the first time that it is asked about an enumerant.
bool is_first_sight(WebGpuCheck *webgpu, OperandKind kind, uint32_t value);

// data.c
void check_webgpu_types(WebGpuCheck *webgpu);
void check_webgpu_variables(WebGpuCheck *webgpu);
// functions.c
// False if the module is only for stages that WebGPU lacks, so that there is no more to say.
bool check_webgpu_entry_points(WebGpuCheck *webgpu);
void check_webgpu_functions(WebGpuCheck *webgpu);
