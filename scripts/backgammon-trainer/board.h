// The board and the legal steps, in the representation of `backgammon_core::Position`.
// The kernels compile as CUDA and, for tests and debugging, as plain C++.
#pragma once

#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#include <cuda_fp16.h>
#define DEVICE __device__ __forceinline__
#define DEVICE_LAMBDA __device__
#define count_ones __popc
#define count_leading_zeros __clz
using Real = __half;
#else
#define DEVICE inline
#define DEVICE_LAMBDA
#define count_ones __builtin_popcount
#define count_leading_zeros __builtin_clz
using Real = float;
#endif

constexpr int OFF = 0, BAR = 25, CHECKER_COUNT = 15;
constexpr uint32_t POINTS = (1u << BAR) - 2;

// Four bits for each point from OFF to BAR.
using Checkers = unsigned __int128;

struct Position {
    Checkers mover, opponent;
};

DEVICE Checkers get_unit(int point) { return Checkers(1) << (4 * point); }
DEVICE int get_count(Checkers checkers, int point) { return int(checkers >> (4 * point)) & 15; }
DEVICE int get_highest_bit(uint32_t mask) { return 31 - count_leading_zeros(mask | 1); }

// Returns a bit for each point but OFF that holds at least `min_count` checkers.
DEVICE uint32_t get_point_mask(Checkers checkers, int min_count) {
    uint32_t mask = 0;
#pragma unroll
    for (int point = 1; point <= BAR; point++) {
        mask |= uint32_t(get_count(checkers, point) >= min_count) << point;
    }
    return mask;
}

// The masks of a position, in the mover's numbering.
struct Masks {
    uint32_t occupied, open, blots;

    DEVICE explicit Masks(Position position)
        : occupied(get_point_mask(position.mover, 1)), open(0), blots(0) {
#pragma unroll
        for (int point = 1; point < BAR; point++) {
            int count = get_count(position.opponent, BAR - point);
            open |= uint32_t(count < 2) << point;
            blots |= uint32_t(count == 1) << point;
        }
    }

    // Returns the points from which a checker can move by `die`.
    DEVICE uint32_t get_sources(int die) const {
        uint32_t movable = occupied & (open << die);
        if (occupied >= 1u << BAR) return movable & (1u << BAR);
        if (occupied >= 1u << 7) return movable;
        int rearmost = get_highest_bit(occupied);
        return movable | (occupied & (1u << (rearmost < die ? rearmost : die)));
    }
};

// The SplitMix64 finalizer.
DEVICE uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}
