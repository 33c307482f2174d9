"""The generators on headers that have more, and less, than the tokens that Tenon knows."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GRAMMARS = Path(sys.argv.pop(1))


def change_grammar(core):
    kinds = {kind["kind"]: kind for kind in core["operand_kinds"]}
    capabilities = kinds["Capability"]["enumerants"]
    core["instructions"] = [each for each in core["instructions"] if each["opname"] != "OpAbortKHR"]
    capabilities[:] = [each for each in capabilities if each["enumerant"] != "AbortKHR"]
    core["instructions"].append({"opname": "OpFutureXYZ", "class": "Arithmetic", "opcode": 60000})
    capabilities.append({"enumerant": "FutureXYZ", "value": 60001, "extensions": ["SPV_XYZ_future"]})
    kinds["Decoration"]["enumerants"].append({"enumerant": "FutureXYZ", "value": 60002})
    kinds["LoopControl"]["enumerants"].append({"enumerant": "FutureXYZ", "value": "0x40000000"})


def run_script(script, *arguments):
    command = [sys.executable, "-B", ROOT / "scripts" / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


class OtherHeaders(unittest.TestCase):
    def test_what_differs_is_left_out_and_listed(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for path in GRAMMARS.glob("*.grammar.json"):
                shutil.copy(path, folder)
            core = json.loads((GRAMMARS / "spirv.core.grammar.json").read_text(encoding="utf-8"))
            change_grammar(core)
            (folder / "spirv.core.grammar.json").write_text(json.dumps(core))
            (folder / "extinst.future.grammar.json").write_text('{"instructions": []}')
            tables = sorted((ROOT / "shader_val").rglob("*.signatures"))
            self.assertEqual(run_script("generate_grammar.py", folder, folder).stderr, "")
            self.assertEqual(run_script("generate_signatures.py", folder, folder, *tables).stderr, "")

            known, _, unchecked = (folder / "grammar_tables.c").read_text().partition("unchecked_tokens[]")
            for word in ("FutureXYZ", "SPV_XYZ_future", "AbortKHR"):
                self.assertNotIn(word, known)
            for value in (60000, 60001, 60002, 0x40000000, 5120, 5121):
                self.assertIn(f" {value}u,", unchecked)
            enums = (folder / "grammar_enums.h").read_text()
            for line in ("SpvOpAbortKHR 5121", "CAP_AbortKHR CAP_LACKING", "HEADERS_HAVE_UNKNOWN_SETS = 1"):
                self.assertIn(line, enums)
            missing = run_script("check_known_tokens.py", folder).stderr
            self.assertEqual(missing.count("FutureXYZ"), 4)
            self.assertIn("extinst.future", missing)


if __name__ == "__main__":
    unittest.main()
