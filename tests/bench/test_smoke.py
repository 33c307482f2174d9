"""The benchmark runs at a tiny size and reports every row. No figure is judged."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

PAGE = "before\n<!-- figures -->\nstale\n<!-- end of figures -->\nafter\n"


def bench(*arguments):
    return subprocess.run([os.environ["BENCH"], "--trial", *arguments], capture_output=True, text=True)


class Smoke(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="tenon bench ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def test_reports_every_row_and_rewrites_the_page(self):
        source = self.folder / "empty.comp"
        source.write_text("#version 460\nvoid main() {}\n")
        subprocess.run(
            [os.environ["GLSLANG"], "--quiet", "-V", source, "-o", self.folder / "a.spv"], check=True
        )
        (self.folder / "damaged.spv").write_bytes(b"not SPIR-V")
        page = self.folder / "performance.md"
        page.write_text(PAGE)

        run = bench("--docs", self.folder, self.folder)

        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn("1 of the folder's 2 modules", run.stderr)
        text = page.read_text()
        self.assertRegex(text, r"(?s)\Abefore\n<!-- figures -->\n.*\n<!-- end of figures -->\nafter\n\Z")
        self.assertNotIn("stale", text)
        self.assertIn("Target", run.stdout)
        self.assertNotIn("Target", text)
        for row in (
            "Validation, generated",
            "Validation, folder: 1 module,",
            "Validation, folder, under 2 KB: 1 module,",
            "specializations each",
            "modules that they share",
            "8 of 8 pointers",
            "sets, with pipelines",
            "sets, with shader objects",
            "a draw that picks from",
            "0 B after its pool",
            "recording draws",
            "levels of nesting",
            "live pipeline libraries",
            " 0 B after the device",
            "creating compute modules",
            "`tenon validate -j`, folder",
        ):
            self.assertIn(row, run.stdout)
            self.assertIn(row, text)
        labels = [element.text for element in ElementTree.parse(self.folder / "performance.svg").iter()]
        self.assertEqual(
            [labels.count(name) for name in ("SPIRV-Tools", "Khronos layer", "Tenon")], [3, 5, 8]
        )

    def test_refuses_a_folder_without_modules(self):
        run = bench(self.folder)
        self.assertEqual(run.returncode, 2)
        self.assertIn("holds no .spv file", run.stderr)


if __name__ == "__main__":
    unittest.main()
