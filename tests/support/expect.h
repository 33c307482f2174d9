// Assertions about a list of findings.
#pragma once

#include "base/findings.h"
#include "tests/support/test.h"

// An empty list in the test's arena, with every opt-in rule off.
Findings *test_findings(void);
// As a user would see them.
const char *rendered(const Findings *findings);

// `expected` is a list with spaces between. Each item is a rule's name, optionally followed by a colon and
// the end of its VUID, as in "descriptor-missing:07988". Every item must be found, and no other finding
// may be there; "" means no finding at all.
bool expect_findings(const Findings *findings, const char *expected, const char *file, int line);

#define EXPECT_FINDINGS(findings, expected) expect_findings(findings, expected, __FILE__, __LINE__)
