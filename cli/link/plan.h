// Which files form which pipelines. These functions give up on what they cannot read.
#pragma once

#include "base/os.h"

typedef struct PlannedPipeline {
    PathArray modules;
    const char *layout_path; // may be NULL
    // Tessellation and geometry stages of its folder that have no pipeline by their name, and may belong to
    // it.
    ARRAY(PathArray) loose_stages;
} PlannedPipeline;

typedef ARRAY(PlannedPipeline) Plan;

// One pipeline a line.
void plan_from_list(Arena *arena, const char *path, Plan *plan);
// Appends the modules and layout files below the folder.
void find_pipeline_files(Arena *arena, const char *folder, PathArray *files);
// Files of one folder whose names differ only in a word for their stage are one pipeline.
void plan_by_name(Arena *arena, PathArray files, Plan *plan);
