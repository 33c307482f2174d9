// A pair of bars for each race. Each pair has its own scale, on which the slower one fills the width.
#include "bench/results.h"

enum { WIDTH = 760, MARGIN = 16, BAR_LEFT = 124, BAR_LENGTH = 540, BAR_HEIGHT = 16, LINE = 20, PAIR = 76 };

static void draw_bar(Text *svg, int top, const char *name, const char *colour, double share,
                     const char *label) {
    double length = MAX(share * BAR_LENGTH, 1);
    int baseline = top + BAR_HEIGHT - 3;
    text_printf(svg, "<text x='%d' y='%d'>%s</text>\n", MARGIN, baseline, name);
    text_printf(svg, "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>\n", BAR_LEFT, top, length,
                BAR_HEIGHT, colour);
    text_printf(svg, "<text x='%.1f' y='%d'>%s</text>\n", BAR_LEFT + length + 6, baseline, label);
}

static void draw_race(Text *svg, int top, const Race *race) {
    Arena *arena = svg->arena;
    double longest = MAX(race->own_seconds, race->peer_seconds);
    text_printf(svg, "<text x='%d' y='%d' font-weight='bold'>%s</text>\n", MARGIN, top + 12, race->work);
    draw_bar(svg, top + LINE, race->peer, "#9aa5b1", race->peer_seconds / longest,
             spell_seconds(arena, race->peer_seconds));
    draw_bar(svg, top + 2 * LINE, "Tenon", "#c2571a", race->own_seconds / longest,
             arena_printf(arena, "%s, %.0f times as fast", spell_seconds(arena, race->own_seconds),
                          race->peer_seconds / race->own_seconds));
}

const char *results_as_svg(const Results *results) {
    Text svg = {.arena = results->arena};
    int top = MARGIN + 2 * LINE;
    text_printf(&svg,
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
                "font-size='13' fill='#1f2933'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
                "<text x='%d' y='%d' font-size='16'>CPU time; shorter is better</text>\n",
                WIDTH, top + PAIR * (int)results->races.count, MARGIN, MARGIN + 14);
    ARRAY_EACH (const Race, race, results->races) {
        draw_race(&svg, top, race);
        top += PAIR;
    }
    text_append(&svg, "</svg>\n");
    return text_string(&svg);
}
