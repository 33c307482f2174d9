"""tenon link on folders and list files."""

import json
import unittest

from samples import barriers
from support import CommandTest

WRITER = "layout(location = 0) out vec4 tint; void main() { tint = gl_Position = vec4(1); }"
SILENT = "void main() { gl_Position = vec4(1); }"
READER = "layout(location = 0) in vec4 tint; layout(location = 0) out vec4 c; void main() { c = tint; }"
MESH = """#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main() { SetMeshOutputsEXT(0, 0); }"""
STORING = """layout(constant_id = 3) const uint N = 1;
layout(binding = 0) buffer B { uint n; }; void main() { n = N; }"""


class ManyTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.writer = self.read(self.glsl("parts/w.vert", WRITER))
        self.silent = self.read(self.glsl("parts/s.vert", SILENT))
        self.reader = self.read(self.glsl("parts/r.frag", READER))

    def invalid(self, *arguments, status=1):
        return [
            line["path"] for line in self.json_lines("link", *arguments, status=status) if not line["valid"]
        ]


class Folder(ManyTest):
    def test_stages_are_grouped_by_name(self):
        pairs = (
            ("a.vert.spv", "a.frag.spv"),
            ("b_vs.spv", "b_ps.SPV"),
            ("mesh.vs.hlsl.spv", "mesh.ps.hlsl.spv"),
            ("sub/vert.spv", "sub/frag.spv"),
            ("TerrainVS.spv", "TerrainPS.spv"),
            ("c.vert.FOG.spv", "c.frag.FOG.spv"),
            ("vs_sky.spv", "fs_sky.spv"),
        )
        for vertex, fragment in pairs:
            self.write(f"bad/{vertex}", self.silent), self.write(f"bad/{fragment}", self.reader)
            self.write(f"good/{vertex}", self.writer), self.write(f"good/{fragment}", self.reader)
        self.write("good/other.vert.spv", self.silent), self.write("good/alone.frag.spv", self.reader)
        self.assertEqual(self.tenon("link", "good").stderr, "")
        self.assertEqual(self.invalid("bad", "good"), sorted(f"bad/{fragment}" for _, fragment in pairs))
        self.assertIn("14 files of 7 pipelines: 7 invalid", self.tenon("link", "bad", status=1).stderr)
        self.assertEqual(
            self.invalid("--by-name", "bad/a.vert.spv", "good/a.vert.spv", "bad/a.frag.spv"),
            ["bad/a.frag.spv"],
        )

    def test_threads_keep_the_order(self):
        for i in range(150):
            self.write(f"many/{i:03}.vert.spv", self.writer if i % 7 else self.silent)
            self.write(f"many/{i:03}.frag.spv", self.reader)
        for jobs in ("1", "4", "0"):
            self.assertEqual(
                self.invalid("many", "-j", jobs), [f"many/{i:03}.frag.spv" for i in range(0, 150, 7)]
            )

    def test_vertex_and_mesh_stages_of_one_name_are_two_pipelines(self):
        self.write("f/a.vert.spv", self.writer), self.write("f/a.frag.spv", self.reader)
        self.glsl("f/a.mesh", MESH, "--target-env", "vulkan1.3")
        (finding,) = [item for line in self.json_lines("link", "f", status=1) for item in line["diagnostics"]]
        self.assertEqual((finding["rule"], finding["linked_with"]), ("input-without-output", "f/a.mesh.spv"))

    def test_a_loose_geometry_stage_is_taken_in_only_where_it_mends_a_pair(self):
        self.write("f/a.vert.spv", self.silent), self.write("f/a.frag.spv", self.reader)
        head = "layout(triangles) in; layout(points, max_vertices = 1) out;"
        self.glsl("f/other.geom", f"{head} void main() {{ gl_Position = vec4(1); EmitVertex(); }}")
        self.assertEqual(self.invalid("f"), ["f/a.frag.spv"])
        self.glsl("f/tinting.geom", head + WRITER.replace("}", "EmitVertex(); }"))
        self.tenon("link", "f")

    def test_a_layout_beside_the_stages_is_used_and_choices_go_to_all(self):
        self.write("f/b.vert.spv", self.writer)
        self.glsl("f/a.comp", STORING)
        self.tenon("link", "f", "--spec", "N=2")
        self.assertIn("no stage has that constant", self.tenon("link", "f", "--spec", "M=2", status=2).stderr)
        self.tenon("reflect", "f/b.vert.spv", "--write-layout", "f/a.layout.json")
        self.assertEqual(self.invalid("f"), ["f/a.comp.spv"])

    def test_one_bad_group_does_not_stop_the_rest(self):
        for name, code in (
            ("a.vert", self.writer),
            ("a.vs", self.writer),
            ("b.vert", self.silent),
            ("b.frag", self.reader),
        ):
            self.write(f"f/{name}.spv", code)
        self.assertEqual(self.invalid("f", status=2), ["f/a.vs.spv", "f/b.frag.spv"])
        self.write("empty/notes.md", "")
        self.assertIn("no .spv file", self.tenon("link", "empty", status=2).stderr)


class ListFile(ManyTest):
    def test_as_people_save_it(self):
        self.write("a b/my v.spv", self.silent), self.write("a b/sub/my f.spv", self.reader)
        for text in (
            "my v.spv sub/my f.spv",
            '\ufeff# pipelines\r\n\r\n\t"my v.spv", "sub\\my f.spv"  # why\r\n',
            "# old Mac\r./my v.spv;sub/my f.spv\r",
            "a b/my v.spv\ta b/sub/my f.spv\n",
        ):
            self.assertEqual(self.invalid("--list", self.write("a b/list", text)), ["a b/sub/my f.spv"])
        self.assertEqual(self.invalid(self.write("a b/list.txt", text)), ["a b/sub/my f.spv"])

    def test_mistakes_are_named(self):
        for text, cause in (
            ("# nothing", "lists no pipeline"),
            ('\r\n"parts/w.vert.spv', "list:2: a quote"),
            ("parts/w.vert.spv".encode("utf-16"), "UTF-8"),
            ("parts/w.vert.spv a.json b.json", "list:1: a pipeline has one layout"),
            ("parts/w.vert.spv parts/absent.spv", "`parts/absent.spv`: No such file"),
        ):
            self.assertIn(cause, self.tenon("link", "--list", self.write("list", text), status=2).stderr)

    def test_a_shared_module_has_its_findings_once(self):
        module = self.glsl("a.comp", barriers("< 3"))
        (line,) = self.json_lines("link", "--list", self.write("list", f"{module}\n{module}"))
        self.assertEqual(len(line["diagnostics"]), 1)

    def test_a_new_pair_does_not_hide_behind_an_old_one(self):
        self.write("other.vert.spv", self.silent)
        self.tenon(
            "link",
            "--list",
            self.write("list", "parts/s.vert.spv parts/r.frag.spv"),
            "--write-baseline",
            "known",
        )
        self.assertEqual(json.loads(self.read("known"))["known_findings"][0]["linked_with"], "s.vert.spv")
        self.tenon("link", "parts/r.frag.spv", "parts/s.vert.spv", "--baseline", "known")
        self.tenon("link", "parts/r.frag.spv", "other.vert.spv", "--baseline", "known", status=1)


if __name__ == "__main__":
    unittest.main()
