#include "tests/fuzz/mutation.h"

#include "shader_val/module/decoder.h"
#include "tests/fuzz/choices.h"

enum { BOUND_WORD = 3, NEIGHBOURHOOD = 8 };

typedef struct Place {
    uint32_t offset, count;
    uint32_t header; // the offset of its module
} Place;

typedef struct Mutator {
    Arena *arena;
    Random *random;
    WordArray *words;
    ARRAY(Place) places;
} Mutator;

static Mutator start_mutator(Arena *arena, Random *random, WordArray *words) {
    Mutator mutator = {arena, random, words};
    for (uint32_t at = HEADER_WORDS, header = 0, count; at < words->count; at += count) {
        bool is_header = words->items[at] == SpvMagicNumber;
        count = is_header ? HEADER_WORDS : MIN(MAX(word_count_of(&words->items[at]), 1), words->count - at);
        if (is_header)
            header = at;
        else
            ARRAY_PUSH(arena, mutator.places, (Place){at, count, header});
    }
    return mutator;
}

static Place any_place(Mutator *mutator) {
    return mutator->places.items[random_below(mutator->random, mutator->places.count)];
}

static void splice(Mutator *mutator, uint32_t offset, uint32_t removed, const uint32_t *added,
                   uint32_t count) {
    WordArray old = *mutator->words;
    uint32_t total = old.count - removed + count, *items = ARENA_RAW(mutator->arena, uint32_t, total);
    memcpy(items, old.items, offset * sizeof *items);
    if (count) memcpy(items + offset, added, count * sizeof *items);
    memcpy(items + offset + count, old.items + offset + removed, (total - offset - count) * sizeof *items);
    *mutator->words = (WordArray){items, total, total};
}

// NULL if the instruction has none.
static uint32_t *result_of(const Mutator *mutator, Place place) {
    uint32_t *words = mutator->words->items + place.offset;
    const OpcodeInfo *info = opcode_info(opcode_of(words));
    bool has_result = info->flags & OPCODE_HAS_RESULT && info->first_operand <= place.count;
    return has_result ? &words[info->first_operand - 1] : NULL;
}

// Another type for a type, another label for a label, and so on.
static uint32_t kindred_id(Mutator *mutator, uint32_t header, uint32_t id) {
    uint32_t opcode = SpvOpConstant;
    for (uint32_t pass = 0, seen = 0; pass < 2; pass++)
        ARRAY_EACH (const Place, place, mutator->places) {
            const uint32_t *result = place->header == header ? result_of(mutator, *place) : NULL;
            uint32_t its_opcode = opcode_of(mutator->words->items + place->offset);
            if (result && !pass && *result == id) opcode = its_opcode;
            if (result && pass && its_opcode == opcode && !random_below(mutator->random, ++seen))
                id = *result;
        }
    return id;
}

static uint32_t other_operand(Mutator *mutator, Place place, uint32_t old) {
    Random *random = mutator->random;
    switch (random_below(random, 8)) {
    case 0: return old + random_below(random, NEIGHBOURHOOD) - NEIGHBOURHOOD / 2;
    case 1: return old ^ 1U << random_below(random, 20);
    case 2: return edge_number(random_below(random, 256));
    case 3:
    case 4: return random_below(random, MAX(mutator->words->items[place.header + BOUND_WORD], 1));
    default: return kindred_id(mutator, place.header, old);
    }
}

static uint32_t other_opcode(Mutator *mutator, uint32_t old) {
    Random *random = mutator->random;
    uint32_t neighbour = opcode_index(old) + random_below(random, NEIGHBOURHOOD) - NEIGHBOURHOOD / 2;
    switch (random_below(random, 4)) {
    case 0: return opcode_of(mutator->words->items + any_place(mutator).offset);
    case 1: return opcode_tokens[random_below(random, OPCODE_COUNT)].value;
    default: return opcode_tokens[neighbour % OPCODE_COUNT].value;
    }
}

// The copy gets a new result, and mostly follows its original.
static void copy_instruction(Mutator *mutator, Place place) {
    uint32_t offset =
        random_below(mutator->random, 4) ? place.offset + place.count : any_place(mutator).offset;
    uint32_t id = mutator->words->items[place.header + BOUND_WORD]++;
    splice(mutator, offset, 0, mutator->words->items + place.offset, place.count);
    uint32_t *result = result_of(mutator, (Place){offset, place.count});
    if (result) *result = id;
}

void mutate_words(Arena *arena, Random *random, WordArray *words, Mutation mutation) {
    Mutator mutator = start_mutator(arena, random, words);
    if (!mutator.places.count) return;
    Place place = any_place(&mutator);
    uint32_t *first = words->items + place.offset, end = place.offset + place.count;
    uint32_t *operand = first + 1 + random_below(random, MAX(place.count - 1, 1));
    switch (mutation) {
    case CHANGE_OPERAND:
        if (place.count > 1) *operand = other_operand(&mutator, place, *operand);
        break;
    case CHANGE_OPCODE:
        *first = place.count << 16 | (other_opcode(&mutator, opcode_of(first)) & 0xffff);
        break;
    case DROP_INSTRUCTION: splice(&mutator, place.offset, place.count, NULL, 0); break;
    case COPY_INSTRUCTION: copy_instruction(&mutator, place); break;
    case MOVE_INSTRUCTION: {
        uint32_t offset = any_place(&mutator).offset;
        splice(&mutator, place.offset, place.count, NULL, 0);
        splice(&mutator, offset > place.offset ? offset - place.count : offset, 0, first, place.count);
        break;
    }
    case ADD_OPERAND:
        *first += 1 << 16;
        splice(&mutator, end, 0, &(uint32_t){other_operand(&mutator, place, words->items[end - 1])}, 1);
        break;
    case DROP_OPERAND:
        *first -= 1 << 16;
        splice(&mutator, end - 1, 1, NULL, 0);
        break;
    default:
        if (random_below(random, 2))
            words->items[place.header + 1] = SPIRV_VERSION(1, random_below(random, 8));
        else
            words->items[place.header + BOUND_WORD] = edge_number(random_below(random, 256));
    }
}

void graft_words(Arena *arena, Random *random, WordArray *words, WordArray donor) {
    Mutator host = start_mutator(arena, random, words), source = start_mutator(arena, random, &donor);
    if (!host.places.count || !source.places.count) return;
    uint32_t first = random_below(random, source.places.count), last = first + random_below(random, 3);
    Place from = source.places.items[first], to = source.places.items[MIN(last, source.places.count - 1)];
    // Where the host has the same opcode, the graft is in the right section.
    uint32_t offset = any_place(&host).offset, seen = 0;
    ARRAY_EACH (const Place, place, host.places)
        if (opcode_of(words->items + place->offset) == opcode_of(donor.items + from.offset) &&
            !random_below(random, ++seen))
            offset = place->offset;
    splice(&host, offset, 0, donor.items + from.offset, to.offset + to.count - from.offset);
}
