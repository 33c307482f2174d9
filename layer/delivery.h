// Turns a check's findings into messages.
#pragma once

#include "layer/check.h"

// True if the call is to be withheld.
bool deliver_report(Check *check, const Report *report);
