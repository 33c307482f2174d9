#include "shader_val/checks/pass/sections.h"
#include "shader_val/checks/control/control.h"
#include "shader_val/module/ids.h"
#include "structure_rules.h"

static const char *const section_names[] = {
    [SECTION_CAPABILITY] = "capabilities",
    [SECTION_EXTENSION] = "extensions",
    [SECTION_IMPORT] = "imports",
    [SECTION_MEMORY_MODEL] = "memory model",
    [SECTION_ADDRESSING_MODE] = "addressing mode",
    [SECTION_ENTRY_POINT] = "entry points",
    [SECTION_EXECUTION_MODE] = "execution modes",
    [SECTION_SOURCE] = "strings and source",
    [SECTION_NAME] = "names",
    [SECTION_PROCESSED] = "OpModuleProcessed instructions",
    [SECTION_ANNOTATION] = "decorations",
    [SECTION_GLOBAL] = "types, constants and global variables",
    [SECTION_BETWEEN_FUNCTIONS] = "functions",
    [SECTION_GRAPH] = "graphs",
};

static bool is_in_function(const Module *m) {
    return m->decoder->section >= SECTION_PARAMETERS;
}

static bool is_in_block(const Module *m) {
    return m->decoder->section >= SECTION_BLOCK_START;
}

static void place_in_module(Module *m, const Instruction *instruction, Section section) {
    Decoder *decoder = m->decoder;
    if (section >= decoder->section) {
        if (section > SECTION_GLOBAL && !m->functions_offset) m->functions_offset = offset_of(m, instruction);
        decoder->section = section;
        return;
    }
    // One instruction that came too early would otherwise put all that follow it in the wrong.
    bool is_reported = decoder->has_reported_order && !is_in_function(m);
    decoder->has_reported_order = true;
    if (is_reported) return;
    report(m, AT(instruction, &rule_section_order), "%s belongs with the %s, which come before the %s",
           instruction_name(m, instruction), section_names[section],
           section_names[is_in_function(m) ? SECTION_BETWEEN_FUNCTIONS : decoder->section]);
}

static void report_unfinished_merge(Module *m) {
    Block *block = &m->blocks.items[m->block];
    bool is_loop = opcode_of(m->words + block->merge_offset) == SpvOpLoopMerge;
    report(m, AT_OFFSET(block->merge_offset, &rule_merge_position), "%s must come right before %s",
           is_loop ? "OpLoopMerge" : "OpSelectionMerge",
           is_loop ? "an OpBranch or OpBranchConditional" : "an OpBranchConditional or OpSwitch");
    m->decoder->is_function_damaged = true;
}

static bool place_in_block(Module *m, const Instruction *instruction) {
    Decoder *decoder = m->decoder;
    if (decoder->section == SECTION_AFTER_MERGE) report_unfinished_merge(m);
    if (is_in_block(m)) {
        decoder->section = SECTION_BLOCK;
        return true;
    }
    // A lost OpLabel or OpFunction strands all that follows it.
    if (!decoder->has_reported_stray)
        report(m, AT(instruction, &rule_outside_block), "%s must be in a block, %s",
               instruction_name(m, instruction),
               is_in_function(m) ? "after an OpLabel and before its terminator" : "inside a function");
    decoder->has_reported_stray = decoder->is_function_damaged = m->is_incomplete = true;
    return false;
}

void place_terminator(Module *m, const Instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    Block *block = &m->blocks.items[m->block];
    if (m->decoder->section == SECTION_AFTER_MERGE) {
        bool is_loop = opcode_of(m->words + block->merge_offset) == SpvOpLoopMerge;
        if (opcode == SpvOpBranchConditional || opcode == (is_loop ? SpvOpBranch : SpvOpSwitch))
            m->decoder->section = SECTION_BLOCK;
    }
    if (place_in_block(m, instruction)) end_block(m, opcode);
}

static void expect_block_closed(Module *m, const Instruction *instruction) {
    if (!is_in_block(m)) return;
    if (!m->is_incomplete)
        report(m, AT(instruction, &rule_block_not_terminated),
               "block %s has not ended with a branch or a return",
               id_name(m, m->blocks.items[m->block].label));
    m->decoder->is_function_damaged = true;
}

static void open_block(Module *m) {
    m->block = m->blocks.count;
    ARRAY_PUSH(m->arena, m->blocks, (Block){.function = m->function});
}

void place_label(Module *m, const Instruction *instruction) {
    Decoder *decoder = m->decoder;
    if (!is_in_function(m)) {
        place_in_block(m, instruction);
        return;
    }
    expect_block_closed(m, instruction);
    // The first block was opened with the function, to hold the parameters.
    if (current_function(m)->block_count++) open_block(m);
    m->blocks.items[m->block].label = instruction->result;
    m->blocks.items[m->block].offset = offset_of(m, instruction);
    decoder->section = SECTION_BLOCK_START;
    decoder->has_reported_stray = false;
}

static void close_function(Module *m, uint32_t offset) {
    Decoder *decoder = m->decoder;
    Function *function = current_function(m);
    function->end_offset = offset;
    if (function->block_count) {
        decoder->has_definitions = true;
        if (!decoder->is_function_damaged) check_control_flow(m, function);
    } else if (decoder->has_definitions && !decoder->is_function_damaged) {
        report(m, AT_OFFSET(function->offset, &rule_section_order),
               "function %s has no body, so it must come before those that have one",
               id_name(m, function->id));
    }
    forget_uses_of_function(m);
    m->block = m->function = 0;
    decoder->section = SECTION_BETWEEN_FUNCTIONS;
}

static void expect_function_closed(Module *m, uint32_t offset) {
    if (!is_in_function(m)) return;
    if (!m->is_incomplete)
        report(m, AT_OFFSET(current_function(m)->offset, &rule_function_not_ended),
               "function %s has no OpFunctionEnd", id_name(m, current_function(m)->id));
    m->decoder->is_function_damaged = true;
    close_function(m, offset);
}

void place_function(Module *m, const Instruction *instruction) {
    Decoder *decoder = m->decoder;
    expect_function_closed(m, offset_of(m, instruction));
    place_in_module(m, instruction, SECTION_BETWEEN_FUNCTIONS);
    m->function = m->functions.count;
    open_block(m);
    ARRAY_PUSH(m->arena, m->functions,
               (Function){.id = instruction->result,
                          .offset = offset_of(m, instruction),
                          .type = &no_type,
                          .first_block = m->block,
                          .first_use = m->global_uses.count});
    decoder->section = SECTION_PARAMETERS;
    decoder->is_function_damaged = false;
    decoder->distant_uses.count = decoder->phis.count = 0;
}

void place_function_end(Module *m, const Instruction *instruction) {
    if (!is_in_function(m)) {
        if (!m->is_incomplete)
            report(m, AT(instruction, &rule_outside_block), "OpFunctionEnd ends no function");
        return;
    }
    expect_block_closed(m, instruction);
    close_function(m, offset_of(m, instruction));
}

// OpPhi and a function's OpVariable.
static void place_at_block_start(Module *m, const Instruction *instruction) {
    bool is_phi = instruction->opcode == SpvOpPhi;
    bool is_first_block = m->block == current_function(m)->first_block;
    if (m->decoder->section == SECTION_BLOCK_START && is_phi != is_first_block) return;
    if (!place_in_block(m, instruction)) return;
    if (is_phi)
        report(m, AT(instruction, &rule_phi_position),
               "OpPhi must come first in a block other than the first");
    else
        report(m, AT(instruction, &rule_variable_position),
               "a variable must come first in its function's first block");
    // Those that follow it are not at fault.
    if (is_phi != is_first_block) m->decoder->section = SECTION_BLOCK_START;
}

static bool is_local_debug_info(InstructionSet set, uint32_t number) {
    switch (number) {
    case SHADER_DEBUG_INFO_DebugScope:
    case SHADER_DEBUG_INFO_DebugNoScope:
    case SHADER_DEBUG_INFO_DebugDeclare:
    case SHADER_DEBUG_INFO_DebugValue: return true;
    case SHADER_DEBUG_INFO_DebugLine:
    case SHADER_DEBUG_INFO_DebugNoLine:
    case SHADER_DEBUG_INFO_DebugFunctionDefinition: return set == SET_SHADER_DEBUG_INFO;
    default: return false;
    }
}

static void place_extended(Module *m, const Instruction *instruction) {
    InstructionSet set = extended_set(m, instruction->words);
    Section section = m->decoder->section;
    if (is_debug_info_set(set) && !is_local_debug_info(set, instruction->words[OpExtInst_Instruction])) {
        place_in_module(m, instruction, SECTION_GLOBAL);
    } else if (is_debug_info_set(set) && is_in_function(m)) {
        // The older sets may stand anywhere in a function.
        if (section == SECTION_AFTER_MERGE) report_unfinished_merge(m);
        if (is_in_block(m) && (set == SET_SHADER_DEBUG_INFO || section == SECTION_AFTER_MERGE))
            m->decoder->section = SECTION_BLOCK;
    } else if (is_non_semantic_set(set) && !is_debug_info_set(set) && !is_in_function(m)) {
        if (section < SECTION_GLOBAL) place_in_module(m, instruction, SECTION_GLOBAL);
    } else if (section != SECTION_GRAPH) {
        place_in_block(m, instruction);
    }
}

static void place_varying(Module *m, const Instruction *instruction, bool is_readable) {
    Decoder *decoder = m->decoder;
    switch (instruction->opcode) {
    case SpvOpFunctionParameter:
        if (decoder->section == SECTION_PARAMETERS)
            current_function(m)->parameter_count++;
        else if (!m->is_incomplete)
            report(m, AT(instruction, &rule_outside_block),
                   "a parameter must come right after its OpFunction");
        break;
    case SpvOpLine:
    case SpvOpNoLine:
        if (decoder->section < SECTION_GLOBAL) decoder->section = SECTION_GLOBAL;
        if (decoder->section == SECTION_AFTER_MERGE) place_in_block(m, instruction);
        break;
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
        if (is_readable) place_extended(m, instruction);
        break;
    case SpvOpPhi:
        place_at_block_start(m, instruction);
        if (is_readable && is_in_block(m)) ARRAY_PUSH(m->arena, decoder->phis, offset_of(m, instruction));
        break;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        if (is_in_function(m))
            place_at_block_start(m, instruction);
        else
            place_in_module(m, instruction, SECTION_GLOBAL);
        break;
    default:
        if (is_in_function(m))
            place_in_block(m, instruction);
        else
            place_in_module(m, instruction, SECTION_GLOBAL);
    }
}

void place_elsewhere(Module *m, const Instruction *instruction, Section section, bool is_readable) {
    switch (section) {
    case SECTION_BLOCK:
        if (m->decoder->section != SECTION_GRAPH || instruction->opcode != SpvOpCompositeExtract)
            place_in_block(m, instruction);
        break;
    case SECTION_MERGE:
        if (!place_in_block(m, instruction)) break;
        m->blocks.items[m->block].merge_offset = offset_of(m, instruction);
        m->decoder->section = SECTION_AFTER_MERGE;
        break;
    case SECTION_VARIES: place_varying(m, instruction, is_readable); break;
    case SECTION_UNKNOWN: break;
    default: place_in_module(m, instruction, section);
    }
}

void place_end(Module *m) {
    if (is_in_function(m)) {
        report(m, AT_OFFSET(current_function(m)->offset, &rule_function_not_ended),
               "the module is truncated: it ends inside function %s", id_name(m, current_function(m)->id));
        m->is_incomplete = true;
        expect_function_closed(m, m->word_count);
    }
    if (m->entries.count && m->functions.count == 1 && !m->is_incomplete) {
        report(m, AT(NULL, &rule_truncated),
               "the module is truncated: it has an entry point, but ends before any function");
        m->is_incomplete = true;
    }
    if (!m->functions_offset) m->functions_offset = m->word_count;
    if (m->memory_model == ABSENT && !m->is_incomplete) {
        report(m, AT(NULL, &rule_memory_model_count), "the module has no OpMemoryModel");
        m->is_incomplete = true;
    }
}
