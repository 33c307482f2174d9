// The one way to check shaders as a pipeline, a library or a shader object.
#pragma once

#include "interface_match/heaps/heaps.h"
#include "interface_match/program.h"
#include "interface_match/stages/stage_info.h"

typedef struct DataGraph DataGraph;
typedef struct RayPipeline RayPipeline;

typedef struct StageInfo {
    Stage stage; // check_program resolves it, unless that has been done
    // NULL for a shader object, for a pipeline that is made from binaries, and where there is no create info.
    const CodeSource *source;
    // What check_sole_entry_point said when the module was created, and is not said again; may be NULL.
    const Findings *reported;
    uint32_t mapping_count;
    const HeapMapping *mappings;
    const SamplerCounts *samplers; // NULL unless the mappings embed some
    Findings *findings;            // for those about this stage alone; NULL for match->findings
} StageInfo;

// It is read only during the call, but for the reflections, the layout and the libraries, which must outlive
// the program.
typedef struct ProgramInfo {
    VkPipelineCreateFlags2 flags; // see Stage.pipeline_flags
    uint32_t stage_count;
    const StageInfo *stages;
    bool has_layout;
    const PipelineLayout *layout; // NULL if it has none, or an unknown one
    uint32_t library_count;
    const Program *const *libraries; // an element is NULL if that library is unknown

    // The state of match->kind. Without it, the stages are only checked by themselves, against the layout and
    // against each other.
    const GraphicsPipeline *graphics; // only its subsets and their state are read
    const RayPipeline *rays;          // only its groups and its interface are read
    const ShaderObject *shader_object;
    const DataGraph *data_graph;
    bool is_compute_pipeline; // and not an execution graph

    // The device is a guess, so no stage is held to its features and limits.
    bool is_device_unknown;
} ProgramInfo;

// Where programs live, and are counted. What `find` gives, and what `finish` is
// given, lives at least as long as whatever is finished later in the same call of check_program.
typedef struct ProgramStore {
    // What was finished under this key on this device, if it still lives; otherwise NULL.
    const Program *(*find)(struct ProgramStore *store, uint64_t key);
    // Memory for one new program, which will take about that many bytes.
    Arena *(*begin)(struct ProgramStore *store, size_t size);
    // With a key of zero, the program is never found. Unless `base` is NULL, the program points to nothing
    // outside itself that `base` does not keep alive.
    void (*finish)(struct ProgramStore *store, uint64_t key, const Program *program, const Program *base);
} ProgramStore;

// Runs every check in order, unless the store has a program that was described alike and had no findings.
// Without a store, the program lives in match->arena.
const Program *check_program(const Match *match, const ProgramInfo *info, ProgramStore *store);
