#version 460

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 colour;

void main() {
    colour = mix(vec4(0.1, 0.3, 0.8, 1), vec4(1), place.y);
}
