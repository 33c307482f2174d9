"""Success means checked and clean, whatever is ignored."""

import unittest

from samples import NEWER, WRONG_OPERAND, assembly
from support import CommandTest

COMMANDS = ("validate", "link", "reflect")


class NotChecked(CommandTest):
    def test_a_newer_module_is_not_valid_unless_the_notice_is_ignored(self):
        for source in (
            assembly(declarations=NEWER),
            assembly("!0x0001fff0\n", 'OpExtension "SPV_ACME_future"\n'),
        ):
            module = self.assemble("a", source)
            for command in COMMANDS:
                self.assertIn("--ignore newer-extension", self.tenon(command, module, status=2).stderr)
                self.assertEqual(self.tenon(command, module, "--ignore", "newer-extension").stderr, "")
            for command in ("validate", "link"):
                (line,) = self.json_lines(command, module, status=2)
                self.assertEqual((line["valid"], "not checked" in line["error"]), (False, True))
                self.assertFalse(
                    self.sarif(command, module, status=2)["invocations"][0]["executionSuccessful"]
                )

    def test_it_writes_no_layout_and_no_baseline(self):
        module = self.assemble("a", assembly(declarations=NEWER))
        self.tenon("reflect", module, "--write-layout", "out", status=2)
        self.tenon("validate", module, "--write-baseline", "out", status=2)
        self.assertFalse((self.folder / "out").exists())

    def test_what_can_be_checked_is(self):
        module = self.assemble("a", assembly(WRONG_OPERAND, NEWER))
        found = self.json_lines("validate", module, status=2)[0]["diagnostics"]
        self.assertEqual([finding["rule"] for finding in found], ["newer-extension", "operand-type"])

    def test_a_kernel_is_not_checked(self):
        capabilities = "".join(f"OpCapability {name}\n" for name in ("Kernel", "Linkage", "Addresses"))
        kernel = f"{capabilities}OpMemoryModel Physical64 OpenCL"
        self.tenon("validate", "--target-env", "spv1.6", self.assemble("a", kernel), status=2)


class Ignoring(CommandTest):
    def test_ignored_errors_take_no_room(self):
        many = "".join(WRONG_OPERAND.replace("wrong", f"wrong{i}") for i in range(1100))
        module = self.assemble("a", assembly(many + "%other = OpIAdd %float %one %one\n"))
        for command in COMMANDS:
            shown = self.tenon(command, module, "--ignore", "operand-type", status=1).stderr
            self.assertEqual((shown.count("error["), "result-type" in shown), (1, True))

    def test_an_ignored_error_that_ends_the_reading_is_no_success(self):
        whole = self.read(self.assemble("a", assembly(WRONG_OPERAND)))
        module = self.write("cut.spv", whole[:20] + bytes(4) + whole[20:])
        (finding,) = self.json_lines("validate", module, status=1)[0]["diagnostics"]
        for command in COMMANDS:
            shown = self.tenon(command, module, "--ignore", finding["rule"], status=2).stderr
            self.assertIn("ignored-error-stops-checks", shown)


class LongText(CommandTest):
    def test_output_does_not_grow_with_names(self):
        long = "é" * 100_000
        names = "".join(f'OpName %{name} "{long}{name}"\n' for name in ("main", "half", "uint"))
        many = "".join(WRONG_OPERAND.replace("wrong", f"wrong{i}") for i in range(1000))
        debug = f'%file = OpString "{long}/a.comp"\nOpSource GLSL 460 %file "{long}"\n{names}'
        module = self.assemble("a", assembly("OpLine %file 1 1\n" + many, debug=debug))
        for form in ("text", "short", "json", "sarif"):
            done = self.tenon("validate", module, "--format", form, status=1)
            self.assertLess(len(done.stdout + done.stderr), 6_000_000)
            self.assertIn("/a.comp", done.stdout + done.stderr)

    def test_nor_do_the_findings_of_a_pipeline(self):
        long = "x" * 200_000
        source = f"""OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %input
OpExecutionMode %main OriginUpperLeft
OpName %input "{long}"
OpDecorate %input Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Input %float
%input = OpVariable %pointer Input
%main = OpFunction %void None %signature
%entry = OpLabel
%value = OpLoad %float %input
OpReturn
OpFunctionEnd"""
        done = self.tenon("link", self.glsl("a.vert", "void main() {}"), self.assemble("b", source), status=1)
        self.assertLess(len(done.stderr), 10_000)


if __name__ == "__main__":
    unittest.main()
