"""The built layer and its manifests under the real loader, with settings from outside the application."""

import json
import os
import platform
import pty
import re
import subprocess
import unittest
from pathlib import Path

from application import APPLICATION, FAULT, LAYER, PREFIX, ApplicationTest

KHRONOS = "VK_LAYER_KHRONOS_validation"
SDK = Path(os.environ.get("VULKAN_SDK", "/usr"))
LIBRARY = PREFIX / "lib/libVkLayer_tenon_validation.so"
HEADLINE = f"error[{FAULT}]"


class LayerTest(ApplicationTest):
    def setUp(self):
        super().setUp()
        self.environment["XDG_DATA_DIRS"] = str(PREFIX / "share")

    def output(self, steps="open faulty close", **variables):
        return self.start(APPLICATION, self.code, *steps.split(), **variables).stdout


class Enabling(LayerTest):
    def test_off_until_asked_for(self):
        self.assertEqual(self.output("open tools faulty close"), "pipeline: 0\n")

    def test_each_way_loads_it_once(self):
        ways = [{"VK_INSTANCE_LAYERS": LAYER}, {"VK_LOADER_LAYERS_ENABLE": "*TENON*"}, {"enable": 1}]
        runs = [("", way) for way in ways] + [(f"layer={LAYER}", {}), (f"layer={LAYER}", ways[0] | ways[2])]
        for step, variables in runs:
            with self.subTest(step=step, **variables):
                output = self.output(f"{step} open tools faulty close", **variables)
                self.assertEqual((output.count(HEADLINE), output.count(f"tool: {LAYER}")), (1, 1))
                self.assertNotIn("warning", output)

    def test_disable_beats_enable(self):
        self.assertEqual(self.output(enable=1, disable=1), "pipeline: 0\n")

    def test_above_and_below_the_khronos_layer(self):
        manifests = SDK / "share/vulkan/explicit_layer.d"
        if not (manifests / "VkLayer_khronos_validation.json").exists():
            self.skipTest("the Khronos layer is not installed")
        # That layer asks more of a driver than the test driver has.
        del self.environment["VK_DRIVER_FILES"]
        self.environment |= {name: os.environ[name] for name in ["VK_DRIVER_FILES"] if name in os.environ}
        # Its manifest names its library without a folder.
        self.environment.setdefault("LD_LIBRARY_PATH", str(SDK / "lib"))
        # Lavapipe's compiler leaks.
        self.environment["ASAN_OPTIONS"] = "detect_leaks=0"
        for first, second in (LAYER, KHRONOS), (KHRONOS, LAYER):
            with self.subTest(first=first):
                steps = f"layer={first} layer={second} open tools clean faulty close"
                output = self.output(
                    steps, VK_ADD_LAYER_PATH=manifests, XDG_DATA_DIRS=f"{PREFIX}/share:/usr/share"
                )
                self.assertEqual(sorted(re.findall("tool: (.*)", output)), [KHRONOS, LAYER])
                self.assertEqual((output.count("error["), output.count("Validation Error")), (1, 1), output)
                self.assertEqual(output.count("pipeline: 0"), 2)


class EnablingUnderTheSystemLoader(Enabling):
    """A distribution's loader is often years older than the one that the project is built with."""

    def setUp(self):
        super().setUp()
        loader = next(Path("/usr/lib").glob(f"{platform.machine()}-*/libvulkan.so.1"), None)
        if not loader:
            self.skipTest("the system has no loader of its own")
        (self.folder / loader.name).symlink_to(loader)
        self.environment["LD_LIBRARY_PATH"] = f"{self.folder}:{SDK}/lib"
        self.assertIn(str(self.folder), self.start("ldd", APPLICATION).stdout)


class Files(LayerTest):
    def test_library_needs_libc_alone_and_exports_one_function(self):
        dynamic = self.start("readelf", "--dynamic", LIBRARY).stdout
        needed = [
            name for name in re.findall(r"NEEDED.*\[(.*)\]", dynamic) if not re.search("san|^ld-", name)
        ]
        self.assertEqual(needed, ["libc.so.6"])
        self.assertNotRegex(dynamic, "RPATH|RUNPATH")
        exported = self.start("nm", "--dynamic", "--defined-only", "--just-symbols", LIBRARY).stdout
        # The linker adds the bounds of the coverage counters to a sanitizer build.
        names = [name for name in exported.split() if "__sancov_" not in name]
        self.assertEqual(names, ["vkNegotiateLoaderLayerInterfaceVersion"])

    def test_manifest_and_manual_describe_the_settings_that_exist(self):
        manifest = (PREFIX / "share/vulkan/implicit_layer.d/VkLayer_tenon_validation.json").read_text()
        settings = json.loads(manifest)["layer"]["features"]["settings"]
        settings += [nested for setting in settings for nested in setting.get("settings", [])]
        keys = sorted(re.search("the settings are (.*)", self.output(enable=1, wrong=1))[1].split(", "))
        self.assertEqual(sorted(setting["key"] for setting in settings), keys)
        manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
        table = manual.split("## Keys")[1].split("##")[0]
        self.assertEqual(sorted(re.findall(r"^\| `([a-z_]+)` \|", table, re.MULTILINE)), keys)

        defaults = {
            s["key"]: ",".join(s["default"]) if isinstance(s["default"], list) else s["default"]
            for s in settings
        }
        self.assertEqual(self.output(enable=1, **defaults), self.output(enable=1))


class Settings(LayerTest):
    def setUp(self):
        super().setUp()
        self.environment["VK_TENON_VALIDATION_ENABLE"] = "1"

    def test_settings_file_in_each_place(self):
        withheld = "pipeline: -1000011001"
        line = "\ufeffTenon_Validation.fail_on_error = TRUE # why\r\n"
        self.write("a folder/vk_layer_settings.txt", line)
        self.assertIn(withheld, self.output(VK_LAYER_SETTINGS_PATH="a folder"))
        self.assertIn(withheld, self.output(VK_LAYER_SETTINGS_PATH="a folder/vk_layer_settings.txt"))
        self.assertIn("cannot read the settings in `absent`", self.output(VK_LAYER_SETTINGS_PATH="absent"))
        self.write("vk_layer_settings.txt", line)
        self.assertIn(withheld, self.output())
        self.assertNotIn(withheld, self.output(fail_on_error="false"))
        self.write("data/vulkan/settings.d/vk_layer_settings.txt", "")
        self.assertNotIn(withheld, self.output())

    def test_a_file_that_is_passed_over_is_named(self):
        own = self.write("mine.txt", "tenon_validation.strict = true")
        self.assertNotIn("warning", self.output(VK_LAYER_SETTINGS_PATH=own))
        self.write("data/vulkan/settings.d/vk_layer_settings.txt", "tenon_validation.report_flags = error")
        self.assertRegex(
            self.output(VK_LAYER_SETTINGS_PATH=own),
            r"settings\.d/vk_layer_settings\.txt`.* not from `mine\.txt`",
        )
        self.write("vk_layer_settings.txt", "khronos_validation.report_flags = error")
        self.assertNotIn("warning", self.output())
        self.write("vk_layer_settings.txt", self.read(own))
        self.assertIn("not from `vk_layer_settings.txt`", self.output())

    def test_a_mistake_is_said_whatever_the_other_settings(self):
        output = self.output(
            report_flags="error", debug_action="VK_DBG_LAYER_ACTION_CALLBACK", strict="maybe"
        )
        self.assertIn("`maybe` is not a value", output)

    def test_a_path_in_the_home_folder(self):
        self.output(HOME=self.folder / "home", dump_dir="~/dumps")
        self.assertEqual(len(list((self.folder / "home/dumps").iterdir())), 1)

    def test_a_notice_has_no_word_offset(self):
        output = self.output("open close", log_format="json", report_file="absent/report")
        self.assertIsNone(json.loads(output)["word_offset"])

    def test_json_lines(self):
        self.assertEqual(self.output(log_format="json", log_filename="log"), "pipeline: 0\n")
        (finding,) = [json.loads(line) for line in self.read("log").splitlines()]
        self.assertEqual((finding["id"], finding["severity"]), (FAULT, "error"))
        self.assertEqual(finding["place"], "vkCreateComputePipelines, pCreateInfos[0]")

    def test_colour_only_on_a_terminal(self):
        def on_terminal(**variables):
            reader, terminal = pty.openpty()
            command = [APPLICATION, self.code, "open", "faulty", "close"]
            subprocess.run(
                command, cwd=self.folder, env=self.environment | variables, stdout=terminal, check=True
            )
            output = os.read(reader, 1 << 16).decode()
            os.close(reader), os.close(terminal)
            return output

        self.assertIn(f"\033[1;31m{HEADLINE}", on_terminal(NO_COLOR=""))
        self.assertNotIn("\033", on_terminal(NO_COLOR="1"))
        self.assertNotIn("\033", self.output())

    def test_instances_and_processes_share_a_log(self):
        script = f'for i in 1 2 3 4; do "$0" {self.code} {"open faulty close " * 10} & done; wait'
        self.start("sh", "-c", script, APPLICATION, log_filename="log")
        *messages, rest = self.read("log").decode().split("\n\n")
        self.assertEqual((len(messages), len(set(messages)), rest), (40, 1, ""))

    def test_instances_in_a_loop_leave_no_file_open(self):
        script = f'ulimit -n 16; exec "$0" {self.code} {"open faulty close " * 30}'
        self.start("sh", "-c", script, APPLICATION, log_filename="log", report_file="report", dump_dir="dump")
        self.assertEqual(
            (self.read("log").decode().count(HEADLINE), self.read("report").count(b"\n")), (30, 60)
        )

    def test_unwritable_output_gives_one_warning(self):
        self.write("file", "")
        places = [{"log_filename": "file/log"}, {"report_file": "file/report"}, {"dump_dir": "file/folder"}]
        full_disks = [{"log_filename": "/dev/full"}, {"report_file": "/dev/full"}]
        for variables in places + full_disks:
            with self.subTest(**variables):
                output = self.output("open faulty faulty close", **variables)
                self.assertEqual(output.count("warning[TENON-output-unwritable]"), 1)
                self.assertEqual((output.count(HEADLINE), output.count("pipeline: 0")), (2, 2))

    def test_dump_has_each_module_once(self):
        other = self.glsl("other.comp", "layout(local_size_x = 2) in; void main() {}")
        self.output(f"open clean clean code={other} clean close open clean close", dump_dir="new/the dump")
        dumped = sorted(path.read_bytes() for path in (self.folder / "new/the dump").glob("*"))
        self.assertEqual(dumped, sorted([self.read("plain.comp.spv"), self.read(other)]))

    def test_full_disk_leaves_no_half_module(self):
        script = f'trap "" XFSZ; ulimit -f 0; exec "$0" {self.code} open clean clean close'
        output = self.start("sh", "-c", script, APPLICATION, dump_dir="dump").stdout
        self.assertEqual(
            (output.count("cannot write modules to `dump`"), output.count("pipeline: 0")), (1, 2)
        )
        self.assertEqual(list((self.folder / "dump").iterdir()), [])

    def test_break_stops_at_an_error(self):
        action = "VK_DBG_LAYER_ACTION_BREAK"
        self.output("open clean close", debug_action=action)
        self.start(APPLICATION, self.code, "open", "faulty", status=-5, debug_action=action)


if __name__ == "__main__":
    unittest.main()
