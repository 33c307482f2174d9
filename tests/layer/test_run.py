"""tenon run"""

import json
import os
import shutil
import signal
import subprocess
import sys
import unittest

from application import APPLICATION, FAULT, PREFIX, TENON, ApplicationTest
from samples import NEWER, WRONG_OPERAND, assembly, barriers


class RunTest(ApplicationTest):
    def run_steps(self, steps, *options, **keywords):
        return self.start(TENON, "run", *options, "--", APPLICATION, self.code, *steps.split(), **keywords)

    def run_script(self, script, *options, **keywords):
        """`app` in the script is the application, with its code."""
        script = f'app() {{ "$0" {self.code} "$@"; }}; {script}'
        return self.start(TENON, "run", *options, "sh", "-c", script, APPLICATION, **keywords)


class Run(RunTest):
    def test_faulty_application(self):
        done = self.run_steps("open faulty clean close exit=5", status=1)
        self.assertIn(f"error[{FAULT}]: specialization entries 0 and 1", done.stderr)
        self.assertRegex(
            done.stderr, f"tenon: 1 error, 0 warnings\n +1  error  {FAULT}  specialization-id-repeated\n$"
        )
        self.assertEqual(done.stdout, "pipeline: 0\n" * 2)

    def test_clean_application_keeps_its_status(self):
        self.assertEqual(self.run_steps("open clean close").stderr, "tenon: 0 errors, 0 warnings\n")
        self.run_steps("open clean close exit=5", status=5)

    def test_crashing_application(self):
        done = self.run_steps("open clean crash", status=128 + signal.SIGKILL)
        self.assertIn("was ended by signal 9", done.stderr)
        self.assertIn("tenon: 1 error", self.run_steps("open faulty crash", status=1).stderr)

    def test_application_without_an_instance(self):
        self.assertIn("the layer never loaded", self.run_steps("", status=2).stderr)
        self.assertNotIn("0 errors", self.run_steps("exit=3", status=3).stderr)
        self.assertFalse(json.loads(self.run_steps("", "--format=json", status=2).stdout)["valid"])

    def test_mistakes_in_the_command(self):
        self.assertIn("name the application", self.start(TENON, "run", status=2).stderr)
        self.assertIn("cannot be run: No such file", self.start(TENON, "run", "./absent", status=2).stderr)
        done = self.run_steps("open clean close", "-o", "absent/report", status=2)
        self.assertEqual((done.stdout, "cannot write `absent/report`" in done.stderr), ("", True))

    def test_summary_counts_past_the_message_limit_and_across_processes(self):
        script = f'for i in 1 2; do "$0" {self.code} open {"faulty " * 12} close; done'
        done = self.start(TENON, "run", "sh", "-c", script, APPLICATION, status=1)
        self.assertEqual(done.stderr.count("error["), 20)
        self.assertIn("tenon: 24 errors", done.stderr)

    def test_json_has_each_distinct_finding_once(self):
        self.run_steps("open faulty faulty close", "--format", "json", "--output", "a report.json", status=1)
        report = json.loads(self.read("a report.json"))
        (finding,) = report["diagnostics"]
        self.assertEqual((report["path"], report["valid"], finding["id"]), (APPLICATION, False, FAULT))
        self.assertIn("in vkCreateComputePipelines, pCreateInfos[0]", finding["detail"])

    def test_sarif(self):
        self.run_steps("open faulty close", "--format=sarif", "-o", "log.sarif", status=1)
        (result,) = self.checked_sarif(self.read("log.sarif"))["results"]
        self.assertEqual((result["ruleId"], result["level"]), (FAULT, "error"))

    def test_ignored_errors_do_not_count(self):
        self.run_steps("open faulty close", "--ignore", "specialization-id-repeated")

    def test_other_loader_variables_do_not_hide_the_layer(self):
        self.run_steps("open faulty close", status=1, VK_LAYER_PATH=self.folder, disable=1)

    def test_no_file_is_left_behind(self):
        address = self.run_script('app open close; echo "$VK_TENON_RUN_ADDRESS"').stdout.strip()
        self.assertFalse(os.path.exists(address.split(":", 3)[3]))

    def test_the_users_report_file_is_written_too(self):
        self.run_steps("open faulty close", status=1, report_file="mine")
        self.assertIn(FAULT, self.read("mine").decode())

    def test_script_without_an_interpreter_line(self):
        (self.folder / self.write("script", f'"{APPLICATION}" {self.code} open faulty close')).chmod(0o755)
        self.start(TENON, "run", "./script", status=1)

    def test_options_add_to_the_settings_file(self):
        self.write("vk_layer_settings.txt", f"tenon_validation.message_id_filter = {FAULT}")
        steps = f"open faulty code={self.assemble('a', assembly(WRONG_OPERAND))} module close"
        self.run_steps(steps, status=1)
        self.run_steps(steps, "--ignore", "operand-type")

    def test_a_different_fault_is_shown_after_the_limit_and_summed_by_rule(self):
        first = self.assemble("a", assembly(WRONG_OPERAND))
        second = self.assemble("b", assembly(WRONG_OPERAND + "%bad = OpIAdd %float %one %one\n"))
        done = self.run_steps(f"open code={first} {'module ' * 12} code={second} module close", status=1)
        self.assertEqual((done.stderr.count("error["), done.stderr.count("not shown again")), (11, 1))
        self.assertRegex(
            done.stderr,
            r"14 errors.*\n +13  error  \S+08737  operand-type\n +1  error  \S+08737  result-type",
        )

    def test_a_fault_of_every_frame_is_said_once_and_counted(self):
        done = self.run_steps(
            "open dispatch=5000 close open dispatch=7 crash", status=1, report_file="report"
        )
        self.assertEqual((done.stderr.count("error["), "tenon: 5007 errors" in done.stderr), (2, True))
        self.assertLess(self.read("report").count(b"\n"), 300)
        done = self.run_steps("open dispatch=12 close", status=1, enable_message_limit="false")
        self.assertEqual(done.stderr.count("error["), 12)

    def test_ignored_errors_hide_no_other(self):
        many = "".join(WRONG_OPERAND.replace("wrong", f"wrong{i}") for i in range(1100))
        steps = (
            f"open code={self.assemble('a', assembly(many + '%bad = OpIAdd %float %one %one '))} module close"
        )
        self.assertIn("tenon: 1 error", self.run_steps(steps, "--ignore", "operand-type", status=1).stderr)
        self.assertIn(
            "tenon: 1 error", self.run_steps(steps, status=1, message_id_filter="operand-type").stderr
        )


class HearingEveryProcess(RunTest):
    def test_with_a_full_disk_or_in_another_folder(self):
        (self.folder / "sub").mkdir()
        self.run_script("app open close; ulimit -f 0; app open faulty close", status=1)
        self.run_script("app open close; app cd=sub open faulty close", status=1, TMPDIR="sub")

    def test_with_its_own_list_of_layers(self):
        self.run_script("app open close; export VK_INSTANCE_LAYERS=; app open faulty close", status=1)

    def test_as_another_user_or_without_the_network(self):
        for wrapper in ("setpriv --reuid=65534", "unshare --net"):
            command = [*wrapper.split(), APPLICATION, self.code, "open", "close"]
            self.folder.chmod(0o755)
            if (
                not shutil.which(command[0])
                or subprocess.run(
                    command, cwd=self.folder, env=self.environment, capture_output=True
                ).returncode
            ):
                self.skipTest("it takes privileges")
            for closing in ("", "close_from=3"):
                self.run_script(
                    f'app open close; {wrapper} "$0" {self.code} {closing} open faulty close', status=1
                )

    def test_in_the_background(self):
        done = self.run_script("app open close; (sleep 0.3; app open faulty close) &", status=1)
        self.assertIn("tenon: 1 error", done.stderr)

    def test_one_that_stays_makes_the_run_incomplete(self):
        done = self.run_script("app open close; sleep 60 >&- 2>&- & echo $!", "--wait", "0", status=2)
        os.kill(int(done.stdout), signal.SIGKILL)
        self.assertIn("the run is incomplete", done.stderr)

    def test_a_child_from_before_is_not_waited_for(self):
        script = f'sleep 60 >&- 2>&- & echo $!; exec "$0" run --wait 0 "$1" {self.code} open close'
        os.kill(int(self.start("sh", "-c", script, TENON, APPLICATION).stdout), signal.SIGKILL)

    def test_an_ignored_sigchld_keeps_the_status(self):
        start = "import os, signal, sys; signal.signal(signal.SIGCHLD, signal.SIG_IGN)"
        start += "; os.execvp(sys.argv[1], sys.argv[1:])"
        for step, status in ("exit=7", 7), ("crash", 128 + signal.SIGKILL):
            self.start(
                sys.executable, "-c", start, TENON, "run", APPLICATION, "open", "close", step, status=status
            )

    def test_a_request_to_end_is_passed_on(self):
        for number in signal.SIGTERM, signal.SIGHUP:
            # The output ends only once the background process has ended too.
            script = f"app open faulty close; sleep 600 & kill -{int(number)} $PPID; wait"
            done = self.run_script(script, "--format=sarif", "-o", "log", status=1)
            self.assertRegex(done.stderr, f"ended by signal {int(number)}.*\ntenon: 1 error")
            self.assertEqual(len(self.checked_sarif(self.read("log"))["results"]), 1)


class Descriptors(RunTest):
    def data(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*.data")).replace(
            b"pipeline: 0\n", b""
        )

    def test_the_applications_files_get_nothing(self):
        for first in 3, 0:
            self.run_steps(f"open close_from={first} files faulty close", status=1)
            self.assertEqual(self.data(), b"")

    def test_the_log_and_the_report_are_opened_again(self):
        (self.folder / "sub").mkdir()
        steps = "open close_from=0 cd=sub files faulty close"
        self.run_steps(steps, status=1, log_filename="log", report_file="report")
        self.assertEqual(
            (self.data(), FAULT in self.read("log").decode(), FAULT in self.read("report").decode()),
            (b"", True, True),
        )


class NotChecked(RunTest):
    def test_a_newer_module(self):
        steps = f"open code={self.assemble('a', assembly(declarations=NEWER))} module close"
        self.assertIn("not checked", self.run_steps(steps, status=2).stderr)
        self.assertFalse(
            json.loads(self.run_steps(steps, "--format=json", status=2, report_flags="error").stdout)["valid"]
        )
        self.run_steps(steps, "--ignore", "newer-extension,spirv-extension-not-in-vulkan")

    def test_no_memory(self):
        counted = PREFIX / "tests/counted"
        (layer,) = counted.glob("lib/*VkLayer*")
        script = f'export VK_ADD_LAYER_PATH="{counted}/share/vulkan/explicit_layer.d"'
        script += f'; app open "starve={layer}" faulty close'
        self.assertIn("memory ran out", self.run_script(script, status=2).stderr)


class Adoption(RunTest):
    def steps(self, *modules):
        return f"open {' '.join(f'code={module} module clean' for module in modules)} close"

    def test_werror(self):
        steps = self.steps(self.glsl("a.comp", barriers("< 3")))
        self.run_steps(steps)
        self.run_steps(steps, "--werror", status=1)

    def test_a_baseline_knows_old_faults_however_often_they_come(self):
        check = ("--werror", "--baseline", "known.json")
        for flags in ["-g"], []:
            old = self.glsl("a.comp", barriers("< 3"), *flags)
            self.run_steps(self.steps(old) + " open faulty close", "--write-baseline", "known.json")
            self.glsl("a.comp", barriers("< 3", before="\n\nshared float tile[4];"), *flags)
            done = self.run_steps(self.steps(old, old), *check)
            self.assertIn("1 known finding left out; 1 in `known.json` no longer occurs", done.stderr)
            self.assertNotIn("warning[", done.stderr)
            done = self.run_steps(
                self.steps(old, self.glsl("b.comp", barriers("< 4"), *flags)), *check, status=1
            )
            self.assertEqual(done.stderr.count("warning["), 1)

    def test_a_crash_writes_no_baseline(self):
        self.run_steps("open faulty crash", "--write-baseline", "known.json", status=128 + signal.SIGKILL)
        self.assertFalse((self.folder / "known.json").exists())

    def test_a_profile(self):
        profile = {
            "capabilities": {"none": {}},
            "profiles": {"VP_small": {"api-version": "1.3.0", "capabilities": ["none"]}},
        }
        path = self.write("my profile.json", json.dumps(profile))
        module = self.glsl("a.comp", "layout(local_size_x = 512) in; void main() {}")
        steps = f"code={module} cd=/ open clean close"
        self.run_steps(steps)
        self.assertIn("VP_small", self.run_steps(steps, "--profile", path, status=1).stderr)
        self.assertEqual(self.run_steps(steps, "--profile", "absent.json", status=2).stdout, "")

    def test_short(self):
        done = self.run_steps(self.steps(self.glsl("a.comp", barriers("< 3"), "-g")), "--format", "short")
        self.assertRegex(done.stderr, r"^a\.comp:5:\d+: warning: .*\]\ntenon: 0 errors")


if __name__ == "__main__":
    unittest.main()
