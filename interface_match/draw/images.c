// "Instruction/Format/Sampler/Image View Validation": a view and a sampler against the shader's image.
#include "draw_rules.h"
#include "interface_match/device/device.h"
#include "interface_match/device/tables.h"
#include "interface_match/draw/access_traits.h"
#include "interface_match/draw/descriptor_report.h"
#include "interface_match/draw/wording.h"
#include "shader_val/specialize/spelling.h"

typedef struct Subject {
    const Match *match;
    const DescriptorFault *fault;
    const ResourceFacts *view; // NULL for a sampler by itself
    const ShaderType *image;
    bool is_texel_buffer;
    const char *variable, *type, *view_name, *sampler_name, *format;
} Subject;

static const char *const view_types[] = {"1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "CUBE_ARRAY"};

static void report(const Subject *subject, const Rule *rule, uint32_t vuid, const char *help,
                   const char *message) {
    Fault site = descriptor_site(subject->fault, rule, vuid, help);
    report_fault(subject->match, &site, "%s", message);
}

// Says what the variable is, and what the view is instead.
static void report_unlike(const Subject *subject, const Rule *rule, uint32_t vuid, const char *help,
                          const char *instead) {
    report(subject, rule, vuid, help,
           arena_printf(subject->match->arena, "%s is declared as %s, but %s %s", subject->variable,
                        subject->type, subject->view_name, instead));
}

static void report_shape(const Subject *subject, Misfits misfits) {
    Arena *arena = subject->match->arena;
    if (misfits & TRAITS_OF_VIEW_TYPE)
        report_unlike(subject, &rule_view_type_differs, 0,
                      arena_printf(arena,
                                   "bind a view of type VK_IMAGE_VIEW_TYPE_%s, or change the declaration",
                                   view_types[lowest_set_bit(misfits & TRAITS_OF_VIEW_TYPE)]),
                      arena_printf(arena, "is of type %s",
                                   subject->view->view_type < COUNT_OF(view_types)
                                       ? view_types[subject->view->view_type]
                                       : "unknown"));
    if (misfits & TRAITS_OF_SAMPLE_COUNT)
        report_unlike(
            subject, &rule_view_sample_count_differs, misfits & TRAIT_SINGLE_SAMPLED ? 8725 : 8726,
            misfits & TRAIT_SINGLE_SAMPLED ? "bind a resolved image, or declare a multisampled one"
                                           : "bind a multisampled image, or declare one that is not",
            arena_printf(arena, "has %u sample%s", subject->view->samples, plural(subject->view->samples)));
}

static const char *numeric_word(Misfits traits) {
    return traits & TRAIT_FLOAT ? "floats" : traits & TRAIT_SIGNED ? "signed integers" : "unsigned integers";
}

static const char *name_of_image_format(uint8_t image_format) {
    EACH (const FormatFacts, facts, known_formats, FORMAT_COUNT)
        if (facts->image_format == image_format) return short_format_name(facts->format);
    return "another format";
}

static const char *format_help(const Subject *subject, const char *otherwise) {
    uint8_t declared = subject->fault->use.need->image_format;
    if (!declared) return otherwise;
    return arena_printf(subject->match->arena,
                        "bind a view of format %s, or declare the view's format in the shader",
                        name_of_image_format(declared));
}

// A format that is wrong in one of these ways is likely to lack features too, which is then not said.
static bool report_wrong_format(const Subject *subject, Misfits misfits) {
    Arena *arena = subject->match->arena;
    bool is_buffer = subject->is_texel_buffer;
    if (misfits & TRAITS_OF_NUMERIC_TYPE) {
        const char *help = arena_printf(arena, "bind a view whose format holds %s, or declare an image of %s",
                                        numeric_word(misfits), numeric_word(subject->view->traits));
        report_unlike(subject, &rule_view_numeric_type_differs, 0, format_help(subject, help),
                      arena_printf(arena, "has format %s, which holds %s", subject->format,
                                   numeric_word(subject->view->traits)));
    } else if (misfits & (TRAIT_32_BITS | TRAIT_64_BITS)) {
        bool is_wide = misfits & TRAIT_32_BITS;
        report_unlike(
            subject, &rule_view_component_width_differs, (is_buffer ? 4472 : 4470) + !is_wide,
            format_help(subject, "a 64-bit format goes with a 64-bit sampled type, and no other does"),
            arena_printf(arena, "has format %s, whose components %s 64 bits", subject->format,
                         is_wide ? "have" : "do not have"));
    } else if (misfits & TRAITS_OF_TEXEL_SIZE) {
        uint32_t written = subject->fault->use.need->access->texel_components;
        report(
            subject, &rule_texel_write_too_narrow,
            is_buffer                                     ? 4469
            : subject->view->format == VK_FORMAT_A8_UNORM ? 8796
                                                          : 8795,
            format_help(subject, "write four components, or bind a view with fewer"),
            arena_printf(arena, "%s is written with %u component%s, but %s has format %s, which takes more",
                         subject->variable, written, plural(written), subject->view_name, subject->format));
    } else {
        return false;
    }
    return true;
}

static void report_features(const Subject *subject, Misfits misfits) {
    static const struct Feature {
        uint32_t trait;
        uint16_t image_vuid, buffer_vuid;
        const char *use, *name, *help;
    } features[] = {
        {TRAIT_ATOMICS, 2691, 7888, "is accessed atomically", "atomics", "use R32_UINT or R32_SINT"},
        {TRAIT_WRITE_WITHOUT_FORMAT, 7027, 7029, "is written with no declared format",
         "STORAGE_WRITE_WITHOUT_FORMAT", "declare the view's format in the shader"},
        {TRAIT_READ_WITHOUT_FORMAT, 7028, 7030, "is read with no declared format",
         "STORAGE_READ_WITHOUT_FORMAT", "declare the view's format in the shader"},
        {TRAIT_DEPTH_COMPARISON, 6479, 6479, "is sampled with a depth comparison",
         "SAMPLED_IMAGE_DEPTH_COMPARISON", "bind a view of a depth format, or sample without a comparison"},
    };
    EACH (const struct Feature, feature, features, COUNT_OF(features))
        if (misfits & feature->trait)
            report(subject, &rule_view_format_feature_missing,
                   subject->is_texel_buffer ? feature->buffer_vuid : feature->image_vuid, feature->help,
                   arena_printf(
                       subject->match->arena, "%s %s, but %s has format %s, for which the device lacks %s",
                       subject->variable, feature->use, subject->view_name, subject->format, feature->name));
}

static void report_filtering(const Subject *subject, Misfits misfits) {
    bool is_minmax = misfits & (TRAIT_MINMAX_FILTER | TRAIT_MINMAX_MIPMAPS);
    bool is_filter = misfits & (TRAIT_LINEAR_FILTER | TRAIT_MINMAX_FILTER);
    if (!is_minmax && !is_filter && !(misfits & TRAIT_LINEAR_MIPMAPS)) return;
    report(subject, &rule_view_filter_unsupported,
           is_minmax ? (is_filter ? 9598 : 9599) : (is_filter ? 4553 : 4770),
           "use VK_FILTER_NEAREST and VK_SAMPLER_MIPMAP_MODE_NEAREST, or a format that can be filtered",
           arena_printf(
               subject->match->arena,
               "%s is sampled with the linear %s of %s, but %s has format %s, for which the device lacks %s",
               subject->variable, is_filter ? "filter" : "mipmap mode", subject->sampler_name,
               subject->view_name, subject->format,
               is_minmax ? "SAMPLED_IMAGE_FILTER_MINMAX" : "SAMPLED_IMAGE_FILTER_LINEAR"));
}

static void report_unnormalized(const Subject *subject, Misfits misfits) {
    static const struct Limit {
        uint32_t trait;
        uint16_t vuid;
        const char *breach;
    } limits[] = {
        {TRAIT_TAKES_IMPLICIT_LOD, 8610,
         "with an implicit level of detail, a projection or a depth reference"},
        {TRAIT_TAKES_OFFSETS, 8611, "with a bias or an offset"},
        {TRAIT_PLAIN_1D_OR_2D, 8609, "on a view whose type is not 1D or 2D"},
        {TRAIT_ONE_LEVEL_AND_LAYER, 9635, "on a view of several levels or layers"},
    };
    EACH (const struct Limit, limit, limits, COUNT_OF(limits)) {
        if (!(misfits & limit->trait)) continue;
        report(subject, &rule_unnormalized_sampler_misused, limit->vuid,
               "with unnormalizedCoordinates, sample level 0 explicitly, of a 1D or 2D view of one level and "
               "layer",
               arena_printf(subject->match->arena, "%s samples %s, but %s has unnormalized coordinates",
                            subject->variable, limit->breach, subject->sampler_name));
        return;
    }
}

static void report_comparison(const Subject *subject, Misfits misfits) {
    bool compares = misfits & TRAIT_COMPARES;
    // Such a sampler cannot compare, which has been said.
    if (misfits & TRAIT_TAKES_IMPLICIT_LOD || !(compares || misfits & TRAIT_DOES_NOT_COMPARE)) return;
    report(subject, &rule_sampler_comparison_differs, 0,
           compares ? "create the sampler with compareEnable set to VK_TRUE, and a compareOp"
                    : "use a sampler without compareEnable, or a shadow sampler in the shader",
           arena_printf(subject->match->arena,
                        "%s samples %s a depth comparison, but %s has compareEnable %s", subject->variable,
                        compares ? "with" : "without", subject->sampler_name, compares ? "off" : "on"));
}

void report_image_misfits(const Match *match, const DescriptorFault *fault, const Descriptor *descriptor) {
    Arena *arena = match->arena;
    const DescriptorNeed *need = fault->use.need;
    Misfits misfits = fault->misfits;
    Subject subject = {
        .match = match,
        .fault = fault,
        .image = image_type_of(need->variable),
        .variable = describe_descriptor(arena, fault),
        .type = spell_type(arena, &need->stage->specialization, without_arrays(need->variable->type)),
        .view_name = describe_object(arena, "view", fault->resource_name),
        .sampler_name = describe_object(arena, "sampler", fault->sampler_name)};
    if (subject.image) {
        subject.view = &descriptor->resource->facts;
        subject.format = short_format_name(subject.view->format);
        subject.is_texel_buffer = subject.image->image.dim == SpvDimBuffer;
        report_shape(&subject, misfits);
        if (!report_wrong_format(&subject, misfits)) {
            report_features(&subject, misfits);
            report_filtering(&subject, misfits);
            if (misfits & MISFIT_FORMAT && !(misfits & TRAIT_ATOMICS))
                report(&subject, &rule_storage_format_differs, 0, format_help(&subject, NULL),
                       arena_printf(arena, "%s is declared with the format %s, but %s has format %s",
                                    subject.variable, name_of_image_format(need->image_format),
                                    subject.view_name, subject.format));
        }
    }
    report_unnormalized(&subject, misfits);
    report_comparison(&subject, misfits);
}
