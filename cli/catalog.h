// Looks up rules and VUIDs by what a user writes, in any letter case.
#pragma once

#include "base/rule.h"
#include "cli/options.h"

// By its name or TENON- id; NULL if there is none.
const Rule *find_rule(const char *word, size_t length);
bool rule_checks_vuid(const Rule *rule, const char *vuid, size_t length);
// Whether it stands for all rules of SPIR-V: the module's, the shader object's or the specialized code's.
bool is_general_vuid(const char *vuid, size_t length);

// Like append_to_list, but they give up on an item that --enable, or --ignore, could never match.
OptionSetter append_enabled_rules, append_ignored_rules;

// "VUID<TAB>text\n" for every VUID of the Vulkan specification that Tenon was built with.
extern const char vuid_texts[];
extern const char vuid_texts_version[];
