// The opcodes' own decoders and the grammar give the same module and findings, for the seeds and for mutants.
#include "shader_val/checks/pass/pass.h"
#include "tests/fuzz/mutation.h"
#include "tests/support/expect.h"
#include "tests/support/seeds.h"

#include <stdio.h>
#include <xxhash.h>

enum { SEED = 1, MUTANTS_OF_A_KIND = 3 };

typedef struct Reading {
    WordArray facts;
    const char *findings;
    bool has_error;
} Reading;

static void note_words(Reading *reading, const uint32_t *words, size_t count) {
    EACH (const uint32_t, word, words, count) ARRAY_PUSH(test_arena(), reading->facts, *word);
}

#define NOTE(...)                                                                                            \
    note_words(reading, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))
// For items that are made of words alone.
#define NOTE_ARRAY(array)                                                                                    \
    (NOTE((array).count), note_words(reading, (const uint32_t *)(array).items,                               \
                                     (array).count * sizeof *(array).items / sizeof(uint32_t)))

static void note_module(Reading *reading, const Module *m) {
    NOTE(m->is_incomplete, m->is_damaged, m->functions_offset, m->entry_stages, m->workgroup_size,
         m->entries.count);
    EACH (const Id, id, m->ids, m->bound) {
        NOTE(id->type ? id->type->id : ABSENT, id->offset, id->decorations, id->opcode, id->flags);
        if (id->offset && !(id->flags & ID_TYPE)) NOTE(id->root, id->block);
    }
    ARRAY_EACH (Type *const, type, m->types)
        NOTE((*type)->id, (*type)->kind, (*type)->count, (*type)->holds, (*type)->flags,
             (*type)->element->id);
    ARRAY_EACH (const Decoration, decoration, m->decorations)
        NOTE(decoration->kind, decoration->target, decoration->member, decoration->offset, decoration->next);
    ARRAY_EACH (const Variable, variable, m->variables)
        NOTE(variable->id, variable->storage_class, variable->type->id, variable->initializer);
    ARRAY_EACH (const Function, function, m->functions)
        NOTE(function->id, function->end_offset, function->parameter_count, function->block_count,
             function->use_count, function->call_count, function->stages, function->is_structured);
    NOTE_ARRAY(m->blocks);
    NOTE_ARRAY(m->edges);
    NOTE_ARRAY(m->global_uses);
    NOTE_ARRAY(m->spec_constants);
    NOTE_ARRAY(m->execution_modes);
    NOTE_ARRAY(m->decoder->forward_uses);
    NOTE_ARRAY(m->decoder->distant_uses);
}

static Reading read_module(Code code, VulkanVersion vulkan, bool is_by_grammar) {
    ValidatorOptions options = validator_options(vulkan);
    Findings *findings = test_findings();
    Decoder decoder = {.is_by_grammar = is_by_grammar};
    Module m = unread_module(&options, findings, &decoder);
    run_passes(&m, code.words, code.size);
    Reading reading = {.findings = rendered(findings), .has_error = findings->error_count};
    if (m.ids) note_module(&reading, &m);
    return reading;
}

// Returns whether the module is invalid.
static bool compare(Code code, VulkanVersion vulkan) {
    Reading by_opcode = read_module(code, vulkan, false), by_grammar = read_module(code, vulkan, true);
    if (CHECK_TEXT(by_opcode.findings, by_grammar.findings) &&
        CHECK_EQUAL(by_opcode.facts.count, by_grammar.facts.count))
        for (uint32_t i = 0;
             i < by_grammar.facts.count && CHECK_EQUAL(by_opcode.facts.items[i], by_grammar.facts.items[i]);)
            i++;
    return by_grammar.has_error;
}

TEST(decoding, is_the_same_by_opcode_and_by_grammar) {
    Arena arena = {0};
    CodeArray seeds = read_seeds(&arena, SEED_FOLDER);
    uint32_t count = 0, invalid_count = 0;
    ARRAY_EACH (const Code, seed, seeds) {
        test_release_arena();
        Random random = {XXH64(seed->words, seed->size, SEED)};
        compare(*seed, VULKAN_1_3);
        for (uint32_t i = 0; i < MUTATION_COUNT * MUTANTS_OF_A_KIND && !test_has_failed(); i++, count++) {
            WordArray words = {arena_copy(test_arena(), seed->words, seed->size),
                               seed->size / sizeof(uint32_t)};
            mutate_words(test_arena(), &random, &words, i % MUTATION_COUNT);
            if (i >= MUTATION_COUNT) mutate_words(test_arena(), &random, &words, CHANGE_OPERAND);
            invalid_count +=
                compare((Code){words.items, words.count * sizeof(uint32_t)}, i % 2 ? VULKAN_1_3 : NOT_VULKAN);
        }
        if (test_has_failed()) break;
    }
    printf("%u seeds, %u mutants, %u of them invalid\n", seeds.count, count, invalid_count);
    CHECK(invalid_count > count / 2 && invalid_count < count);
    arena_free(&arena);
}
