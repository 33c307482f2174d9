"""Starts the sample application in an environment that holds none of the user's Vulkan settings."""

import os
import shutil
import subprocess
from pathlib import Path

from support import TENON, CommandTest

PREFIX = Path(shutil.which(TENON)).parent.parent
APPLICATION = str(PREFIX / "tests/sample_application")
LAYER = "VK_LAYER_TENON_validation"
FAULT = "VUID-VkSpecializationInfo-constantID-04911"


class ApplicationTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.code = f"code={self.glsl('plain.comp', 'void main() {}')}"
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("VK_")}
        self.environment |= {
            "VK_DRIVER_FILES": str(PREFIX / "tests/test_driver.json"),
            "XDG_DATA_HOME": str(self.folder / "data"),
            "XDG_DATA_DIRS": str(self.folder / "data"),
            "XDG_CONFIG_HOME": str(self.folder / "config"),
        }

    def start(self, *command, status=0, **variables):
        """A variable in lower case is a setting of the layer."""
        named = {
            f"VK_TENON_VALIDATION_{k.upper()}" if k.islower() else k: str(v) for k, v in variables.items()
        }
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment | named, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done
