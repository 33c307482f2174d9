import unittest

from support import CommandTest

VUID = "VUID-VkShaderModuleCreateInfo-pCode-08739"
RULE = "capability-not-in-vulkan"


class Explain(CommandTest):
    def test_a_rule_and_its_vuid_lead_to_each_other(self):
        for word in (RULE, f"tenon-{RULE}", VUID, VUID.lower(), VUID.removeprefix("VUID-"), "08739"):
            text = self.tenon("explain", word).stdout
            for part in (RULE, VUID, "must not declare any capability"):
                self.assertIn(part, " ".join(text.split()))

    def test_a_rule_names_its_section_of_the_specification(self):
        self.assertIn("from: SPIR-V: Structured Control Flow", self.tenon("explain", "back-edge").stdout)

    def test_a_vuid_outside_the_scope_is_said_to_be_unchecked(self):
        text = self.tenon("explain", "VUID-VkBufferCreateInfo-size-00912").stdout
        self.assertIn("size must be greater than 0", text)
        self.assertIn("does not check", text)

    def test_every_listed_rule_is_explained(self):
        rows = [line.split()[:2] for line in self.tenon("explain", "--list").stdout.splitlines()]
        text = self.tenon("explain", *(name for name, _ in rows)).stdout
        for name, kind in rows:
            self.assertIn(f"{name} ({kind}: ", text)
            if kind == "warning":
                self.assertIn(f"silence: --ignore {name}", text)

    def test_unknown_words_are_refused(self):
        for word in ("no-such-rule", "VUID-Nothing-00001", "8739", ""):
            self.assertIn(f"`{word}`", self.tenon("explain", word, status=2).stderr)
        self.tenon("explain", status=2)


if __name__ == "__main__":
    unittest.main()
