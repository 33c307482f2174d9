"""Turns vk.xml into the tables that read a Vulkan profile, and the features that a device must have."""

import argparse
import re
from pathlib import Path
from xml.etree.ElementTree import Element

from c_source import write_source
from generate_device import availability, flag_name, table
from vulkan_registry import Member, Registry, Struct, api_version, is_for_vulkan, is_version

INDEPENDENCE = "VkShaderFloatControlsIndependence"
STORAGES = {
    "uint32_t": "UINT32",
    "VkBool32": "BOOL32",
    "VkExtent2D": "UINT32",
    "int32_t": "INT32",
    "uint64_t": "UINT64",
    "VkDeviceSize": "UINT64",
    "float": "FLOAT",
    INDEPENDENCE: "ENUM",
}


def flag_bits(registry: Registry, flags: str) -> str | None:
    """The enum of a 32-bit mask's bits."""
    types = registry.root.iterfind("types/type[@category='bitmask']")
    return next((each.get("requires") for each in types if each.findtext("name") == flags), None)


def trait_row(registry: Registry, group: str, member: Member) -> str | None:
    """None for what no rule can compare, such as a name or a UUID."""
    storage = "BOOL" if group == "features" else STORAGES.get(member.type)
    if not storage and flag_bits(registry, member.type):
        storage = "FLAGS"
    count = "2" if member.type == "VkExtent2D" else member.extent.strip("[]") or "1"
    if not storage or count not in ("1", "2", "3"):
        return None
    kinds = member.limit_type.split(",")
    is_higher = storage in ("BOOL", "BOOL32", "FLAGS") or "max" in kinds or "bits" in kinds
    better = "HIGHER" if is_higher else "LOWER" if "min" in kinds else "NEITHER"
    return f"offsetof(Device, {group}.{member.field}), STORED_AS_{storage}, {count}, BETTER_{better}"


def member_tables(registry: Registry) -> list[str]:
    groups: list[tuple[str, Struct]] = [
        ("limits", registry.struct("VkPhysicalDeviceLimits")),
        *(("features", struct) for struct in registry.features),
        *(("properties", struct) for struct in registry.properties),
    ]
    traits: dict[str, tuple[int, str]] = {}
    members: list[str] = []
    structs: dict[str, str] = {}
    for group, struct in groups:
        first = len(members)
        known = {member.name: member for member in struct.members}
        for element in filter(is_for_vulkan, registry.types[struct.name].findall("member")):
            name = element.findtext("name", "")
            if name in ("sType", "pNext"):
                continue
            row = trait_row(registry, group, known[name]) if name in known else None
            if row:
                index, _ = traits.setdefault(f"{group}.{known[name].field}", (len(traits), row))
            members.append(f'"{name}", {index if row else "NO_TRAIT"}')
        available = availability(registry.providers[struct.name])
        structs[struct.name] = f"{int(group == 'features')}, {first}, {len(members) - first}, {available}"
    names = sorted(name for name in registry.types if registry.canonical(name) in structs)
    rows = [f'"{name}", {structs[registry.canonical(name)]}' for name in names]
    return [
        *table("DeviceTrait", "device_trait", [row for _, row in traits.values()]),
        *table("ProfileMember", "profile_member", members),
        *table("ProfileStruct", "profile_struct", rows),
    ]


def enumerant_table(registry: Registry) -> list[str]:
    structs = [registry.struct("VkPhysicalDeviceLimits"), *registry.properties]
    types = {member.type for struct in structs for member in struct.members}
    enums = {INDEPENDENCE, *filter(None, (flag_bits(registry, name) for name in types))}
    elements = [
        *(each for group in registry.root.iterfind("enums") if group.get("name") in enums for each in group),
        *(each for each in registry.root.iterfind(".//require/enum") if each.get("extends") in enums),
    ]
    by_name = {each.get("name", ""): each for each in elements if each.tag == "enum"}

    def value(element: Element) -> str:
        if alias := element.get("alias"):
            return value(by_name[alias])
        return element.get("value") or f"1U << {element.get('bitpos')}"

    rows = [f'"{name}", {value(by_name[name])}' for name in sorted(by_name)]
    return table("ProfileEnumerant", "profile_enumerant", rows)


def term(registry: Registry, name: str) -> str:
    if "::" in name:
        struct, member = name.split("::")
        field = registry.field(struct, member)
        return f"device->features.{field}" if field else "0"
    if is_version(name):
        return f"(device->api_version >= {api_version(name)})" if name.startswith("VK_") else "0"
    return f"device->requested_extensions.{flag_name(name)}" if name in registry.extensions else "0"


def condition(registry: Registry, depends: str) -> str:
    """vk.xml puts parentheses wherever it mixes its two operators."""
    terms = re.sub(r"[\w:]+", lambda name: term(registry, name[0]), depends)
    return terms.replace("+", " && ").replace(",", " || ")


def required_features(registry: Registry) -> list[str]:
    lines: list[str] = []
    for provider in [
        *filter(is_for_vulkan, registry.root.iterfind("feature")),
        *registry.extensions.values(),
    ]:
        for block in filter(is_for_vulkan, provider.iterfind("require")):
            needs = [provider.get("name", ""), *filter(None, [block.get("depends")])]
            holds = " && ".join(f"({condition(registry, need)})" for need in needs)
            # A list of names means any one of them, which promises none.
            for feature in filter(is_for_vulkan, block.iterfind("feature")):
                if field := registry.field(feature.get("struct", ""), feature.get("name", "")):
                    lines.append(f"    required->{field} |= {holds};")
    head = "void add_required_features(const Device *device, DeviceFeatures *required) {"
    return [head, *dict.fromkeys(lines), "}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("output", "registry"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    registry = Registry(arguments.registry)
    lines = [
        '#include "interface_match/profile/tables.h"',
        *member_tables(registry),
        *enumerant_table(registry),
        *required_features(registry),
    ]
    write_source(arguments.output / "profile_tables.c", lines)


if __name__ == "__main__":
    main()
