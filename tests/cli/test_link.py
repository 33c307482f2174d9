import json
import unittest

from support import CommandTest

VERTEX = """
layout(binding = 0) uniform Camera { mat4 view; } camera;
layout(location = 0) out vec4 uv;
void main() { gl_Position = uv = camera.view[0]; }
"""
FRAGMENT = """
layout(constant_id = 4) const int COUNT = 2;
layout(set = 1, binding = 3) uniform sampler2D maps[COUNT];
layout(push_constant) uniform Draw { layout(offset = 8) float fade; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() { color = texture(maps[0], uv) * fade; }
"""
TWO_FRAGMENT_ENTRIES = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %plain "plain"
OpEntryPoint Fragment %foggy "foggy" %fog
OpExecutionMode %plain OriginUpperLeft
OpExecutionMode %foggy OriginUpperLeft
OpDecorate %fog Location 5
%void = OpTypeVoid
%function = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Input %float
%fog = OpVariable %pointer Input
%plain = OpFunction %void None %function
%1 = OpLabel
OpReturn
OpFunctionEnd
%foggy = OpFunction %void None %function
%2 = OpLabel
OpReturn
OpFunctionEnd
"""
CAMERA = {"set": 0, "binding": 0, "type": "uniform_buffer", "stages": ["vertex"]}
MAPS = {"set": 1, "binding": 3, "type": "combined_image_sampler", "count": 2, "stages": ["fragment"]}
RANGE = {"offset": 8, "size": 4, "stages": ["fragment"]}
LAYOUT = {"version": 1, "bindings": [MAPS, CAMERA], "push_constants": [RANGE]}


class LinkTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.vertex = self.glsl("a b.vert", VERTEX)
        self.fragment = self.glsl("a b.frag", FRAGMENT)
        self.both = (self.vertex, self.fragment)

    def layout(self, **changes):
        return "--layout", self.write("layout.json", json.dumps(LAYOUT | changes))

    def rules(self, *arguments, status=1):
        """The rules that fire, by the file that each points into."""
        lines = self.json_lines("link", *arguments, status=status)
        return {
            line["path"]: [d["rule"] for d in line["diagnostics"]] for line in lines if line["diagnostics"]
        }

    def refusal(self, *arguments):
        return self.tenon("link", *arguments, status=2).stderr

    def test_a_fitting_pipeline_prints_nothing(self):
        done = self.tenon("link", *self.both, *self.layout())
        self.assertEqual(done.stdout + done.stderr, "")

    def test_stages_come_in_any_order(self):
        silent = self.glsl("silent.vert", "void main() { gl_PointSize = 1; }")
        expected = {silent: ["position-never-written"], self.fragment: ["input-without-output"]}
        self.assertEqual(self.rules(silent, self.fragment), expected)
        self.assertEqual(self.rules(self.fragment, silent), expected)

    def test_warnings_leave_the_status_alone(self):
        other = self.glsl(
            "b.frag", "layout(binding = 0) uniform S { int n; }; void main() { gl_FragDepth = n; }"
        )
        self.assertEqual(self.rules(self.vertex, other, status=0), {other: ["binding-collision"]})
        self.assertEqual(self.rules(self.vertex, other, "--ignore", "binding-collision", status=0), {})
        found = self.rules(self.vertex, other, "--enable", "performance", status=0)
        self.assertEqual(found[self.vertex], ["output-never-read"])

    def test_maintenance4(self):
        self.assertEqual(
            self.rules(*self.both, "--no-maintenance4"), {self.fragment: ["output-vector-wider"]}
        )

    def test_part_of_a_pipeline(self):
        found = self.rules(self.fragment, *self.layout(push_constants=[]))
        self.assertEqual(found, {self.fragment: ["push-range-missing"]})
        self.assertEqual(self.rules(self.vertex, *self.layout(), status=0), {})

    def test_each_kind_of_pipeline_cites_its_own_vuid(self):
        source = "layout(binding = 9) buffer Sums { uint sum; }; void main() { sum = 1; }"
        files = [
            self.glsl(name, source, "--target-env", "vulkan1.3") for name in ("a.comp", "a.rmiss", "b.rmiss")
        ]
        lines = self.json_lines("link", *files, *self.layout(), status=1)
        rays = ["VUID-VkRayTracingPipelineCreateInfoKHR-layout-07988"]
        self.assertEqual(
            [[d["id"] for d in line["diagnostics"]] for line in lines],
            [["VUID-VkComputePipelineCreateInfo-layout-07988"], rays, rays],
        )

    def test_specialization(self):
        for choice in ("4=3", "COUNT=3", "fragment:4=0x3", "FRAG:COUNT=3"):
            found = self.rules(*self.both, *self.layout(), "--spec", choice)
            self.assertEqual(found, {self.fragment: ["descriptor-count-short"]})
        self.tenon("link", *self.both, *self.layout(), "--spec", "4=3", "--spec", "4=1")
        for choice, cause in {
            "4": "takes [STAGE:]ID=VALUE",
            "4=1.5": "not a value of type int",
            "4=2147483648": "not a value of type int",
            "5=1": "no stage has that constant",
            "vertex:4=1": "no stage has that constant",
            "pixel:4=1": "`pixel` is no stage",
        }.items():
            self.assertIn(cause, self.refusal(*self.both, "--spec", choice))

    def test_entry_points(self):
        module = self.assemble("two", TWO_FRAGMENT_ENTRIES)
        self.assertIn("`plain` and `foggy`; choose one with --entry", self.refusal(self.vertex, module))
        self.tenon("link", self.vertex, module, "--entry", "plain")
        found = self.rules(self.vertex, module, "--entry", "frag:foggy")
        self.assertEqual(found, {module: ["input-without-output"]})
        self.assertIn("no module has that entry point", self.refusal(self.vertex, module, "--entry", "fogy"))
        self.assertIn("both hold a vertex stage", self.refusal(self.vertex, self.vertex))

    def test_unusable_modules(self):
        damaged = self.write("damaged.spv", b"not a module")
        self.assertEqual(list(self.rules(damaged, self.fragment)), [damaged])
        self.assertIn("absent.spv", self.refusal("absent.spv", self.fragment))
        self.assertIn("no module", self.refusal())

    def test_sarif(self):
        run = self.sarif("link", *self.both, *self.layout(bindings=[MAPS]), status=1)
        self.assertEqual(
            [r["ruleId"] for r in run["results"]], ["VUID-VkGraphicsPipelineCreateInfo-layout-07988"]
        )

    def test_layout_as_editors_save_it(self):
        camera = CAMERA | {
            "type": "VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER",
            "stages": ["VK_SHADER_STAGE_VERTEX_BIT"],
        }
        maps = MAPS | {"type": "COMBINED_IMAGE_SAMPLER", "stages": ["All"]}
        text = json.dumps(LAYOUT | {"bindings": [camera, maps]}, indent=2).replace("\n", "\r\n\r\n")
        self.tenon("link", *self.both, "--layout", self.write("my layout.json", text.encode("utf-8-sig")))
        self.assertIn(
            "UTF-16", self.refusal(*self.both, "--layout", self.write("wide.json", text.encode("utf-16")))
        )

    def test_layout_mistakes_name_their_key(self):
        for changes, cause in [
            ({"version": 2, "heaps": []}, "`version` must be 1"),
            ({"binding": []}, "`binding` is an unknown key"),
            ({"bindings": {}}, "`bindings` must be an array"),
            ({"bindings": [CAMERA, 3]}, "`bindings[1]` must be an object"),
            ({"bindings": [CAMERA | {"type": "ubo"}]}, "`bindings[0].type` must be one of sampler,"),
            ({"bindings": [CAMERA | {"count": -1}]}, "`bindings[0].count` must be a whole number"),
            (
                {"bindings": [CAMERA | {"set": 1024}]},
                "`bindings[0].set` must be a whole number from 0 to 1023",
            ),
            (
                {"bindings": [CAMERA | {"stages": ["vertex", "pixel"]}]},
                "`bindings[0].stages[1]` must be one of",
            ),
            ({"bindings": [CAMERA, MAPS, CAMERA]}, "`bindings[2]` repeats set 0, binding 0 of `bindings[0]`"),
            ({"push_constants": [{"stages": ["all"]}]}, "`push_constants[0].size` is missing"),
            ({"\x1b[2J": 1}, "\\x1b[2J"),
        ]:
            self.assertIn(cause.lower(), self.refusal(*self.both, *self.layout(**changes)).lower())

    def test_layout_mistakes_name_their_line(self):
        for text, cause in [
            ('{\n"version": 1,\n"bindings": [,]}', "bad.json:3: not valid JSON"),
            ('{"version": 1,\n"version": 1}', "bad.json:2: not valid JSON: duplicate"),
            ("", "bad.json:1: not valid JSON"),
            ("[]", "the file must be an object"),
            (" " * (5 << 20), "limit of 4 MiB"),
        ]:
            self.assertIn(cause, self.refusal(*self.both, "--layout", self.write("bad.json", text)))

    def test_a_layout_that_vulkan_forbids(self):
        (line,) = self.json_lines("link", *self.both, *self.layout(push_constants=[RANGE, RANGE]), status=1)[
            2:
        ]
        self.assertEqual(line["path"], "layout.json")
        self.assertEqual(
            line["diagnostics"][0]["id"], "VUID-VkPipelineLayoutCreateInfo-pPushConstantRanges-00292"
        )


if __name__ == "__main__":
    unittest.main()
