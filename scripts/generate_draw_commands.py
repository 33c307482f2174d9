"""Lists the commands that run bound shaders, with their aliases, as a macro for the layer's hooks."""

import argparse
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from c_source import write_source
from valid_usage import read_valid_usage
from vulkan_registry import is_for_vulkan

# The VUIDs that a bound set must be compatible, and that vertex buffers must be bound.
USES_SETS, USES_VERTICES = "08600", "04007"
# A command runs no shader if one of these parameters is zero.
COUNTS = {
    *("vertexCount", "indexCount", "instanceCount", "drawCount", "maxDrawCount", "taskCount"),
    *("groupCountX", "groupCountY", "groupCountZ", "width", "height", "depth"),
}


def kind_of(name: str, numbers: set[str]) -> str | None:
    """None for a command whose shaders do not come from a graphics, compute or ray tracing bind point."""
    if USES_SETS not in numbers:
        return None
    if name.startswith("vkCmdDrawMeshTasks"):
        return "DRAW_MESHES"
    if name.startswith("vkCmdDraw"):
        return "DRAW_VERTICES" if USES_VERTICES in numbers else "DRAW_CLUSTERS"
    if name.startswith("vkCmdTraceRays"):
        return "DRAW_RAYS"
    return "DRAW_WORKGROUPS" if name.startswith("vkCmdDispatch") and "Graph" not in name else None


def row(name: str, subject: str, kind: str, command: Element) -> str:
    parameters = [parameter for parameter in command.findall("param") if is_for_vulkan(parameter)]
    declared = ", ".join(" ".join("".join(parameter.itertext()).split()) for parameter in parameters)
    names = [parameter.findtext("name", "") for parameter in parameters]
    runs = " && ".join(name for name in names if name in COUNTS) or "true"
    from_zero = str(name == "vkCmdDispatch").lower()
    return (
        f'    X({name[2:]}, "{subject}", {kind}, ({declared}), ({", ".join(names)}), {runs}, {from_zero}) \\'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("registry", type=Path)
    parser.add_argument("valid_usage", type=Path)
    arguments = parser.parse_args()
    numbers: dict[str, set[str]] = {}
    for vuid in read_valid_usage(arguments.valid_usage).vuids.values():
        numbers.setdefault(vuid.subject, set()).add(vuid.name.rpartition("-")[2])
    elements = filter(is_for_vulkan, ElementTree.parse(arguments.registry).iterfind("commands/command"))
    commands = {
        element.findtext("proto/name", "") or element.get("name", ""): element for element in elements
    }
    rows = []
    for name, command in commands.items():
        subject = command.get("alias", name)
        if kind := kind_of(subject, numbers.get(subject, set())):
            rows.append(row(name, subject, kind, commands[subject]))
    heading = "// X(name, subject of its VUIDs, DrawKind, (parameters), (arguments), runs, starts_at_zero)"
    write_source(arguments.output / "draw_commands.h", [heading, "#define DRAW_COMMANDS(X) \\", *rows, ""])


if __name__ == "__main__":
    main()
