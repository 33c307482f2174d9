// What a WebGPU implementation could not accept from a module, by the WebGPU and WGSL specifications.
#pragma once

#include "shader_val/module/module.h"

// For a module that has no errors.
void check_webgpu_portability(Module *m);
