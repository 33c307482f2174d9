import json
import os
import unittest

from support import CommandTest

# Names as DXC and Slang give them. The input is an integer that is not Flat.
NAMED = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %input
OpExecutionMode %main OriginUpperLeft
OpSource {language} 600
OpName %input "{input}"
OpName %block "{block}"
OpName %inner "{inner}"
OpDecorate %input Location 0
OpDecorate %block Block
OpDecorate %array ArrayStride 16
OpMemberDecorate %block 0 Offset 0
OpMemberDecorate %inner 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%int = OpTypeInt 32 1
%four = OpConstant %int 4
%array = OpTypeArray %int %four
%inner = OpTypeStruct %array
%block = OpTypeStruct %inner
%to_input = OpTypePointer Input %int
%to_block = OpTypePointer Uniform %block
%input = OpVariable %to_input Input
%buffer = OpVariable %to_block Uniform
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%start = OpLabel
%value = OpLoad %int %input
OpReturn
OpFunctionEnd
"""


class Names(CommandTest):
    def shown(self, language, input="x", block="B", inner="I"):
        module = self.assemble("a", NAMED.format(language=language, input=input, block=block, inner=inner))
        (reflected,) = self.json_lines("reflect", module, "--ignore", "VUID-StandaloneSpirv-Flat-04744")
        inner, block = (each["name"] for each in reflected["structs"])
        return reflected["entry_points"][0]["inputs"][0]["name"], block, inner

    def test_dxc(self):
        self.assertEqual(self.shown("HLSL", "in.var.TEXCOORD0", "type.Camera"), ("TEXCOORD0", "Camera", "I"))
        blocks = {
            "type.ConstantBuffer.Camera": "Camera",
            "type.RWStructuredBuffer.v4float": "RWStructuredBuffer<float4>",
            "type.StructuredBuffer.mat3v4float": "StructuredBuffer<float3x4>",
            "type.StructuredBuffer.v2Vertex": "StructuredBuffer<v2Vertex>",
            "Light_std140": "Light_std140",
        }
        for name, shown in blocks.items():
            self.assertEqual(self.shown("HLSL", block=name)[1], shown)

    def test_slang(self):
        names = ("entryPointParam_main.uv", "SLANG_ParameterGroup_Scene_std140", "_Array_std140_Light24")
        self.assertEqual(self.shown("Slang", *names), ("uv", "Scene", "Light2[4]"))
        names = ("is_natural", "Light_natural", "_MatrixStorage_float4x4_ColMajorstd140")
        self.assertEqual(self.shown("Slang", *names), ("is_natural", "Light", "float4x4"))

    def test_other_languages_keep_their_names(self):
        self.assertEqual(self.shown("GLSL", "in.var.a", "Light_std140")[:2], ("in.var.a", "Light_std140"))

    def test_messages_and_help(self):
        for language, word in {
            "HLSL": "`nointerpolation`",
            "Slang": "`nointerpolation`",
            "GLSL": "`flat`",
        }.items():
            module = self.assemble(
                "a", NAMED.format(language=language, input="in.var.ID", block="B", inner="I")
            )
            text = self.tenon("validate", module, status=1).stderr
            self.assertIn(f"help: declare it {word}\n", text)
            self.assertEqual("in.var" in text, language == "GLSL")


class Layouts(CommandTest):
    def test_hlsl_packing_needs_the_relaxed_layout(self):
        source = "cbuffer C { float a; float3 b; }; float3 main() : SV_Target { return b; }"
        module = self.make_module(
            "a.frag", source, os.environ.get("GLSLANG", "glslang"), "-V", "-D", "-e", "main"
        )
        (need,) = self.json_lines("reflect", module)[0]["needs"]
        self.assertEqual(
            (need["versions"], need["extensions"]), (["Vulkan 1.1"], ["VK_KHR_relaxed_block_layout"])
        )
        text = self.tenon("validate", "--target-env", "vulkan1.0", module, status=1).stderr
        self.assertIn("VK_KHR_relaxed_block_layout, or compile with -fvk-use-gl-layout", text)


class Registers(CommandTest):
    def link(self, declarations, value, *options, status=0):
        source = f"{declarations}\nfloat4 main() : SV_Target {{ return {value}; }}"
        module = self.make_module(
            "a.frag", source, os.environ.get("GLSLANG", "glslang"), "-V", "-D", "-e", "main"
        )
        return self.tenon("link", module, *options, status=status).stderr

    def test_classes_that_collide_suggest_a_shift(self):
        both = (
            "cbuffer Camera : register(b0, space1) { float4 tint; }; Texture2D albedo : register(t0, space1);"
        )
        text = self.link(both, "tint * albedo.Load(0)")
        self.assertIn("`-fvk-b-shift N 1` or `-fvk-t-shift N 1`", text)
        self.assertIn("cbuffer Camera", text)

    def test_buffers_of_one_layout(self):
        both = "StructuredBuffer<float4> from : register(t0); RWStructuredBuffer<float4> to : register(u0);"
        self.assertIn("`-fvk-t-shift N 0` or `-fvk-u-shift N 0`", self.link(both, "from[0] + to[0]"))

    def test_one_class_needs_no_shift(self):
        both = "Texture2D flat : register(t0); Texture3D deep : register(t0);"
        self.assertIn("help: give each its own binding", self.link(both, "flat.Load(0) + deep.Load(0)"))

    def test_a_texture_and_a_sampler(self):
        both = "Texture2D albedo : register(t0); SamplerState smooth : register(s0);"
        self.assertEqual(self.link(both, "albedo.Sample(smooth, 0)"), "")
        binding = {"set": 0, "binding": 0, "type": "sampled_image", "stages": ["all"]}
        layout = self.write("layout.json", json.dumps({"version": 1, "bindings": [binding]}))
        self.assertIn(
            "-fvk-s-shift", self.link(both, "albedo.Sample(smooth, 0)", "--layout", layout, status=1)
        )


if __name__ == "__main__":
    unittest.main()
