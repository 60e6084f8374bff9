// The network inputs. They must equal those of `ai/inputs.rs` and `ai/features.rs`.
#pragma once

#include "board.h"

constexpr int STACK_ROWS = 6, SIDE_ROWS = CHECKER_COUNT + BAR * STACK_ROWS;
// Both parts of an input vector are padded with zeros to a multiple of 16 columns.
constexpr int CHECKER_COLUMNS = 336, FEATURE_COLUMNS = 48;

// Returns the row of the checker that has `height` others under it on `point`.
DEVICE int get_row(int point, int height) {
    if (point == OFF) return height;
    return CHECKER_COUNT + (point - 1) * STACK_ROWS + (height < STACK_ROWS ? height : STACK_ROWS - 1);
}

// Returns the number of checkers whose row is `column`.
DEVICE int get_checker_input(Position position, int column) {
    if (column >= 2 * SIDE_ROWS) return 0;
    Checkers checkers = column < SIDE_ROWS ? position.mover : position.opponent;
    int row = column % SIDE_ROWS;
    if (row < CHECKER_COUNT) return get_count(checkers, OFF) > row;
    int point = 1 + (row - CHECKER_COUNT) / STACK_ROWS, height = (row - CHECKER_COUNT) % STACK_ROWS;
    int excess = get_count(checkers, point) - height;
    return excess <= 0 ? 0 : height == STACK_ROWS - 1 ? excess : 1;
}

// Returns the pips that bring every checker to `target` or beyond.
DEVICE float count_pips_to(Checkers checkers, int target) {
    int pips = 0;
#pragma unroll
    for (int point = 1; point <= BAR; point++) {
        pips += point > target ? (point - target) * get_count(checkers, point) : 0;
    }
    return float(pips);
}

// Returns the fraction of rolls that take a checker on `point` past its last obstacle.
DEVICE float get_escape_fraction(uint32_t open, int point) {
    uint32_t blocks = uint32_t((uint64_t(~open & POINTS) << 12) >> point) & 0xfff;
    int count = 0;
#pragma unroll
    for (int roll = 0; roll < 36; roll++) {
        int first = roll / 6 + 1, second = roll % 6 + 1, landing = 12 - first - second;
        bool can_start = ((blocks >> (12 - first)) & (blocks >> (12 - second)) & 1) == 0;
        count += can_start && (blocks & (1u << landing | (((1u << landing) - 1) & ~7u))) == 0;
    }
    return count / 36.0f;
}

// Writes the 16 features of the side on roll.
DEVICE void write_side_features(Position position, float* features) {
    constexpr uint32_t HOME = 0x7e, PRIME_ZONE = 0x3f8;
    Masks masks(position);
    uint32_t made = get_point_mask(position.mover, 2), open = masks.open;
    int bar_count = get_count(position.mover, BAR);
    auto get_next_sources = [&](uint32_t landed, uint32_t entered, int step_count) {
        uint32_t freed = entered ? entered | (masks.occupied & ~(1u << BAR)) : 0;
        return (bar_count <= step_count ? landed : 0) | (bar_count == step_count ? freed : 0);
    };
    uint32_t first = bar_count ? 1u << BAR : masks.occupied;
    uint32_t slots = masks.occupied & ~made & (HOME | PRIME_ZONE);
    float hit = 0, setback = 0, double_hit = 0, new_point = 0, cover = 0, blocked = 0;
    for (int high = 1; high <= 6; high++) {
        for (int low = 1; low <= high; low++) {
            uint32_t by_high = (first >> high) & open, by_low = (first >> low) & open;
            uint32_t by_both = ((get_next_sources(by_high, by_high, 1) >> low) & open) |
                               ((get_next_sources(by_low, by_low, 1) >> high) & open);
            uint32_t reached = by_high | by_low | by_both, paired = by_high & by_low;
            if (high == low) {
                uint32_t thrice = (get_next_sources(by_both, by_high, 2) >> high) & open;
                reached |= thrice | ((get_next_sources(thrice, by_high, 3) >> high) & open);
                paired &= made >> high;
            }
            float probability = (high == low ? 1 : 2) / 36.0f;
            uint32_t hits = reached & masks.blots;
            hit += probability * (hits != 0);
            setback += probability * ((hits >> 7 != 0) + (hits >> 13 != 0) + (hits >> 19 != 0));
            double_hit += probability * ((hits & (hits - 1)) != 0);
            new_point += probability * ((paired & PRIME_ZONE & ~made) != 0);
            cover += probability * ((reached & slots) != 0);
            blocked += probability * (by_both == 0);
        }
    }
    int rearmost = get_highest_bit(masks.occupied);
    int opponent_rearmost = get_highest_bit(get_point_mask(position.opponent, 1));
    float back_pips = count_pips_to(position.mover, 17);
    float back_count = back_pips - count_pips_to(position.mover, 18);
    float trapped = 1 - get_escape_fraction(open, rearmost), min_escape = 1;
    for (int point = 19; point <= BAR; point++) {
        min_escape = fminf(min_escape, get_escape_fraction(open, point));
    }
    float home_strength = count_ones(made & HOME) * count_ones(made & HOME) / 36.0f;
    uint32_t anchors = (made >> 18) & 0x7f;
    features[0] = count_pips_to(position.mover, 0) / 100 - 1.2f;
    features[1] = count_pips_to(position.mover, BAR - opponent_rearmost) / 100 - 0.8f;
    features[2] = (count_pips_to(position.mover, 6) - back_pips - 11 * back_count) / 40;
    features[3] = (BAR - rearmost) / 12.0f;
    features[4] = anchors ? (7 - get_highest_bit(anchors & -anchors)) / 5.0f : 0;
    features[5] = 2 * home_strength;
    features[6] = 2 * trapped - 1;
    features[7] = trapped * trapped * back_count / 2;
    features[8] = 1 - 2 * min_escape;
    features[9] = 2 * hit;
    features[10] = setback;
    features[11] = 3 * hit * home_strength;
    features[12] = 2 * double_hit;
    features[13] = 2 * new_point;
    features[14] = cover;
    features[15] = 2 * blocked;
}

// Writes the 34 features: the mover's, the opponent's, and two for the race lead.
DEVICE void write_features(Position position, float* features) {
    write_side_features(position, features);
    write_side_features({position.opponent, position.mover}, features + 16);
    float own = count_pips_to(position.mover, 0), other = count_pips_to(position.opponent, 0);
    float lead = (other - own + 4) / sqrtf(2 * (own + other) + 16);
    features[32] = lead / 3;
    features[33] = lead / sqrtf(1 + lead * lead);
}
