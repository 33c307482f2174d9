// All that Tenon remembers of a module. Immutable, so any thread may read it. Names are printable, and
// NULL where the module has none.
#pragma once

#include "base/findings.h"
#include "shader_val/module/options.h"
#include "shader_val/module/shader_type.h"
#include "shader_val/module/stages.h"

#include <spirv/unified1/spirv.h>

// Where an instruction is.
typedef struct Origin {
    uint32_t word_offset;
    const SourceLine *source; // NULL without debug information
} Origin;

static inline SourceLine source_of_origin(Origin origin) {
    return origin.source ? *origin.source : (SourceLine){0};
}

// One scalar of the module's specialization constants and of the expressions over them.
typedef struct SpecConstant {
    uint16_t opcode; // OpSpecConstant if it can be set, OpConstant, OpUndef, or the operation to fold
    uint8_t width;   // in bits; 1 for a Boolean
    uint8_t is_float : 1, is_signed : 1;
    uint32_t spec_id;     // ABSENT unless it can be set
    uint32_t operands[3]; // earlier constants
    uint64_t value;       // the default
    const char *name;
} SpecConstant;

typedef struct ShaderVariable {
    const char *name;
    const ShaderType *type; // what it points to; NULL for an untyped variable with no data type
    uint32_t storage_class; // SpvStorageClass
    Qualifiers qualifiers;
    uint32_t set, binding;
    uint32_t index;               // the InputAttachmentIndex of a resource, or the Index of a fragment output
    uint32_t arrayed_stages : 31; // those in which its outer array is of vertices or primitives
    uint32_t has_initializer : 1;
    Origin origin;
} ShaderVariable;

enum {
    ACCESS_USED = 1 << 0, // statically used; otherwise it is only listed in the interface
    ACCESS_READ = 1 << 1, // of an image, its texels; loading the descriptor does not count
    ACCESS_WRITTEN = 1 << 2,
    ACCESS_ATOMIC = 1 << 3,
    ACCESS_DYNAMIC_INDEX = 1 << 4,       // its outermost array is indexed by something that is not a constant
    ACCESS_LENGTH = 1 << 5,              // the length of its runtime array is asked for
    ACCESS_INDEXES_DESCRIPTORS = 1 << 6, // a flat input on which Reflection.flat_index_findings rest
    ACCESS_UNIFORM_VALUE = 1 << 7,       // an output that is the same for the whole draw
};

// Bit n stands for member or element n; the top bit also stands for all later ones.
static inline uint64_t part_bit(uint32_t index) {
    return (uint64_t)1 << MIN(index, 63);
}

// An output that is stored on some paths to a return or an emitted vertex, and not on others.
typedef struct SkippedOutput {
    uint64_t members; // all bits if it is no struct
    Origin store;
    // The push constant or uniform block whose members help to decide whether it is stored; may be NULL.
    const ShaderVariable *condition_block;
    uint64_t condition_members;
} SkippedOutput;

// The scalars of an output, for one vertex and in the order of their declaration, that never get a value.
typedef struct UnstoredScalars {
    uint64_t scalars;
    const char *source; // a variable whose undefined part is copied to them; may be NULL
} UnstoredScalars;

// How one entry point, with all that it calls, uses a global variable.
typedef struct VariableUse {
    const ShaderVariable *variable;
    uint32_t access;
    // Members of the struct that remains when the variable's arrays are peeled off. All bits for an
    // access to the whole, or if it is no struct. An initializer counts as a write.
    uint64_t members_read, members_written;
    uint64_t elements_used;       // of the outermost array; all bits unless every index is a fixed constant
    const SkippedOutput *skipped; // may be NULL
                                  // Of a varying, in a module for pipelines.
    union {
        uint64_t scalars_used;           // of an input: those that surely are, numbered as above
        const UnstoredScalars *unstored; // of an output; may be NULL
    };
} VariableUse;

typedef struct ExecutionMode {
    uint32_t mode; // SpvExecutionMode
    Amount operands[3];
} ExecutionMode;

typedef struct ResourceAccesses ResourceAccesses;
typedef struct ShaderOperations ShaderOperations;

typedef struct EntryPoint {
    const char *name;      // as the module spells it: pass it through printable before showing it
    uint32_t model, stage; // SpvExecutionModel, and its STAGE_ bit
    uint32_t mode_count, use_count;
    const ExecutionMode *modes;
    const VariableUse *uses; // in the order of declaration; Private variables are left out
    // From the WorkgroupSize built-in, LocalSize or LocalSizeId; zero if there is none.
    Amount workgroup_size[3];
    // For the search for bugs, which the pipeline completes.
    const struct ScalarCode *slices;
    uint32_t slice_count;
    // Each as if it were a variable, whose `qualifiers.offset` is that of its address in the push constants.
    uint32_t pushed_struct_count;
    const VariableUse *pushed_structs;
    const ShaderOperations *operations;        // see operations.h
    const ResourceAccesses *resource_accesses; // see resource_accesses.h; may be NULL
    Origin origin;
} EntryPoint;

typedef struct Reflection Reflection;
typedef struct SpecCheck SpecCheck;
typedef struct KeptCode KeptCode;
typedef struct GraphEntry GraphEntry;

struct Reflection {
    uint32_t spirv_version;
    uint32_t source_language; // SpvSourceLanguage
    uint32_t memory_model, addressing_model;
    uint32_t entry_point_count, variable_count, type_count, constant_count;
    uint32_t capability_count, extension_count, spec_check_count, graph_count;
    const EntryPoint *entry_points;
    const ShaderVariable *variables; // all but the Private ones
    const ShaderType *const *types;  // each after those that it is made of
    const SpecConstant *constants;   // the first is unused
    const uint32_t *capabilities;    // SpvCapability, as declared
    const char *const *extensions;
    const SpecCheck *spec_checks;
    // Warnings about descriptor indexes that hold only if a flat input differs within a draw; may be NULL.
    const Findings *flat_index_findings;
    const KeptCode *kept_code; // may be NULL
    const GraphEntry *graphs;  // see graphs.h
};

// NULL if there is none.
const ExecutionMode *find_execution_mode(const EntryPoint *entry, SpvExecutionMode mode);
bool declares_capability(const Reflection *reflection, SpvCapability capability);

// Of one member of the variable's struct, or with ABSENT of any part of the variable.
bool use_reads(const VariableUse *use, uint32_t member);
bool use_writes(const VariableUse *use, uint32_t member);
bool use_skips(const VariableUse *use, uint32_t member);

// A built-in, be it a variable of its own or a member of a block.
typedef struct BuiltinUse {
    const VariableUse *use; // NULL if the interface has no such built-in
    uint32_t member;        // ABSENT for a variable of its own
    const ShaderType *type; // without the array of vertices or primitives
    bool is_read, is_written;
} BuiltinUse;

BuiltinUse find_builtin(const EntryPoint *entry, SpvStorageClass direction, SpvBuiltIn builtin);

// An input's or output's type for one vertex or primitive: without the outer array that the stage adds.
const ShaderType *interface_type(const EntryPoint *entry, const ShaderVariable *variable);
