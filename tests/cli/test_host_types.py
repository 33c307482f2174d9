"""What `tenon reflect` tells the host of a shader's memory, as JSON and as a C header."""

import os
import subprocess
import unittest

from support import CommandTest

EXTENSIONS = ("buffer_reference2", "scalar_block_layout", "shader_explicit_arithmetic_types")
SCENE = """
layout(constant_id = 3) const int lightCount = 2;
struct Light { vec3 position; float weights[3]; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, scalar) buffer Node { Node next; vec3 grid[2][3]; };
layout(binding = 0) uniform Scene {
    mat3 basis; layout(row_major) mat2x4 bones[2]; Light lights[lightCount];
} scene;
layout(set = 2, binding = 1) buffer Out { float16_t level; vec3 items[]; } results;
layout(push_constant) uniform Push { layout(offset = 16) Node head; } push;
shared float tile[64];
void main() { tile[0] = scene.basis[0].x; results.level = float16_t(push.head.next.grid[1][1].x + tile[1]); }
"""
BLOCKS = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
{names}
{decorations}
%void = OpTypeVoid
%float = OpTypeFloat 32
%signature = OpTypeFunction %void
%block = OpTypeStruct {members}
%pointer = OpTypePointer Uniform %block
{variables}
%main = OpFunction %void None %signature
%start = OpLabel
{loads}
OpReturn
OpFunctionEnd
"""


class HostTest(CommandTest):
    def shader(self, source, name="a.comp"):
        enabled = "".join(f"#extension GL_EXT_{each} : require\n" for each in EXTENSIONS)
        return self.glsl(name, enabled + source, "--target-env", "vulkan1.2")

    def blocks(self, member_count, variable_count=1, names=""):
        """Variables of one block of floats."""
        members, variables = range(member_count), range(variable_count)
        decorations = [
            "OpDecorate %block Block",
            *(f"OpMemberDecorate %block {i} Offset {4 * i}" for i in members),
        ]
        decorations += [f"OpDecorate %v{i} DescriptorSet 0\nOpDecorate %v{i} Binding {i}" for i in variables]
        source = BLOCKS.format(
            names=names,
            decorations="\n".join(decorations),
            members="%float " * member_count,
            variables="\n".join(f"%v{i} = OpVariable %pointer Uniform" for i in variables),
            loads="\n".join(f"%l{i} = OpLoad %block %v{i}" for i in variables),
        )
        return self.assemble("blocks", source)


class Description(HostTest):
    def test_members_nest_with_their_strides(self):
        (module,) = self.json_lines("reflect", self.shader(SCENE), "--spec", "lightCount=5")
        (entry,) = module["entry_points"]
        basis, bones, lights = entry["bindings"][0]["members"]
        self.assertEqual((basis["matrix_stride"], basis["row_major"]), (16, False))
        self.assertEqual((bones["array_strides"], bones["row_major"]), ([64], True))
        self.assertEqual(
            (lights["offset"], lights["array_lengths"], lights["array_strides"]), (176, [5], [64])
        )
        self.assertEqual(
            [(each["name"], each["offset"]) for each in lights["members"]], [("position", 0), ("weights", 16)]
        )
        self.assertEqual(module["structs"][lights["struct"]]["name"], "Light")
        self.assertEqual(entry["shared_memory_size"], 256)

    def test_addresses_lead_to_their_types(self):
        (module,) = self.json_lines("reflect", self.shader(SCENE))
        (head,) = module["entry_points"][0]["push_constants"]["members"]
        link, grid = module["structs"][head["points_to"]["struct"]]["members"]
        self.assertEqual((head["type"], link["points_to"]), ("Node", head["points_to"]))
        self.assertEqual(
            (grid["offset"], grid["array_lengths"], grid["array_strides"]), (8, [2, 3], [36, 12])
        )

    def needs(self, module):
        (module,) = self.json_lines("reflect", module)
        return [
            [name for key, names in need.items() if key != "reason" for name in names]
            for need in module["needs"]
        ]

    def test_needs(self):
        expected = ["Vulkan 1.2", "storageBuffer16BitAccess", "bufferDeviceAddress", "scalarBlockLayout"]
        self.assertCountEqual(self.needs(self.shader(SCENE)), [[name] for name in expected])
        self.assertEqual(self.needs(self.glsl("plain.comp", "void main() {}")), [])
        writer = self.glsl("a.frag", "layout(binding = 0) buffer B { uint n; }; void main() { n = 1; }")
        self.assertEqual(self.needs(writer), [["fragmentStoresAndAtomics"]])

    def test_a_huge_type_is_not_repeated_without_end(self):
        (module,) = self.json_lines("reflect", self.blocks(16000, 100))
        bindings = module["entry_points"][0]["bindings"]
        self.assertEqual([len(each["members"] or []) for each in bindings], [16000] * 4 + [0] * 96)
        self.assertEqual(len(module["structs"][bindings[-1]["struct"]]["members"]), 16000)

    def test_many_entry_points_each_with_its_own_constant(self):
        each = range(10000)
        lines = ["OpCapability Shader", "OpMemoryModel Logical GLSL450"]
        lines += [f'OpEntryPoint GLCompute %f{i} "e{i}"' for i in each]
        lines += [f"OpExecutionModeId %f{i} LocalSizeId %s{i} %one %one" for i in each]
        lines += [f"OpDecorate %s{i} SpecId {i}" for i in each]
        lines += [
            "%void = OpTypeVoid",
            "%uint = OpTypeInt 32 0",
            "%one = OpConstant %uint 1",
            "%fn = OpTypeFunction %void",
        ]
        lines += [f"%s{i} = OpSpecConstant %uint 1" for i in each]
        lines += [f"%f{i} = OpFunction %void None %fn %l{i} = OpLabel OpReturn OpFunctionEnd" for i in each]
        module = self.assemble("many", "\n".join(lines), "spv1.3")
        self.tenon("link", module, "--spec", "9999=7")
        entries = self.json_lines("reflect", module, "--spec", "9999=7")[0]["entry_points"]
        self.assertEqual([entry["workgroup_size"][0] for entry in entries], [1] * 9999 + [7])


class Header(HostTest):
    def compiles(self, *headers, checks=()):
        lines = [f'#include "{each}"' for each in headers] + [
            f'static_assert({each}, "");' for each in checks
        ]
        source = self.write("use.c", "\n".join([*lines, ""]))
        for language, standard in (("c", "c11"), ("c++", "c++17")):
            flags = [
                f"-x{language}",
                f"-std={standard}",
                "-pedantic-errors",
                "-Wall",
                "-Werror",
                "-fsyntax-only",
            ]
            done = subprocess.run(
                [os.environ.get("CC", "cc"), *flags, source], cwd=self.folder, capture_output=True, text=True
            )
            self.assertEqual(done.returncode, 0, done.stderr)

    def header(self, *modules, name="a.h"):
        self.tenon("reflect", *modules, "--write-header", name)
        return name

    def test_offsets_sizes_and_constants(self):
        checks = [
            "SCENE_BINDING == 0 && RESULTS_SET == 2 && RESULTS_BINDING == 1 && LIGHT_COUNT_SPEC_ID == 3",
            "offsetof(Scene, basis[1]) == 16 && offsetof(Scene, bones[1][3][1]) == 48 + 64 + 48 + 4",
            "offsetof(Scene, lights[1].weights[2].value) == 176 + 64 + 16 + 32 && sizeof(Light) == 64",
            "offsetof(Out, items) == 16 && sizeof(((Out *)0)->items[0]) == 16",
            "offsetof(Push, head) == 16 && offsetof(Node, grid[1][2]) == 8 + 36 + 24",
        ]
        self.compiles(self.header(self.shader(SCENE)), checks=checks)

    def test_a_member_in_the_padding_of_another(self):
        source = """struct Pair { double d; float f; };
            layout(scalar, binding = 0) buffer B { Pair pairs[2]; float after; Pair pair; float last; };
            void main() { last = after; }"""
        module = self.shader(source)
        members = self.json_lines("reflect", module)[0]["entry_points"][0]["bindings"][0]["members"]
        checks = [f"offsetof(B, {each['name']}) == {each['offset']}" for each in members]
        self.compiles(self.header(module), checks=checks)

    def test_modules_share_what_they_declare_alike(self):
        source = "layout(binding = 0) uniform Fog {{ {} density; }} fog; void main() {{ fog.density; }}"
        a, b, c = (
            self.shader(source.format(t), f"{i}.comp") for i, t in enumerate(("float", "float", "vec2"))
        )
        self.compiles(self.header(a, b, c), checks=["sizeof(Fog) == 4 && sizeof(Fog_2) == 8"])
        self.assertEqual(self.read("a.h").count(b"typedef"), 2)
        self.compiles(self.header(a), self.header(b, name="b.h"), "b.h")

    def test_any_name_becomes_an_identifier(self):
        names = [
            "class",
            "class_",
            "",
            "1st",
            "a b",
            "a-b",
            "*/ #error\n",
            "光",
            "UINT32_MAX",
            "uint8_t",
            "__LINE__",
        ]
        names += ["NULL", "padding_at_0", "X_SET", "int", "x" * 300, "x" * 301, "??/", "_Bool", "member2"]
        names += ["_pad", "end_"]
        lines = [f'OpMemberName %block {i} "{name}"' for i, name in enumerate(names)]
        module = self.blocks(
            len(names), names="\n".join(['OpName %block "struct \\\\"', 'OpName %v0 "x"', *lines])
        )
        self.compiles(
            self.header(module),
            checks=[
                "offsetof(struct_, n1st) == 12 && X_SET == 0",
                "offsetof(struct_, _pad) + 4 == offsetof(struct_, end_)",
            ],
        )
        self.assertEqual(self.read("a.h").count(b"offsetof"), len(names))

    def test_nothing_is_written_for_an_invalid_module(self):
        self.tenon("reflect", self.write("bad.spv", "text"), "--write-header", "a.h", status=1)
        self.assertFalse((self.folder / "a.h").exists())


if __name__ == "__main__":
    unittest.main()
