// What a module's instructions ask of a device. Only the instructions that some rule is about are kept, and
// equal ones in a function are kept once.
#pragma once

#include "shader_val/reflect/reflection.h"

// Each comment gives the members that the kind fills, then its arguments in order.
typedef enum OperationKind {
    OPERATION_PLAIN,             // only the opcode matters
    OPERATION_ATOMIC,            // type, variable; storage class. Not kept for most 32-bit integers.
    OPERATION_MEMORY_SCOPE,      // scope
    OPERATION_CLOCK,             // scope
    OPERATION_GROUP,             // type, unless it is Boolean or of 32 bits; GROUP_ arguments
    OPERATION_FMA,               // type
    OPERATION_FAST_MATH,         // float width, flags. The opcode is OpExecutionModeId for a default.
    OPERATION_FORWARD_REFERENCE, // an extended instruction that has one
    OPERATION_NARROW_STORAGE,    // variable, unless it is a buffer reference; storage class, width
    OPERATION_SIZED_COPY,        // size, the target's storage class, the source's
    OPERATION_WIDE_INDEX,        // a length, size or offset that has 64 bits
    OPERATION_DESCRIPTOR_MEMBER, // offset. The opcode is that of the member's type.
    OPERATION_IMAGE_USE,         // variable. A fetch, a gather or a query of the level of detail.
    OPERATION_TEXEL_OFFSET,      // variable; each component. Only for Offset, ConstOffset and ConstOffsets.
    OPERATION_IMAGE_WRITE,       // variable; image format, texel components
    OPERATION_IMAGE_FILTER,      // type of the image, variable; FILTER_ arguments
    OPERATION_INTERPOLATION,     // x and y of the offset
    OPERATION_CAPTURED_OUTPUT,   // variable; CAPTURE_ arguments
    OPERATION_STREAM,            // stream
    OPERATION_MESH_COUNTS,       // x, y and z of the groups, or vertices and primitives
    OPERATION_RAY,               // RAY_ arguments
    OPERATION_RAY_INDEX,         // hit kind, or record index
    OPERATION_MATRIX_TYPE,       // MATRIX_ arguments
    OPERATION_MATRIX_PRODUCT,    // MATRIX_ arguments of A, B, C and the result; operand flags
    OPERATION_VECTOR_TYPE,       // component type, count. Not kept for OpTypeVector up to 4.
    OPERATION_VECTOR_PRODUCT,    // PRODUCT_ arguments
    OPERATION_VECTOR_TRAINING,   // TRAINING_ arguments
    OPERATION_VECTOR_OFFSET,     // OFFSET_ arguments. Only for constants.
    OPERATION_TENSOR_TYPE,       // whether it has a rank, whether it has a shape
    OPERATION_TENSOR_ACCESS,     // elements, bytes in each
    OPERATION_KIND_COUNT
} OperationKind;

// A component type is a VkComponentTypeKHR. Floats are given by their 32 bits.
enum { GROUP_HAS_CLUSTER_SIZE, GROUP_HAS_DYNAMIC_ID };
enum { FILTER_IS_WEIGHTS, FILTER_WIDTH, FILTER_HEIGHT };
enum { CAPTURE_MEMBER, CAPTURE_BUFFER, CAPTURE_STRIDE, CAPTURE_STREAM }; // all but the stream may be ABSENT
enum {
    RAY_FLAGS,
    RAY_MIN,
    RAY_MAX,
    RAY_ORIGIN,
    RAY_DIRECTION = RAY_ORIGIN + 3,
    RAY_TIME = RAY_DIRECTION + 3
};
enum { MATRIX_COMPONENT, MATRIX_SCOPE, MATRIX_ROWS, MATRIX_COLUMNS, MATRIX_USE, MATRIX_ARGUMENT_COUNT };
enum {
    PRODUCT_INPUT_TYPE,
    PRODUCT_INPUT,
    PRODUCT_MATRIX,
    PRODUCT_RESULT_TYPE,
    PRODUCT_LAYOUT,
    PRODUCT_TRANSPOSE,
    PRODUCT_BIAS
};
enum { TRAINING_STORAGE_CLASS, TRAINING_COMPONENT, TRAINING_LAYOUT, TRAINING_MATRIX };
enum { OFFSET_ROLE, OFFSET_BYTES, OFFSET_LAYOUT }; // only a stride has a layout
typedef enum OffsetRole {
    ROLE_STRIDE,
    ROLE_MATRIX,
    ROLE_BIAS,
    ROLE_VECTOR,
    ROLE_SUM,
    ROLE_OUTER_PRODUCT
} OffsetRole;

typedef struct Operation {
    uint16_t opcode;
    uint8_t kind; // OperationKind
    uint8_t argument_count;
    uint32_t constant_arguments : 31; // bit n is clear if only execution decides argument n
    uint32_t is_specialized : 1;      // a specialization constant decides some argument
    const Amount *arguments;
    const ShaderType *type;
    const ShaderVariable *variable; // NULL if it cannot be told, as through a function parameter
    Origin origin;
} Operation;

// The operations of one function. The first group holds those of the module's declarations instead.
typedef struct OperationGroup {
    uint32_t first_operation, operation_count;
    uint32_t first_callee, callee_count;
} OperationGroup;

// Shared by the entry points, so that many of them cost no more than one.
typedef struct ModuleOperations {
    const Operation *operations;
    const OperationGroup *groups;
    const uint32_t *callees; // groups
    uint32_t operation_count, group_count;
} ModuleOperations;

struct ShaderOperations {
    const ModuleOperations *module;
    uint32_t group; // of the entry point's function
};

typedef ARRAY(const Operation *) OperationList;

// Those of the declarations, then those of every function that the entry point reaches.
OperationList entry_operations(Arena *arena, const EntryPoint *entry);
// NULL if there is none. Tile image reads, emitted vertices and invocation repack instructions are always
// kept.
const Operation *find_operation(const OperationList *list, SpvOp opcode);
// The Stream of an output, or of one of its members if `member` is not ABSENT; 0 without one.
uint32_t output_stream(const EntryPoint *entry, const ShaderVariable *variable, uint32_t member);
// Whether it is one of Vulkan's invocation repack instructions.
bool repacks_invocations(SpvOp opcode);
