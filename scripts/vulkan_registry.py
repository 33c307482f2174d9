"""The parts of vk.xml that describe a device, for desktop Vulkan."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# The one struct whose members were renamed when Vulkan 1.2 gathered them.
RENAMED = {
    "supportedStages": "subgroupSupportedStages",
    "supportedOperations": "subgroupSupportedOperations",
    "quadOperationsInAllStages": "subgroupQuadOperationsInAllStages",
}


@dataclass
class Member:
    name: str
    type: str
    extent: str  # such as "[3]", or empty
    limit_type: str
    field: str  # its name once all structs are merged


@dataclass
class Struct:
    name: str
    structure_type: str
    members: list[Member]

    @property
    def vendor(self) -> str:
        return self.name[len(self.name.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")) :]

    @property
    def subject(self) -> str:
        return re.sub(r"^VkPhysicalDevice|(Features|Properties)[A-Z]*$", "", self.name)


def is_for_vulkan(element: Element, attribute: str = "api") -> bool:
    return "vulkan" in element.get(attribute, "vulkan").split(",")


def api_version(name: str) -> str:
    """The C macro for a version such as VK_VERSION_1_2 or VK_BASE_VERSION_1_2."""
    return "VK_API_VERSION_" + name[-3:]


def is_version(name: str) -> bool:
    return "_VERSION_1_" in name


def read_member(struct: str, element: Element) -> Member | None:
    """None for the head of a struct, and for pointers, which cannot be copied."""
    name = element.findtext("name", "")
    text = "".join([element.text or ""] + [part(child) for child in element])
    if name == "sType" or "*" in text or not is_for_vulkan(element):
        return None
    extent = text[text.index("[") :].strip() if "[" in text else ""
    field = RENAMED.get(name, name) if struct == "VkPhysicalDeviceSubgroupProperties" else name
    return Member(name, element.findtext("type", ""), extent, element.get("limittype", ""), field)


def part(child: Element) -> str:
    return ("" if child.tag == "comment" else child.text or "") + (child.tail or "")


def separate_clashes(structs: list[Struct]) -> None:
    """Of members with one name and several meanings, the most standard keeps it; the rest get an ending."""
    owners: dict[str, list[tuple[Struct, Member]]] = defaultdict(list)
    for struct in structs:
        for member in struct.members:
            if not struct.subject.startswith("Vulkan1"):
                owners[member.field].append((struct, member))
    for rivals in owners.values():
        ranks = [{"": 0, "KHR": 1, "EXT": 2}.get(struct.vendor, 3) for struct, _ in rivals]
        for (struct, member), rank in zip(rivals, ranks, strict=True):
            if ranks.count(rank) > 1:
                member.field += "_" + struct.subject
            elif rank > min(ranks):
                member.field += struct.vendor


class Registry:
    def __init__(self, path: Path) -> None:
        self.root = ElementTree.parse(path).getroot()
        self.types = {
            element.get("name", ""): element for element in self.root.iterfind("types/type[@category]")
        }
        extensions = self.root.iterfind("extensions/extension")
        self.extensions = {
            element.get("name", ""): element for element in extensions if is_for_vulkan(element, "supported")
        }
        self.enumerants: dict[str, list[str]] = defaultdict(list)
        for enums in self.root.iterfind("enums"):
            for value in enums.iterfind("enum"):
                self.add_enumerant(enums.get("name", ""), value)
        # The versions and extensions that bring each type and enumerant, under any of its names.
        self.providers: dict[str, list[str]] = defaultdict(list)
        versions = [element for element in self.root.iterfind("feature") if is_for_vulkan(element)]
        for provider in [*versions, *self.extensions.values()]:
            self.add_provider(provider)
        self.features = self.structs_extending("VkPhysicalDeviceFeatures2", "VkPhysicalDeviceFeatures")
        self.properties = self.structs_extending("VkPhysicalDeviceProperties2")

    def add_enumerant(self, enum: str, value: Element) -> None:
        name = value.get("name", "")
        if is_for_vulkan(value) and not value.get("alias") and name not in self.enumerants[enum]:
            self.enumerants[enum].append(name)

    def add_provider(self, provider: Element) -> None:
        for block in filter(is_for_vulkan, provider.iterfind("require")):
            for item in block:
                if item.tag == "enum" and item.get("extends"):
                    self.add_enumerant(item.get("extends", ""), item)
                if item.tag in ("type", "enum"):
                    name = item.get("alias") or self.canonical(item.get("name", ""))
                    self.providers[name].append(provider.get("name", ""))

    def canonical(self, name: str) -> str:
        while name in self.types and (alias := self.types[name].get("alias")):
            name = alias
        return name

    def struct(self, name: str) -> Struct:
        elements = self.types[name].findall("member")
        members = [member for element in elements if (member := read_member(name, element))]
        return Struct(name, elements[0].get("values", "0"), members)

    def needs_platform_header(self, name: str) -> bool:
        platforms = [
            self.extensions.get(provider, self.root).get("platform") for provider in self.providers[name]
        ]
        return all(platform not in (None, "provisional") for platform in platforms)

    def structs_extending(self, head: str, *first: str) -> list[Struct]:
        names = [
            name
            for name, element in self.types.items()
            if head in element.get("structextends", "").split(",") and not self.needs_platform_header(name)
        ]
        structs = [self.struct(name) for name in [*first, *names]]
        separate_clashes(structs)
        return structs

    def field(self, struct: str, member: str) -> str | None:
        """Where a feature or property is kept; None if its struct needs a platform's header."""
        name = self.canonical(struct)
        owners = [owner for owner in self.features + self.properties if owner.name == name]
        return next((each.field for owner in owners for each in owner.members if each.name == member), None)

    def core_version(self, extension: str) -> str | None:
        successor = self.extensions[extension].get("promotedto", "")
        if successor in self.extensions:
            return self.core_version(successor)
        return successor if is_version(successor) else None
