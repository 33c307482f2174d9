import os
import struct
import subprocess
import time
import unittest

from samples import WRONG_OPERAND, assembly
from support import TENON, CommandTest, posix_only

EMPTY = "void main() {}"
SCALAR_BLOCK = """#extension GL_EXT_scalar_block_layout : require
layout(binding = 0, scalar) buffer B { vec3 a[2]; };
void main() { a[1] = a[0]; }"""
WRONG_ADDITION = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%file = OpString "my shader.comp"
%void = OpTypeVoid
%function = OpTypeFunction %void
%int = OpTypeInt 32 1
%one = OpConstant %int 1
%main = OpFunction %void None %function
%entry = OpLabel
OpLine %file 12 0
%sum = OpFAdd %int %one %one
OpReturn
OpFunctionEnd"""
NO_DESCRIPTOR_SET = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %variable Binding 0
%void = OpTypeVoid
%function = OpTypeFunction %void
%sampler = OpTypeSampler
%pointer = OpTypePointer UniformConstant %sampler
%variable = OpVariable %pointer UniformConstant
%main = OpFunction %void None %function
%entry = OpLabel
%loaded = OpLoad %sampler %variable
OpReturn
OpFunctionEnd"""


class Input(CommandTest):
    def test_a_valid_module_is_silent_from_a_file_or_standard_input(self):
        module = self.glsl("a.comp", EMPTY)
        for paths in ([module], ["-"], []):
            done = self.tenon("validate", *paths, stdin=self.read(module))
            self.assertEqual(done.stdout + done.stderr, "")

    def test_a_byte_swapped_module_is_read(self):
        words = self.read(self.glsl("a.comp", EMPTY))
        count = len(words) // 4
        self.tenon("validate", stdin=struct.pack(f">{count}I", *struct.unpack(f"<{count}I", words)))

    def test_damaged_input_is_a_finding(self):
        for content in (b"", b"#version 460\nvoid main() {}\n", self.read(self.glsl("a.comp", EMPTY))[:-6]):
            self.assertEqual(self.tenon("validate", stdin=content, status=1).stderr.count("error["), 1)

    def test_folders_are_searched_and_threads_keep_the_order(self):
        good = self.read(self.glsl("a.comp", EMPTY))
        names = [self.write(f"many/{i // 50}/{i:03}.SPV", good if i % 7 else b"bad") for i in range(300)]
        self.write("many/notes.txt", "not a module")
        for jobs in ("1", "4", "0"):
            lines = self.json_lines("validate", "many", "-j", jobs, status=1)
            expected = [(name, i % 7 != 0) for i, name in enumerate(names)]
            self.assertEqual([(line["path"], line["valid"]) for line in lines], expected)
        self.assertIn("300 modules: 43 invalid", self.tenon("validate", "many", status=1).stderr)

    def test_unreadable_paths_do_not_stop_the_rest(self):
        (self.folder / "empty").mkdir()
        os.truncate(self.folder / self.write("huge.spv", b""), (64 << 20) + 4)
        paths = ["missing.spv", "empty", "huge.spv", self.glsl("a.comp", EMPTY)]
        lines = self.json_lines("validate", *paths, status=2)
        self.assertEqual([line["valid"] for line in lines], [False, False, False, True])
        self.assertIn("no .spv file", lines[1]["error"])
        self.assertIn("64 MiB", lines[2]["error"])


class Options(CommandTest):
    def test_mistakes_are_refused_by_name(self):
        for arguments in (
            ["--frobnicate"],
            ["--scalar"],
            ["-x"],
            ["-j"],
            ["-help"],
            ["--strict=yes"],
            ["--target-env"],
            ["--target-env", "opencl2.0"],
            ["--max-id-bound", "-1"],
            ["--max-id-bound", "4294967296"],
            ["--format", "xml"],
            ["--enable", "no-such-rule"],
            ["--ignore", "no-such-rule"],
            ["--portability", "metal"],
        ):
            self.assertIn(f"`{arguments[-1]}`", self.tenon("validate", *arguments, status=2).stderr)
        self.assertIn("`frobnicate`", self.tenon("frobnicate", status=2).stderr)

    def test_help_and_version(self):
        self.assertIn("--scalar-block-layout", self.tenon("validate", "--help").stdout)
        self.assertIn("explain", self.tenon("--help").stdout)
        self.assertRegex(self.tenon("validate", "--version").stdout, r"^tenon \d+\.\d+")

    def test_the_environment_limits_the_version(self):
        module = self.glsl("a.comp", EMPTY, "--target-env", "vulkan1.2")
        self.tenon("validate", module, "--target-env=vulkan1.2")
        self.tenon("validate", module, "--target-env", "vulkan1.1", status=1)

    def test_the_default_is_vulkan_on_the_most_capable_device(self):
        module = self.assemble("a", NO_DESCRIPTOR_SET)
        for command in ("validate", "link", "reflect"):
            self.assertIn("-06677]", self.tenon(command, module, status=1).stderr)
            self.tenon(command, self.glsl("a.comp", SCALAR_BLOCK, "--target-env", "vulkan1.3"))
        self.tenon("validate", "--target-env", "spv1.6", module)

    def test_forms_of_options_and_operands(self):
        module = self.write("-j", self.read(self.glsl("a.comp", EMPTY)))
        for arguments in (["-j2"], ["-j", "2"], ["--jobs=2"], ["--jobs", "2"]):
            (line,) = self.tenon("validate", "--format=json", *arguments, "--", module).stdout.splitlines()
            self.assertIn('"path": "-j", "valid": true', line)

    def test_a_limit_survives_a_later_environment(self):
        module = self.glsl("a.comp", EMPTY)
        self.tenon("validate", "--max-id-bound", "2", "--target-env", "vulkan1.0", module, status=1)

    def test_a_flag_relaxes_block_layout(self):
        module = self.glsl("a.comp", SCALAR_BLOCK)
        self.tenon("validate", "--target-env", "vulkan1.3", module, status=1)
        self.tenon("validate", "--scalar-block-layout", "--target-env", "vulkan1.3", module)

    def test_ignoring_goes_by_rule_or_id(self):
        command = ["validate", "--target-env", "vulkan1.3", self.assemble("a", WRONG_ADDITION)]
        (finding,) = self.json_lines(*command, status=1)[0]["diagnostics"]
        for word in (finding["rule"].upper(), finding["id"]):
            self.assertEqual(self.json_lines(*command, "--ignore", word)[0]["diagnostics"], [])


class Output(CommandTest):
    def test_a_core_rule_takes_the_general_id_only_under_vulkan(self):
        module = self.assemble("a", WRONG_ADDITION)
        finding = self.json_lines("validate", "--target-env=spv1.6", module, status=1)[0]["diagnostics"][0]
        self.assertEqual(finding["id"], f"TENON-{finding['rule']}")
        self.assertEqual((finding["severity"], finding["line"]), ("error", 12))
        line = self.json_lines("validate", "--target-env", "vulkan1.0", module, status=1)[0]
        self.assertEqual(line["diagnostics"][0]["id"], "VUID-VkShaderModuleCreateInfo-pCode-08737")

    @posix_only
    def test_a_path_stays_text(self):
        name = self.write('a\x1b[31m"%s\n.spv', b"")
        self.assertIn('a\\x1b[31m"%s\\x0a.spv', self.tenon("validate", name, status=1).stderr)
        self.assertNotIn("\x1b", self.tenon("validate", f"missing{name}", status=2).stderr)
        self.assertEqual(self.json_lines("validate", name, status=1)[0]["path"], name)

    def test_sarif_lists_results_and_failures(self):
        self.assertEqual(self.sarif("validate", self.glsl("a.comp", EMPTY))["results"], [])
        run = self.sarif("validate", self.write("a b.spv", b""), "a b.spv", "missing.spv", status=2)
        self.assertEqual((len(run["results"]), len(run["tool"]["driver"]["rules"])), (2, 1))
        location = run["results"][0]["locations"][0]["physicalLocation"]
        self.assertEqual(location["artifactLocation"]["uri"], "a%20b.spv")
        self.assertFalse(run["invocations"][0]["executionSuccessful"])

    def test_sarif_points_at_the_source(self):
        result = self.sarif("validate", self.assemble("a", WRONG_ADDITION), status=1)["results"][0]
        expected = {"artifactLocation": {"uri": "my%20shader.comp"}, "region": {"startLine": 12}}
        self.assertEqual(result["locations"][0]["physicalLocation"], expected)

    def test_sarif_has_what_github_asks_for(self):
        many = "".join(WRONG_OPERAND.replace("wrong", f"wrong{i}") for i in range(1100))
        run = self.sarif("validate", self.assemble("a", assembly(many)), status=1)
        self.assertEqual(run["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"], 1)
        (rule,) = run["tool"]["driver"]["rules"]
        self.assertTrue(rule["fullDescription"]["text"] and rule["help"]["text"])
        (omission,) = run["invocations"][0]["toolExecutionNotifications"]
        self.assertIn("not shown", omission["message"]["text"])

    def test_sarif_takes_paths_of_windows(self):
        for path, uri in (
            (r"C:\my game\a.comp", "file:///C:/my%20game/a.comp"),
            (r"\\server\share\a.comp", "file://server/share/a.comp"),
            (r"shaders\a.comp", "shaders/a.comp"),
        ):
            source = WRONG_ADDITION.replace("my shader.comp", path.replace("\\", "\\\\"))
            result = self.sarif("validate", self.assemble("a", source), status=1)["results"][0]
            self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], uri)

    def test_a_name_is_no_sarif_placeholder_or_link(self):
        module = self.read(self.glsl("a.comp", EMPTY)).replace(b"GLSL.std.450", b"{0}[a](b)...")
        (result,) = self.sarif("validate", self.write("b.spv", module), status=1)["results"]
        self.assertIn("{{0}}[a\\](b)", result["message"]["text"])

    @posix_only
    def test_a_long_batch_shows_progress_on_a_terminal_and_clears_it(self):
        module = self.glsl("a.comp", EMPTY)
        os.mkfifo(self.folder / "slow")
        ours, theirs = os.openpty()
        process = subprocess.Popen([TENON, "validate", "slow", module], cwd=self.folder, stderr=theirs)
        # Opening waits for the reader, so the pause falls within the batch.
        with (self.folder / "slow").open("wb") as slow:
            time.sleep(0.6)
            slow.write(self.read(module))
        self.assertEqual(process.wait(), 0)
        shown = b""
        while not shown.endswith(b"\n"):
            shown += os.read(ours, 4096)
        self.assertRegex(shown, rb"checked 1 of 2 modules.*\r\x1b\[K2 modules: 0 invalid")
        os.close(ours)
        os.close(theirs)

    @posix_only
    def test_a_terminal_gets_colour_unless_it_is_declined(self):
        for no_color, is_coloured in (("", True), ("1", False)):
            ours, theirs = os.openpty()
            environment = {**os.environ, "NO_COLOR": no_color}
            subprocess.run([TENON, "validate"], input=b"", stderr=theirs, env=environment)
            self.assertEqual(b"\x1b[1;31m" in os.read(ours, 4096), is_coloured)
            os.close(ours)
            os.close(theirs)


if __name__ == "__main__":
    unittest.main()
