"""Shaders with known faults."""

HEAD = """OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
"""
TYPES = """%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%one = OpConstant %uint 1
%half = OpConstant %float 0.5
"""
WRONG_OPERAND = "%wrong = OpIAdd %uint %half %one\n"
NEWER = 'OpCapability !9999\nOpExtension "SPV_ACME_future"\n'


def assembly(body="", declarations="", debug=""):
    function = f"%main = OpFunction %void None %signature\n%entry = OpLabel\n{body}OpReturn\nOpFunctionEnd\n"
    return f"OpCapability Shader\n{declarations}{HEAD}{debug}{TYPES}{function}"


def barriers(*conditions, before="", name="main"):
    """A compute shader with a warning for each condition, all in the function `name`."""
    lines = "".join(f"    if (gl_LocalInvocationIndex {condition}) barrier();\n" for condition in conditions)
    caller = "" if name == "main" else f"void main() {{ {name}(); }}\n"
    return f"layout(local_size_x = 64) in;\n{before}\nvoid {name}() {{\n{lines}}}\n{caller}"
