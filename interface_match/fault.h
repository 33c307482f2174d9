// The one way that a check of a device, a layout, a pipeline or a draw reports.
#pragma once

#include "interface_match/stage.h"

// All of a finding but its message. Only the rule is needed.
typedef struct Fault {
    const Rule *rule;
    // Which of the rule's VUIDs: by its number, or the one of this struct or command. With neither, its only
    // one, or that of a stage's create info.
    uint32_t vuid;
    const char *vuid_of;
    uint32_t draw_vuid; // in their place at a draw, for a rule that is also checked at creation
    // It is shown at the origin; without one at the variable; without that at the stage's entry point.
    const Stage *stage;
    const ShaderVariable *variable;
    Origin origin;
    // The source line of the other side's variable ends the detail.
    const Stage *other_stage;
    const ShaderVariable *other_variable;
    VkShaderStageFlags stages; // further ones that it concerns
    const char *opening;       // the message goes on from this
    const char *detail, *help;
} Fault;

#define FAULT(...) (&(Fault){.rule = __VA_ARGS__})

// Returns false, as a check that has failed does.
bool report_fault(const Match *match, const Fault *fault, const char *format, ...) PRINTF_LIKE(3) COLD;
