#include "shader_val/analysis/call_graph.h"

#include "calls_rules.h"
#include "shader_val/module/report.h"
#include "structure_rules.h"

// Much is checked and kept for each entry point, so their work is limited. It is counted in words of code.
enum { REACH_LIMIT = 1 << 29, ITEM_WEIGHT = 128 };

void note_call(Module *m, const Instruction *instruction, const Function *callee) {
    if (!m->function) return;
    uint32_t index = (uint32_t)(callee - m->functions.items);
    m->functions.items[index].is_called = true;
    current_function(m)->call_count++;
    ARRAY_PUSH(m->arena, m->calls, (Call){m->function, index, offset_of(m, instruction)});
}

// Calls of later functions are noted last, so the list is not yet grouped by caller.
static void group_calls(Module *m) {
    if (!m->calls.count) return;
    uint32_t first = 0;
    ARRAY_EACH (Function, function, m->functions) {
        function->first_call = first;
        first += function->call_count;
        function->call_count = 0;
    }
    Call *grouped = ARENA_RAW(m->arena, Call, m->calls.count);
    ARRAY_EACH (const Call, call, m->calls) {
        Function *caller = &m->functions.items[call->caller];
        grouped[caller->first_call + caller->call_count++] = *call;
    }
    m->calls.items = grouped;
    m->calls.capacity = m->calls.count;
}

typedef struct Visit {
    uint32_t entry;  // the last that reached the function, counted from 1
    uint32_t caller; // on the current path
    uint32_t next_call;
    uint32_t first_entry; // the first whose own function it is, counted from 1
    bool is_on_path, is_ordered, has_reported_recursion;
} Visit;

typedef struct Linker {
    Module *m;
    Visit *visits;
    uint32_t *variable_entries; // the last entry that used each variable
    uint64_t reach;             // of the entry points so far
} Linker;

static void enter_function(Linker *linker, Entry *entry, uint32_t index, uint32_t caller) {
    Module *m = linker->m;
    uint32_t mark = (uint32_t)(entry - m->entries.items) + 1;
    Function *function = &m->functions.items[index];
    Visit *visit = &linker->visits[index];
    visit->entry = mark;
    visit->caller = caller;
    visit->next_call = 0;
    visit->is_on_path = true;
    ARRAY_PUSH(m->arena, entry->functions, index);
    for (uint32_t i = 0; i < function->use_count; i++) {
        Reference use = m->global_uses.items[function->first_use + i];
        if (linker->variable_entries[use.index] == mark) continue;
        linker->variable_entries[use.index] = mark;
        ARRAY_PUSH(m->arena, entry->uses, use);
    }
}

static void report_recursion(Linker *linker, const Entry *entry, const Call *call) {
    Module *m = linker->m;
    if (!m->is_vulkan || linker->visits[call->callee].has_reported_recursion) return;
    linker->visits[call->callee].has_reported_recursion = true;
    report(m, AT_OFFSET(call->offset, &rule_recursion, .is_damaging = true),
           "function %s calls itself%s, and entry point %s reaches it",
           id_name(m, m->functions.items[call->callee].id),
           call->caller == call->callee
               ? ""
               : arena_printf(m->arena, " through %s", id_name(m, m->functions.items[call->caller].id)),
           entry_name(m, entry));
}

static void walk_calls(Linker *linker, Entry *entry, uint32_t root) {
    Module *m = linker->m;
    enter_function(linker, entry, root, 0);
    for (uint32_t at = root; at;) {
        const Function *function = &m->functions.items[at];
        Visit *visit = &linker->visits[at];
        if (visit->next_call == function->call_count) {
            if (!visit->is_ordered) ARRAY_PUSH(m->arena, m->callees_first, at);
            visit->is_ordered = true;
            visit->is_on_path = false;
            at = visit->caller;
            continue;
        }
        const Call *call = &m->calls.items[function->first_call + visit->next_call++];
        if (linker->visits[call->callee].entry != visit->entry) {
            enter_function(linker, entry, call->callee, at);
            at = call->callee;
        } else if (linker->visits[call->callee].is_on_path) {
            report_recursion(linker, entry, call);
        }
    }
}

// The checks of OpEntryPoint have said what is wrong with those that are dropped.
static void resolve_functions(Module *m) {
    uint32_t kept = 0;
    ARRAY_EACH (Entry, entry, m->entries) {
        const uint32_t *words = m->words + entry->offset;
        const uint32_t *name = (const uint32_t *)entry->name;
        Function *function = function_named(m, name[-1]);
        if (!function || m->ids[name[-1]].flags & ID_POISON) continue;
        function->is_entry_point = true;
        entry->function = function;
        entry->interface_ids = name + string_words(entry->name);
        entry->interface_count = (uint32_t)(words + word_count_of(words) - entry->interface_ids);
        m->entries.items[kept++] = *entry;
    }
    m->entries.count = kept;
}

static uint32_t function_index(const Module *m, const Entry *entry) {
    return (uint32_t)(entry->function - m->functions.items);
}

static void gather_modes(Linker *linker) {
    Module *m = linker->m;
    ARRAY_EACH (const uint32_t, offset, m->execution_modes) {
        const Function *function = function_named(m, m->words[*offset + 1]);
        uint32_t first = function ? linker->visits[function - m->functions.items].first_entry : 0;
        if (first) ARRAY_PUSH(m->arena, m->entries.items[first - 1].modes, *offset);
    }
}

static bool admit_reach(Linker *linker, const Entry *entry) {
    Module *m = linker->m;
    linker->reach += (uint64_t)entry->modes.count * ITEM_WEIGHT;
    EACH (const uint32_t, id, entry->interface_ids, entry->interface_count) {
        const Variable *variable = global_variable(m, *id);
        const Type *block = variable ? variable->type->innermost : &no_type;
        if (block->members && (variable->storage_class == SpvStorageClassInput ||
                               variable->storage_class == SpvStorageClassOutput))
            linker->reach += (uint64_t)block->count * ITEM_WEIGHT;
    }
    ARRAY_EACH (const uint32_t, index, entry->functions) {
        const Function *function = &m->functions.items[*index];
        linker->reach += MAX(function->end_offset, function->offset) - function->offset +
                         (1 + function->use_count) * ITEM_WEIGHT;
    }
    return linker->reach <= REACH_LIMIT ||
           report(m, AT(NULL, &rule_module_too_large),
                  "the module's %u entry points together reach more code than Tenon checks; split the module",
                  m->entries.count);
}

bool link_entry_points(Module *m) {
    group_calls(m);
    resolve_functions(m);
    Linker linker = {m, ARENA_NEW(m->arena, Visit, m->functions.count),
                     ARENA_NEW(m->arena, uint32_t, m->variables.count)};
    for (uint32_t number = m->entries.count; number; number--)
        linker.visits[function_index(m, &m->entries.items[number - 1])].first_entry = number;
    gather_modes(&linker);
    ARRAY_EACH (Entry, entry, m->entries) {
        const Entry *first = &m->entries.items[linker.visits[function_index(m, entry)].first_entry - 1];
        if (first == entry) {
            walk_calls(&linker, entry, function_index(m, entry));
        } else {
            entry->modes = first->modes;
            entry->functions = first->functions;
            entry->uses = first->uses;
        }
        if (!admit_reach(&linker, entry)) return false;
        if (first != entry && entry->function->stages & entry->stage) continue;
        ARRAY_EACH (const uint32_t, index, entry->functions)
            m->functions.items[*index].stages |= entry->stage;
    }
    return true;
}

const uint32_t *entry_mode(const Module *m, const Entry *entry, SpvExecutionMode mode) {
    ARRAY_EACH (const uint32_t, offset, entry->modes)
        if (m->words[*offset + 2] == mode) return m->words + *offset;
    return NULL;
}
