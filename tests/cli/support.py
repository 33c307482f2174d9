"""Runs the built program as a user would. CTest names the tools; `./dev exec` puts them on the path."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

TENON = os.environ.get("TENON", "tenon")

posix_only = unittest.skipIf(os.environ.get("SYSTEM") == "Windows", "Windows has no such thing")


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="tenon test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def make_module(self, name, source, *command):
        arguments = [*command, self.write(name, source), "-o", f"{name}.spv"]
        done = subprocess.run(arguments, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return f"{name}.spv"

    def glsl(self, name, source, *flags):
        """`name` ends in the stage, as in a.vert. Returns the module's name."""
        glslang = os.environ.get("GLSLANG", "glslang")
        return self.make_module(name, f"#version 460\n{source}", glslang, "-V", *flags)

    def assemble(self, name, source, environment="spv1.0"):
        assembler = os.environ.get("SPIRV_AS", "spirv-as")
        return self.make_module(name, source, assembler, "--target-env", environment)

    def tenon(self, *arguments, status=0, stdin=b""):
        """Checks the exit status. The result's stdout and stderr are text."""
        done = subprocess.run([TENON, *arguments], cwd=self.folder, input=stdin, capture_output=True)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def json_lines(self, *arguments, **keywords):
        output = self.tenon(*arguments, "--format", "json", **keywords).stdout
        return [json.loads(line) for line in output.splitlines()]

    def sarif(self, *arguments, **keywords):
        return self.checked_sarif(self.tenon(*arguments, "--format", "sarif", **keywords).stdout)

    def checked_sarif(self, text):
        """The log's one run, checked against the schema file that TENON_SARIF_SCHEMA names, if any."""
        log = json.loads(text)
        if schema := os.environ.get("TENON_SARIF_SCHEMA"):
            instance = self.folder / self.write("log.sarif", json.dumps(log))
            done = subprocess.run(["jsonschema", "-i", instance, schema], capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(log["version"], "2.1.0")
        (run,) = log["runs"]
        for result in run["results"]:
            self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
            self.assertIn(result["level"], ("error", "warning", "note"))
            self.assertTrue(result["message"]["text"])
        return run
