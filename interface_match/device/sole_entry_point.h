// The rules of a stage against the device that a shader module can already decide: those of its only entry
// point that no specialization constant and no flag of a pipeline can change.
#pragma once

#include "interface_match/stage.h"

void check_sole_entry_point(const Match *match, const Reflection *reflection, const PreparedModule *prepared);
// Takes away the findings from position `first` on that repeat one of `reported`. True if there were any.
bool drop_reported_findings(Findings *findings, uint32_t first, const Findings *reported);
