import unittest

from support import CommandTest

HEAP = """OpCapability Shader
OpCapability UntypedPointersKHR
OpCapability DescriptorHeapEXT
OpExtension "SPV_EXT_descriptor_heap"
OpExtension "SPV_KHR_untyped_pointers"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %heap
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %heap BuiltIn ResourceHeapEXT
OpDecorateId %row ArrayStrideIdEXT %size
OpMemberDecorate %table 0 Offset 0
OpMemberDecorateIdEXT %table 1 OffsetIdEXT %c96
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%c1 = OpConstant %uint 1
%c3 = OpConstant %uint 3
%c96 = OpConstant %uint 96
%pointer = OpTypeUntypedPointerKHR UniformConstant
%heap = OpUntypedVariableKHR %pointer UniformConstant
%buffer = OpTypeBufferEXT StorageBuffer
%image = OpTypeImage %uint 2D 0 0 0 1 Unknown
%size = {stride}
%row = OpTypeArray %buffer %c3
%table = OpTypeStruct %row %image
%main = OpFunction %void None %signature
%entry = OpLabel
%descriptor = OpUntypedAccessChainKHR %pointer %table %heap %c1
OpReturn
OpFunctionEnd
"""


class DescriptorLayouts(CommandTest):
    def rules(self, stride, *options, status):
        module = self.assemble("heap.spv", HEAP.format(stride=stride), "vulkan1.3")
        (line,) = self.json_lines("validate", module, *options, status=status)
        return [finding["rule"] for finding in line["diagnostics"]]

    def test_members_follow_the_sizes_of_descriptors(self):
        stride = "OpConstantSizeOfEXT %uint %buffer"
        self.assertEqual(self.rules(stride, status=0), [])
        self.assertEqual(self.rules(stride, "--buffer-descriptor-layout", "24:16", status=0), [])
        self.assertEqual(self.rules(stride, "--buffer-descriptor-layout=64:64", status=1), ["layout-overlap"])
        self.assertEqual(
            self.rules(stride, "--image-descriptor-layout=64:64", status=1), ["layout-alignment"]
        )
        others = ["--sampler-descriptor-layout=64:64", "--tensor-descriptor-layout=64:64"]
        self.assertEqual(self.rules(stride, *others, status=0), [])

    def test_strides_follow_them_too(self):
        stride = "OpConstant %uint 8"
        self.assertEqual(self.rules(stride, "--buffer-descriptor-layout=8:8", status=0), [])
        self.assertEqual(self.rules(stride, "--buffer-descriptor-layout=16:8", status=1), ["layout-overlap"])
        self.assertEqual(
            self.rules(stride, "--buffer-descriptor-layout=16:16", status=1), ["layout-alignment"]
        )

    def test_a_bad_value_is_refused(self):
        for value in ("64", "64:", ":8", "0:8", "64:3", "64:8:8", "x:8"):
            done = self.tenon("validate", "--buffer-descriptor-layout", value, "a.spv", status=2)
            self.assertIn("--buffer-descriptor-layout takes", done.stderr)


if __name__ == "__main__":
    unittest.main()
