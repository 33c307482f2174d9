"""What is particular to Windows, under Wine. Every process there is elevated."""

import contextlib
import os
import pty
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from emulated import BUILD, EMULATE, FAULT, EmulatedTest

LAYER = "VK_LAYER_TENON_validation"
PROGRAM = BUILD / "bin/tenon.exe"
VULKAN_KEY = r"HKLM\SOFTWARE\Khronos\Vulkan"
WITHHELD = "pipeline: -1000011001"
INVALID = b"\x03\x02\x23\x07\r\n\x1a\n"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


APPLICATION = windows_path(BUILD / "tests/sample_application.exe")


class WindowsTest(EmulatedTest):
    def register(self, key, path):
        value = f"{VULKAN_KEY}\\{key}", "/v", windows_path(path), "/f"
        self.emulate("reg", "add", *value, "/t", "REG_DWORD", "/d", "0")
        self.addCleanup(self.emulate, "reg", "delete", *value)

    def application(self, steps="open faulty close", **variables):
        return self.emulate(APPLICATION, self.code, *steps.split(), **variables)


class Files(WindowsTest):
    def test_need_system_libraries_alone(self):
        allowed = {
            "libtenon.dll": {"kernel32", "msvcrt"},
            "VkLayer_tenon_validation.dll": {"kernel32", "msvcrt", "advapi32"},
            "tenon.exe": {"kernel32", "msvcrt", "advapi32", "shell32"},
        }
        for name, libraries in allowed.items():
            needed = {
                dll.lower() for dll in re.findall(r"DLL Name: (\w+)", self.headers_of(BUILD / "bin" / name))
            }
            self.assertIn("kernel32", needed)
            self.assertLessEqual(needed, libraries, name)

    def exports(self, name):
        table = self.headers_of(BUILD / "bin" / name).split("[Ordinal/Name Pointer] Table")[1]
        return re.findall(r"\] (\w+)", table.split("\n\n")[0])

    def test_exports(self):
        self.assertEqual(
            self.exports("VkLayer_tenon_validation.dll"), ["vkNegotiateLoaderLayerInterfaceVersion"]
        )
        self.assertEqual({name.split("_")[0] for name in self.exports("libtenon.dll")}, {"tenon"})


class CommandLine(WindowsTest):
    def test_paths_in_any_script_of_any_length(self):
        folder = "шейдеры 影 🙂/" + "/".join(["long" * 20] * 4)
        name = self.write(f"{folder}/ü.spv", INVALID)
        for argument in name, "шейдеры 影 🙂", windows_path(self.folder / name):
            (module,) = self.json_lines("validate", argument, status=1)
            self.assertTrue(module["path"].replace("\\", "/").endswith(name), module["path"])

    def test_folder_that_ends_in_a_backslash(self):
        self.write("in/a.spv", INVALID)
        (module,) = self.json_lines("validate", "in\\", status=1)
        self.assertEqual(module["path"], "in\\a.spv")

    def test_wildcards(self):
        for name in "b.spv", "a.spv", "c.txt":
            self.write(f"in/{name}", INVALID)
        modules = self.json_lines("validate", "in\\*.spv", status=1)
        self.assertEqual([module["path"] for module in modules], ["in\\a.spv", "in\\b.spv"])
        self.assertIn("No such file", self.tenon("validate", "*.none", status=2).stderr)

    def test_streams_are_binary(self):
        source = "layout(binding = 0) buffer B { uint x; }; void main() { x = 0x0a1a0a0du; }"
        code = self.read(self.glsl("bytes.comp", source))
        self.assertIn(b"\r\n\x1a", code)
        self.assertNotIn("\r", self.tenon("validate", "--format", "json", "-", stdin=code).stdout)

    def test_colour_on_a_console(self):
        def on_console(**variables):
            reader, terminal = pty.openpty()
            command = [EMULATE, PROGRAM, "validate", self.write("a.spv", INVALID)]
            streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
            with subprocess.Popen(command, cwd=self.folder, env=self.environment | variables, **streams):
                os.close(terminal)
                output = b""
                with contextlib.suppress(OSError):
                    while more := os.read(reader, 1 << 16):
                        output += more
            os.close(reader)
            # Wine's console shows an escape sequence as text, and hides the cursor for each character.
            return re.sub(r"\[\?25[lh]", "", output.decode())

        self.assertIn("[1;31m", on_console(NO_COLOR=""))
        self.assertNotIn("[1;31m", on_console(NO_COLOR="1"))


class Layer(WindowsTest):
    def setUp(self):
        super().setUp()
        manifests = windows_path(BUILD / "share/vulkan/explicit_layer.d")
        self.environment |= {"VK_INSTANCE_LAYERS": LAYER, "VK_ADD_LAYER_PATH": manifests}

    def test_settings_of_vkconfig(self):
        self.register("Settings", self.folder / "absent.txt")
        self.register(
            "Settings", self.folder / self.write("設定.txt", "tenon_validation.fail_on_error = true\r\n")
        )
        self.assertIn(WITHHELD, self.application())

    def test_paths_with_a_drive(self):
        log, dump = self.folder / "журнал.txt", self.folder / "новая/папка"
        self.application(
            "open faulty close " * 2, log_filename=windows_path(log), dump_dir=windows_path(dump)
        )
        self.assertEqual(log.read_text().count(FAULT), 2)
        self.assertEqual([path.read_bytes() for path in dump.iterdir()], [self.read("plain.comp.spv")])

    def test_list_of_profiles_is_not_split_at_a_drive(self):
        first, second = windows_path(self.folder / "a.json"), windows_path(self.folder / "b.json")
        self.assertIn(first, self.application(profile=f"{first};{second}"))

    def test_debug_output(self):
        def is_sent(**settings):
            output = self.application(WINEDEBUG="-all,warn+debugstr,warn+seh", **settings)
            return bool(re.search(f"OutputDebugString.*{re.escape(FAULT)}", output))

        self.assertTrue(is_sent())
        self.assertTrue(is_sent(debug_action="VK_DBG_LAYER_ACTION_DEBUG_OUTPUT"))
        self.assertFalse(is_sent(debug_action="VK_DBG_LAYER_ACTION_LOG_MSG"))

    def test_break(self):
        run = PROGRAM, "run", APPLICATION, self.code, "open"
        self.emulate(*run, "clean", debug_action="VK_DBG_LAYER_ACTION_BREAK")
        output = self.emulate(*run, "faulty", status=1, debug_action="VK_DBG_LAYER_ACTION_BREAK")
        self.assertIn("was ended by exception 0x80000003 (breakpoint)", output)


class Run(WindowsTest):
    """From the zip, unpacked."""

    @classmethod
    def setUpClass(cls):
        folder = Path(tempfile.mkdtemp(prefix="tenon é 影 "))
        cls.addClassCleanup(shutil.rmtree, folder)
        subprocess.run([os.environ["CPACK"], "-B", folder], cwd=BUILD, check=True, stdout=subprocess.DEVNULL)
        shutil.unpack_archive(next(folder.glob("tenon-*-windows-x86_64.zip")), folder)
        cls.program = next(folder.glob("tenon-*/bin/tenon.exe"))

    def run_command(self, *command, **keywords):
        return self.emulate(self.program, "run", *command, **keywords)

    def run_steps(self, steps, *options, **keywords):
        return self.run_command(*options, APPLICATION, self.code, *steps.split(), **keywords)

    def test_faulty_and_clean(self):
        output = self.run_steps("open faulty close", "-o", "отчёт.txt", status=1)
        self.assertIn("tenon: 1 error,", output)
        self.assertIn(FAULT, self.read("отчёт.txt").decode())
        self.assertIn("tenon: 0 errors,", self.run_steps("open clean close exit=5", status=5))
        self.assertNotIn(
            "tenon-run", self.emulate("reg", "query", f"{VULKAN_KEY}\\ExplicitLayers", status=None)
        )

    def test_findings_outlive_a_crash(self):
        output = self.run_steps("open faulty crash", status=1)
        self.assertIn("(access violation)", output)
        self.assertIn("tenon: 1 error,", output)

    def test_hears_every_child(self):
        start = f'start "" /b "{APPLICATION}" {self.code} sleep=1 open {"faulty " * 300} close\r\n'
        output = self.run_command("--wait", "100", self.write("two.bat", start * 2), status=1)
        self.assertIn("tenon: 600 errors,", output)

    def test_children_that_stay_make_the_run_incomplete(self):
        self.write("late.bat", f'start "" /b "{APPLICATION}" sleep=3\r\n')
        self.assertIn("still running", self.run_command("--wait", "0", "./late.bat", status=2))

    def test_arguments_arrive_as_given(self):
        words = ["two words", 'a"b', "end\\", "a b\\", '\\"', "*.spv", "影 🙂", ""]
        output = self.run_command(APPLICATION, self.code, "open", *(f"echo={word}" for word in words))
        self.assertEqual(re.findall("^echo: (.*)$", output, re.MULTILINE), words)

    def test_absent_program(self):
        self.assertIn("cannot be run: No such file", self.run_command("absent", status=2))


@unittest.skipUnless(os.environ.get("TENON_WINDOWS_LOADER"), "TENON_WINDOWS_LOADER is not set")
class UnderTheKhronosLoader(Run):
    def setUp(self):
        super().setUp()
        self.write("loader/vulkan-1.dll", Path(os.environ["TENON_WINDOWS_LOADER"]).read_bytes())
        self.environment["TENON_LOADER_FOLDER"] = str(self.folder / "loader")
        # The loader asks Direct3D for the adapters, which then needs no display.
        self.environment["WINE_D3D_CONFIG"] = "renderer=no3d"
        # Wine lists its own driver there.
        self.emulate("reg", "delete", f"{VULKAN_KEY}\\Drivers", "/f", status=None)
        self.register("Drivers", BUILD / "tests/test_driver.json")
        self.hold_desktop()

    def hold_desktop(self):
        """Direct3D starts Wine's desktop if there is none, and a run would wait for that process."""
        command = [EMULATE, APPLICATION, self.code, "open", "echo=open", "sleep=1000"]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        holder = subprocess.Popen(command, cwd=self.folder, env=self.environment, **streams)
        self.addCleanup(holder.stdout.close)
        self.addCleanup(holder.wait)
        self.addCleanup(holder.kill)
        self.assertTrue(any(line.startswith(b"echo: open") for line in holder.stdout))

    def test_registered_layer_is_off_until_asked_for(self):
        self.register("ImplicitLayers", BUILD / "share/vulkan/implicit_layer.d/VkLayer_tenon_validation.json")
        self.assertNotIn(FAULT, self.application())
        for way in {"enable": 1}, {"VK_INSTANCE_LAYERS": LAYER}:
            self.assertEqual(self.application(**way).count(FAULT), 1)
        self.assertIn("tenon: 1 error,", self.run_steps("open faulty close", status=1))


if __name__ == "__main__":
    unittest.main()
