// Says what a buffer is if it is no module, and reads the header if it is one.
#include "shader_val/module/decoder.h"
#include "shader_val/module/report.h"
#include "structure_rules.h"

static bool looks_like_text(const unsigned char *bytes, size_t size) {
    bool is_utf16 =
        size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] == 0xfe && bytes[1] == 0xff));
    for (size_t i = 0; i < size && !is_utf16; i++)
        if (bytes[i] < ' ' && !(bytes[i] >= '\t' && bytes[i] <= '\r')) return false;
    return true;
}

static bool report_foreign(Module *m, const void *code, size_t size) {
    char start[1024] = {0};
    size_t length = MIN(size, sizeof start - 1);
    memcpy(start, code, length);
    const char *what = "does not start with the SPIR-V magic number 0x07230203", *help = NULL;
    if (!looks_like_text(code, length)) {
        if (strncmp(start, "DXBC", 4) == 0) what = "is a DirectX shader, not SPIR-V";
    } else if (strstr(start, "OpCapability") || strstr(start, "; SPIR-V") || strstr(start, "OpMemoryModel")) {
        what = "is SPIR-V assembly text, not a binary";
        help = "assemble it with spirv-as";
    } else if (strstr(start, "#version")) {
        what = "is GLSL source text, not a SPIR-V binary";
        help = "compile it with glslang or glslc";
    } else {
        what = "is text, not a SPIR-V binary";
        help = "if it is shader source, compile it to SPIR-V first";
    }
    report(m, AT(NULL, &rule_not_spirv, .help = help), "the code %s", what);
    return false;
}

// Until an OpSource tells, which stripping removes. The numbers are those of the SPIR-V registry.
static uint32_t language_of_generator(uint32_t generator) {
    enum { GENERATOR_DXC = 14, GENERATOR_SLANG = 40 };
    uint32_t tool = generator >> 16;
    return tool == GENERATOR_DXC     ? SpvSourceLanguageHLSL
           : tool == GENERATOR_SLANG ? SpvSourceLanguageSlang
                                     : SpvSourceLanguageUnknown;
}

static void check_header_fields(Module *m) {
    uint32_t major = m->version >> 16 & 0xff, minor = m->version >> 8 & 0xff,
             highest = m->options->spirv_version;
    if (m->version & 0xff0000ff || major != 1) {
        report(m, AT(NULL, &rule_spirv_version), "the version word 0x%08x names no SPIR-V version",
               m->version);
        m->version = highest;
    } else if (m->version > highest) {
        report(
            m,
            AT(NULL, &rule_spirv_version, .help = "compile for an older target, or raise the Vulkan version"),
            "the module is SPIR-V %u.%u, but the target accepts at most %u.%u", major, minor, highest >> 16,
            highest >> 8 & 0xff);
    }
    m->source_language = language_of_generator(m->words[2]);
    if (m->bound > m->options->limits.id_bound)
        report(m, AT(NULL, &rule_id_bound), "the id bound is %u, above the limit of %u", m->bound,
               m->options->limits.id_bound);
}

bool read_header(Module *m, const void *code, size_t size) {
    if (size == 0) return report(m, AT(NULL, &rule_not_spirv), "the code is empty");
    if (size > MODULE_SIZE_LIMIT)
        return report(m, AT(NULL, &rule_module_too_large),
                      "the module has %zu bytes; Tenon checks at most %zu MiB", size,
                      MODULE_SIZE_LIMIT >> 20);
    uint32_t magic = 0;
    memcpy(&magic, code, MIN(size, sizeof magic));
    bool is_swapped = magic == swap_bytes(SpvMagicNumber);
    if (magic != SpvMagicNumber && !is_swapped) return report_foreign(m, code, size);
    if (size < HEADER_WORDS * sizeof(uint32_t))
        return report(m, AT(NULL, &rule_truncated),
                      "the module is truncated: its %zu bytes end inside the header", size);
    if (size % 4)
        return report(m, AT(NULL, &rule_truncated),
                      "the module is truncated or padded: its %zu bytes are not a whole number of words",
                      size);

    m->words = code;
    m->word_count = (uint32_t)(size / 4);
    if (is_swapped || (uintptr_t)code % 4) {
        uint32_t *copy = arena_copy(m->arena, code, size);
        for (uint32_t i = 0; is_swapped && i < m->word_count; i++) copy[i] = swap_bytes(copy[i]);
        m->words = copy;
    }
    m->version = m->words[1];
    m->bound = m->words[3];
    check_header_fields(m);
    return true;
}
