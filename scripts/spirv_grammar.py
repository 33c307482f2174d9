"""Reads the SPIR-V grammars: the core one and those of the extended instruction sets."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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
    InstructionSet("DEBUG_INFO", "DebugInfo", "debuginfo"),
    InstructionSet("OPENCL_DEBUG_INFO", "OpenCL.DebugInfo.100", "opencl.debuginfo.100"),
    InstructionSet("SHADER_DEBUG_INFO", "NonSemantic.Shader.DebugInfo.", "nonsemantic.shader.debuginfo"),
    InstructionSet("CLSPV_REFLECTION", "NonSemantic.ClspvReflection.", "nonsemantic.clspvreflection"),
    InstructionSet("VKSP_REFLECTION", "NonSemantic.VkspReflection.", "nonsemantic.vkspreflection"),
)


def read_core(folder: Path) -> Entry:
    grammar: Entry = json.loads((folder / "spirv.core.grammar.json").read_text())
    return grammar


def read_set(folder: Path, instruction_set: InstructionSet) -> Entry:
    path = folder / f"extinst.{instruction_set.file_stem}.grammar.json"
    if not path.exists():
        # Older headers have the first version's grammar alone.
        path = folder / f"extinst.{instruction_set.file_stem}.100.grammar.json"
    grammar: Entry = json.loads(path.read_text())
    return grammar


def operand_kinds(instruction: Entry) -> list[str]:
    return [operand["kind"] for operand in instruction.get("operands", [])]


def first_operand_word(instruction: Entry) -> int:
    """The word after the opcode, the result type and the result."""
    return 1 + sum(kind in ("IdResultType", "IdResult") for kind in operand_kinds(instruction))
