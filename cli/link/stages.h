// The layer's checks of a pipeline's shaders, with no driver.
#pragma once

#include "cli/pipeline/shaders.h"
#include "interface_match/layout/layout.h"

typedef struct LayoutFile {
    const char *path;
    const PipelineLayout *layout;
} LayoutFile;

// The graphics stages are one pipeline, and so are the ray tracing stages. Each compute stage is its own.
// Findings and troubles go to the file concerned. Both members of `layout` may be NULL.
void check_pipelines(Shaders *shaders, LayoutFile layout);
