// The parts of check_linkage. Every stage has an entry point.
#pragma once

#include "interface_match/linkage/stage_pair.h"

void check_varyings(const StagePair *pair);
void check_flat_indexes(const StagePair *pair);
void check_interpolation(const StagePair *pair);
void check_builtin_linkage(const Match *match, const Stage *producer, const Stage *consumer);
// `task` is NULL if the pipeline has none.
void check_task_payload(const Match *match, const Stage *task, const Stage *mesh);
