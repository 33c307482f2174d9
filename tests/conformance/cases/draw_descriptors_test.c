// Whether the descriptors that a draw uses are written and alive, and the updates that write them.
#include "tests/conformance/cases/scene.h"

#define TINT "layout(binding = 0) uniform Tint { vec4 tint; };"
#define ALBEDO SHOWS("layout(binding = 0) uniform sampler2D albedo;", "texture(albedo, vec2(0))")
#define TEXTURED(vk) SCENE(vk, ALBEDO, FRAGMENT_BINDING(0, COMBINED_IMAGE_SAMPLER, 1))
#define RGBA_VIEW(vk) VIEW(vk, R8G8B8A8_UNORM)

CASE(draw_descriptors, never_written, "") {
    Scene scene = SCENE(vk, SHOWS(TINT "layout(binding = 1) uniform Unused { vec4 unused; };", "tint"),
                        FRAGMENT_BINDING(0, UNIFORM_BUFFER, 1), FRAGMENT_BINDING(1, UNIFORM_BUFFER, 1));
    NAME(vk, DESCRIPTOR_SET, scene.set, "material");
    EXPECT_DRAW(&scene, NULL, "descriptor-not-written:vkCmdDraw-None-08114");
    EXPECT_WORDS(vk, "`Tint` (set 0, binding 0)", "set \"material\"", "dstBinding 0");
    WRITE(vk, scene.set, UNIFORM_BUFFER, .buffer = make_buffer(vk, 16));
    EXPECT_DRAW(&scene, NULL, "");
}

CASE(draw_descriptors, static_use_counts, "") {
    Scene scene = pipeline_scene(
        vk,
        SHADES(TINT "layout(push_constant) uniform Draw { uint tints; };", "if (tints != 0) color = tint;"),
        SET_LAYOUT(vk, FRAGMENT_BINDING(0, UNIFORM_BUFFER, 1)), 4);
    EXPECT_DRAW(&scene, &(uint32_t){0}, "descriptor-not-written");
}

CASE(draw_descriptors, destroyed_objects, "") {
    Scene scene = TEXTURED(vk);
    ViewShape shape = {VK_FORMAT_R8G8B8A8_UNORM};
    VkImage image = make_image(vk, shape);
    VkImageView view = view_of(vk, image, shape);
    VkSampler sampler = make_sampler(vk);
    NAME(vk, IMAGE, image, "bricks.png");
    NAME(vk, IMAGE_VIEW, view, "bricks");
    NAME(vk, SAMPLER, sampler, "nearest");
    WRITE(vk, scene.set, COMBINED_IMAGE_SAMPLER, .view = view, .sampler = sampler);
    EXPECT_DRAW(&scene, NULL, "");
    DESTROY(vk, IMAGE_VIEW, view);
    // This one is likely to get the same handle.
    view = view_of(vk, image, shape);
    EXPECT_DRAW(&scene, NULL, "descriptor-object-destroyed:08114");
    EXPECT_WORDS(vk, "`albedo`", "view \"bricks\" has been destroyed");
    WRITE(vk, scene.set, COMBINED_IMAGE_SAMPLER, .view = view, .sampler = sampler);
    EXPECT_DRAW(&scene, NULL, "");
    DESTROY(vk, SAMPLER, sampler);
    EXPECT_DRAW(&scene, NULL, "descriptor-object-destroyed");
    EXPECT_WORDS(vk, "sampler \"nearest\" has been destroyed");
    WRITE(vk, scene.set, COMBINED_IMAGE_SAMPLER, .view = view, .sampler = make_sampler(vk));
    DESTROY(vk, IMAGE, image);
    EXPECT_DRAW(&scene, NULL, "descriptor-object-destroyed");
    EXPECT_WORDS(vk, "image \"bricks.png\" of the view");
}

CASE(draw_descriptors, destroyed_buffer, "") {
    Scene scene = SCENE(vk, SHOWS(TINT, "tint"), FRAGMENT_BINDING(0, UNIFORM_BUFFER, 1));
    VkBuffer buffer = make_buffer(vk, 16);
    NAME(vk, BUFFER, buffer, "frame data");
    WRITE(vk, scene.set, UNIFORM_BUFFER, .buffer = buffer);
    EXPECT_DRAW(&scene, NULL, "");
    DESTROY(vk, BUFFER, buffer);
    EXPECT_DRAW(&scene, NULL, "descriptor-object-destroyed");
    EXPECT_WORDS(vk, "buffer \"frame data\"");
}

CASE(draw_descriptors, null_descriptors_suit_all, "nullDescriptor") {
    Scene scene =
        SCENE(vk, SHOWS(TINT "layout(binding = 1) uniform usamplerCube ids;", "tint + texture(ids, vec3(0))"),
              FRAGMENT_BINDING(0, UNIFORM_BUFFER, 1), FRAGMENT_BINDING(1, COMBINED_IMAGE_SAMPLER, 1));
    WRITE(vk, scene.set, UNIFORM_BUFFER);
    WRITE(vk, scene.set, COMBINED_IMAGE_SAMPLER, .binding = 1, .sampler = make_sampler(vk));
    EXPECT_DRAW(&scene, NULL, "");
}

static VkDescriptorSet set_of_each_kind(Context *vk) {
    return make_set(
        vk, SET_LAYOUT(vk, FRAGMENT_BINDING(0, UNIFORM_BUFFER, 1), FRAGMENT_BINDING(1, SAMPLED_IMAGE, 1),
                       FRAGMENT_BINDING(2, UNIFORM_TEXEL_BUFFER, 1), FRAGMENT_BINDING(3, SAMPLER, 1)));
}

CASE(draw_updates, null_objects, "-nullDescriptor") {
    VkDescriptorSet set = set_of_each_kind(vk);
    WRITE(vk, set, UNIFORM_BUFFER);
    EXPECT_MESSAGES(vk, "update-with-null:02998");
    WRITE(vk, set, SAMPLED_IMAGE, .binding = 1);
    EXPECT_MESSAGES(vk, "update-with-null:02997");
    WRITE(vk, set, UNIFORM_TEXEL_BUFFER, .binding = 2);
    EXPECT_MESSAGES(vk, "update-with-null:02995");
    WRITE(vk, set, SAMPLER, .binding = 3);
    EXPECT_MESSAGES(vk, "update-object-invalid:00325");
}

CASE(draw_updates, destroyed_objects, "") {
    VkDescriptorSet set = set_of_each_kind(vk);
    VkBuffer buffer = make_buffer(vk, 16);
    VkImageView view = RGBA_VIEW(vk);
    VkBufferView texels = make_buffer_view(vk, VK_FORMAT_R32_UINT);
    DESTROY(vk, BUFFER, buffer);
    DESTROY(vk, IMAGE_VIEW, view);
    DESTROY(vk, BUFFER_VIEW, texels);
    WRITE(vk, set, UNIFORM_BUFFER, .buffer = buffer);
    EXPECT_MESSAGES(vk, "update-object-invalid:VkDescriptorBufferInfo-buffer-parameter");
    WRITE(vk, set, SAMPLED_IMAGE, .binding = 1, .view = view);
    EXPECT_MESSAGES(vk, "update-object-invalid:02996");
    WRITE(vk, set, UNIFORM_TEXEL_BUFFER, .binding = 2, .texels = texels);
    EXPECT_MESSAGES(vk, "update-object-invalid:02994");
}

CASE(draw_descriptors, immutable_samplers, "") {
    VkSampler linear = create_sampler(
        vk, &(VkSamplerCreateInfo){VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR});
    VkDescriptorSetLayoutBinding combined = FRAGMENT_BINDING(0, COMBINED_IMAGE_SAMPLER, 1),
                                 alone = FRAGMENT_BINDING(1, SAMPLER, 1);
    combined.pImmutableSamplers = alone.pImmutableSamplers = &linear;
    Scene scene =
        SCENE(vk,
              SHOWS("layout(binding = 0) uniform sampler2D albedo; layout(binding = 1) uniform sampler soft;"
                    "layout(binding = 2) uniform texture2D detail;",
                    "texture(albedo, vec2(0)) + texture(sampler2D(detail, soft), vec2(0))"),
              combined, alone, FRAGMENT_BINDING(2, SAMPLED_IMAGE, 1));
    WRITE(vk, scene.set, SAMPLED_IMAGE, .binding = 2, .view = RGBA_VIEW(vk));
    EXPECT_DRAW(&scene, NULL, "descriptor-not-written");
    EXPECT_WORDS(vk, "`albedo`");
    WRITE(vk, scene.set, COMBINED_IMAGE_SAMPLER, .view = RGBA_VIEW(vk),
          .sampler = (VkSampler)(uintptr_t)GARBAGE);
    EXPECT_DRAW(&scene, NULL, "");
}

CASE(draw_descriptors, inline_uniform_blocks, "inlineUniformBlock") {
    Scene scene =
        SCENE(vk, SHOWS(TINT "layout(binding = 1) uniform Fog { vec4 fog; };", "tint + fog"),
              FRAGMENT_BINDING(0, INLINE_UNIFORM_BLOCK, 16), FRAGMENT_BINDING(1, UNIFORM_BUFFER, 1));
    VkWriteDescriptorSetInlineUniformBlock bytes = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, NULL, 16, (float[8]){0}};
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, &bytes, scene.set, 0, 0, 16,
                                  VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK};
    vkUpdateDescriptorSets(vk->device, 1, &write, EMPTY_LIST);
    EXPECT_DRAW(&scene, NULL, "descriptor-not-written");
    EXPECT_WORDS(vk, "`Fog`");
    WRITE(vk, scene.set, UNIFORM_BUFFER, .binding = 1, .buffer = make_buffer(vk, 16));
    EXPECT_DRAW(&scene, NULL, "");
    KHRONOS_DIFFERS("the write runs on into a binding of another type, for which it cites 00317");
    write.dstArrayElement = 4;
    vkUpdateDescriptorSets(vk->device, 1, &write, EMPTY_LIST);
    EXPECT_MESSAGES(vk, "update-past-binding");
    EXPECT_WORDS(vk, "16 bytes from 4 on");
}

CASE(draw_descriptors, mutable_types, "mutableDescriptorType") {
    VkMutableDescriptorTypeListEXT list = {
        LIST(VkDescriptorType, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE)};
    VkMutableDescriptorTypeCreateInfoEXT lists = {VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT,
                                                  NULL, 1, &list};
    VkDescriptorSetLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &lists, 0,
        LIST(VkDescriptorSetLayoutBinding, FRAGMENT_BINDING(0, MUTABLE_EXT, 1))};
    Scene scene = pipeline_scene(vk, SHOWS(TINT, "tint"), create_set_layout(vk, &info), 0);
    WRITE(vk, scene.set, SAMPLED_IMAGE, .view = RGBA_VIEW(vk));
    EXPECT_DRAW(&scene, NULL, "descriptor-active-type-differs:08114");
    EXPECT_WORDS(vk, "as a UNIFORM_BUFFER", "holds a SAMPLED_IMAGE");
    WRITE(vk, scene.set, UNIFORM_BUFFER, .buffer = make_buffer(vk, 16));
    EXPECT_DRAW(&scene, NULL, "");
    WRITE(vk, scene.set, STORAGE_BUFFER, .buffer = make_buffer(vk, 16));
    EXPECT_MESSAGES(vk, "update-type-differs:04611");
}

#define THREE_TINTS                                                                                          \
    SHOWS("layout(binding = 0) uniform A { vec4 tint; } a[2]; layout(binding = 2) uniform B { vec4 tint; } " \
          "b;",                                                                                              \
          "a[1].tint + b.tint")
#define THREE_BINDINGS                                                                                       \
    FRAGMENT_BINDING(0, UNIFORM_BUFFER, 2), FRAGMENT_BINDING(1, UNIFORM_BUFFER, 0),                          \
        FRAGMENT_BINDING(2, UNIFORM_BUFFER, 1)

static void write_buffers(Context *vk, VkDescriptorSet set, uint32_t binding, uint32_t element,
                          uint32_t count) {
    VkDescriptorBufferInfo buffer = {make_buffer(vk, 16), 0, 16},
                           buffers[] = {buffer, buffer, buffer, buffer};
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL,    set,     binding, element, count,
        VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,      GARBAGE, buffers, GARBAGE};
    vkUpdateDescriptorSets(vk->device, 1, &write, EMPTY_LIST);
}

CASE(draw_updates, writes, "") {
    Scene scene = SCENE(vk, THREE_TINTS, THREE_BINDINGS);
    write_buffers(vk, scene.set, 0, 0, 1);
    write_buffers(vk, scene.set, 2, 0, 1);
    draw_scene(&scene, NULL);
    EXPECT_MESSAGES(vk, "descriptor-not-written");
    EXPECT_WORDS(vk, "element 1 of `a`");
    scene.set = make_set(vk, scene.set_layout);
    write_buffers(vk, scene.set, 0, 0, 3);
    EXPECT_DRAW(&scene, NULL, "");
    write_buffers(vk, scene.set, 0, 1, 3);
    EXPECT_MESSAGES(vk, "update-past-binding:00321");
    write_buffers(vk, scene.set, 1, 0, 1);
    EXPECT_MESSAGES(vk, "update-binding-missing:00316");
    write_buffers(vk, scene.set, 3, 0, 1);
    EXPECT_MESSAGES(vk, "update-binding-missing:00315");
    EXPECT_WORDS(vk, "0 (UNIFORM_BUFFER), 2 (UNIFORM_BUFFER)");
    write_buffers(vk, make_set(vk, make_set_layout(vk, 0, EMPTY_LIST)), 0, 0, 1);
    EXPECT_MESSAGES(vk, "update-binding-missing:10009");
    WRITE(vk, scene.set, STORAGE_BUFFER, .buffer = make_buffer(vk, 16));
    EXPECT_MESSAGES(vk, "update-type-differs:00319");
}

static void copy(Context *vk, VkDescriptorSet from, uint32_t source, VkDescriptorSet to, uint32_t target,
                 uint32_t count) {
    VkCopyDescriptorSet info = {
        VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, from, source, 0, to, target, 0, count};
    vkUpdateDescriptorSets(vk->device, EMPTY_LIST, 1, &info);
}

CASE(draw_updates, copies, "") {
    Scene scene = SCENE(vk, THREE_TINTS, THREE_BINDINGS);
    VkDescriptorSet source = make_set(vk, scene.set_layout);
    write_buffers(vk, source, 0, 0, 2);
    copy(vk, source, 0, scene.set, 0, 3);
    EXPECT_DRAW(&scene, NULL, "descriptor-not-written");
    copy(vk, source, 0, scene.set, 2, 1);
    EXPECT_DRAW(&scene, NULL, "");
    copy(vk, make_set(vk, scene.set_layout), 5, scene.set, 0, 1);
    EXPECT_MESSAGES(vk, "update-binding-missing:00345");
    copy(vk, source, 0, scene.set, 5, 1);
    EXPECT_MESSAGES(vk, "update-binding-missing:00347");
    copy(vk, make_set(vk, scene.set_layout), 2, scene.set, 0, 2);
    EXPECT_MESSAGES(vk, "update-past-binding:00346");
    copy(vk, source, 0, scene.set, 2, 2);
    EXPECT_MESSAGES(vk, "update-past-binding:00348");
    copy(vk, source, 0, make_set(vk, SET_LAYOUT(vk, FRAGMENT_BINDING(0, STORAGE_BUFFER, 1))), 0, 1);
    EXPECT_MESSAGES(vk, "update-type-differs:02632");
}

CASE(draw_updates, templates, "") {
    Scene scene = SCENE(vk, THREE_TINTS, THREE_BINDINGS);
    struct Entry {
        uint64_t padding;
        VkDescriptorBufferInfo info;
    } entry = {0, {make_buffer(vk, 16), 0, 16}}, entries[] = {entry, entry, entry};
    VkDescriptorUpdateTemplateEntry row = {
        0, 0, 2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, offsetof(struct Entry, info), sizeof entry};
    VkDescriptorUpdateTemplateCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
                                                 NULL,
                                                 0,
                                                 1,
                                                 &row,
                                                 .descriptorSetLayout = scene.set_layout,
                                                 .pipelineBindPoint = (VkPipelineBindPoint)77};
    vkUpdateDescriptorSetWithTemplate(vk->device, scene.set, create_template(vk, &info), entries);
    EXPECT_DRAW(&scene, NULL, "descriptor-not-written");
    EXPECT_WORDS(vk, "`b`");
    row = (VkDescriptorUpdateTemplateEntry){
        2, 0, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, offsetof(struct Entry, info), 0};
    vkUpdateDescriptorSetWithTemplate(vk->device, scene.set, create_template(vk, &info), entries);
    EXPECT_DRAW(&scene, NULL, "");
}
