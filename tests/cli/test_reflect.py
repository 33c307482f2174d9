import json
import unittest

from support import CommandTest

FRAGMENT = """
layout(constant_id = 0) const int COUNT = 2;
layout(constant_id = 1) const float GAIN = 0.1;
layout(set = 1, binding = 0) uniform sampler2D maps[COUNT];
layout(set = 0, binding = 2) uniform Fog { vec3 tint; float depth; } fog;
layout(set = 0, binding = 5) uniform samplerCube spare;
layout(push_constant) uniform Draw { layout(offset = 64) vec2 shift; };
layout(location = 0) in vec2 uv;
layout(location = 1) flat in mat2 turn;
layout(location = 0) out vec4 color;
void main() { color = texture(maps[0], turn * uv + shift) * fog.depth * GAIN * gl_FragCoord; }
"""
TABLES = """\
a.frag.spv: fragment entry point `main`
  bindings
    set  binding  descriptor_type         count  type          name  access
    0    2        uniform_buffer          1      Fog           fog   read
    1    0        combined_image_sampler  2      sampler2D[2]  maps  read
  push constants: offset 64, size 8
    offset  size  type  name   used
    64      8     vec2  shift  true
  inputs
    location  component  type  name  qualifiers
    0         0          vec2  uv
    1         0          mat2  turn  flat
  built-in inputs: FragCoord
  outputs
    location  component  type  name   qualifiers
    0         0          vec4  color
  unused bindings
    set  binding  descriptor_type         count  type         name
    0    5        combined_image_sampler  1      samplerCube  spare
  specialization constants
    id  type   name   default
    0   int    COUNT  2
    1   float  GAIN   0.1
  struct 0: Draw, size 72
    offset  size  type  name   layout
    64      8     vec2  shift
  struct 1: Fog, size 16
    offset  size  type   name   layout
    0       12    vec3   tint
    12      4     float  depth
"""
VERTEX = """
layout(set = 0, binding = 2) uniform Fog { vec3 tint; } fog;
layout(push_constant) uniform Model { mat4 model; };
layout(location = 0) out vec2 uv;
layout(location = 1) out mat2 turn;
void main() { gl_Position = model * vec4(fog.tint, 1); uv = vec2(0); turn = mat2(1); }
"""
CONSTANTS = """
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 9, local_size_y = 2) in;
layout(constant_id = 0) const bool ON = true;
layout(constant_id = 1) const int8_t SMALL = int8_t(-3);
layout(constant_id = 2) const uint64_t HUGE = 18446744073709551615ul;
layout(constant_id = 3) const double FINE = 0.25;
layout(constant_id = 4) const float16_t HALF = 1.0hf;
layout(binding = 0) buffer Sums { float sum; float rest[ON ? int(SMALL) + 4 : 7]; };
void main() { sum = float(HUGE) + float(FINE) + float(HALF); }
"""


class ReflectTest(CommandTest):
    def module(self, *arguments):
        (module,) = self.json_lines("reflect", *arguments)
        return module

    def written_layout(self, *modules):
        self.tenon("reflect", *modules, "--write-layout", "out.json")
        self.assertEqual(self.tenon("link", *modules, "--layout", "out.json").stderr, "")
        return json.loads(self.read("out.json"))

    def test_tables(self):
        self.assertEqual(self.tenon("reflect", self.glsl("a.frag", FRAGMENT)).stdout, TABLES)

    def test_json(self):
        module = self.module(self.glsl("a.frag", FRAGMENT), "--spec", "COUNT=8")
        (entry,) = module["entry_points"]
        self.assertEqual((module["path"], entry["name"], entry["stage"]), ("a.frag.spv", "main", "fragment"))
        fog, maps = entry["bindings"]
        self.assertEqual((fog["size"], maps["count"]), (16, 8))
        self.assertEqual(
            fog["members"][0], {"offset": 0, "size": 12, "type": "vec3", "name": "tint", "used": False}
        )
        turn = {"location": 1, "component": 0, "type": "mat2", "name": "turn", "qualifiers": ["flat"]}
        self.assertEqual(entry["inputs"][1], turn)
        self.assertIsNone(entry["workgroup_size"])

    def test_stripped_module(self):
        (entry,) = self.module(self.glsl("a.frag", FRAGMENT, "-g0"))["entry_points"]
        self.assertEqual([(b["binding"], b["name"]) for b in entry["bindings"]], [(2, None), (0, None)])

    def test_constants_of_every_type(self):
        path = self.glsl("a.comp", CONSTANTS)
        defaults = {
            c["name"]: (c["type"], c["default"]) for c in self.module(path)["specialization_constants"]
        }
        self.assertEqual(defaults["ON"], ("bool", True))
        self.assertEqual(defaults["SMALL"], ("int8_t", -3))
        self.assertEqual(defaults["HUGE"], ("uint64_t", "18446744073709551615"))
        self.assertEqual(defaults["FINE"], ("double", 0.25))
        self.assertEqual(defaults["HALF"], ("float16_t", "0x3c00"))
        others = [f"--spec={choice}" for choice in ("9=32", "HUGE=1", "FINE=-1e3", "HALF=0x4000")]
        for choice, size in {"SMALL=-2": 12, "ON=false": 32}.items():
            (entry,) = self.module(path, "--spec", choice, *others)["entry_points"]
            self.assertEqual(entry["workgroup_size"], [32, 2, 1])
            self.assertEqual((entry["bindings"][0]["size"], entry["bindings"][0]["access"]), (size, "write"))
        for choice in ("ON=2", "SMALL=128", "SMALL=-129", "HUGE=-1", "FINE=x", "HALF=1", "9="):
            self.assertIn("is not a value", self.tenon("reflect", path, "--spec", choice, status=2).stderr)

    def test_layout_of_a_pipeline(self):
        layout = self.written_layout(self.glsl("a.frag", FRAGMENT), self.glsl("a.vert", VERTEX))
        self.assertEqual(layout["version"], 1)
        self.assertEqual(
            [list(binding.values()) for binding in layout["bindings"]],
            [
                [0, 2, "uniform_buffer", 1, ["vertex", "fragment"], "fog"],
                [1, 0, "combined_image_sampler", 2, ["fragment"], "maps"],
            ],
        )
        self.assertEqual(
            layout["push_constants"],
            [
                {"offset": 0, "size": 64, "stages": ["vertex"]},
                {"offset": 64, "size": 8, "stages": ["fragment"]},
            ],
        )

    def test_layout_of_aliased_bindings(self):
        source = """
            layout(binding = 0) uniform texture2D image;
            layout(binding = 0) uniform sampler filtering;
            layout(binding = 1) uniform sampler2D maps[4];
            layout(binding = 1) buffer Sums { vec4 sum; } sums[8];
            void main() {
                sums[0].sum = texture(sampler2D(image, filtering), vec2(0)) + texture(maps[0], vec2(0));
            }
        """
        bindings = self.written_layout(self.glsl("a.comp", source))["bindings"]
        self.assertEqual(
            [(b["type"], b["count"]) for b in bindings], [("combined_image_sampler", 1), ("mutable", 8)]
        )

    def test_empty_layout_on_standard_output(self):
        done = self.tenon("reflect", self.glsl("a.comp", "void main() {}"), "--write-layout", "-")
        self.assertEqual(json.loads(done.stdout), {"version": 1, "bindings": [], "push_constants": []})

    def test_no_layout_for_a_collision(self):
        source = """
            layout(binding = 0) uniform sampler2D map;
            layout(binding = 0) buffer Sums { vec4 sum; };
            void main() { sum = texture(map, vec2(0)); }
        """
        done = self.tenon("reflect", self.glsl("a.comp", source), "--write-layout", "out.json", status=1)
        self.assertRegex(done.stderr, "no descriptor type suits both (?=.*`map`)(?=.*`Sums`)")
        self.assertFalse((self.folder / "out.json").exists())

    def test_trouble(self):
        path, damaged = self.glsl("a.vert", VERTEX), self.write("damaged.spv", b"not a module")
        done = self.tenon("reflect", damaged, path, status=1)
        self.assertIn(damaged, done.stderr)
        self.assertIn("vertex entry point", done.stdout)
        self.assertIn(
            "no layout", self.tenon("reflect", damaged, "--write-layout", "out.json", status=1).stderr
        )
        self.assertIn(
            "cannot write", self.tenon("reflect", path, "--write-layout", "no/out.json", status=2).stderr
        )
        self.tenon("reflect", path, "--format", "sarif", status=2)


if __name__ == "__main__":
    unittest.main()
