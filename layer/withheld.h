// An application that goes on after a withheld call passes a null handle to later ones. That is the same
// fault, so it gets no second error; and those calls are withheld too, as a driver would crash on them.
#pragma once

#include "layer/check.h"

void note_withheld(LayerDevice *device, VkObjectType type);
// Takes the findings that follow from a withheld object out of the list, and leaves a notice. True if there
// were any.
bool drop_follow_on_findings(const LayerDevice *device, Findings *findings);
