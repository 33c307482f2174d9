#include "interface_match/stages/code.h"

#include "code_rules.h"
#include "interface_match/device/device.h"
#include "interface_match/fault.h"

#include <spirv/unified1/spirv.h>

const char *code_general_vuid(ProgramKind kind) {
    return rule_vuid_for(&rule_code_invalid, code_create_info(kind));
}

static bool looks_like_text(const unsigned char *bytes, size_t size) {
    EACH (const unsigned char, byte, bytes, MIN(size, 32))
        if (*byte < '\t' || (*byte > '\r' && *byte < ' ')) return false;
    return true;
}

CodeKind check_code_container(const Match *match, const void *code, size_t size) {
    uint32_t magic = 0;
    if (code && size >= sizeof magic) memcpy(&magic, code, sizeof magic);
    const char *create_info = code_create_info(match->kind);
    if (!size || !code) {
        report_fault(match,
                     FAULT(&rule_code_empty, .vuid_of = create_info,
                           .help = "check that the shader's file was found and read"),
                     size ? "`pCode` is NULL" : "`codeSize` is 0");
    } else if (magic == swap_bytes(SpvMagicNumber)) {
        report_fault(match, FAULT(&rule_code_byte_swapped, .vuid_of = create_info),
                     "the words of the SPIR-V code are not in the host's byte order");
    } else if (magic != SpvMagicNumber) {
        if (match->device->extensions.NV_glsl_shader && match->kind != PROGRAM_SHADER_OBJECT)
            return CODE_GLSL;
        bool is_text = looks_like_text(code, size);
        report_fault(match,
                     FAULT(is_text ? &rule_code_is_text : &rule_code_not_spirv, .vuid_of = create_info,
                           .help = is_text ? "it looks like text; compile it to SPIR-V first" : NULL),
                     "`pCode` starts with 0x%08x, not with SPIR-V's 0x%08x", magic, SpvMagicNumber);
    } else if (size % sizeof magic) {
        report_fault(match,
                     FAULT(&rule_code_size_not_in_words, .vuid_of = create_info,
                           .help = "pass the size in bytes of a file that was read in binary mode"),
                     "`codeSize` is %zu bytes, which is not a multiple of 4", size);
    } else {
        return CODE_SPIRV;
    }
    return CODE_UNUSABLE;
}
