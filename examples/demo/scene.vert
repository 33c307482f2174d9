#version 450

layout(set = 0, binding = 0) uniform Camera {
    mat4 viewProjection;
} camera;

layout(location = 0) out vec3 albedo;
layout(location = 2) out float fogDepth;

const vec3 corners[] = {vec3(-1, 1, 0), vec3(1, 1, 0), vec3(0, -1, 1)};

void main() {
    gl_Position = camera.viewProjection * vec4(corners[gl_VertexIndex], 1);
    albedo = vec3(1);
    fogDepth = gl_Position.z;
}
