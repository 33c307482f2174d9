"""Installs the build, moves the prefix, and uses it without the build's environment."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD, CMAKE, CC, READELF, GLSLANG, LOADER = (
    os.environ[name] for name in ("BUILD", "CMAKE", "CC", "READELF", "GLSLANG", "LOADER")
)
EXAMPLE = SOURCE / "examples/library"
LAYER = "lib/libVkLayer_tenon_validation.so"
PARTS_OF_LIBC = re.compile(r"lib(c|m|dl|pthread)\.so|ld-linux")


def run(*command, **keywords):
    done = subprocess.run(command, capture_output=True, text=True, **keywords)
    if done.returncode:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


class MovedPrefix(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        # Naming the component leaves the build's install_manifest.txt alone.
        run(CMAKE, "--install", BUILD, "--component", "Unspecified", "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved prefix")
        cls.module = cls.folder / "scene.spv"
        run(GLSLANG, "-V", SOURCE / "examples/demo/scene.vert", "-o", cls.module)

    def dynamic_entries(self, path, tag):
        return re.findall(rf"\((?:{tag})\).*\[(.*)\]", run(READELF, "--dynamic", self.prefix / path))

    def exports(self, path):
        rows = (
            line.split() for line in run(READELF, "--dyn-syms", "--wide", self.prefix / path).splitlines()
        )
        return {row[7] for row in rows if len(row) > 7 and row[4] == "GLOBAL" and row[6] != "UND"}

    def check_example(self, program, **environment):
        with self.module.open() as module:
            self.assertRegex(run(program, stdin=module, env=environment), "set 0, binding 0: .*Camera")

    def test_layer_and_library_need_libc_alone(self):
        for path in (LAYER, "lib/libtenon.so"):
            self.assertEqual(self.dynamic_entries(path, "RPATH|RUNPATH"), [])
            for needed in self.dynamic_entries(path, "NEEDED"):
                self.assertRegex(needed, PARTS_OF_LIBC)

    def test_only_the_interfaces_are_exported(self):
        self.assertEqual(self.exports(LAYER), {"vkNegotiateLoaderLayerInterfaceVersion"})
        header = (self.prefix / "include/tenon/tenon.h").read_text()
        self.assertEqual(self.exports("lib/libtenon.so"), set(re.findall(r"\b(tenon_\w+)\(", header)))

    def test_programs_search_only_the_prefix(self):
        for program in ("bin/tenon", "bin/tenon-conformance"):
            self.assertEqual(self.dynamic_entries(program, "RPATH|RUNPATH"), ["$ORIGIN/../lib/tenon"])

    def test_tenon_validates(self):
        self.assertIn(
            '"valid":true',
            run(self.prefix / "bin/tenon", "validate", "--format=json", self.module, env={}).replace(" ", ""),
        )

    def test_conformance_finds_the_layer(self):
        # The machine may have no loader or driver but the build's.
        loader = self.folder / "loader"
        loader.mkdir()
        (loader / "libvulkan.so.1").symlink_to(LOADER)
        drivers = {name: value for name, value in os.environ.items() if name == "VK_DRIVER_FILES"}
        program = self.prefix / "bin/tenon-conformance"
        output = run(
            program, "--gtest_filter=set_layouts.repeated", env={"LD_LIBRARY_PATH": loader, **drivers}
        )
        self.assertIn("[  PASSED  ] 1 test", output)

    def test_find_package(self):
        build = self.folder / "example"
        run(CMAKE, "-S", EXAMPLE, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run(CMAKE, "--build", build)
        self.check_example(build / "list-bindings")

    def test_shaders_are_checked_when_they_change(self):
        source = shutil.copytree(SOURCE / "examples/checked-shaders", self.folder / "my game")
        build = self.folder / "my build"
        run(CMAKE, "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DGLSLANG={GLSLANG}")
        self.assertIn("Checking the shaders", run(CMAKE, "--build", build))
        self.assertNotIn("Checking the shaders", run(CMAKE, "--build", build))
        known = (source / "known-findings.json").read_text()
        run(CMAKE, "--build", build, "--target", "shaders_write_baseline")
        self.assertEqual((source / "known-findings.json").read_text(), known)

        shader = source / "sky.frag"
        shader.write_text(shader.read_text().replace("location = 0) in", "location = 1) in"))
        for _ in range(2):
            with self.assertRaisesRegex(AssertionError, r"sky\.frag:3:1: error: "):
                run(CMAKE, "--build", build)
        run(CMAKE, "--build", build, "--target", "shaders_write_baseline")
        run(CMAKE, "--build", build)

    @unittest.skipUnless(shutil.which("pkg-config"), "pkg-config is not installed")
    def test_pkg_config(self):
        environment = {**os.environ, "PKG_CONFIG_PATH": self.prefix / "lib/pkgconfig"}
        flags = shlex.split(run("pkg-config", "--cflags", "--libs", "tenon", env=environment))
        program = self.folder / "list-bindings"
        run(CC, "-std=c99", EXAMPLE / "list_bindings.c", *flags, "-o", program)
        self.check_example(program, LD_LIBRARY_PATH=self.prefix / "lib")

    def test_the_manual_removes_every_file(self):
        prefix = shutil.copytree(self.prefix, self.folder / "to remove", symlinks=True)
        removal = re.search(
            r'^cd "\${prefix.*?(?=```)', (SOURCE / "docs/installing.md").read_text(), re.M | re.S
        )
        run("sh", "-e", "-c", removal[0], cwd=prefix, env={**os.environ, "prefix": prefix})
        self.assertEqual([path for path in prefix.rglob("*") if path.is_symlink() or path.is_file()], [])


if __name__ == "__main__":
    unittest.main()
