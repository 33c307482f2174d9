"""The program under the name spirv-val."""

import shutil
import subprocess
import unittest

from samples import NEWER, WRONG_OPERAND, assembly, barriers
from support import TENON, CommandTest
from test_validate import NO_DESCRIPTOR_SET, SCALAR_BLOCK


class Name(CommandTest):
    def setUp(self):
        super().setUp()
        self.program = self.folder / "spirv-val"
        self.program.symlink_to(shutil.which(TENON))

    def outcome(self, *arguments, stdin=b""):
        """The exit status, and whether anything was printed."""
        done = subprocess.run([self.program, *arguments], cwd=self.folder, input=stdin, capture_output=True)
        return done.returncode, bool(done.stdout + done.stderr)

    def test_its_defaults(self):
        module = self.assemble("a", NO_DESCRIPTOR_SET)
        self.assertEqual(self.outcome(module), (0, False))
        self.assertEqual(self.outcome(stdin=self.read(module)), (0, False))
        self.assertEqual(self.outcome("--target-env", "opengl4.5", module), (0, False))
        self.assertEqual(self.outcome("--target-env", "vulkan1.0", module), (1, True))
        scalar = self.glsl("b.comp", SCALAR_BLOCK)
        self.assertEqual(self.outcome("--target-env", "vulkan1.3", scalar), (1, True))
        self.assertEqual(
            self.outcome("--target-env", "vulkan1.3", "--scalar-block-layout", scalar), (0, False)
        )

    def test_warnings_only_on_request(self):
        arguments = ["--target-env", "vulkan1.3", self.glsl("a.comp", barriers("< 3"))]
        self.assertEqual(
            (self.outcome(*arguments), self.outcome("--werror", *arguments)), ((0, False), (1, True))
        )

    def test_every_failure_is_one(self):
        good = self.assemble("good", assembly())
        wrong, newer = (
            self.assemble("a", assembly(WRONG_OPERAND)),
            self.assemble("b", assembly(declarations=NEWER)),
        )
        for arguments in (
            [wrong],
            [newer],
            ["absent"],
            [good, good],
            ["--bogus"],
            ["--target-env", "x", good],
            [],
        ):
            self.assertEqual(self.outcome(*arguments), (1, True), arguments)

    def test_folders_help_and_version(self):
        (self.folder / "empty").mkdir()
        self.assertEqual(self.outcome("empty"), (0, False))
        self.assertEqual((self.outcome("-h"), self.outcome("--version")), ((0, True), (0, True)))


if __name__ == "__main__":
    unittest.main()
