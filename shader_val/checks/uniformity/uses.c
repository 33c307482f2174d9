// The instructions that need invocations to agree: barriers, derivatives and accesses through descriptor
// arrays.
#include "shader_val/checks/uniformity/descriptor_trails.h"
#include "shader_val/checks/uniformity/divergence.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/source_language.h"
#include "uniformity_hooks.h"
#include "uniformity_rules.h"

// Each is a chain to write out, and a few show the way.
enum { MOST_FINDINGS = 20 };

bool note_barrier(Module *m, const Instruction *instruction) {
    uint64_t scope;
    if (constant_value(m, instruction->words[1], &scope) && scope == SpvScopeWorkgroup) {
        ARRAY_PUSH(m->arena, m->workgroup_barriers, (Reference){m->block, offset_of(m, instruction)});
    }
    return true;
}

static bool is_implicit_derivative(uint32_t opcode) {
    return (opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse) || opcode == SpvOpImageQueryLod ||
           (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageSampleProjDrefImplicitLod &&
            (opcode - SpvOpImageSampleImplicitLod) % 2 == 0) ||
           opcode == SpvOpImageSparseSampleImplicitLod || opcode == SpvOpImageSparseSampleDrefImplicitLod;
}

// The id through which the instruction reads or writes a resource, or 0.
static uint32_t accessed_resource(const Module *m, const uint32_t *words) {
    uint32_t opcode = opcode_of(words);
    if (opcode == SpvOpLoad)
        return m->ids[words[3]].type->storage_class == SpvStorageClassUniformConstant ? 0 : words[3];
    bool accesses = opcode == SpvOpStore || opcode_info(opcode)->flags & OPCODE_IS_ATOMIC ||
                    (opcode >= SpvOpImageSampleImplicitLod && opcode <= SpvOpImageWrite) ||
                    (opcode >= SpvOpImageSparseSampleImplicitLod && opcode <= SpvOpImageSparseDrefGather) ||
                    opcode == SpvOpImageSparseRead;
    return accesses ? words[opcode_info(opcode)->first_operand] : 0;
}

typedef struct Uses {
    bool wants_descriptors, wants_derivatives;
    DescriptorTrails descriptors;
    UseArray derivatives;
} Uses;

static void scan_block(Module *m, Uses *uses, uint32_t at, bool *takes_turns) {
    EACH_INSTRUCTION (words, m, m->blocks.items[at].offset, m->blocks.items[at].terminator_offset) {
        uint32_t opcode = opcode_of(words);
        Use use = {(uint32_t)(words - m->words), at};
        if (uses->wants_derivatives && is_implicit_derivative(opcode))
            ARRAY_PUSH(m->arena, uses->derivatives, use);
        *takes_turns |=
            opcode == SpvOpGroupNonUniformBroadcastFirst || opcode == SpvOpSubgroupFirstInvocationKHR;
        uint32_t resource = uses->wants_descriptors ? accessed_resource(m, words) : 0;
        // After a broadcast, a branch may let the invocations with one index take their turn.
        if (!resource || m->ids[resource].type->storage_class == SpvStorageClassFunction ||
            is_marked_nonuniform(m, resource) || (*takes_turns && m->blocks.items[at].predecessor_count == 1))
            continue;
        trace_descriptor(&uses->descriptors, use, resource);
    }
}

static Uses find_uses(Module *m) {
    Uses uses = {.descriptors = {.m = m},
                 .wants_derivatives = findings_wants(m->findings, &rule_divergent_derivative)};
    // With descriptor heaps, every access is taken to be non-uniform.
    if (m->indexes_descriptors_dynamically && !m->has_capability[CAP_DescriptorHeapEXT])
        ARRAY_EACH (const Variable, variable, m->variables)
            uses.wants_descriptors |= is_descriptor_array(variable);
    if (!uses.wants_descriptors && !uses.wants_derivatives) return uses;
    ARRAY_EACH (const Function, function, m->functions) {
        bool takes_turns = false;
        for (uint32_t at = function->first_block;
             function->stages && at < function->first_block + function->block_count; at++)
            if (is_reachable(&m->blocks.items[at])) scan_block(m, &uses, at, &takes_turns);
        if (takes_turns)
            *word_map_at(m->arena, &uses.descriptors.functions_taking_turns,
                         (uint64_t)(function - m->functions.items)) = 1;
    }
    trace_across_calls(&uses.descriptors);
    return uses;
}

static UseArray find_barriers(Module *m) {
    UseArray barriers = {0};
    ARRAY_EACH (const Reference, barrier, m->workgroup_barriers) {
        const Block *block = &m->blocks.items[barrier->index];
        const Function *function = &m->functions.items[block->function];
        if (function->stages && is_reachable(block) &&
            (function->is_called || barrier->index != function->first_block))
            ARRAY_PUSH(m->arena, barriers, (Use){barrier->offset, barrier->index});
    }
    return barriers;
}

static const Rule *unmarked_index_rule(const Module *m, const Use *use) {
    const Variable *array = global_variable(m, use->array);
    bool is_uniform_buffer =
        array->storage_class == SpvStorageClassUniform && array->type->innermost->flags & QUALIFIER_BLOCK;
    bool draws =
        m->functions.items[m->blocks.items[use->block].function].stages & ~(STAGES_WORKGROUP | STAGES_RAY);
    // Zink, which translates OpenGL, leaves the header's generator at 0.
    bool is_translated = m->words[2] == 0;
    bool is_like_opengl = (is_uniform_buffer || is_translated) && draws &&
                          array->type->kind == KIND_SIZED_ARRAY && !m->has_capability[CAP_ShaderNonUniform];
    return is_like_opengl ? &rule_nonuniform_block_index : &rule_nonuniform_missing;
}

static void report_use(const Tracer *tracer, const Use *use) {
    Module *m = tracer->m;
    const char *source = name_source(tracer, source_of(tracer, use->node)),
               *name = opcode_name(opcode_of(m->words + use->offset));
    if (tracer->group == GROUP_WORKGROUP) {
        report(
            m,
            AT_OFFSET(use->offset, &rule_divergent_barrier,
                      .detail =
                          describe_chain(tracer, use->node, use->offset, "and only some reach the barrier"),
                      .help = "move the barrier to where all invocations pass, and do not return before it"),
            "not all invocations of the workgroup may reach this barrier, as that depends on %s", source);
        return;
    }
    if (tracer->group == GROUP_QUAD) {
        report(m,
               AT_OFFSET(use->offset, &rule_divergent_derivative,
                         .detail = describe_chain(tracer, use->node, use->offset,
                                                  "and only some of a quad get here"),
                         .help = "compute it before the branch, or use an explicit level or gradients"),
               "%s needs derivatives, but whether an invocation reaches it depends on %s", name, source);
        return;
    }
    const char *array = id_name(m, use->array);
    const char *chain =
        describe_chain(tracer, use->node, use->offset,
                       arena_printf(m->arena, "and they use different elements of %s", array));
    if (use->is_marked)
        report(m,
               AT_OFFSET(
                   use->offset, &rule_nonuniform_misplaced, .detail = chain,
                   .help = in_language(
                       m->source_language, "decorate that operand; in GLSL, wrap all of it in nonuniformEXT",
                       "wrap the whole index in NonUniformResourceIndex, right where the array is indexed")),
               "the index into descriptor array %s depends on %s, but NonUniform is not on the operand that "
               "%s uses",
               array, source, name);
    else
        report(m,
               AT_OFFSET(use->offset, unmarked_index_rule(m, use), .detail = chain,
                         .help = in_language(m->source_language, "wrap the index in nonuniformEXT",
                                             "wrap the index in NonUniformResourceIndex")),
               "the index into descriptor array %s depends on %s, but is not marked NonUniform", array,
               source);
}

// What uses have in common if one change mends them all: the array, or the nearest divergent branch.
static uint32_t cause_of(Tracer *tracer, const Use *use) {
    if (use->array) return use->array;
    uint32_t node = use->node;
    while (tracer->nodes.items[node].kind != NODE_BRANCH && tracer->nodes.items[node].cause != node)
        node = tracer->nodes.items[node].cause;
    // Later uses need not walk that far again.
    for (uint32_t at = use->node, next; at != node; at = next) {
        next = tracer->nodes.items[at].cause;
        tracer->nodes.items[at].cause = node;
    }
    return node;
}

// `reported` has the causes that need no further finding.
static bool judge_with(Tracer tracer, UseArray uses, WordMap *reported) {
    const Module *m = tracer.m;
    ARRAY_EACH (Use, use, uses)
        use->node = ask(&tracer, use->array ? (Node){NODE_VALUE, WHOLE, use->index, m->ids[use->index].block}
                                            : (Node){NODE_REACH, 0, use->block, use->block});
    bool is_complete = trace(&tracer);
    ARRAY_EACH (const Use, use, uses)
        if (tracer.nodes.items[use->node].cause && reported->count < MOST_FINDINGS &&
            !(*word_map_at(m->arena, reported, cause_of(&tracer, use)))++)
            report_use(&tracer, use);
    return is_complete;
}

static bool judge(Module *m, const Outline *outline, InvocationGroup group, UseArray uses) {
    return !uses.count || judge_with(start_tracing(m, outline, group), uses, &(WordMap){0});
}

static bool judge_indexes(Module *m, const Outline *outline, UseArray uses) {
    if (!uses.count) return true;
    WordMap reported = {0};
    Tracer tracer = start_tracing(m, outline, GROUP_SUBGROUP);
    tracer.trusts_flat_inputs = defers_flat_inputs(m);
    bool is_complete = judge_with(tracer, uses, &reported), has_met_one = false;
    ARRAY_EACH (const Variable, variable, m->variables) has_met_one |= variable->feeds_descriptor_index;
    if (!has_met_one) return is_complete;
    Findings *own = m->findings;
    m->findings = m->flat_index_findings = ARENA_NEW(m->arena, Findings, 1);
    m->findings->arena = m->arena;
    m->findings->policy = own->policy;
    is_complete &= judge_with(start_tracing(m, outline, GROUP_SUBGROUP), uses, &reported);
    m->findings = own;
    return is_complete;
}

void check_uniformity(Module *m) {
    if (m->is_damaged || m->is_incomplete || !m->has_capability[CAP_Shader]) return;
    UseArray barriers = find_barriers(m);
    Uses uses = find_uses(m);
    bool wants_outputs = has_flat_outputs(m);
    if (!barriers.count && !uses.descriptors.uses.count && !uses.derivatives.count && !wants_outputs) return;
    Outline outline = outline_module(m);
    if (wants_outputs) mark_uniform_outputs(m, &outline);
    bool is_complete = judge(m, &outline, GROUP_WORKGROUP, barriers);
    is_complete &= judge_indexes(m, &outline, uses.descriptors.uses);
    is_complete &= judge(m, &outline, GROUP_QUAD, uses.derivatives);
    if (!is_complete)
        report(
            m, AT(NULL, &rule_uniformity_incomplete),
            "the module's calls and variables are too tangled to trace all that differs between invocations");
}
