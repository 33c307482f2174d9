"""The Arm build's layer and `tenon run`, under QEMU."""

import re
import unittest

from emulated import BUILD, EMULATE, FAULT, EmulatedTest


class Programs(EmulatedTest):
    def test_layer_needs_libc_alone(self):
        needed = re.findall(r"NEEDED +(\S+)", self.headers_of(BUILD / "lib/libVkLayer_tenon_validation.so"))
        self.assertEqual([name for name in needed if not name.startswith("ld-")], ["libc.so.6"])

    def test_run(self):
        run = BUILD / "bin/tenon", "run", EMULATE, BUILD / "tests/sample_application", self.code
        output = self.emulate(*run, "open", "faulty", "close", status=1)
        self.assertIn(FAULT, output)
        self.assertIn("tenon: 1 error,", output)
        self.assertIn("tenon: 0 errors,", self.emulate(*run, "open", "clean", "close"))


if __name__ == "__main__":
    unittest.main()
