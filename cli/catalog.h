// Looks up rules and VUIDs by what a user writes, in any letter case.
#pragma once

#include "base/rule.h"
#include "cli/options.h"

// By its name or TENON- id; NULL if there is none.
const Rule *find_rule(const char *word, size_t length);
bool rule_checks_vuid(const Rule *rule, const char *vuid, size_t length);
// Whether the list, with commas between its items, holds the rule's name or the id.
bool list_names_finding(const char *list, const Rule *rule, const char *id);

// Like append_to_list, but they give up on an item that --enable, or --ignore, could never match.
OptionSetter append_enabled_rules, append_ignored_rules;

// "VUID<TAB>text\n" for every VUID of the Vulkan specification that Tenon was built with.
extern const char vuid_texts[];
extern const char vuid_texts_version[];
