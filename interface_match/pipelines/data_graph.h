// The graph of a VK_ARM_data_graph pipeline against the tensors that its create info describes.
#pragma once

#include "interface_match/stage.h"

// One resource info, or one constant.
typedef struct DescribedTensor {
    uint32_t set, binding, array_element;      // a constant has its id as its binding
    const VkTensorDescriptionARM *description; // may be NULL
} DescribedTensor;

typedef ARRAY(DescribedTensor) DescribedTensors;

typedef struct DataGraph {
    DescribedTensors resources, constants;
} DataGraph;

// `stage` is of the kind DATA_GRAPH_STAGE, and not yet resolved.
void check_data_graph(const Match *match, Stage *stage, const DataGraph *tensors);
