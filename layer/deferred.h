// Pipelines whose handles cannot be read until a deferred operation has completed.
#pragma once

#include "layer/batch.h"

// Takes over the outcomes' records.
void track_when_complete(const Batch *batch, const Outcome *outcomes);
// For a device that is being destroyed.
void forget_deferred_batches(LayerDevice *device);
