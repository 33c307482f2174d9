"""Ignoring one finding hides no other."""

import unittest

from support import CommandTest

SCALAR_BLOCK = """#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, scalar) buffer B { vec3 a[4]; } b;
"""
DIVERGENT = """layout(local_size_x = 64) in;
void main() { if (gl_LocalInvocationIndex == 0) barrier(); b.a[0] = vec3(1); }"""
MESH = """layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main() {
    SetMeshOutputsEXT(3, 1);
    gl_MeshVerticesEXT[0].gl_Position = vec4(b.a[0], 1);
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 9);
}"""
MODULE = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %index BuiltIn LocalInvocationIndex
%void = OpTypeVoid
%function = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%input = OpTypePointer Input %uint
%index = OpVariable %input Input
%zero = OpConstant %uint 0
%two = OpConstant %uint 2
%half = OpConstant %float 0.5
{globals}
%main = OpFunction %void None %function
%entry = OpLabel
{body}
%mine = OpLoad %uint %index
%first = OpIEqual %bool %mine %zero
OpSelectionMerge %end None
OpBranchConditional %first %some %end
%some = OpLabel
OpControlBarrier %two %two %zero
OpBranch %end
%end = OpLabel
OpReturn
OpFunctionEnd
"""


class IgnoringTest(CommandTest):
    def rules(self, module, ignored, *flags, status=0):
        command = ["validate", "--target-env", "vulkan1.3", "--ignore", ignored, *flags, module]
        return [finding["rule"] for finding in self.json_lines(*command, status=status)[0]["diagnostics"]]

    def with_barrier(self, body="", globals=""):
        return self.assemble("module", MODULE.format(body=body, globals=globals))

    def test_a_layout_error_stops_no_later_pass(self):
        compute = self.glsl("a.comp", SCALAR_BLOCK + DIVERGENT)
        self.assertEqual(self.rules(compute, "layout-alignment"), ["divergent-barrier"])
        source = "#extension GL_EXT_mesh_shader : require\n" + SCALAR_BLOCK + MESH
        mesh = self.glsl("a.mesh", source, "--target-env", "vulkan1.3")
        self.assertIn("mesh-index-value", self.rules(mesh, "layout-alignment", "--strict", status=1))

    def test_faulty_arithmetic_stops_no_later_pass(self):
        module = self.with_barrier("%a = OpFAdd %float %half %two\n%b = OpFAdd %uint %two %two")
        self.assertEqual(self.rules(module, "operand-type,result-type"), ["divergent-barrier"])

    def test_a_declaration_that_vulkan_forbids_stops_no_later_pass(self):
        module = self.with_barrier(
            "%value = OpLoad %uint %preset",
            "%shared = OpTypePointer Workgroup %uint\n%preset = OpVariable %shared Workgroup %two",
        )
        self.assertEqual(self.rules(module, "initializer-storage-class"), ["divergent-barrier"])

    def test_ignored_errors_take_no_room(self):
        body = "".join(f"%a{i} = OpFAdd %float %half %two\n" for i in range(1100))
        module = self.with_barrier(body + "%b = OpFAdd %uint %two %two")
        self.assertEqual(self.rules(module, "operand-type", status=1), ["result-type"])

    def test_checks_that_cannot_run_are_not_passed(self):
        module = self.with_barrier("%a = OpLoad %uint %two")
        notice = "ignored-error-stops-checks"
        self.assertEqual(self.rules(module, "operand-type", status=2), [notice])
        self.assertEqual(self.rules(module, f"operand-type,{notice}"), [])


if __name__ == "__main__":
    unittest.main()
