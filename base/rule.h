// A rule is one row of a `.rules` table; scripts/generate_rules.py turns row `a-b` into `rule_a_b`.
#pragma once

#include "base/common.h"

typedef enum RuleKind {
    RULE_ERROR,
    RULE_STRICT,      // the specification's, but not spirv-val's: a warning, or an error when strict
    RULE_PORTABILITY, // valid Vulkan that another API refuses: an error, under no VUID
    RULE_WARNING,     // legal, and almost surely a bug
    RULE_OPT_IN,      // a warning that also fires on correct programs
    RULE_PERFORMANCE, // opt-in
    RULE_INFO,
    RULE_UNCHECKED, // an info that keeps a module from counting as valid
} RuleKind;

typedef struct Rule {
    const char *name;
    const char *own_id; // TENON-<name>
    RuleKind kind;
    uint32_t vuid_count;
    const char *const *vuids;
    const char *explanation;
    const char *fix;     // may be NULL
    const char *section; // of the specification that it comes from; may be NULL
} Rule;

// The rule's VUID of the form VUID-<subject>-..., or NULL. A subject is a struct or a built-in.
const char *rule_vuid_for(const Rule *rule, const char *subject);
// For a finding that none of its rule's VUIDs covers.
#define NO_VUID UINT32_MAX
// The rule's VUID that ends in this number (write 4210, not 04210), or NULL. 0 stands for its only one.
const char *rule_vuid_numbered(const Rule *rule, uint32_t number);
// Whether a user who writes `word` means this rule: its name or its TENON- id, in any letter case.
bool rule_is_named(const Rule *rule, const char *word, size_t length);

// Every rule of the project, by name. Defined by the tenon_catalog library.
extern const Rule rule_catalog[];
extern const size_t rule_catalog_count;
