#include "shader_val/reflect/graphs.h"

#include "shader_val/module/decoder.h"
#include "shader_val/reflect/builder.h"

enum { MOST_DIMENSIONS = 64 };

typedef ARRAY(GraphTensor) TensorArray;

// Passes over a value that is neither a tensor nor an array of them, and one of a rank that no device has.
static void add_tensor(Builder *builder, TensorArray *tensors, uint32_t id, const Type *type) {
    Module *m = builder->m;
    while (type->kind & KIND_ARRAY) type = type->element;
    if (type->opcode != SpvOpTypeTensorARM) return;
    uint32_t shape =
        word_count_of(type->words) > OpTypeTensorARM_Shape ? type->words[OpTypeTensorARM_Shape] : 0;
    GraphTensor tensor = {reflect_variable(builder, id), .rank = shape ? m->ids[shape].type->count : 0};
    if (shape && (!tensor.rank || tensor.rank > MOST_DIMENSIONS)) return;
    if (!tensor.variable) tensor.constant_id = words_of(m, id)[OpGraphConstantARM_GraphConstantID];
    tensor.element = reflect_type(builder, declared_type(m, type->words[2]));
    tensor.origin = reflect_origin(builder, m->ids[id].offset);
    Amount *lengths = ARENA_RAW(builder->keep, Amount, tensor.rank);
    for (uint32_t i = 0; i < tensor.rank; i++) lengths[i] = reflect_component(builder, shape, i);
    if (shape) tensor.shape = lengths;
    ARRAY_PUSH(m->arena, *tensors, tensor);
}

// The words of an instruction in a graph that may name a graph constant.
static void find_operands(const uint32_t *words, uint32_t *first, uint32_t *end) {
    switch (opcode_of(words)) {
    case SpvOpExtInst: *first = 5, *end = word_count_of(words); break;
    case SpvOpCompositeExtract: *first = 3, *end = 4; break;
    case SpvOpGraphSetOutputARM: *first = 1, *end = 2; break;
    default: *first = *end = 0;
    }
}

static void list_constants(Builder *builder, uint32_t graph, GraphEntry *entry) {
    Module *m = builder->m;
    TensorArray constants = {0};
    WordMap use_counts = {0};
    EACH_INSTRUCTION (words, m, m->ids[graph].offset, m->word_count) {
        if (opcode_of(words) == SpvOpGraphEndARM) break;
        uint32_t word, end;
        for (find_operands(words, &word, &end); word < end; word++) {
            uint32_t id = words[word];
            if (id < m->bound && m->ids[id].opcode == SpvOpGraphConstantARM &&
                !(*word_map_at(m->arena, &use_counts, id))++)
                add_tensor(builder, &constants, id, m->ids[id].type);
        }
    }
    entry->constants = ARENA_COPY(builder->keep, constants.items, constants.count);
    entry->constant_count = constants.count;
}

static void list_variables(Builder *builder, const uint32_t *words, GraphEntry *entry) {
    TensorArray variables = {0};
    for (uint32_t word = 2 + string_words(entry->name); word < word_count_of(words); word++)
        if (reflect_variable(builder, words[word]))
            add_tensor(builder, &variables, words[word], global_variable(builder->m, words[word])->type);
    entry->variables = ARENA_COPY(builder->keep, variables.items, variables.count);
    entry->variable_count = variables.count;
}

void reflect_graphs(Builder *builder, Reflection *reflection) {
    Module *m = builder->m;
    if (!m->has_capability[CAP_GraphARM] || m->is_damaged) return;
    ARRAY(GraphEntry) entries = {0};
    WordMap first_entries = {0}; // by graph, counted from 1
    EACH_INSTRUCTION (words, m, HEADER_WORDS, m->word_count) {
        if (opcode_of(words) != SpvOpGraphEntryPointARM || m->ids[words[1]].opcode != SpvOpGraphARM) continue;
        uint32_t *first = word_map_at(m->arena, &first_entries, words[1]);
        GraphEntry entry = *first ? entries.items[*first - 1] : (GraphEntry){0};
        if (!*first) {
            *first = entries.count + 1;
            list_constants(builder, words[1], &entry);
        }
        entry.name = arena_string(builder->keep, (const char *)&words[2]);
        list_variables(builder, words, &entry);
        ARRAY_PUSH(m->arena, entries, entry);
    }
    reflection->graphs = ARENA_COPY(builder->keep, entries.items, entries.count);
    reflection->graph_count = entries.count;
}
