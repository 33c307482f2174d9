"""Reads the SPIR-V grammars: the core one and those of the extended instruction sets."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from known_tokens import read_known_tokens

Entry = dict[str, Any]


@dataclass(frozen=True)
class InstructionSet:
    symbol: str
    import_name: str  # a trailing dot stands for any version
    file_stem: str


INSTRUCTION_SETS = (
    InstructionSet("GLSL", "GLSL.std.450", "glsl.std.450"),
    InstructionSet("OPENCL", "OpenCL.std", "opencl.std.100"),
    InstructionSet("AMD_BALLOT", "SPV_AMD_shader_ballot", "spv-amd-shader-ballot"),
    InstructionSet("AMD_GCN", "SPV_AMD_gcn_shader", "spv-amd-gcn-shader"),
    InstructionSet("AMD_MINMAX", "SPV_AMD_shader_trinary_minmax", "spv-amd-shader-trinary-minmax"),
    InstructionSet(
        "AMD_VERTEX", "SPV_AMD_shader_explicit_vertex_parameter", "spv-amd-shader-explicit-vertex-parameter"
    ),
    InstructionSet("TOSA", "TOSA.001000.1", "tosa.001000.1"),
    InstructionSet("MOTION_ENGINE", "Arm.MotionEngine.100", "arm.motion-engine.100"),
    InstructionSet("ML_OPERATIONS", "Arm.ExperimentalMLOperations.", "arm.experimental-ml-operations"),
    InstructionSet("DEBUG_INFO", "DebugInfo", "debuginfo"),
    InstructionSet("OPENCL_DEBUG_INFO", "OpenCL.DebugInfo.100", "opencl.debuginfo.100"),
    InstructionSet("SHADER_DEBUG_INFO", "NonSemantic.Shader.DebugInfo.", "nonsemantic.shader.debuginfo"),
    InstructionSet("CLSPV_REFLECTION", "NonSemantic.ClspvReflection.", "nonsemantic.clspvreflection"),
    InstructionSet("VKSP_REFLECTION", "NonSemantic.VkspReflection.", "nonsemantic.vkspreflection"),
    InstructionSet("GRAPH_DEBUG_INFO", "NonSemantic.Graph.DebugInfo.", "nonsemantic.graph.debuginfo"),
)
SET_BY_SYMBOL = {entry.symbol: entry for entry in INSTRUCTION_SETS}

# Extensions that add no token, so that no grammar names them.
TOKENLESS_EXTENSIONS = (
    "SPV_AMD_gpu_shader_half_float",
    "SPV_AMD_gpu_shader_int16",
    "SPV_EXT_image_raw10_raw12",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_KHR_non_semantic_info",
)


def token_number(token: Entry) -> int:
    return int(str(token["opcode"] if "opcode" in token else token["value"]), 0)


def spellings(token: Entry) -> list[str]:
    """Its name and then its aliases, without the `Op` of an opcode."""
    names = [token["opname"] if "opname" in token else token["enumerant"], *token.get("aliases", [])]
    return [name.removeprefix("Op") if "class" in token else name for name in names]


def token_names(tokens: list[Entry]) -> set[str]:
    return {name for token in tokens for name in spellings(token)}


def set_path(folder: Path, instruction_set: InstructionSet) -> Path:
    path = folder / f"extinst.{instruction_set.file_stem}.grammar.json"
    # Older headers have the first version's grammar alone.
    return path if path.exists() else folder / f"extinst.{instruction_set.file_stem}.100.grammar.json"


def read_grammar(path: Path) -> Entry:
    grammar: Entry = json.loads(path.read_text(encoding="utf-8"))
    return grammar


class Grammars:
    """What both the headers and Tenon know. The rest of the headers is set aside in `unknown`."""

    def __init__(self, folder: Path) -> None:
        self.known = read_known_tokens()
        self.core = read_grammar(folder / "spirv.core.grammar.json")
        paths = {entry.symbol: set_path(folder, entry) for entry in INSTRUCTION_SETS}
        self.sets = {
            symbol: read_grammar(path) if path.exists() else {"instructions": []}
            for symbol, path in paths.items()
        }
        others = set(folder.glob("extinst.*.grammar.json")) - set(paths.values())
        self.unknown_sets = sorted(path for path in others if ".nonsemantic." not in path.name)
        kinds = [kind for kind in self.core["operand_kinds"] if "enumerants" in kind]
        self.mask_kinds = {kind["kind"] for kind in kinds if kind["category"] == "BitEnum"}
        self.tokens: dict[str, list[Entry]] = {
            "Op": self.core["instructions"],
            **{kind["kind"]: kind["enumerants"] for kind in kinds},
            **{symbol: grammar["instructions"] for symbol, grammar in self.sets.items()},
        }
        self.unknown: list[tuple[str, str, Entry]] = []
        for kind, tokens in self.tokens.items():
            # Whatever a non-semantic set adds can be ignored by definition.
            if kind not in SET_BY_SYMBOL or not SET_BY_SYMBOL[kind].import_name.startswith("NonSemantic."):
                self.set_aside_unknown(kind, tokens)
        self.extensions = self.known_extensions()
        self.drop_unknown_enablers()

    def listed_number(self, kind: str, token: Entry) -> int:
        return token_number(token).bit_length() if kind in self.mask_kinds else token_number(token)

    def set_aside_unknown(self, kind: str, tokens: list[Entry]) -> None:
        unknown = [each for each in tokens if self.listed_number(kind, each) not in self.known.numbers[kind]]
        self.unknown += [(kind, spellings(token)[0], token) for token in unknown]
        tokens[:] = [token for token in tokens if token not in unknown]

    def known_extensions(self) -> list[str]:
        """One that brings an unknown token may also change the rules for known ones."""
        named = {
            name for tokens in self.tokens.values() for each in tokens for name in each.get("extensions", [])
        }
        unknown = {name for _, _, token in self.unknown for name in token.get("extensions", [])}
        # Without this, one new token would cost an extension that Tenon has always checked.
        unknown -= {
            each["extensions"][0]
            for tokens in self.tokens.values()
            for each in tokens
            if len(each.get("extensions", [])) == 1
        }
        return sorted(named - unknown | set(TOKENLESS_EXTENSIONS))

    def drop_unknown_enablers(self) -> None:
        enablers = {
            "capabilities": token_names(self.tokens["Capability"]),
            "extensions": set(self.extensions),
        }
        for token in (token for tokens in self.tokens.values() for token in tokens):
            for key, known in enablers.items():
                token[key] = [name for name in token.get(key, []) if name in known]


def operand_kinds(instruction: Entry) -> list[str]:
    return [operand["kind"] for operand in instruction.get("operands", [])]


def first_operand_word(instruction: Entry) -> int:
    """The word after the opcode, the result type and the result."""
    return 1 + sum(kind in ("IdResultType", "IdResult") for kind in operand_kinds(instruction))
