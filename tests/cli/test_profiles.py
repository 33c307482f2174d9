import json
import unittest

from support import CommandTest

TOO_BIG = """
layout(local_size_x = 1024, local_size_y = 2) in;
shared vec4 tile[8192];
layout(push_constant) uniform Push { mat4 m[8]; } push;
layout(set = 9, binding = 0) uniform Table { vec4 v[8192]; } table;
layout(set = 0, binding = 0) buffer Out { double d[]; };
void main() {
    uint i = gl_LocalInvocationIndex;
    tile[i] = push.m[i & 7] * table.v[i];
    barrier();
    d[i] = tile[i ^ 1].x;
}
"""
DOUBLES = "layout(binding = 0) buffer Out { double d; }; void main() { d *= 2; }"
WIDE = "layout(local_size_x = 200) in; void main() {}"
HAS_DOUBLES = {"features": {"VkPhysicalDeviceFeatures": {"shaderFloat64": True}}}


def limits(**values):
    return {"properties": {"VkPhysicalDeviceProperties": {"limits": values}}}


def workgroups(size):
    return limits(maxComputeWorkGroupInvocations=size, maxComputeWorkGroupSize=[1024, 1024, 64])


class ProfileTest(CommandTest):
    def profile(self, *blocks, name="phone", version="1.0.68", **more):
        """Each block is a capability, or a list of alternatives. Returns the option."""
        capabilities = {}

        def add(block):
            if isinstance(block, list):
                return [add(each) for each in block]
            capabilities[f"c{len(capabilities)}"] = block
            return f"c{len(capabilities) - 1}"

        profile = {"api-version": version, "capabilities": add(list(blocks)), **more}
        text = json.dumps({"capabilities": capabilities, "profiles": {name: profile}}, indent=1)
        return "--profile=" + self.write(f"my profiles/{name}.json", text)

    def messages(self, *arguments, command="validate", status=1):
        lines = self.json_lines(command, *arguments, status=status)
        return [each["message"] for line in lines for each in line["diagnostics"]]

    def assert_fits(self, *arguments, command="validate"):
        self.assertEqual(self.messages(*arguments, command=command, status=0), [])


class Checking(ProfileTest):
    def test_each_thing_that_a_phone_lacks(self):
        module = self.glsl("big.comp", TOO_BIG, "--target-env", "vulkan1.3")
        self.assert_fits(module)
        expected = [
            "`push` needs 512 bytes of push constants, but `maxPushConstantsSize` is 128",
            "`table` in bytes is 131072, but `maxUniformBufferRange` is 16384",
            "`table` is in set 9, so the layout needs 10 sets, but `maxBoundDescriptorSets` is 4",
            "is 1024, but `maxComputeWorkGroupSize[0]` is 128",
            "is 2048, but `maxComputeWorkGroupInvocations` is 128",
            "is 131072, but `maxComputeSharedMemorySize` is 16384",
            "SPIR-V 1.6, but the target accepts at most 1.0",
            "needs the feature `shaderFloat64`, which is not guaranteed",
        ]
        for command in ("validate", "link"):
            messages = self.messages(module, self.profile(), command=command)
            self.assertEqual(len(messages), len(expected), messages)
            for part in expected:
                self.assertTrue(any(m.endswith(f"{part} (profile phone)") for m in messages), part)

    def test_one_finding_names_each_profile_that_fails(self):
        sizes = {"a": 128, "b": 192, "c": 128, "roomy": 256}
        options = [self.profile(workgroups(size), name=name) for name, size in sizes.items()]
        (message,) = self.messages(self.glsl("wide.comp", WIDE), *options)
        self.assertTrue(message.endswith("is 128 (profiles a, c) or 192 (profile b)"), message)

    def test_a_fault_of_any_device_names_no_profile(self):
        source = "void main() { if (gl_LocalInvocationIndex == 0) barrier(); }"
        module = self.glsl("a.comp", "layout(local_size_x = 64) in;" + source)
        self.assertEqual(self.messages(module, self.profile(), status=0), self.messages(module, status=0))

    def test_block_layouts_follow_the_features(self):
        source = """#extension GL_EXT_scalar_block_layout : require
            layout(scalar, binding = 0) buffer B { vec3 v[2]; }; void main() { v[0] = v[1]; }"""
        module = self.glsl("scalar.comp", source)
        self.assertIn("(profile phone)", self.messages(module, self.profile())[0])
        for struct in ("ScalarBlockLayoutFeaturesEXT", "ScalarBlockLayoutFeatures", "Vulkan12Features"):
            block = {"features": {f"VkPhysicalDevice{struct}": {"scalarBlockLayout": True}}}
            self.assert_fits(module, self.profile(block, version="1.2.0"))
        self.assert_fits(module, self.profile({"extensions": {"VK_EXT_scalar_block_layout": 1}}))
        self.assert_fits(module, self.profile(version="1.4.304"))

    def test_descriptor_counts_without_a_layout(self):
        source = "layout(binding = 0) uniform sampler2D maps[17]; void main() { texture(maps[0], vec2(0)); }"
        module = self.glsl("maps.frag", source)
        self.assertIn("maxPerStageDescriptorSamplers is 16", self.messages(module, self.profile())[0])
        bindless = {"extensions": {"VK_EXT_descriptor_indexing": 2}}
        self.assert_fits(module, self.profile(bindless, version="1.2.0"))

    def test_link_takes_the_specialization_and_the_layout(self):
        module = self.glsl("a.comp", "layout(local_size_x_id = 0) in; void main() {}")
        self.assert_fits(module, self.profile(), "--spec", "0=128", command="link")
        self.assertIn("is 129", self.messages(module, self.profile(), "--spec", "0=129", command="link")[0])
        layout = {"version": 1, "push_constants": [{"size": 132, "stages": ["compute"]}]}
        option = "--layout=" + self.write("layout.json", json.dumps(layout))
        (message,) = self.messages(module, self.profile(), option, command="link")
        self.assertIn("maxPushConstantsSize is 128 (profile phone)", message)


class Reading(ProfileTest):
    def test_what_is_left_out_is_the_minimum_of_the_version(self):
        module = self.glsl("wide.comp", WIDE)
        self.assertTrue(self.messages(module, self.profile(version="1.3.204")))
        self.assert_fits(module, self.profile(version="1.4.304"))
        self.assertIn("is 64", self.messages(module, self.profile(workgroups(64), version="1.4.304"))[0])

    def test_the_best_of_several_values_holds(self):
        self.assert_fits(self.glsl("wide.comp", WIDE), self.profile(workgroups(256), workgroups(128)))

    def test_alternatives_promise_only_what_they_share(self):
        doubles, wide = self.glsl("d.comp", DOUBLES), self.glsl("wide.comp", WIDE)
        self.assertTrue(self.messages(doubles, self.profile([HAS_DOUBLES, workgroups(256)])))
        self.assertTrue(self.messages(wide, self.profile([HAS_DOUBLES, workgroups(256)])))
        self.assert_fits(doubles, self.profile([HAS_DOUBLES, HAS_DOUBLES | workgroups(256)]))
        self.assertIn("is 192", self.messages(wide, self.profile([workgroups(256), workgroups(192)]))[0])

    def test_required_profiles(self):
        doubles, wide = self.glsl("d.comp", DOUBLES), self.glsl("wide.comp", WIDE)
        newer = self.profile(name="newer", version="1.4.304", profiles=["older"])
        self.assertIn("`older` is required", self.tenon("validate", doubles, newer, status=2).stderr)
        older = self.profile(HAS_DOUBLES, workgroups(128), name="older", profiles=["newer"])
        self.assert_fits(doubles, wide, newer)
        self.assert_fits(wide, newer, older, "--profile-name=newer")

    def test_choosing_among_several(self):
        profiles = {name: {"api-version": f"1.{name[1]}.0", "capabilities": []} for name in ("v0", "v4")}
        arguments = (
            self.glsl("wide.comp", WIDE),
            "--profile",
            self.write("two.json", json.dumps({"profiles": profiles})),
        )
        self.assertIn("--profile-name among v0, v4", self.tenon("validate", *arguments, status=2).stderr)
        self.assertIn("v0, v4", self.tenon("validate", *arguments, "--profile-name=v5", status=2).stderr)
        self.assert_fits(*arguments, "--profile-name=v4")

    def test_as_windows_saves_it(self):
        module, path = self.glsl("d.comp", DOUBLES), self.profile(HAS_DOUBLES).split("=")[1]
        text = self.read(path).decode().replace("\n", "\r\n")
        self.assert_fits(module, "--profile", self.write(path, text.encode("utf-8-sig")))
        self.write(path, text.encode("utf-16"))
        self.assertIn("UTF-16", self.tenon("validate", module, "--profile", path, status=2).stderr)

    def test_what_is_newer_than_the_tables_is_passed_over(self):
        newer = {
            "extensions": {"VK_NEW_thing": 1},
            "features": {"VkPhysicalDeviceThingFeaturesNEW": {"a": True}},
        }
        self.assert_fits(self.glsl("d.comp", DOUBLES), self.profile(newer, HAS_DOUBLES, version="1.9.0"))

    def test_a_mistake_has_its_line_and_cause(self):
        module = self.glsl("d.comp", DOUBLES)

        def refusal(option):
            return self.tenon("validate", module, option, status=2).stderr

        mistakes = [
            (
                limits(maxPushConstantSize=256),
                ":7: VkPhysicalDeviceLimits has no member `maxPushConstantSize`",
            ),
            (limits(maxPushConstantsSize="256"), ":7: `maxPushConstantsSize` must be a whole number"),
            (limits(maxPushConstantsSize=-1), ":7: `maxPushConstantsSize` must be a whole number"),
            (limits(maxComputeWorkGroupSize=[1, 2]), ":7: `maxComputeWorkGroupSize` must be three numbers"),
            ({"features": {"shaderFloat64": True}}, ":5: `shaderFloat64` is no Vulkan structure"),
            ({"feature": {}}, ":4: `feature` is an unknown key"),
        ]
        for block, cause in mistakes:
            self.assertIn(f"phone.json{cause}", refusal(self.profile(block)))
        self.assertIn("`api-version` must be", refusal(self.profile(version="2")))
        self.assertIn("has no `absent`", refusal(self.profile(capabilities=["absent"])))
        self.assertIn("a.json:1: not a Vulkan profile", refusal("--profile=" + self.write("a.json", "{}")))
        self.assertIn("b.json:2: not valid JSON", refusal("--profile=" + self.write("b.json", '{\n"a": ')))
        self.assertIn("cannot read `absent.json`", refusal("--profile=absent.json"))


if __name__ == "__main__":
    unittest.main()
