// The user's settings for one instance.
#pragma once

#include "base/findings.h"

typedef struct Settings {
    FindingPolicy policy;
} Settings;
