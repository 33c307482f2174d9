"""tenon run"""

import json
import signal
import unittest

from application import APPLICATION, FAULT, TENON, ApplicationTest


class Run(ApplicationTest):
    def run_steps(self, steps, *options, **keywords):
        return self.start(TENON, "run", *options, "--", APPLICATION, self.code, *steps.split(), **keywords)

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
        (self.folder / "scratch").mkdir()
        self.run_steps("open clean close", TMPDIR=self.folder / "scratch")
        self.assertEqual(list((self.folder / "scratch").iterdir()), [])

    def test_damaged_report_is_no_success(self):
        script = f'"$0" {self.code} open close; echo "{{" >> "$VK_TENON_VALIDATION_REPORT_FILE"'
        self.assertIn("damaged", self.start(TENON, "run", "sh", "-c", script, APPLICATION, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
