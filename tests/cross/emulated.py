"""What the tests of each emulated system share."""

import os
import subprocess
from pathlib import Path

from support import TENON, CommandTest

BUILD = Path(TENON).parent.parent
EMULATE = BUILD / "tests/emulate"
FAULT = "error[VUID-VkSpecializationInfo-constantID-04911]"


class EmulatedTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.code = f"code={self.glsl('plain.comp', 'void main() {}')}"
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("VK_")}

    def emulate(self, *command, status=0, **variables):
        """Both streams as one text. A variable in lower case is a setting of the layer."""
        named = {
            f"VK_TENON_VALIDATION_{k.upper()}" if k.islower() else k: str(v) for k, v in variables.items()
        }
        done = subprocess.run(
            [EMULATE, *command],
            cwd=self.folder,
            env=self.environment | named,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def headers_of(self, path):
        return subprocess.check_output([os.environ["OBJDUMP"], "--private-headers", path], text=True)
