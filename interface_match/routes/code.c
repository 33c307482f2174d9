#include "interface_match/routes/code.h"

#include "code_rules.h"
#include "interface_match/device/device.h"

#include <spirv/unified1/spirv.h>

static const char *code_subject(Route route) {
    return route == ROUTE_SHADER_OBJECT ? "VkShaderCreateInfoEXT" : "VkShaderModuleCreateInfo";
}

const char *code_umbrella(Route route) {
    return rule_vuid_for(&rule_code_invalid, code_subject(route));
}

static bool looks_like_text(const unsigned char *bytes, size_t size) {
    EACH (const unsigned char, byte, bytes, MIN(size, 32))
        if (*byte < '\t' || (*byte > '\r' && *byte < ' ')) return false;
    return true;
}

CodeKind check_code_container(const Match *match, const void *code, size_t size) {
    uint32_t magic = 0;
    if (code && size >= sizeof magic) memcpy(&magic, code, sizeof magic);
    Finding *finding;
    if (!size || !code) {
        finding =
            findings_add(match->findings, &rule_code_empty, size ? "`pCode` is NULL" : "`codeSize` is 0");
        finding->help = "check that the shader's file was found and read";
    } else if (magic == __builtin_bswap32(SpvMagicNumber)) {
        finding = findings_add(match->findings, &rule_code_byte_swapped,
                               "the words of the SPIR-V code are not in the host's byte order");
    } else if (magic != SpvMagicNumber) {
        if (match->device->extensions.NV_glsl_shader && match->route != ROUTE_SHADER_OBJECT) return CODE_GLSL;
        bool is_text = looks_like_text(code, size);
        finding = findings_add(match->findings, is_text ? &rule_code_is_text : &rule_code_not_spirv,
                               "`pCode` starts with 0x%08x, not with SPIR-V's 0x%08x", magic, SpvMagicNumber);
        if (is_text) finding->help = "it looks like text; compile it to SPIR-V first";
    } else if (size % sizeof magic) {
        finding = findings_add(match->findings, &rule_code_size_not_in_words,
                               "`codeSize` is %zu bytes, which is not a multiple of 4", size);
        finding->help = "pass the size in bytes of a file that was read in binary mode";
    } else {
        return CODE_SPIRV;
    }
    finding_cite_for(finding, code_subject(match->route));
    return CODE_UNUSABLE;
}
