#include "tests/shader_val/bugs/bug_rows.h"

#define RACE "shared-memory-race"
#define ROW(body) COMPUTE("shared float s[64]; shared uint one;", body)
#define TILE(body)                                                                                           \
    SIZED_COMPUTE("local_size_x = 8, local_size_y = 8", "shared float s[8][8];",                             \
                  "uvec2 at = gl_LocalInvocationID.xy;" body)
#define FILL "s[id] = data[gid];"
#define HLSL(body)                                                                                           \
    "hlsl.comp", "RWStructuredBuffer<float> data; groupshared float s[64];"                                  \
                 "[numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex, uint3 gid : "                    \
                 "SV_DispatchThreadID) { s[id] = data[gid.x];" body "}"

static const BugRow rows[] = {
    {"next_slot", RACE, "`s`", ROW(FILL "data[gid] = s[(id + 1) % 64];")},
    {"previous_slot", RACE, "`s`", ROW(FILL "if (id > 0) data[gid] = s[id - 1];")},
    {"clamped_neighbours", RACE, "`s`", ROW(FILL "data[gid] = s[max(int(id) - 1, 0)] + s[min(id + 1, 63)];")},
    {"butterfly", RACE, "`s`", ROW(FILL "data[gid] = s[id ^ 16];")},
    {"by_the_global_id", RACE, "`s`", ROW("s[gid % 64] = data[gid]; data[gid] = s[(gid + 2) & 63];")},
    {"from_an_unknown_base", RACE, "`t`",
     COMPUTE("shared float t[256];", "t[n + id] = data[gid]; data[gid] = t[n + id + 1];")},
    {"behind_an_early_return", RACE, "`s`", ROW("if (gid >= n) return;" FILL "data[gid] = s[63 - id];")},
    {"behind_two_bounds_tests", RACE, "`s`",
     ROW("if (gid < n)" FILL "if (gid + 1 < n) data[gid] = s[63 - id];")},
    {"read_under_a_test_of_data", RACE, "`s`", ROW(FILL "if (keys[gid] > 0) data[gid] = s[63 - id];")},
    {"in_one_mode", RACE, "`s`", ROW(FILL "if (mode == 1) data[gid] = s[63 - id]; else barrier();")},
    {"memory_barriers_only", RACE, "`s`",
     ROW(FILL "groupMemoryBarrier(); memoryBarrierShared(); data[gid] = s[63 - id];")},
    {"store_after_a_read", RACE, "`s`",
     ROW(FILL "barrier(); float x = s[63 - id]; s[id] = x; barrier(); data[gid] = s[0];")},
    {"in_callees", RACE, "`s`",
     COMPUTE("shared float s[64]; void put(uint i, float x) { s[i] = x; } float get(uint i) { return s[i]; }",
             "put(id, data[gid]); data[gid] = get(63 - id);")},
    {"second_call_of_a_reduction", RACE, "`s`",
     COMPUTE(
         "shared float s[64]; float sum(float x) { uint i = gl_LocalInvocationIndex; s[i] = x; barrier(); "
         "for (uint k = 32; k > 0; k /= 2) { if (i < k) s[i] += s[i + k]; barrier(); } return s[0]; }",
         "float mean = sum(data[gid]); data[gid] = sum(mean * data[gid]);")},
    {"transpose", RACE, "[1][0] of `s`", TILE("s[at.y][at.x] = data[gid]; data[gid] = s[at.x][at.y];")},
    {"row_below", RACE, "`s`",
     TILE("s[at.y][at.x] = data[gid]; if (at.y < 7) data[gid] = s[at.y + 1][at.x];")},
    {"one_row_for_all_rows", RACE, "different values",
     TILE("s[0][at.x] = data[id]; barrier(); data[gid] = s[0][0];")},
    {"tile_in_the_next_round", RACE, "`s`",
     TILE("float sum = 0; for (uint t = 0; t < n; t += 8) { s[at.y][at.x] = data[t + id]; barrier(); for "
          "(uint k = 0; k < 8; k++) sum += s[at.y][k]; } data[gid] = sum;")},
    {"tile_before_its_barrier", RACE, "`s`",
     TILE("float sum = 0; for (uint t = 0; t < 64; t++) { s[at.y][at.x] = data[t + id]; for (uint k = 0; k < "
          "8; k++) sum += s[k][at.x]; barrier(); } data[gid] = sum;")},
    {"strided_fill", RACE, "`t`",
     COMPUTE("shared float t[200];",
             "for (uint i = id; i < 200; i += 64) t[i] = data[i]; data[gid] = t[id + 1];")},
    {"strided_fill_of_unknown_length", RACE, "`t`",
     COMPUTE("shared float t[200];", "for (uint i = id; i < n; i += 64) t[i] = data[i]; data[gid] = t[0];")},
    {"value_of_the_leader", RACE, "`one`",
     ROW("if (id == 0) one = atomicAdd(keys[0], 64); data[one + id] = 1;")},
    {"value_of_the_last", RACE, "`one`", ROW("if (id == 63) one = keys[gid]; data[gid] = one;")},
    {"value_of_an_odd_leader", RACE, "`one`", ROW("if (id == 37) one = keys[gid]; data[gid] = one;")},
    {"leader_reads_all", RACE, "`s`",
     ROW(FILL "if (id == 0) { float sum = 0; for (uint i = 0; i < 64; i++) sum += s[i]; data[gid] = sum; }")},
    {"ids_to_one_slot", RACE, "different values", ROW("one = id; barrier(); keys[gid] = one;")},
    {"data_to_one_slot", RACE, "different values",
     ROW("one = keys[gid] * 3 + n; barrier(); keys[gid] = one;")},
    {"pairs_share_a_slot", RACE, "different values",
     ROW("s[id / 2] = data[gid]; barrier(); data[gid] = s[0];")},
    {"sum_without_an_atomic", RACE, "`one`",
     ROW("if (id == 0) one = 0; barrier(); one += keys[gid]; barrier(); keys[gid] = one;")},
    {"count_without_an_atomic", RACE, "`one`",
     ROW("if (id == 0) one = 0; barrier(); if (data[gid] > 0) one++; barrier(); keys[gid] = one;")},
    {"counter_cleared_too_late", RACE, "`one`", ROW("if (id == 0) one = 0; keys[atomicAdd(one, 1)] = gid;")},
    {"counter_read_too_early", RACE, "`one`",
     ROW("if (id == 0) one = 0; barrier(); atomicAdd(one, keys[gid]); if (id == 0) keys[gid] = one;")},
    {"histogram_cleared_too_late", RACE, "`bins`",
     COMPUTE("shared uint bins[64];",
             "bins[id] = 0; atomicAdd(bins[keys[gid] & 63], 1); barrier(); keys[gid] = bins[id];")},
    {"gather_before_the_barrier", RACE, "`s`", ROW(FILL "data[gid] = s[keys[gid] & 63];")},
    {"reduction_steps", RACE, "`s`",
     ROW(FILL "barrier(); for (uint k = 32; k > 0; k >>= 1) if (id < k) s[id] += s[id + k]; barrier(); "
              "data[gid] = s[0];")},
    {"reduction_tail", RACE, "`s`",
     ROW(FILL "barrier(); for (uint k = 32; k > 0; k >>= 1) { if (id < k) s[id] += s[id + k]; if (k > 4) "
              "barrier(); } barrier(); data[gid] = s[0];")},
    {"unrolled_reduction", RACE, "`s`",
     ROW(FILL "barrier(); if (id < 32) s[id] += s[id + 32]; if (id < 16) s[id] += s[id + 16]; barrier(); "
              "data[gid] = s[0];")},
    {"reduction_from_an_unknown_width", RACE, "`s`",
     ROW(FILL "barrier(); for (uint k = 1; k < n; k *= 2) if (id % (2 * k) == 0) s[id] += s[id + k]; "
              "barrier(); data[gid] = s[0];")},
    {"scan_in_place", RACE, "`s`",
     ROW(FILL "barrier(); for (uint k = 1; k < 64; k *= 2) { if (id >= k) s[id] += s[id - k]; barrier(); } "
              "data[gid] = s[id];")},
    {"totals_of_subgroups", RACE, "`s`",
     SIZED_COMPUTE("local_size_x = 256", "shared float s[64];",
                   "float x = subgroupAdd(data[gid]); if (subgroupElect()) s[gl_SubgroupID] = x; "
                   "subgroupBarrier(); data[gid] = s[0];")},
    {"member_of_a_struct", RACE, "`t`",
     COMPUTE("struct T { float a; vec2 b[64]; }; shared T t;",
             "t.b[id] = vec2(data[gid]); data[gid] = t.b[63 - id].y;")},
    {"slot_of_no_special_invocation", RACE, "[42]", ROW(FILL "data[gid] = s[42];")},
    {"reversed_bits", RACE, "`s`", ROW("s[bitfieldReverse(id) >> 26] = data[gid]; data[gid] = s[id];")},
    {"bit_fields", RACE, "`s`",
     ROW(FILL "data[gid] = s[bitfieldInsert(bitfieldExtract(id, 3, 3), id, 3, 3)];")},
    {"offsets_from_a_table", RACE, "`s`",
     ROW(FILL "const int taps[2] = {-1, 1}; for (int i = 0; i < 2; i++) data[gid] += s[abs(int(id) + "
              "taps[i]) % 64];")},
    {"scatter_before_the_barrier", RACE, "`s`", ROW("s[keys[gid]] = data[gid]; data[gid] = s[id];")},
    {"histogram_read_too_early", RACE, "`bins`",
     COMPUTE("shared uint bins[64];",
             "bins[id] = 0; barrier(); atomicAdd(bins[keys[gid] & 63], 1); keys[gid] = bins[id];")},
    {"histogram_without_an_atomic", RACE, "without an atomic",
     COMPUTE("shared uint bins[64];",
             "bins[id] = 0; barrier(); bins[keys[gid] & 63]++; barrier(); keys[gid] = bins[id];")},
    {"flag_cleared_too_late", RACE, "different values",
     ROW("if (id == 0) one = 0; if (data[gid] > 0) one = 1; barrier(); keys[gid] = one;")},
    {"flag_read_too_early", RACE, "`one`",
     ROW("if (id == 0) one = 0; barrier(); if (data[gid] > 0) one = 1; if (id == 0) keys[gid] = one;")},
    {"exchange_that_is_no_lock", RACE, "`s`", ROW(FILL "atomicExchange(one, id); data[gid] = s[id ^ 1];")},
    {"result_of_a_call_to_one_slot", RACE, "different values",
     COMPUTE("shared float one; float f(float x) { return x * x; }",
             "one = f(data[gid]); barrier(); data[gid] = one;")},
    {"read_under_the_result_of_a_call", RACE, "`s`",
     COMPUTE("shared float s[64]; float f(float x) { return x * x; }",
             FILL "if (f(data[id]) > 2) data[gid] = s[id ^ 1];")},
    {"after_a_return_on_a_count", RACE, "`s`",
     ROW("if (subgroupBallotBitCount(subgroupBallot(n > 0)) == 0) return; barrier();" FILL
         "data[gid] = s[63 - id];"),
     NULL},
    {"next_round_after_deep_loops", RACE, "`s`",
     ROW("for (uint r = 0; r < n; r++) {" FILL
         "barrier(); for (uint a = 0; a < 4; a++) for (uint b = 0; b < 4; b++) for (uint c = 0; c < 4; c++) "
         "data[gid] += s[a * 16 + b * 4 + c]; }")},
    {"table_read_in_a_strided_loop", RACE, "`s`",
     ROW(FILL "for (uint i = id; i < n; i += 64) data[i] = s[keys[i] >> id % 4 * 8 & 63];")},
    {"hlsl_neighbour", RACE, "`s`", HLSL("GroupMemoryBarrier(); data[gid.x] = s[63 - id];")},

    {"hlsl_with_a_sync", CLEAN, HLSL("GroupMemoryBarrierWithGroupSync(); data[gid.x] = s[63 - id];")},
    {"lock", CLEAN,
     ROW("for (bool is_done = false; !is_done;) if (atomicCompSwap(one, 0, 1) == 0) { s[0] += data[gid]; "
         "atomicExchange(one, 0); is_done = true; } barrier(); data[gid] = s[0];")},
    {"bucket_of_its_owner", CLEAN,
     ROW(FILL "for (uint i = 0; i < n; i++) { uint k = keys[i] & 63; if (k == id) s[k]++; } barrier(); "
              "data[gid] = s[63 - id];")},
    {"counts_in_own_columns", CLEAN,
     COMPUTE("shared uint bins[4][64];",
             "bins[keys[gid] & 3][id]++; barrier(); keys[gid] = bins[0][63 - id];")},
    {"own_slot", CLEAN, ROW(FILL "s[gl_LocalInvocationID.x] *= 2; data[gid] = s[gid % 64];")},
    {"own_slots_in_a_loop", CLEAN,
     COMPUTE("shared float t[256];", "for (uint i = 0; i < 4; i++) t[id * 4 + i] = data[i]; for (uint i = 1; "
                                     "i < 4; i++) t[id * 4] += t[id * 4 + i]; data[gid] = t[id * 4];")},
    {"own_stack", CLEAN,
     COMPUTE("shared uint stack[8][64];",
             "uint top = 0; for (uint i = 0; i < n; i++) if (keys[gid + i] > 0) stack[top++][id] = i; while "
             "(top > 0) keys[gid] += stack[--top][id];")},
    {"own_component", CLEAN,
     COMPUTE("shared vec4 t[16];", "t[id / 4][id % 4] = data[gid]; barrier(); data[gid] = t[id % 16].x;")},
    {"other_member", CLEAN,
     COMPUTE("shared vec2 t[64];",
             "t[id].x = data[gid]; barrier(); t[id].y = t[63 - id].x; barrier(); data[gid] = t[0].y;")},
    {"other_members_by_a_swizzle", CLEAN,
     COMPUTE("shared vec4 t[64];", "t[id] = vec4(data[gid]); barrier(); t[id].z = length(t[63 - id].xy); "
                                   "barrier(); data[gid] = t[0].z;")},
    {"other_half", CLEAN,
     COMPUTE("shared float t[128];",
             "t[id] = data[gid]; barrier(); t[64 + id] = t[63 - id]; barrier(); data[gid] = t[127 - id];")},
    {"same_value_from_all", CLEAN, ROW("one = keys[gl_WorkGroupID.x] + n; barrier(); keys[gid] = one;")},
    {"same_value_then_read", CLEAN, ROW("one = n; keys[gid] = one;")},
    {"flag_set_by_any", CLEAN,
     ROW("if (id == 0) one = 0; barrier(); if (data[gid] > 0) one = 1; barrier(); keys[gid] = one;")},
    {"same_value_in_a_subgroup", CLEAN,
     ROW("s[gl_SubgroupID] = subgroupAdd(data[gid]); barrier(); data[gid] = s[0];")},
    {"same_value_by_shuffles", CLEAN,
     ROW("float x = data[gid]; for (uint k = 1; k < 8; k *= 2) x += subgroupShuffleXor(x, k); s[id / 8] = x; "
         "barrier(); data[gid] = s[0];")},
    {"leader_chosen_by_data", CLEAN, ROW("if (keys[gid] == n) one = id; barrier(); keys[gid] = one;")},
    {"leader_chosen_by_a_push_constant", CLEAN, ROW("if (id == n) one = id; if (id == n) keys[gid] = one;")},
    {"slot_from_an_atomic", CLEAN,
     ROW("if (id == 0) one = 0; barrier(); s[atomicAdd(one, 1)] = data[gid]; barrier(); data[gid] = s[id];")},
    {"slot_from_data", CLEAN, ROW("s[keys[gid]] = data[gid]; barrier(); data[gid] = s[id];")},
    {"gather_from_the_other_buffer", CLEAN,
     COMPUTE("shared float t[128];", "for (uint r = 0; r < n; r++) { t[r % 2 * 64 + id] = data[r]; "
                                     "barrier(); data[gid] += t[r % 2 * 64 + keys[gid]]; }")},
    {"own_row_at_an_index_from_data", CLEAN,
     COMPUTE("shared float t[256];",
             "for (uint i = 0; i < 4; i++) t[id * 4 + i] = data[i]; data[gid] = t[id * 4 | keys[gid]];")},
    {"own_slot_from_data", CLEAN, ROW("uint at = keys[gid]; s[at] = data[gid]; data[gid] = s[at];")},
    {"atomics", CLEAN,
     ROW("if (id == 0) one = 0; barrier(); if (keys[gid] > one) atomicMax(one, keys[gid]); barrier(); "
         "keys[gid] = one;")},
    {"reduction", CLEAN,
     ROW(FILL "barrier(); for (uint k = 32; k > 0; k >>= 1) { if (id < k) s[id] += s[id + k]; barrier(); } "
              "data[gid] = s[0];")},
    {"reduction_with_the_barrier_first", CLEAN,
     ROW(FILL "for (uint k = 32; k > 0; k >>= 1) { barrier(); if (id < k) s[id] += s[id + k]; } if (id == 0) "
              "data[gid] = s[0];")},
    {"reduction_of_unknown_width", CLEAN,
     ROW(FILL "barrier(); for (uint k = n / 2; k > 0; k >>= 1) { if (id < k) s[id] += s[id + k]; barrier(); "
              "} data[gid] = s[0];")},
    {"half_of_unknown_width", CLEAN,
     ROW(FILL "barrier(); if (id < n) s[id] += s[id + 16]; barrier(); data[gid] = s[0];")},
    {"scan", CLEAN,
     ROW(FILL "barrier(); for (uint k = 1; k < 64; k *= 2) { float x = id >= k ? s[id - k] : 0; barrier(); "
              "s[id] += x; barrier(); } data[gid] = s[id];")},
    {"bitonic_sort", CLEAN,
     ROW(FILL "barrier(); for (uint k = 2; k <= 64; k *= 2) for (uint j = k / 2; j > 0; j /= 2) { uint o = "
              "id ^ j; if (o > id && (s[id] > s[o]) == ((id & k) == 0)) { float x = s[id]; s[id] = s[o]; "
              "s[o] = x; } barrier(); } data[gid] = s[id];")},
    {"buffers_that_are_swapped", CLEAN,
     COMPUTE("shared float t[2][64];",
             "uint from = 0; t[0][id] = data[gid]; barrier(); for (uint r = 0; r < 41; r++) { t[1 - "
             "from][id] = t[from][63 - id]; from = 1 - from; barrier(); } data[gid] = t[from][0];")},
    {"buffers_by_parity", CLEAN,
     COMPUTE("shared float t[128];",
             "for (uint r = 0; r < 41; r++) { t[r % 2 * 64 + id] = data[r]; barrier(); data[gid] += t[r % 2 "
             "* 64 + 63 - id]; } t[64 + id] = 0; barrier(); data[gid] += t[64];")},
    {"filled_in_the_first_round", CLEAN,
     ROW("for (uint r = 0; r < n; r++) { if (r == 0)" FILL "barrier(); data[gid] += s[63 - id]; }")},
    {"loop_left_after_its_barrier", CLEAN,
     ROW(FILL "for (uint r = 0;; r++) { barrier(); if (r >= n) break; data[gid] += s[63 - id]; }" FILL
              "barrier(); data[gid] = s[0];")},
    {"store_after_a_loop_of_reads", CLEAN,
     ROW(FILL "barrier(); for (uint r = 0; r < n; r++) { data[gid] += s[63 - id]; barrier(); }" FILL
              "barrier(); data[gid] = s[0];")},
    {"barrier_except_after_the_last_round", CLEAN,
     ROW("for (uint r = 0; r < n; r++) {" FILL
         "barrier(); data[gid] += s[63 - id]; if (r + 1 < n) barrier(); }")},
    {"two_modes", CLEAN,
     ROW(FILL "barrier(); if (mode == 0) s[id] = 0; if (mode == 1) data[gid] = s[63 - id];")},
    {"store_on_the_way_out", CLEAN,
     ROW(FILL "barrier(); if (mode > 0) { if (n == 0) { s[id] = 0; return; } } data[gid] = s[63 - id];")},
    {"barrier_in_the_same_mode", CLEAN,
     ROW("if (mode == 1)" FILL "if (mode == 1) barrier(); if (mode == 1) data[gid] = s[63 - id];")},
    {"within_a_subgroup", CLEAN, ROW(FILL "subgroupBarrier(); data[gid] = s[id ^ 1];")},
    {"halo", CLEAN,
     COMPUTE("shared float t[68];", "t[id + 2] = data[gid]; if (id < 2) { t[id] = data[gid - 2]; t[id + 66] "
                                    "= data[gid + 64]; } barrier(); data[gid] = t[id] + t[id + 4];")},
    {"one_invocation", CLEAN,
     SIZED_COMPUTE("local_size_x = 1", "shared uint one;", "one = gid; keys[gid] = one;")},
    {"turned_off_by_specialization", CLEAN,
     COMPUTE("layout(constant_id = 0) const bool BLUR = false; shared float s[64];",
             FILL "if (BLUR) data[gid] = s[63 - id];")},
};

BUG_ROWS(races, rows)

TEST(races, helps_in_the_source_language) {
    const char *shader[] = {HLSL("data[gid.x] = s[63 - id];")};
    const Findings *findings =
        module_findings(compile_glsl("comp", shader[1], (GlslOptions){.is_hlsl = true}));
    REQUIRE(EXPECT_FINDINGS(findings, RACE));
    CHECK_CONTAINS(findings->list.items[0]->help, "GroupMemoryBarrierWithGroupSync()");
}

TEST(races, shows_both_accesses) {
    const Findings *findings = module_findings(
        compile_glsl(ROW(FILL "\ndata[gid] = s[63 - id];"), (GlslOptions){.debug = DEBUG_LINES}));
    REQUIRE(EXPECT_FINDINGS(findings, RACE));
    CHECK_TEXT(findings->list.items[0]->message,
               "invocation 63 stores element [63] of `s` and invocation 0 reads it, with no barrier between");
    CHECK_CONTAINS(findings->list.items[0]->detail, FILL);
    CHECK_CONTAINS(findings->list.items[0]->detail, "data[gid] = s[63 - id];");
}
