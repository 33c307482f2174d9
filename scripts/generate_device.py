"""Turns vk.xml into the members of Device, and the tables that fill and consult one."""

import argparse
import json
from pathlib import Path
from xml.etree.ElementTree import Element

from c_source import c_string, write_source
from vulkan_registry import Member, Registry, Struct, api_version, is_version

NAMED_ENUMS = [
    "VkComponentTypeKHR",
    "VkCooperativeVectorMatrixLayoutNV",
    "VkDescriptorType",
    "VkFormat",
    "VkPrimitiveTopology",
    "VkShaderStageFlagBits",
]
LOWEST = {"int32_t": "INT32_MIN", "int64_t": "INT64_MIN", "float": "-FLT_MAX"}
HIGHEST = {
    "int32_t": "INT32_MAX",
    "uint32_t": "UINT32_MAX",
    "uint64_t": "UINT64_MAX",
    "VkDeviceSize": "UINT64_MAX",
    "size_t": "SIZE_MAX",
    "float": "FLT_MAX",
    "VkExtent2D": "{UINT32_MAX, UINT32_MAX}",
}


def merged(structs: list[Struct]) -> list[Member]:
    return list({member.field: member for struct in structs for member in struct.members}.values())


def flag_name(extension: str) -> str:
    return extension.removeprefix("VK_")


def members_header(registry: Registry) -> list[str]:
    return [
        "#include <stdbool.h>",
        "#include <vulkan/vulkan_core.h>",
        "typedef struct DeviceFeatures {",
        *(f"    bool {member.field};" for member in merged(registry.features)),
        "} DeviceFeatures;",
        "typedef struct DeviceProperties {",
        *(f"    {member.type} {member.field}{member.extent};" for member in merged(registry.properties)),
        "} DeviceProperties;",
        "typedef struct DeviceExtensions {",
        *(f"    bool {flag_name(name)};" for name in sorted(registry.extensions)),
        "} DeviceExtensions;",
        f"enum {{ FORMAT_COUNT = {len(registry.root.findall('formats/format'))} }};",
        *(f"const char *name_of_{enum}({enum} value);" for enum in NAMED_ENUMS),
    ]


def unlimited_value(member: Member) -> str | None:
    """The value that forbids least; None for zero."""
    kinds = member.limit_type.split(",")
    if member.type == "VkBool32":
        return "VK_TRUE"
    if member.type == "VkShaderFloatControlsIndependence":
        return "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL"
    if "bitmask" in kinds or member.type.endswith("Flags"):
        return "INT32_MAX"
    if member.type not in HIGHEST:
        return None
    if member.name.startswith("max") or "Max" in member.name:
        value = HIGHEST[member.type]
    elif "min" in kinds and member.type in LOWEST:
        value = LOWEST[member.type]
    else:
        value = "{1, 1}" if member.type == "VkExtent2D" else "1"
    count = member.extent.strip("[]")
    return "{" + ", ".join([value] * int(count)) + "}" if count else value


def unlimited(type_name: str, name: str, members: list[Member]) -> list[str]:
    rows = [f"    .{member.field} = {value}," for member in members if (value := unlimited_value(member))]
    return [f"const {type_name} {name} = {{", *rows, "};"]


def table(type_name: str, name: str, rows: list[str]) -> list[str]:
    return [
        f"const {type_name} {name}s[] = {{",
        *(f"    {{{row}}}," for row in rows),
        "};",
        f"const size_t {name}_count = COUNT_OF({name}s);",
    ]


def availability(providers: list[str]) -> str:
    versions = sorted(api_version(name) for name in providers if is_version(name))
    extensions = dict.fromkeys(name for name in providers if not is_version(name))
    flags = [f"EXTENSION_FLAG({flag_name(name)})" for name in extensions]
    return f"{{{versions[0] if versions else 0}, {{{', '.join(flags[:3]) or 0}}}}}"


def struct_tables(registry: Registry, kind: str, group: str, structs: list[Struct]) -> list[str]:
    rows: list[str] = []
    members: list[str] = []
    for struct in structs:
        available = availability(registry.providers[struct.name])
        span = f"{len(members)}, {len(struct.members)}"
        rows.append(f"{struct.structure_type}, sizeof({struct.name}), {span}, {available}")
        for member in struct.members:
            size = f"sizeof((({struct.name} *)0)->{member.name})"
            members.append(
                f"offsetof({struct.name}, {member.name}), offsetof({group}, {member.field}), {size}"
            )
    return table("ChainedStruct", f"{kind}_struct", rows) + table("ChainedMember", f"{kind}_member", members)


def extension_table(registry: Registry) -> list[str]:
    versions = {name: registry.core_version(name) for name in sorted(registry.extensions)}
    rows = [f'"{name}", {api_version(core) if core else 0}' for name, core in versions.items()]
    return table("VulkanExtension", "vulkan_extension", rows)


def enabler(registry: Registry, enable: Element) -> str | None:
    if version := enable.get("version"):
        return f'ENABLER_VERSION, "Vulkan {version[-3:].replace("_", ".")}", 0, {api_version(version)}'
    if extension := enable.get("extension"):
        flag = f"offsetof(DeviceExtensions, {flag_name(extension)})"
        return f'ENABLER_EXTENSION, "{extension}", {flag}' if extension in registry.extensions else None
    if feature := enable.get("feature"):
        field = registry.field(enable.get("struct", ""), feature)
        return field and f'ENABLER_FEATURE, "{feature}", offsetof(DeviceFeatures, {field})'
    member, value = enable.get("member", ""), enable.get("value", "")
    name = member if value == "VK_TRUE" else f"{value} in {member}"
    field = registry.field(enable.get("property", ""), member)
    available = availability(enable.get("requires", "").split(","))
    return f'ENABLER_PROPERTY, "{name}", offsetof(DeviceProperties, {field}), {value}, {available}'


def spirv_tables(registry: Registry, grammar: Path) -> list[str]:
    kinds = json.loads(grammar.read_text())["operand_kinds"]
    capabilities = next(kind["enumerants"] for kind in kinds if kind["kind"] == "Capability")
    numbers = {
        name: each["value"] for each in capabilities for name in [each["enumerant"], *each.get("aliases", [])]
    }
    enablers: list[str] = []

    def row(name: str, number: int, elements: list[Element]) -> str:
        found = [enabler(registry, enable) for element in elements for enable in element]
        rows = list(dict.fromkeys(filter(None, found)))
        enablers.extend(rows)
        return f'"{name}", {number}, {len(enablers) - len(rows)}, {len(rows)}'

    # Aliases of one capability have separate entries, and any of them allows it.
    listed: dict[int, list[Element]] = {each["value"]: [] for each in capabilities}
    for element in registry.root.iterfind("spirvcapabilities/spirvcapability"):
        listed.get(numbers.get(element.get("name"), -1), []).append(element)
    names = {each["value"]: each["enumerant"] for each in capabilities}
    capability_rows = [row(names[number], number, listed[number]) for number in sorted(listed)]
    extensions = {
        each.get("name", ""): each for each in registry.root.iterfind("spirvextensions/spirvextension")
    }
    extension_rows = [row(name, 0, [extensions[name]]) for name in sorted(extensions)]
    return [
        *table("SpirvRequirement", "capability_requirement", capability_rows),
        *table("SpirvRequirement", "extension_requirement", extension_rows),
        *table("Enabler", "enabler", enablers),
    ]


def format_row(element: Element) -> str:
    components = element.findall("component")
    bits = {each.get("name", ""): each.get("bits", "").replace("compressed", "0") for each in components}
    kind = components[0].get("numericFormat", "")
    image_format = element.find("spirvimageformat")
    spirv_name = "Unknown" if image_format is None else image_format.get("name")
    fields = {
        "format": element.get("name"),
        "numeric": {"SINT": "NUMERIC_SIGNED", "UINT": "NUMERIC_UNSIGNED"}.get(kind, "NUMERIC_FLOAT"),
        "component_count": len(bits),
        "widest_bits": max(map(int, bits.values())),
        "block_size": element.get("blockSize"),
        "packed_bits": element.get("packed", "0"),
        "plane_count": max(1, len(element.findall("plane"))),
        "image_format": f"SpvImageFormat{spirv_name}",
        "color_mask": sum(1 << index for index, name in enumerate("RGBA") if name in bits),
        "has_depth": int("D" in bits),
        "has_stencil": int("S" in bits),
        "is_compressed": int("compressed" in element.attrib),
    }
    return ", ".join(f".{name} = {value}" for name, value in fields.items())


def format_tables(registry: Registry) -> list[str]:
    formats = registry.root.findall("formats/format")
    names = [element.get("name", "") for element in formats]
    available = [availability(registry.providers[name] or ["VK_VERSION_1_0"]) for name in names]
    return [
        *table("FormatFacts", "known_format", [format_row(element) for element in formats]),
        f"const Availability format_availability[] = {{{', '.join(available)}}};",
        "const FormatFacts *format_facts(VkFormat format) {",
        "    switch (format) {",
        *(f"    case {name}: return &known_formats[{index}];" for index, name in enumerate(names)),
        "    default: return NULL;",
        "    }",
        "}",
    ]


def name_function(registry: Registry, enum: str) -> list[str]:
    return [
        f"const char *name_of_{enum}({enum} value) {{",
        "    switch (value) {",
        *(f"    case {name}: return {c_string(name)};" for name in registry.enumerants[enum]),
        f'    default: return "an unknown {enum}";',
        "    }",
        "}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("output", "registry", "grammar"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    registry = Registry(arguments.registry)
    write_source(arguments.output / "device_members.h", members_header(registry))
    lines = [
        "#define VK_ENABLE_BETA_EXTENSIONS",
        '#include "interface_match/device/tables.h"',
        "#include <float.h>",
        "#include <spirv/unified1/spirv.h>",
        "#include <vulkan/vulkan_beta.h>",
        *unlimited("DeviceProperties", "unlimited_properties", merged(registry.properties)),
        *unlimited(
            "VkPhysicalDeviceLimits", "unlimited_limits", registry.struct("VkPhysicalDeviceLimits").members
        ),
        *struct_tables(registry, "feature", "DeviceFeatures", registry.features),
        *struct_tables(registry, "property", "DeviceProperties", registry.properties),
        *extension_table(registry),
        *spirv_tables(registry, arguments.grammar),
        *format_tables(registry),
        *(line for enum in NAMED_ENUMS for line in name_function(registry, enum)),
    ]
    write_source(arguments.output / "device_tables.c", lines)


if __name__ == "__main__":
    main()
