// Random starting positions of the kinds that self-play from the opening seldom reaches.
// `ai/train/starts.rs` generates the same kinds.
#pragma once

#include "board.h"

struct StartBuilder {
    uint64_t state;
    Checkers sides[2] = {CHECKER_COUNT, CHECKER_COUNT};

    // Returns a number from `min` to `max` inclusive.
    DEVICE int sample_range(int min, int max) {
        return min + int(mix_bits(state += 0x9e3779b97f4a7c15) % uint64_t(max - min + 1));
    }

    // Moves up to `count` checkers of `side` from OFF to `point`, unless the other side is there.
    DEVICE void add_stack(int side, int point, int count) {
        if (point < BAR && get_count(sides[1 - side], BAR - point)) return;
        for (; count > 0 && get_count(sides[side], OFF); count--) sides[side] += get_unit(point) - 1;
    }

    // Adds stacks of one or two on points from `min` to `max` until `off_count` checkers remain.
    DEVICE void scatter_checkers(int side, int min, int max, int off_count) {
        for (int attempt = 0; attempt < 100 && get_count(sides[side], OFF) > off_count; attempt++) {
            add_stack(side, sample_range(min, max), sample_range(1, 2));
        }
    }

    DEVICE void build_backgame() {
        for (int count = sample_range(2, 4); count > 0; count--) {
            int point = sample_range(20, 24);
            add_stack(0, point, get_count(sides[0], point) ? 1 : 2);
        }
        add_stack(1, 6, 3), add_stack(1, 8, 2), add_stack(0, 6, 2);
        for (int count = sample_range(-2, 3); count > 0; count--) add_stack(0, sample_range(18, BAR), 1);
        add_stack(1, sample_range(20, BAR), sample_range(-3, 2));
        add_stack(1, 13, sample_range(0, 4)), add_stack(0, 13, sample_range(0, 4));
        scatter_checkers(1, 3, 11, 0), scatter_checkers(0, 3, sample_range(8, 16), 0);
    }

    DEVICE void build_containment() {
        for (int count = sample_range(1, 2); count > 0; count--) add_stack(1, sample_range(22, BAR), 1);
        int off_count = sample_range(-4, 12);
        scatter_checkers(1, 1, sample_range(2, 6), off_count < 0 ? 0 : off_count);
        int front = sample_range(2, sample_range(4, 16));
        for (int offset = sample_range(1, 5); offset >= 0; offset--) add_stack(0, front + offset, 2);
        scatter_checkers(0, front, 24, 0);
    }

    DEVICE void build_scattered() {
        for (int side = 0; side < 2; side++) {
            int max = sample_range(4, BAR);
            scatter_checkers(side, 1, max, max <= 6 || sample_range(0, 7) == 0 ? sample_range(0, 12) : 0);
        }
    }

    DEVICE Position sample_start() {
        int percentile = sample_range(0, 99);
        if (percentile < 12) build_backgame();
        else if (percentile < 18) build_containment();
        else if (percentile < 23) build_scattered();
        if (sides[0] == CHECKER_COUNT || sides[1] == CHECKER_COUNT) {
            sides[0] = sides[1] = 2 * get_unit(24) + 5 * get_unit(13) + 3 * get_unit(8) + 5 * get_unit(6);
        }
        int mover = sample_range(0, 1);
        return {sides[mover], sides[1 - mover]};
    }
};
