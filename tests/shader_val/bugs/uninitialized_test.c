#include "tests/shader_val/bugs/bug_rows.h"

#define READ "uninitialized-read"
#define SOME "uninitialized-on-some-path"

static const BugRow rows[] = {
    {"plain_read", READ, "`gain`", FRAGMENT("", "float gain; color = vec4(uv, 0, 1) * gain;")},
    {"accumulator", READ, "`sum`",
     FRAGMENT("", "vec4 sum; for (int i = 0; i < 4; i++) sum += lights[i]; color = sum;")},
    {"accumulator_of_unknown_length", READ, "`sum`",
     FRAGMENT("", "vec4 sum; for (int i = 0; i < n; i++) sum += lights[i]; color = sum;")},
    {"accumulator_of_a_long_loop", READ, "`sum`",
     FRAGMENT("", "float sum; for (int i = 0; i < 500; i++) sum += sin(uv.x * i); color = vec4(sum);")},
    {"accumulator_in_nested_loops", READ, "`shadow`",
     FRAGMENT("", "float shadow; for (int x = -1; x <= 1; x++) for (int y = -1; y <= 1; y++) shadow += "
                  "texture(scene, uv + vec2(x, y)).r; color = vec4(shadow / 9);")},
    {"accumulator_with_a_float_counter", READ, "`sum`",
     FRAGMENT("",
              "vec4 sum; for (float t = 0; t < 1; t += 0.1) sum += texture(scene, uv * t); color = sum;")},
    {"accumulator_behind_a_continue", READ, "`sum`",
     FRAGMENT("", "vec4 sum; for (int i = 0; i < n; i++) { if (lights[i].w == 0) continue; sum += lights[i]; "
                  "} color = sum;")},
    {"accumulator_used_in_a_branch", READ, "`sum`",
     FRAGMENT("", "vec4 sum; for (int i = 0; i < n; i++) sum += lights[i]; color = vec4(0); if (n > 0) color "
                  "= sum / n;")},
    {"accumulator_declared_in_a_loop", READ, "`row`",
     FRAGMENT("", "color = vec4(0); for (int i = 0; i < n; i++) { float row; for (int j = 0; j < 4; j++) row "
                  "+= lights[j][i]; color.x += row; }")},
    {"array_of_accumulators", READ, "`sums`",
     COMPUTE("", "float sums[4]; for (uint k = 0; k < n; k++) for (uint i = 0; i < 4; i++) sums[i] += data[k "
                 "+ i]; for (uint i = 0; i < 4; i++) data[gid + i] = sums[i];")},
    {"large_array_of_accumulators", READ, "`bins`",
     COMPUTE("", "uint bins[64]; for (uint k = 0; k < n; k++) bins[keys[k] & 63]++; keys[gid] = bins[id];")},
    {"counter_as_an_index", READ, "`count`",
     COMPUTE("", "uint count; for (uint i = 0; i < n; i++) if (data[i] > 0) keys[count++] = i;")},
    {"loop_counter", READ, "`i`",
     FRAGMENT("", "color = vec4(0); for (int i; i < n; i++) color += lights[i];")},
    {"running_minimum", READ, "`nearest`",
     FRAGMENT("", "float nearest; int best = 0; for (int i = 0; i < n; i++) if (lights[i].z < nearest) { "
                  "nearest = lights[i].z; best = i; } color = lights[best];")},
    {"flag", READ, "`is_hit`",
     FRAGMENT("", "bool is_hit; while (!is_hit) is_hit = texture(scene, uv).r > 0; color = vec4(1);"), ""},
    {"mask_of_flags", READ, "`mask`",
     COMPUTE("",
             "uint mask; for (uint i = 0; i < 8; i++) if (data[i] > 0) mask |= 1u << i; keys[gid] = mask;")},
    {"component", READ, "`c.w`", FRAGMENT("", "vec4 c; c.rgb = vec3(uv, 1); color = c;")},
    {"component_in_a_product", READ, "`p.z`",
     FRAGMENT("", "vec3 p; p.xy = uv; color = vec4(dot(p, lights[0].xyz));")},
    {"member", READ, "`m.roughness`",
     FRAGMENT("struct Material { vec3 albedo; float roughness; }; vec3 shade(Material s) { return s.albedo * "
              "s.roughness; }",
              "Material m; m.albedo = vec3(uv, 0); color = vec4(shade(m), 1);")},
    {"member_of_a_result", READ, "`hit.t`",
     FRAGMENT("struct Hit { vec2 at; float t; }; Hit trace() { Hit hit; hit.at = uv; return hit; }",
              "Hit h = trace(); color = vec4(h.at * h.t, 0, 1);")},
    {"element", READ, "`w[2]`",
     FRAGMENT("", "float w[3]; w[0] = uv.x; w[1] = uv.y; color = vec4(w[0] + w[1] + w[2]);")},
    {"element_that_a_loop_stops_short_of", READ, "`w`",
     FRAGMENT("", "float w[4]; for (int i = 0; i < 3; i++) w[i] = uv.x * i; color = vec4(w[3] * 2);")},
    {"column", READ, "`basis[2]",
     FRAGMENT("", "mat3 basis; basis[0] = lights[0].xyz; basis[1] = lights[1].xyz; color = vec4(basis * "
                  "vec3(uv, 1), 1);")},
    {"private_variable", READ, "`seed`",
     FRAGMENT("uint seed; float next() { seed = seed * 1664525 + 1; return float(seed); }",
              "color = vec4(next(), next(), 0, 1);")},
    {"output", READ, "`color`", FRAGMENT("", "for (int i = 0; i < n; i++) color += lights[i];")},
    {"output_component", READ, "`color.w`", FRAGMENT("", "color.rgb = vec3(uv, 0); color.rgb *= color.a;")},
    {"out_parameter", READ, "`light`",
     FRAGMENT("void fade(out vec3 light) { light *= uv.x; }",
              "vec3 lit = vec3(1); fade(lit); color = vec4(lit, 1);")},
    {"out_parameter_never_stored", READ, "`normal`",
     FRAGMENT("void fetch(out vec3 a, out vec3 b) { a = vec3(uv, 0); }",
              "vec3 albedo, normal = vec3(1); fetch(albedo, normal); color = vec4(albedo * normal, 1);")},
    {"inout_argument", READ, "`total`",
     FRAGMENT("void add(inout vec4 to, int i) { to += lights[i]; }",
              "vec4 total; add(total, 0); add(total, 1); color = total;")},
    {"texture_coordinate", READ, "`st`", FRAGMENT("", "vec2 st; color = texture(scene, st);")},
    {"image_store", READ, "`texel`",
     COMPUTE("layout(binding = 2, rgba8) uniform image2D target;",
             "vec4 texel; texel += data[gid]; imageStore(target, ivec2(gid), texel);")},
    {"atomic_operand", READ, "`found`",
     COMPUTE("", "uint found; if (data[gid] > 0) found++; atomicAdd(keys[0], found);")},
    {"through_shared_memory", READ, "`partial`",
     COMPUTE("shared float s[64];", "float partial; for (uint i = id; i < n; i += 64) partial += data[i]; "
                                    "s[id] = partial; barrier(); data[gid] = s[63 - id];")},
    {"through_a_subgroup_sum", READ, "`partial`",
     COMPUTE("", "float partial; for (uint i = id; i < n; i += 64) partial += data[i]; data[gid] = "
                 "subgroupAdd(partial);")},
    {"in_one_branch", READ, "`fog`",
     FRAGMENT("", "float fog; color = vec4(1); if (mode == 1) color *= fog;")},
    {"stored_in_the_other_branch", READ, "`fog`",
     FRAGMENT("", "float fog; color = vec4(1); if (mode == 1) fog = uv.x; else color *= fog;")},
    {"stored_later", READ, "`depth`", FRAGMENT("", "float depth; color = vec4(depth * 2); depth = uv.x;")},
    {"position", READ, "`p.w`", "vert",
     "layout(location = 0) in vec3 at; void main() { vec4 p; p.xyz = at; gl_Position = p; }"},
    {"varying_from_nothing", READ, "`n`", "vert",
     "layout(location = 0) out vec3 normal; void main() { vec3 n; normal = n; gl_Position = vec4(1); }", ""},
    {"branch_that_specialization_turns_on", READ, "`fog`",
     FRAGMENT("layout(constant_id = 0) const bool FOG = true;",
              "float fog; color = vec4(1); if (FOG) color *= fog;")},
    {"store_that_specialization_turns_off", READ, "`fog`",
     FRAGMENT("layout(constant_id = 0) const bool FOG = false;",
              "float fog; if (FOG) fog = uv.x; color = vec4(uv, 0, 1) * fog;")},
    {"hlsl_accumulator", READ, "`sum`", "hlsl.frag",
     "cbuffer C { float4 lights[8]; int n; }; float4 main(float2 uv : TEXCOORD0) : SV_Target { float4 sum; "
     "for (int i = 0; i < n; i++) sum += lights[i] * uv.x; return sum; }"},
    {"hlsl_member", READ, "`o`", "hlsl.vert",
     "struct V { float4 pos : SV_Position; float2 uv : TEXCOORD0; }; V main(float2 at : POSITION) { V o; "
     "o.uv = at + o.pos.x; o.pos = 1; return o; }"},

    {"last_arm_of_a_chain", READ, "`c`",
     FRAGMENT("", "vec4 c; if (mode == 0) c = vec4(1); else if (mode == 1) c = lights[0]; else c += "
                  "lights[1]; color = c;")},
    {"branch_within_the_other_arm", READ, "`k`",
     FRAGMENT("", "float k; color = vec4(0); if (mode == 1) { k = uv.x; color *= k; } else if (uv.y > 0) "
                  "color = vec4(k * 2);")},
    {"chain_of_constant_conditions", READ, "`k`",
     FRAGMENT("", "int kind = 2; float k; if (kind == 0) k = uv.x; else if (kind == 1) k = uv.y; color = "
                  "lights[0] * k;")},
    {"loop_that_steps_over_elements", READ, "`w`",
     FRAGMENT("", "float w[4]; for (int i = 0; i < 4; i += 2) w[i] = uv.x * i; color = vec4(w[1] * 2);")},
    {"loop_that_skips_an_element", READ, "`w`",
     FRAGMENT(
         "", "float w[4]; for (int i = 0; i < 4; i++) if (i != 2) w[i] = uv.x * i; color = vec4(w[2] * 2);")},
    {"loop_that_is_left_early", READ, "`w`",
     FRAGMENT("", "float w[4]; for (int i = 0; i < 4; i++) { w[i] = uv.x * i; if (i == 2) break; } color = "
                  "vec4(w[3] * 2);")},
    {"away_from_the_first_workgroup", READ, "`sum`",
     COMPUTE("", "if (gl_WorkGroupID.y < 2) return; float sum; for (int i = 0; i < 4; i++) sum += data[gid + "
                 "i]; data[gid] = sum;")},
    {"count_of_mesh_tasks", READ, "`count`", "task",
     "#extension GL_EXT_mesh_shader : require\nlayout(binding = 0) buffer B { uint seen[]; }; void main() { "
     "uint count; for (int i = 0; i < 8; i++) count += seen[i]; EmitMeshTasksEXT(count, 1, 1); }"},

    {"whole_packed_word", READ, "`pair.y`",
     COMPUTE("", "vec2 pair; pair.x = data[gid]; keys[gid] = packHalf2x16(pair);")},

    {"one_side_of_a_branch", SOME, "`gloss`",
     FRAGMENT("", "float gloss; if (uv.x > 0) gloss = uv.y; color = vec4(uv, 0, 1) * gloss;")},
    {"one_side_in_a_callee", SOME, "`t`",
     FRAGMENT("void clip(out float x) { if (uv.x < 0) return; x = uv.y; }",
              "float t; clip(t); color = vec4(t * 2);")},

    {"stored_for_the_only_workgroup", CLEAN,
     COMPUTE("", "float x; if (gl_WorkGroupID.x == 0) x = data[id]; data[id] = x * 2;")},
    {"half_of_a_packed_word", CLEAN,
     COMPUTE("", "vec2 pair; pair.x = data[gid]; keys[gid] = packHalf2x16(pair) & 0xffff;")},
    {"both_sides", CLEAN, FRAGMENT("", "float x; if (uv.x > 0) x = 1; else x = uv.y; color = vec4(x);")},
    {"same_condition_twice", CLEAN,
     FRAGMENT("", "float x; if (mode > 0) x = uv.x; color = vec4(1); if (mode > 0) color *= x;")},
    {"opposite_conditions", CLEAN,
     FRAGMENT("", "float x; if (mode > 0) x = uv.x; if (mode <= 0) x = uv.y; color = vec4(x * 2);")},
    {"chain_with_no_last_else", CLEAN,
     FRAGMENT("", "float x; if (mode == 0) x = uv.x; else if (mode == 1) x = uv.y; color = vec4(x * 2);")},
    {"switch_with_no_default", CLEAN,
     FRAGMENT("", "float x; switch (mode) { case 0: x = uv.x; break; case 1: x = uv.y; break; } color = "
                  "vec4(x * 2);")},
    {"other_side_discards", CLEAN,
     FRAGMENT("", "float x; if (uv.x > 0) x = uv.y; if (uv.x <= 0) discard; color = vec4(x * 2);")},
    {"other_side_returns", CLEAN,
     FRAGMENT("", "float x; color = vec4(0); if (uv.x > 0) x = uv.y; else return; color = vec4(x * 2);")},
    {"chosen_by_the_same_condition", CLEAN,
     FRAGMENT("", "float x; bool has = uv.x > 0; if (has) x = uv.y; color = vec4(mix(0.0, x * 2, has));")},
    {"result_says_whether_it_is_stored", CLEAN,
     FRAGMENT("bool hit(out float t) { if (uv.x < 0) return false; t = uv.y; return true; }",
              "float t; color = vec4(0); if (hit(t) && t < 4) color = vec4(t * 2);")},
    {"loop_that_may_not_run", CLEAN,
     FRAGMENT("", "vec4 last; for (int i = 0; i < n; i++) last = lights[i]; color = last * 2;")},
    {"search_with_a_flag", CLEAN,
     FRAGMENT("", "vec4 it; bool is_found = false; for (int i = 0; i < n; i++) if (lights[i].w > 0) { it = "
                  "lights[i]; is_found = true; break; } color = is_found ? it * 2 : vec4(0);")},
    {"previous_round", CLEAN,
     FRAGMENT("", "vec4 before; color = vec4(0); for (int i = 0; i < n; i++) { if (i > 0) color += lights[i] "
                  "- before; before = lights[i]; }")},
    {"first_round_sets_it", CLEAN,
     FRAGMENT("", "float least; for (int i = 0; i < n; i++) if (i == 0 || lights[i].z < least) least = "
                  "lights[i].z; color = vec4(least * 2);")},
    {"first_round_selects_it", CLEAN,
     FRAGMENT("", "vec4 sum; for (int i = mode; i < n; i++) sum = mix(sum + lights[i], lights[i], bvec4(i == "
                  "mode)); color = sum;")},
    {"data_says_when_to_start", CLEAN,
     COMPUTE("", "float sum; for (uint i = 0; i < n; i++) { if (keys[i] == 0) sum = 0; sum += data[i]; "
                 "data[i] = sum; }")},
    {"interpreter_loop", CLEAN,
     COMPUTE("", "float top; for (uint i = 0; i < n; i++) switch (keys[i]) { case 0: top = data[i]; break; "
                 "case 1: data[i] = top * 2; }")},
    {"array_filled_by_a_loop", CLEAN,
     FRAGMENT("", "float w[9]; for (int i = 0; i < 9; i++) w[i] = uv.x * i; color = vec4(w[8] * w[mode]);")},
    {"large_array_filled_by_a_loop", CLEAN,
     FRAGMENT("", "float w[100]; for (int i = 0; i < 100; i++) w[i] = uv.x * i; color = vec4(w[57] * 2);")},
    {"matrix_filled_by_loops", CLEAN,
     FRAGMENT("", "mat4 t; for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) t[i][j] = lights[j][i]; "
                  "color = t * lights[5];")},
    {"stack", CLEAN,
     COMPUTE("", "uint stack[8]; uint top = 0; stack[top++] = 0; while (top > 0) { uint at = stack[--top]; "
                 "if (keys[at] != 0) stack[top++] = keys[at]; }")},
    {"unused_component", CLEAN,
     FRAGMENT("", "vec4 c; c.rgb = vec3(uv, 1); c = c * 2 + 1; color = vec4(c.rgb, 1);")},
    {"unused_member", CLEAN,
     FRAGMENT("struct S { vec4 a, b; }; vec4 first(S s) { return s.a; }",
              "S s; s.a = lights[0]; S t = s; color = first(t);")},
    {"unused_result", CLEAN,
     FRAGMENT("", "float count; for (int i = 0; i < n; i++) count += 1; color = vec4(1);")},
    {"output_mended_later", CLEAN, FRAGMENT("", "vec4 c; c.rgb = vec3(uv, 1); color = c; color.a = 1;")},
    {"output_stored_first", CLEAN,
     FRAGMENT("void tint() { color *= lights[0]; }", "color = vec4(1); tint();")},
    {"private_stored_by_a_callee", CLEAN,
     FRAGMENT("vec4 g; void set() { g = lights[0]; } vec4 get() { return g * 2; }", "set(); color = get();")},
    {"inout_only_stored", CLEAN,
     FRAGMENT("void set(inout vec4 v) { v = lights[0]; }", "vec4 v; set(v); color = v * 2;")},
    {"stored_by_an_extended_instruction", CLEAN,
     FRAGMENT("", "float whole; int exponent; float x = modf(uv.x, whole) + frexp(uv.y, exponent); color = "
                  "vec4(x, whole, exponent, 1);")},
    {"packed_field_by_field", CLEAN,
     COMPUTE("", "uint word; word = bitfieldInsert(word, n, 0, 16); word = bitfieldInsert(word, mode, 16, "
                 "16); keys[gid] = word;")},
    {"broadcast_from_the_leader", CLEAN,
     COMPUTE("", "uint first; if (subgroupElect()) first = atomicAdd(keys[0], 32); "
                 "keys[subgroupBroadcastFirst(first) + id] = 1;")},
    {"same_invocations_twice", CLEAN,
     COMPUTE("", "float x; if (id < 16) x = data[gid]; float y = x * 2; if (id < 8) data[gid] = y;")},
    {"unused_slots_of_shared_memory", CLEAN,
     COMPUTE("shared float s[64];",
             "float x; if (gid < n) x = data[gid]; s[id] = x; barrier(); data[gid] = s[0];")},
    {"padding", CLEAN,
     COMPUTE("struct Item { vec3 at; float padding; }; layout(binding = 2) buffer I { Item items[]; };",
             "Item item; item.at = vec3(n); items[gid] = item;")},
    {"branch_that_specialization_turns_off", CLEAN,
     FRAGMENT("layout(constant_id = 0) const int TAPS = 0;",
              "float fog; color = vec4(1); if (TAPS > 2) color *= fog;")},
    {"branch_on_a_specialized_float", CLEAN,
     FRAGMENT("layout(constant_id = 0) const float FOG = 0;",
              "float fog; color = vec4(1); if (FOG > 0) color *= fog;")},
    {"hlsl_varying_left_out", CLEAN, "hlsl.vert",
     "struct V { float4 pos : SV_Position; float2 uv : TEXCOORD0; float3 spare : TEXCOORD1; }; V main(float2 "
     "at : POSITION) { V o; o.pos = 1; o.uv = at; return o; }"},
};

BUG_ROWS(uninitialized, rows)

TEST(uninitialized, shows_the_read_and_the_use) {
    const Findings *findings = module_findings(
        compile_glsl(FRAGMENT("", "float gain;\nfloat twice = gain * 2;\ncolor = vec4(twice);"),
                     (GlslOptions){.debug = DEBUG_LINES}));
    REQUIRE(EXPECT_FINDINGS(findings, READ));
    CHECK_TEXT(findings->list.items[0]->source.text, "float twice = gain * 2;");
    CHECK_CONTAINS(findings->list.items[0]->detail, "the undefined value reaches output `color`");
    CHECK_CONTAINS(findings->list.items[0]->detail, "color = vec4(twice);");
}

TEST(uninitialized, is_found_in_large_code) {
    static const char *const rows_of_ends[][2] = {
        {READ, "vec4 sum; for (int i = 0; i < n; i++) sum += lights[i]; color *= sum;"},
        {READ, "vec4 c; if (mode == 0) c = vec4(1); else if (mode == 1) c = lights[0]; else c += lights[1]; "
               "color *= c;"},
        {SOME, "float gloss; if (uv.x > 0) gloss = texture(scene, uv).x; color *= gloss;"},
        {"", "float gloss; if (uv.x > 0) gloss = texture(scene, uv).x; color += 1; if (uv.x > 0) color *= "
             "texture(scene, uv * gloss);"},
    };
    for (size_t row = 0; row < COUNT_OF(rows_of_ends); row++) {
        const char *shader[] = {FRAGMENT("void work();", "work(); END")};
        Text source = {.arena = test_arena()};
        text_printf(&source, "#define END %s\n%s void work() { color = vec4(0);", rows_of_ends[row][1],
                    shader[1]);
        for (uint32_t i = 0; i < 600; i++)
            text_append(&source, "color = sin(color.yzwx) * 3 + texture(scene, color.xy);");
        text_append(&source, "}");
        for (int is_optimized = 0; is_optimized < 2; is_optimized++)
            EXPECT_FINDINGS(module_findings(compile_glsl(shader[0], text_string(&source),
                                                         (GlslOptions){.is_optimized = is_optimized})),
                            rows_of_ends[row][0]);
    }
}

TEST(uninitialized, says_when_calls_are_too_tangled) {
    Text source = {.arena = test_arena()};
    text_append(&source, "layout(location = 0) out float color; void f0(inout float x) { x += 1; }");
    for (uint32_t i = 1; i <= 20; i++)
        text_printf(&source, "void f%u(inout float x) { f%u(x); f%u(x); }", i, i - 1, i - 1);
    text_append(&source, "void main() { float x; f20(x); color = x; }");
    EXPECT_FINDINGS(module_findings(compile_glsl("frag", text_string(&source), (GlslOptions){0})),
                    "bug-search-incomplete");
}
