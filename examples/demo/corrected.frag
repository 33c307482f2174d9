#version 450

layout(set = 0, binding = 1) uniform Fog {
    vec3 color;
    float density;
} fog;

layout(push_constant) uniform Tone {
    float exposure;
} tone;

layout(location = 0) in vec3 albedo;
layout(location = 2) in float fogDepth;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tone.exposure * mix(albedo, fog.color, fog.density * fogDepth), 1);
}
