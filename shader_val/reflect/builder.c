#include "shader_val/reflect/builder.h"
#include "shader_val/module/arrayed_io.h"

#include "shader_val/module/debug_info.h"
#include "shader_val/module/decoder.h"
#include "shader_val/module/decorations.h"
#include "shader_val/reflect/collect.h"
#include "shader_val/reflect/graphs.h"
#include "shader_val/reflect/pending_bugs.h"
#include "shader_val/reflect/pushed_structs.h"

const char *reflect_name(Builder *builder, const char *name) {
    return kept_name(builder->m, builder->keep, name);
}

const ShaderType *reflect_type(Builder *builder, const Type *type) {
    return copy_of_type(&builder->copier, type);
}

static Amount reflect_length(void *builder, uint32_t id) {
    return reflect_amount(builder, id);
}

Origin reflect_origin(Builder *builder, uint32_t offset) {
    SourceLine line = source_line_at(builder->m, offset);
    if (!line.file) return (Origin){offset};
    const SourceLine *last = builder->last_source;
    bool is_same_file = last && strcmp(last->file, line.file) == 0;
    if (is_same_file && last->line == line.line) return (Origin){offset, last};
    line.file = is_same_file ? last->file : arena_string(builder->keep, line.file);
    if (line.text) line.text = arena_string(builder->keep, line.text);
    builder->last_source = ARENA_COPY(builder->keep, &line, 1);
    return (Origin){offset, builder->last_source};
}

const ShaderVariable *reflect_variable(const Builder *builder, uint32_t id) {
    const Id *record = &builder->m->ids[id];
    return record->flags & ID_GLOBAL_VARIABLE ? builder->variables[record->index] : NULL;
}

static void reflect_variables(Builder *builder, Reflection *reflection) {
    Module *m = builder->m;
    ARRAY_EACH (const Variable, variable, m->variables)
        reflection->variable_count += variable->storage_class != SpvStorageClassPrivate;
    ShaderVariable *next = ARENA_RAW(builder->keep, ShaderVariable, reflection->variable_count);
    reflection->variables = next;
    builder->variables = ARENA_NEW(m->arena, const ShaderVariable *, m->variables.count);
    ARRAY_EACH (const Variable, variable, m->variables) {
        if (variable->storage_class == SpvStorageClassPrivate) continue;
        *next = (ShaderVariable){.name = reflect_name(builder, debug_name(m, variable->id)),
                                 .type = reflect_type(builder, variable->type),
                                 .storage_class = variable->storage_class,
                                 .qualifiers = variable->qualifiers,
                                 .set = variable->set,
                                 .binding = variable->binding,
                                 .index = variable->index,
                                 .arrayed_stages =
                                     variable->type->kind & KIND_ARRAY ? arrayed_stages(variable) : 0,
                                 .has_initializer = variable->initializer != 0,
                                 .origin = reflect_origin(builder, m->ids[variable->id].offset)};
        builder->variables[variable - m->variables.items] = next++;
    }
}

static void reflect_declarations(Builder *builder, Reflection *reflection) {
    Module *m = builder->m;
    WordArray capabilities = {0};
    ARRAY(const char *) extensions = {0};
    EACH_INSTRUCTION (words, m, HEADER_WORDS, m->word_count) {
        if (opcode_info(opcode_of(words))->section > SECTION_MEMORY_MODEL) break;
        if (opcode_of(words) == SpvOpCapability) ARRAY_PUSH(m->arena, capabilities, words[1]);
        if (opcode_of(words) == SpvOpExtension)
            ARRAY_PUSH(m->arena, extensions, reflect_name(builder, (const char *)&words[1]));
    }
    reflection->capabilities = ARENA_COPY(builder->keep, capabilities.items, capabilities.count);
    reflection->capability_count = capabilities.count;
    reflection->extensions = ARENA_COPY(builder->keep, extensions.items, extensions.count);
    reflection->extension_count = extensions.count;
}

static ExecutionMode reflect_mode(Builder *builder, const uint32_t *words) {
    ExecutionMode mode = {words[2]};
    const Token *token = find_enumerant(OPERAND_ExecutionMode, mode.mode);
    uint32_t count = MIN(MIN(word_count_of(words) - 3, token->operand_count), COUNT_OF(mode.operands));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = words[3 + i];
        if (operand_kinds[token->operands[i].kind].category != CATEGORY_ID)
            mode.operands[i].fixed = word;
        else if (builder->m->ids[word].flags & ID_TYPE)
            mode.operands[i].fixed = declared_type(builder->m, word)->width;
        else
            mode.operands[i] = reflect_amount(builder, word);
    }
    return mode;
}

static EntryPoint reflect_entry(Builder *builder, const Entry *entry, uint32_t size_constant) {
    EntryPoint point = {.name = arena_string(builder->keep, entry->name),
                        .model = entry->model,
                        .stage = entry->stage,
                        .origin = reflect_origin(builder, entry->function->offset)};
    ExecutionMode *modes = ARENA_RAW(builder->keep, ExecutionMode, entry->modes.count);
    point.modes = modes;
    ARRAY_EACH (const uint32_t, offset, entry->modes) {
        ExecutionMode mode = modes[point.mode_count++] = reflect_mode(builder, builder->m->words + *offset);
        if (mode.mode == SpvExecutionModeLocalSize || mode.mode == SpvExecutionModeLocalSizeId)
            memcpy(point.workgroup_size, mode.operands, sizeof point.workgroup_size);
    }
    if (size_constant && entry->stage & STAGES_WORKGROUP)
        for (uint32_t axis = 0; axis < COUNT_OF(point.workgroup_size); axis++)
            point.workgroup_size[axis] = reflect_component(builder, size_constant, axis);
    return point;
}

// Without one of its variables or entry points, a module would seem to have faults that it has not.
static bool is_too_damaged(const Module *m) {
    if (!m->has_error) return false;
    if (m->is_incomplete || m->decoder->must_stop || !m->entries.count) return true;
    for (uint32_t id = 1; id < m->bound; id++)
        if (m->ids[id].flags & ID_POISON && m->ids[id].flags & ID_GLOBAL) return true;
    return false;
}

const Reflection *build_reflection(Module *m, const void *code, Arena *keep) {
    if (is_too_damaged(m)) return NULL;
    Builder builder = {.m = m,
                       .keep = keep,
                       .copier = {.m = m, .arena = keep, .length_of = reflect_length, .context = &builder}};
    Reflection reflection = {.spirv_version = m->version,
                             .source_language = m->source_language,
                             .memory_model = m->memory_model,
                             .addressing_model = m->addressing_model,
                             .entry_point_count = m->entries.count};
    reflect_declarations(&builder, &reflection);
    reflect_spec_constants(&builder);
    reflect_variables(&builder, &reflection);
    EntryPoint *entry_points = ARENA_RAW(keep, EntryPoint, m->entries.count);
    uint32_t size_constant = m->ids[m->workgroup_size].flags & ID_CONSTANT ? m->workgroup_size : 0;
    for (uint32_t i = 0; i < m->entries.count; i++)
        entry_points[i] = reflect_entry(&builder, &m->entries.items[i], size_constant);
    reflect_uses(&builder, entry_points);
    collect_operations(&builder, entry_points);
    reflect_pending_bugs(&builder, entry_points);
    reflect_pushed_structs(&builder, entry_points);
    if (m->options->reflect_resource_accesses && !m->is_damaged)
        reflect_resource_accesses(&builder, entry_points);
    reflect_graphs(&builder, &reflection);
    reflect_spec_checks(&builder, code, &reflection);
    if (m->addressing_model == SpvAddressingModelPhysicalStorageBuffer64) copy_pointees(&builder.copier);
    if (m->flat_index_findings && m->flat_index_findings->list.count) {
        Findings kept = findings_copy(keep, m->flat_index_findings);
        reflection.flat_index_findings = ARENA_COPY(keep, &kept, 1);
    }
    reflection.entry_points = entry_points;
    reflection.types = ARENA_COPY(keep, builder.copier.types.items, builder.copier.types.count);
    reflection.type_count = builder.copier.types.count;
    reflection.constants = ARENA_COPY(keep, builder.constants.items, builder.constants.count);
    reflection.constant_count = builder.constants.count;
    return ARENA_COPY(keep, &reflection, 1);
}
