"""Writes the commands that the tests' stand-in for the Vulkan loader exports: those of the core versions."""

import argparse
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from c_source import write_source

DISPATCHABLE = ("VkInstance", "VkPhysicalDevice", "VkDevice", "VkQueue", "VkCommandBuffer")


def is_for_vulkan(element: Element) -> bool:
    return "vulkan" in element.get("api", "vulkan").split(",")


def trampoline(command: Element) -> str:
    name, result = command.findtext("proto/name"), command.findtext("proto/type")
    parameters = [parameter for parameter in command.findall("param") if is_for_vulkan(parameter)]
    declared = ", ".join("".join(parameter.itertext()) for parameter in parameters)
    names = [parameter.findtext("name", "") for parameter in parameters]
    handle = names[0] if parameters[0].findtext("type") in DISPATCHABLE else "NULL"
    call = f'((PFN_{name})find_command({handle}, "{name}"))({", ".join(names)});'
    body = call if result == "void" else f"return {call}"
    return f"ENTRY_OF_LIBRARY {result} {name}({declared}) {{ {body} }}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("registry", type=Path)
    arguments = parser.parse_args()
    registry = ElementTree.parse(arguments.registry).getroot()
    versions = filter(is_for_vulkan, registry.findall("feature"))
    core = {command.get("name") for version in versions for command in version.findall("require/command")}
    commands = filter(is_for_vulkan, registry.findall("commands/command"))
    functions = [trampoline(command) for command in commands if command.findtext("proto/name") in core]
    write_source(arguments.output / "trampolines.c", ['#include "tests/cross/loader.h"', *functions])


if __name__ == "__main__":
    main()
