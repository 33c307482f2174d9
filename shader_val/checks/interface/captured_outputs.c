// The layout of the outputs that transform feedback captures.
#include "captured_outputs_rules.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/type_copies.h"

#include <stdlib.h>

// Each is ABSENT if it is not declared.
typedef struct Destination {
    uint32_t buffer, stride, stream;
} Destination;

typedef struct Capture {
    Destination to;
    uint32_t offset, size;
    const Variable *variable;
    uint32_t member; // or ABSENT
} Capture;

typedef ARRAY(Capture) CaptureArray;

static void read_destination(Destination *to, const Decoration *decoration) {
    if (decoration->kind == SpvDecorationXfbBuffer)
        to->buffer = decoration->operands[0];
    else if (decoration->kind == SpvDecorationXfbStride)
        to->stride = decoration->operands[0];
    else if (decoration->kind == SpvDecorationStream)
        to->stream = decoration->operands[0];
}

static const char *describe_capture(Module *m, const Capture *capture) {
    return describe_io(m, capture->variable, capture->member);
}

static bool holds_wide_number(const Type *type) {
    return type->holds & (HOLDS_INT64 | HOLDS_FLOAT64);
}

static void add_capture(Module *m, CaptureArray *captures, Capture capture, const Type *type,
                        bool begins_wide_block) {
    uint32_t at = declaration_offset(m, capture.variable);
    if (capture.to.buffer == ABSENT || capture.to.stride == ABSENT) {
        report(m, AT_OFFSET(at, &rule_xfb_decoration_missing, .vuid = 4716, .once = true),
               "%s has an Offset, but no %s", describe_capture(m, &capture),
               capture.to.buffer == ABSENT ? "XfbBuffer" : "XfbStride");
        return;
    }
    uint32_t alignment = holds_wide_number(type) || begins_wide_block ? 8 : 4;
    if (type->holds & (HOLDS_INT8 | HOLDS_INT16 | HOLDS_FLOAT16))
        report(m, AT_OFFSET(at, &rule_xfb_type, .vuid = 4692, .once = true),
               "%s has type `%s`, but only 32- and 64-bit numbers can be captured",
               describe_capture(m, &capture), type_name(m, type));
    else if (capture.offset % alignment)
        report(m,
               AT_OFFSET(at, &rule_xfb_alignment,
                         .vuid = holds_wide_number(type) ? 4687
                                 : begins_wide_block     ? 4690
                                                         : 4691,
                         .once = true),
               "%s is captured at offset %u, which is not a multiple of %u", describe_capture(m, &capture),
               capture.offset, alignment);
    capture.size = measure_of(m, type).captured_size;
    if (capture.to.stream == ABSENT) capture.to.stream = 0;
    ARRAY_PUSH(m->arena, *captures, capture);
}

static void add_members(Module *m, CaptureArray *captures, const Variable *variable, Destination inherited) {
    const Type *block = variable->type->innermost;
    uint32_t count = block_member_count(block), buffer = ABSENT;
    Destination *destinations = ARENA_RAW(m->arena, Destination, count);
    bool is_wide = false, is_first = true;
    for (uint32_t index = 0; index < count; index++) {
        destinations[index] = inherited;
        is_wide |= block->members[index].qualifiers.offset != ABSENT &&
                   holds_wide_number(block->members[index].type);
    }
    EACH_DECORATION (decoration, m, block->id)
        if (decoration->member < count) read_destination(&destinations[decoration->member], decoration);
    for (uint32_t index = 0; index < count; index++) {
        const Member *member = &block->members[index];
        Capture capture = {.to = destinations[index],
                           .offset = member->qualifiers.offset,
                           .variable = variable,
                           .member = index};
        if (buffer == ABSENT)
            buffer = capture.to.buffer;
        else if (capture.to.buffer != ABSENT && capture.to.buffer != buffer)
            report(m,
                   AT_OFFSET(declaration_offset(m, variable), &rule_xfb_buffer_disagrees, .vuid = 4697,
                             .once = true),
                   "%s is in XfbBuffer %u, but an earlier member is in %u", describe_capture(m, &capture),
                   capture.to.buffer, buffer);
        if (capture.offset == ABSENT) continue;
        add_capture(m, captures, capture, member->type, is_wide && is_first);
        is_first = false;
    }
}

static int compare_captures(const void *left, const void *right) {
    const Capture *a = left, *b = right;
    uint64_t first = pair_key(a->to.buffer, a->offset), second = pair_key(b->to.buffer, b->offset);
    if (first != second) return first < second ? -1 : 1;
    return a->variable < b->variable || (a->variable == b->variable && a->member < b->member) ? -1 : 1;
}

static void check_neighbours(Module *m, const Capture *earlier, const Capture *capture) {
    uint32_t at = declaration_offset(m, capture->variable), buffer = capture->to.buffer;
    bool strides_differ = earlier->to.stride != capture->to.stride;
    if (strides_differ || earlier->to.stream != capture->to.stream)
        report(m,
               AT_OFFSET(at, &rule_xfb_buffer_disagrees, .vuid = strides_differ ? 4693 : 4694, .once = true),
               "%s and %s share XfbBuffer %u, but have %s %u and %u", describe_capture(m, earlier),
               describe_capture(m, capture), buffer, strides_differ ? "XfbStride" : "Stream",
               strides_differ ? earlier->to.stride : earlier->to.stream,
               strides_differ ? capture->to.stride : capture->to.stream);
    if (capture->offset - earlier->offset < earlier->size)
        report(m, AT_OFFSET(at, &rule_xfb_overlap, .vuid = 4696, .once = true),
               "%s at offset %u of XfbBuffer %u overlaps the %u bytes of %s at %u",
               describe_capture(m, capture), capture->offset, buffer, earlier->size,
               describe_capture(m, earlier), earlier->offset);
}

void check_captured_outputs(Module *m, const Interface *io) {
    CaptureArray captures = {0};
    ARRAY_EACH (const Variable *const, item, io->variables) {
        const Variable *variable = *item;
        if (is_input(variable)) continue;
        Destination to = {ABSENT, ABSENT, ABSENT};
        EACH_DECORATION (decoration, m, variable->id) read_destination(&to, decoration);
        if (variable->type->innermost->flags & QUALIFIER_BLOCK)
            add_members(m, &captures, variable, to);
        else if (variable->qualifiers.offset != ABSENT)
            add_capture(
                m, &captures,
                (Capture){
                    .to = to, .offset = variable->qualifiers.offset, .variable = variable, .member = ABSENT},
                variable->type, false);
    }
    if (captures.count > 1) qsort(captures.items, captures.count, sizeof(Capture), compare_captures);
    const Capture *furthest = NULL;
    ARRAY_EACH (const Capture, capture, captures) {
        bool shares_buffer = furthest && furthest->to.buffer == capture->to.buffer;
        if (shares_buffer) check_neighbours(m, furthest, capture);
        if (!shares_buffer ||
            (uint64_t)capture->offset + capture->size > (uint64_t)furthest->offset + furthest->size)
            furthest = capture;
    }
}
