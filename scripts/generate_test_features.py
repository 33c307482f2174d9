"""Writes the tables from which tests enable every extension and feature of a device."""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from c_source import write_source

Alternatives = list[list[str]]


def parse_depends(tokens: Iterator[str]) -> Alternatives:
    """Up to the closing bracket. `+` is and, `,` is or, and they bind from left to right."""
    result: Alternatives = []
    operator = ","
    for token in tokens:
        if token == ")":
            break
        if token in "+,":
            operator = token
            continue
        operand = parse_depends(tokens) if token == "(" else [[re.sub(r"VK_VERSION_1_", "1.", token)]]
        result = result + operand if operator == "," else [a + b for a in result for b in operand]
    return result


def extension_row(extension: Element) -> str:
    alternatives = parse_depends(iter(re.findall(r"[\w:]+|\S", extension.get("depends", ""))))
    depends = ",".join(" ".join(names) for names in alternatives)
    return f"{{{json.dumps(extension.get('name'))}, {json.dumps(depends)}}},"


def version(minor: int | None) -> str:
    return "0" if minor is None else f"VK_API_VERSION_1_{minor}"


def structure_rows(registry: Element, extensions: list[Element]) -> Iterator[str]:
    types = {entry.get("name", ""): entry for entry in registry.findall("types/type[@category='struct']")}

    def required(provider: Element) -> set[str]:
        names = (entry.get("name", "") for entry in provider.findall("require/type"))
        return {types[name].get("alias", name) for name in names if name in types}

    core = {
        name: int(feature.get("number", "")[2:])
        for feature in registry.findall("feature")
        if "vulkan" in feature.get("api", "").split(",")
        for name in required(feature)
    }
    providers = defaultdict(list)
    for extension in extensions:
        for name in required(extension):
            providers[name].append(extension.get("name", ""))

    def member_names(name: str) -> list[str]:
        return [member.findtext("name", "") for member in types[name].findall("member")]

    def row(name: str, first: int | None, merged: int | None, members: list[str]) -> str:
        structure_type = types[name].findall("member")[0].get("values")
        lists = ", ".join(json.dumps(" ".join(names)) for names in (providers[name], members))
        return f"{{{structure_type}, sizeof({name}), {version(first)}, {version(merged)}, {lists}}},"

    yield row("VkPhysicalDeviceFeatures2", 0, None, member_names("VkPhysicalDeviceFeatures"))
    for name, entry in types.items():
        if "VkPhysicalDeviceFeatures2" in entry.get("structextends", "") and (
            name in core or providers[name]
        ):
            is_merged = name in core and not re.fullmatch(r"VkPhysicalDeviceVulkan\d+Features", name)
            yield row(name, core.get(name), max(core[name], 2) if is_merged else None, member_names(name)[2:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("registry", type=Path)
    arguments = parser.parse_args()
    registry = ElementTree.parse(arguments.registry).getroot()
    extensions = [
        extension
        for extension in registry.findall("extensions/extension[@type='device']")
        if "vulkan" in extension.get("supported", "").split(",") and not extension.get("platform")
    ]
    lines = [
        '#include "tests/conformance/vulkan/features.h"',
        "const FeatureStructure feature_structures[] = {",
        *structure_rows(registry, extensions),
        "};",
        "const DeviceExtension device_extensions[] = {",
        *map(extension_row, extensions),
        "};",
        "const size_t feature_structure_count = COUNT_OF(feature_structures);",
        "const size_t device_extension_count = COUNT_OF(device_extensions);",
    ]
    write_source(arguments.output / "test_features.c", lines)


if __name__ == "__main__":
    main()
