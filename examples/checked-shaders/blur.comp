#version 460

layout(local_size_x = 64) in;
layout(binding = 0) buffer Row { float texels[]; };
shared float tile[64];

void main() {
    uint lane = gl_LocalInvocationIndex, at = gl_GlobalInvocationID.x;
    if (at >= texels.length()) return;
    tile[lane] = texels[at];
    barrier();
    texels[at] = (tile[lane] + tile[lane ^ 1]) / 2;
}
