"""--werror, baselines and --format short."""

import json
import os
import subprocess
import unittest

from samples import WRONG_OPERAND, assembly, barriers
from support import TENON, CommandTest, posix_only

CHECK = ("--werror", "--baseline", "known.json")
NOISE = (
    "\n\nfloat helper(float x) { return x * 2; }\nshared float tile[4];\nvoid fill() { tile[0] = helper(1); }"
)


class Werror(CommandTest):
    def test_a_warning_fails_only_with_it(self):
        module = self.glsl("a.comp", barriers("< 3"))
        for command in ("validate", "link"):
            self.tenon(command, module)
            self.assertIn("--werror", self.tenon(command, module, "--werror", status=1).stderr)
            self.tenon(command, self.glsl("b.comp", barriers()), "--werror")


class Baseline(CommandTest):
    def accept(self, *paths, command="validate"):
        self.tenon(command, *paths, "--write-baseline", "known.json")
        return json.loads(self.read("known.json"))["known_findings"]

    def test_it_survives_recompiling_and_moved_lines(self):
        for command in ("validate", "link"):
            for flags in ([], ["-g"], ["-gVS"]):
                with self.subTest(command=command, flags=flags):
                    (entry,) = self.accept(self.glsl("a.comp", barriers("< 3"), *flags), command=command)
                    self.assertEqual((entry["shader"], entry["subject"]), ("a.comp.spv", "main"))
                    moved = barriers("< 3", before=NOISE).replace(
                        "void main() {", "void main() {\n fill();\n\t"
                    )
                    for later_flags in (flags, ["-g", "--target-env", "vulkan1.3"]):
                        done = self.tenon(command, self.glsl("a.comp", moved, *later_flags), *CHECK)
                        self.assertEqual(
                            done.stderr, "tenon: 1 known finding left out, as listed in `known.json`\n"
                        )

    def test_it_survives_renumbered_ids(self):
        self.accept(self.assemble("a", assembly(WRONG_OPERAND)))
        shifted = assembly(WRONG_OPERAND, debug='%a = OpString "a"\n%b = OpString "b"\n')
        self.tenon("validate", self.assemble("a", shifted), *CHECK)

    def test_a_new_fault_does_not_hide_behind_an_old_one(self):
        for flags, source in (
            ([], barriers("< 3", "> 9")),
            (["-g"], barriers("> 9", "< 3")),
            (["-g"], barriers("> 9")),
            ([], barriers("< 3", name="other")),
        ):
            with self.subTest(source=source, flags=flags):
                self.accept(self.glsl("a.comp", barriers("< 3"), *flags))
                (line,) = self.json_lines("validate", self.glsl("a.comp", source, *flags), *CHECK, status=1)
                (finding,) = line["diagnostics"]
                self.assertIn("> 9" if flags else "", finding.get("source", ""))

    def test_nor_behind_one_of_another_shader(self):
        self.accept(self.glsl("a.comp", barriers("< 3")))
        self.tenon("validate", self.glsl("sub/a.comp", barriers("< 3")), *CHECK, status=1)

    def test_nor_behind_one_of_another_variable(self):
        def fragment(name, location, *flags):
            source = f"layout(location = {location}) in vec4 {name}; layout(location = 0) out vec4 c;"
            return self.glsl("a.frag", f"{source}\nvoid main() {{ c = {name}; }}", *flags)

        vertex = self.glsl("a.vert", "void main() {}")
        for flags in ([], ["-g0"]):
            self.accept(vertex, fragment("old", 1, *flags), command="link")
            self.tenon("link", vertex, fragment("old", 1, *flags), *CHECK)
            self.tenon("link", vertex, fragment("fresh", 2, *flags), *CHECK, status=1)

    def test_nor_behind_an_error_that_ends_the_reading(self):
        module = self.write("a.spv", b"")
        self.tenon("validate", module, "--write-baseline", "known.json", status=1)
        self.assertIn(
            "a baseline takes it only with", self.tenon("validate", module, *CHECK, status=1).stderr
        )
        gap = "--ignore=ignored-error-stops-checks"
        self.accept(module, gap)
        self.tenon("validate", module, gap, *CHECK)

    def test_nor_behind_one_of_another_instruction(self):
        self.accept(self.assemble("a", assembly(WRONG_OPERAND)))
        self.tenon(
            "validate", self.assemble("a", assembly(WRONG_OPERAND.replace("IAdd", "IMul"))), *CHECK, status=1
        )

    def test_nor_past_the_limit_of_findings(self):
        many = "".join(WRONG_OPERAND.replace("wrong", f"wrong{i}") for i in range(1100))
        done = self.tenon(
            "validate", self.assemble("a", assembly(many)), "--write-baseline", "known.json", status=2
        )
        self.assertIn("too many findings", done.stderr)

    def test_entries_that_no_longer_occur_are_counted(self):
        paths = [self.glsl(f"{name}.comp", barriers("< 3", "> 9")) for name in "cab"]
        entries = self.accept(*paths)
        self.assertEqual(
            [(entry["shader"][0], entry["count"]) for entry in entries], [(name, 2) for name in "abc"]
        )
        self.glsl("a.comp", barriers("< 3"))
        os.remove(self.folder / "b.comp.spv")
        done = self.tenon("validate", "a.comp.spv", *CHECK)
        self.assertIn("1 known finding left out; 3 in `known.json` no longer occur", done.stderr)

    def test_a_path_may_be_spelt_in_any_way(self):
        module = self.glsl("my shaders/a.comp", barriers("< 3"))
        (entry,) = self.accept(str(self.folder.resolve() / "my shaders"))
        self.assertEqual(entry["shader"], module)
        for path in (".", f"./{module}", f"my shaders/../{module}"):
            self.tenon("validate", path, *CHECK)
        command = [TENON, "validate", ".", "--werror", "--baseline", "../known.json"]
        self.assertEqual(
            subprocess.run(command, cwd=self.folder / "my shaders", capture_output=True).returncode, 0
        )

    def test_the_file_as_people_save_it(self):
        module = self.glsl("sub/a.comp", barriers("< 3"))
        self.accept(module)
        text = self.read("known.json").decode().replace("sub/", "sub\\\\").replace("\n", "\r\n\r\n")
        self.tenon("validate", module, "--werror", "--baseline", self.write("a b/c d.json", "\ufeff" + text))

    def test_a_wrong_file_is_refused_with_its_cause(self):
        module = self.glsl("a.comp", barriers("< 3"))
        self.assertIn("No such file", self.tenon("validate", module, *CHECK, status=2).stderr)
        self.accept(module)
        good = self.read("known.json").decode()
        for text, cause in (
            (good[:-9], "known.json:4"),
            (good.replace('"version": 1', '"version": 2'), "later Tenon"),
            (good.replace("subject", "subjcet"), "known.json:4: a baseline entry has no key `subjcet`"),
            (good.replace('"main"', "7"), "a string for `subject`"),
            (good.replace('"main"', '"main", "count": -1'), "whole number"),
            ("[]", "no baseline"),
        ):
            self.write("known.json", text)
            self.assertIn(cause, self.tenon("validate", module, *CHECK, status=2).stderr)

    @posix_only
    def test_a_failed_write_leaves_the_old_file(self):
        module = self.glsl("a.comp", barriers("< 3"))
        self.write("known.json", "old")
        script = 'ulimit -f 0; exec "$0" validate "$1" --write-baseline known.json'
        done = subprocess.run(["sh", "-c", script, TENON, module], cwd=self.folder, capture_output=True)
        self.assertEqual((done.returncode != 0, self.read("known.json")), (True, b"old"))


class Short(CommandTest):
    def test_one_line_a_finding(self):
        module = self.glsl("a.comp", barriers("< 3", "> 9"), "-g")
        first, second = self.tenon("validate", module, "--format", "short").stderr.splitlines()
        self.assertRegex(first, r"^a\.comp:5:\d+: warning: .+ \[TENON-[a-z-]+\]$")
        self.assertRegex(second, r"^a\.comp:6:\d+: warning: ")

    def test_without_debug_information_it_names_the_function(self):
        module = self.assemble("a", assembly(WRONG_OPERAND, debug='OpName %main "blur"\n'))
        self.assertRegex(
            self.tenon("link", module, "--format=short", status=1).stderr,
            r"^a\.spv:1:1: error: .*`blur`.* \[VUID-.*\]\n$",
        )
        self.assertIn("`blur`", self.tenon("validate", module, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
