/* Tenon's SPIR-V validator and reflection as a C library.
 *
 * Calls share nothing but spare scratch memory. Any number of threads may call any function at once, except
 * that an object must not be changed or destroyed while another thread uses it. All types are opaque and
 * enumerators keep their values, so a program keeps working with later releases. Strings and objects that
 * come from a result live until it is destroyed. An index out of range gives NULL.
 */
#ifndef TENON_TENON_H
#define TENON_TENON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if !defined _WIN32
#define TENON_API __attribute__((visibility("default")))
#elif defined TENON_BUILDING_LIBRARY
#define TENON_API __declspec(dllexport)
#else
#define TENON_API __declspec(dllimport)
#endif

/* A number that does not apply, or a property that this release does not know. */
#define TENON_ABSENT UINT32_MAX

typedef struct TenonOptions TenonOptions;
typedef struct TenonResult TenonResult;
typedef struct TenonFinding TenonFinding;
typedef struct TenonEntryPoint TenonEntryPoint;
typedef struct TenonVariable TenonVariable;
typedef struct TenonSpecConstant TenonSpecConstant;
typedef struct TenonNeed TenonNeed;

/* Such as "0.1.0". */
TENON_API const char *tenon_version(void);

/* Options. Each flag and limit is the `tenon validate` option of the same name. */

typedef enum TenonFlag {
    TENON_FLAG_STRICT = 0,
    TENON_FLAG_RELAX_BLOCK_LAYOUT = 1,
    TENON_FLAG_UNIFORM_BUFFER_STANDARD_LAYOUT = 2,
    TENON_FLAG_SCALAR_BLOCK_LAYOUT = 3,
    TENON_FLAG_WORKGROUP_SCALAR_BLOCK_LAYOUT = 4,
    TENON_FLAG_SKIP_BLOCK_LAYOUT = 5,
    TENON_FLAG_RELAX_STRUCT_STORE = 6,
    TENON_FLAG_RELAX_LOGICAL_POINTER = 7,
    TENON_FLAG_BEFORE_HLSL_LEGALIZATION = 8,
    TENON_FLAG_ALLOW_LOCALSIZEID = 9,
    TENON_FLAG_ALLOW_OFFSET_TEXTURE_OPERAND = 10,
    TENON_FLAG_ALLOW_VULKAN_32_BIT_BITWISE = 11,
    TENON_FLAG_PORTABILITY_WEBGPU = 12
} TenonFlag;

typedef enum TenonLimit {
    TENON_MAX_STRUCT_MEMBERS = 0,
    TENON_MAX_STRUCT_DEPTH = 1,
    TENON_MAX_LOCAL_VARIABLES = 2,
    TENON_MAX_GLOBAL_VARIABLES = 3,
    TENON_MAX_SWITCH_BRANCHES = 4,
    TENON_MAX_FUNCTION_ARGS = 5,
    TENON_MAX_CONTROL_FLOW_NESTING_DEPTH = 6,
    TENON_MAX_ACCESS_CHAIN_INDEXES = 7,
    TENON_MAX_ID_BOUND = 8
} TenonLimit;

/* `environment` is "vulkan1.0" to "vulkan1.4", "vulkan1.1spv1.4" or "spv1.0" to "spv1.6", with no optional
 * feature on; or NULL, for Vulkan's rules on the most capable device: the newest version with every feature.
 * Returns NULL if it is none of these (errno is EINVAL), or if memory ran out (ENOMEM). */
TENON_API TenonOptions *tenon_options_create(const char *environment);
/* Accepts NULL. */
TENON_API void tenon_options_destroy(TenonOptions *options);
/* False if this release does not know the flag or limit. */
TENON_API bool tenon_options_set_flag(TenonOptions *options, TenonFlag flag, bool value);
TENON_API bool tenon_options_set_limit(TenonOptions *options, TenonLimit limit, uint32_t value);
/* Replaces the opt-in rules to run: names, "performance" or "all", with commas between. The string is
 * copied, and unknown names match nothing. False if memory ran out. */
TENON_API bool tenon_options_enable_rules(TenonOptions *options, const char *rules);
/* Likewise for the findings to leave out, by rule name or id. They affect no verdict. */
TENON_API bool tenon_options_ignore_rules(TenonOptions *options, const char *rules);

/* Validation */

/* `size` is in bytes. The code may be misaligned or byte-swapped, and is not needed after the call. NULL
 * options are those of a NULL environment. Damaged input gives findings; the result is NULL only if memory
 * ran out. */
TENON_API TenonResult *tenon_validate(const void *code, size_t size, const TenonOptions *options);
/* Validates likewise, and also describes the module's entry points and specialization constants. */
TENON_API TenonResult *tenon_reflect(const void *code, size_t size, const TenonOptions *options);
/* Accepts NULL. */
TENON_API void tenon_result_destroy(TenonResult *result);

/* True if the module was checked, and no finding is an error. */
TENON_API bool tenon_result_is_valid(const TenonResult *result);
/* False if Tenon could not check all of the module, as with a newer extension; a finding says why. */
TENON_API bool tenon_result_is_checked(const TenonResult *result);
/* In word order; at most 1,000 errors and 1,000 others. */
TENON_API size_t tenon_result_finding_count(const TenonResult *result);
TENON_API const TenonFinding *tenon_result_finding(const TenonResult *result, size_t index);

typedef enum TenonSeverity {
    TENON_SEVERITY_INFO = 0,
    TENON_SEVERITY_PERFORMANCE = 1,
    TENON_SEVERITY_WARNING = 2,
    TENON_SEVERITY_ERROR = 3
} TenonSeverity;

typedef enum TenonFindingText {
    TENON_FINDING_ID = 0,          /* a VUID, or TENON-<rule> */
    TENON_FINDING_RULE = 1,        /* the rule's name */
    TENON_FINDING_MESSAGE = 2,     /* one line */
    TENON_FINDING_RENDERED = 3,    /* all parts, as `tenon validate` prints them */
    TENON_FINDING_INSTRUCTION = 4, /* disassembled; this part and the following ones may be NULL */
    TENON_FINDING_SOURCE_FILE = 5,
    TENON_FINDING_SOURCE_TEXT = 6,
    TENON_FINDING_DETAIL = 7, /* further lines, such as a table */
    TENON_FINDING_HELP = 8,
    TENON_FINDING_SUBJECT = 9 /* the name of the variable or function concerned */
} TenonFindingText;

TENON_API TenonSeverity tenon_finding_severity(const TenonFinding *finding);
/* UTF-8 that is safe to print. */
TENON_API const char *tenon_finding_text(const TenonFinding *finding, TenonFindingText part);
/* Either may be TENON_ABSENT. */
TENON_API uint32_t tenon_finding_word_offset(const TenonFinding *finding);
TENON_API uint32_t tenon_finding_source_line(const TenonFinding *finding);

/* Reflection. The counts are zero after tenon_validate, and for a module that is too damaged to describe.
 * Sizes and lengths are those of the specialization constants' defaults. */

TENON_API size_t tenon_result_entry_point_count(const TenonResult *result);
TENON_API const TenonEntryPoint *tenon_result_entry_point(const TenonResult *result, size_t index);

/* The exact bytes, for VkPipelineShaderStageCreateInfo::pName; other names have unprintable bytes escaped. */
TENON_API const char *tenon_entry_point_name(const TenonEntryPoint *entry);
/* A SpvExecutionModel. */
TENON_API uint32_t tenon_entry_point_model(const TenonEntryPoint *entry);
/* `axis` is 0, 1 or 2. Zero for a stage without workgroups. */
TENON_API uint32_t tenon_entry_point_workgroup_size(const TenonEntryPoint *entry, uint32_t axis);
/* In bytes, of the Workgroup variables that it uses. */
TENON_API uint64_t tenon_entry_point_shared_memory_size(const TenonEntryPoint *entry);
/* The global variables that it uses or lists, in the order of declaration, without the Private ones. */
TENON_API size_t tenon_entry_point_variable_count(const TenonEntryPoint *entry);
TENON_API const TenonVariable *tenon_entry_point_variable(const TenonEntryPoint *entry, size_t index);

typedef enum TenonProperty {
    TENON_PROPERTY_STORAGE_CLASS = 0, /* a SpvStorageClass */
    TENON_PROPERTY_SET = 1,
    TENON_PROPERTY_BINDING = 2,
    TENON_PROPERTY_LOCATION = 3,
    TENON_PROPERTY_COMPONENT = 4,
    TENON_PROPERTY_BUILTIN = 5, /* a SpvBuiltIn */
    TENON_PROPERTY_OFFSET = 6,
    /* In bytes, to the end of the last scalar; a runtime array counts as empty. Of an array of
     * descriptors, the size of one. */
    TENON_PROPERTY_SIZE = 7,
    /* Zero if the array of descriptors has no fixed length. */
    TENON_PROPERTY_DESCRIPTOR_COUNT = 8,
    /* 0 or 1: what the entry point does with the variable. */
    TENON_PROPERTY_IS_USED = 9,
    TENON_PROPERTY_IS_READ = 10,
    TENON_PROPERTY_IS_WRITTEN = 11,
    /* Of the outermost array; the length is zero if it is open. A device address can have a stride too. */
    TENON_PROPERTY_ARRAY_LENGTH = 12,
    TENON_PROPERTY_ARRAY_STRIDE = 13,
    /* Of a member that is a matrix or an array of them, by SPIR-V's idea of a row. */
    TENON_PROPERTY_MATRIX_STRIDE = 14,
    TENON_PROPERTY_IS_ROW_MAJOR = 15
} TenonProperty;

/* A block without an instance name goes by its type's. NULL in a stripped module. */
TENON_API const char *tenon_variable_name(const TenonVariable *variable);
/* As the source language spells it, such as "vec4" or "sampler2D[8]". */
TENON_API const char *tenon_variable_type(const TenonVariable *variable);
TENON_API uint32_t tenon_variable_property(const TenonVariable *variable, TenonProperty property);
/* The members of a struct, or of an array's struct. They have no set, binding, storage class or use. */
TENON_API size_t tenon_variable_member_count(const TenonVariable *variable);
TENON_API const TenonVariable *tenon_variable_member(const TenonVariable *variable, size_t index);
/* An element of an array, and what a device address or an array of them points to; otherwise NULL. These
 * have a type, a size and members, but no name. Following addresses can lead in a circle. */
TENON_API const TenonVariable *tenon_variable_element(const TenonVariable *variable);
TENON_API const TenonVariable *tenon_variable_pointee(const TenonVariable *variable);
/* Each struct that a device address points to, also where the address is made from an integer. */
TENON_API size_t tenon_result_address_type_count(const TenonResult *result);
TENON_API const TenonVariable *tenon_result_address_type(const TenonResult *result, size_t index);

/* What a device must offer beyond Vulkan 1.0. Any one choice meets a need. */

typedef enum TenonChoiceKind {
    TENON_CHOICE_VERSION = 0,   /* such as "Vulkan 1.2" */
    TENON_CHOICE_EXTENSION = 1, /* "VK_KHR_ray_query" */
    TENON_CHOICE_FEATURE = 2,   /* "shaderFloat64" */
    TENON_CHOICE_PROPERTY = 3   /* "VK_SUBGROUP_FEATURE_VOTE_BIT in subgroupSupportedOperations" */
} TenonChoiceKind;

TENON_API size_t tenon_result_need_count(const TenonResult *result);
TENON_API const TenonNeed *tenon_result_need(const TenonResult *result, size_t index);
/* Such as "the capability Float64". */
TENON_API const char *tenon_need_reason(const TenonNeed *need);
TENON_API size_t tenon_need_choice_count(const TenonNeed *need);
/* Its name. `kind` may be NULL. */
TENON_API const char *tenon_need_choice(const TenonNeed *need, size_t index, TenonChoiceKind *kind);

/* The constants that have a SpecId. */
TENON_API size_t tenon_result_spec_constant_count(const TenonResult *result);
TENON_API const TenonSpecConstant *tenon_result_spec_constant(const TenonResult *result, size_t index);

TENON_API uint32_t tenon_spec_constant_id(const TenonSpecConstant *constant);
/* NULL in a stripped module. */
TENON_API const char *tenon_spec_constant_name(const TenonSpecConstant *constant);
/* In bytes, for VkSpecializationMapEntry::size; a Boolean takes four. */
TENON_API uint32_t tenon_spec_constant_size(const TenonSpecConstant *constant);
/* The bits of the default, zero-extended. */
TENON_API uint64_t tenon_spec_constant_default(const TenonSpecConstant *constant);

#ifdef __cplusplus
}
#endif

#endif
