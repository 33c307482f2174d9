// A valid graphics pipeline, for a test to change and then check.
#pragma once

#include "interface_match/graphics/pipeline.h"
#include "tests/interface_match/fixture.h"

enum { DRAFT_CAPACITY = 8 };

// `pipeline` and `subpass` point at the other members.
typedef struct Draft {
    Match *match;
    Device *device;
    GraphicsPipeline pipeline;
    Subpass subpass;
    Stage stages[DRAFT_CAPACITY];
    VkVertexInputBindingDescription bindings[DRAFT_CAPACITY];
    VkVertexInputAttributeDescription attributes[DRAFT_CAPACITY];
    Attachment colors[DRAFT_CAPACITY], inputs[DRAFT_CAPACITY];
    VkPipelineColorBlendAttachmentState blends[DRAFT_CAPACITY];
    const Program *libraries[DRAFT_CAPACITY];
    const Program *program; // of the latest check
} Draft;

#define VERTEX_SOURCE "void main() { gl_Position = vec4(0); }"
#define FRAGMENT_SOURCE "layout(location = 0) out vec4 color; void main() { color = vec4(1); }"
#define CONTROL_SOURCE                                                                                       \
    "layout(vertices = 3) out;"                                                                              \
    "void main() { gl_TessLevelInner[0] = 1; gl_TessLevelOuter = float[](1, 1, 1, 1); }"
#define EVALUATION_SOURCE(mode, body) "layout(" mode ") in; void main() { gl_Position = vec4(0);" body "}"
#define GEOMETRY_SOURCE(input, output, body)                                                                 \
    "layout(" input ") in; layout(" output ", max_vertices = 3) out;"                                        \
    "void main() { gl_Position = vec4(0);" body "EmitVertex(); }"
#define MESH_SOURCE(output, body)                                                                            \
    "#extension GL_EXT_mesh_shader : require\n"                                                              \
    "layout(" output ", max_vertices = 3, max_primitives = 1) out;"                                          \
    "void main() { SetMeshOutputsEXT(3, 1); gl_MeshVerticesEXT[0].gl_Position = vec4(0);" body "}"
#define TASK_SOURCE "#extension GL_EXT_mesh_shader : require\nvoid main() { EmitMeshTasksEXT(1, 1, 1); }"

// These subsets, with no stages and no attachments: triangles, a render pass and an empty layout. Its device
// lacks the features that excuse a missing attribute or point size.
Draft *new_draft(uint32_t subsets);
// All subsets, and a vertex stage or a fragment stage with this source. The latter has a plain vertex stage.
Draft *vertex_draft(const char *source);
Draft *fragment_draft(const char *source);

// A tessellation stage also makes the topology patches.
void draft_stage(Draft *draft, Stage stage);
void draft_glsl(Draft *draft, const char *stage, const char *source);
// A stage with an empty body, of this execution model and with these OpExecutionMode instructions.
void draft_modes(Draft *draft, const char *model, const char *modes);
void draft_attribute(Draft *draft, uint32_t location, VkFormat format);
// VK_FORMAT_UNDEFINED leaves it unused.
VkPipelineColorBlendAttachmentState *draft_color(Draft *draft, VkFormat format);
void draft_input(Draft *draft, VkFormat format);
void draft_link(Draft *draft, const Draft *library);

// Checks it afresh, so that it can be changed and checked again. The findings stay in draft->match.
const Findings *check_draft(Draft *draft);
#define EXPECT_DRAFT(draft, expected) EXPECT_FINDINGS(check_draft(draft), expected)
#define EXPECT_DRAFT_SAYS(draft, part) CHECK_CONTAINS(rendered((draft)->match->findings), part)
