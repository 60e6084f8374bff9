// The entry points that `kernels.py` calls. CUDA kernels run on the default stream.

#include "inputs.h"
#include "starts.h"

constexpr int PRUNING_WIDTH = 256, SHORTLIST_LENGTH = 6;
constexpr float EMPTY_SCORE = -1e9f;

#ifdef __CUDACC__
// A warp generates the plays of one roll in lockstep, and each lane holds eight hidden units.
constexpr int LANE_COUNT = 32;

DEVICE float sum_lanes(float value) {
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_xor_sync(~0u, value, offset);
    return value;
}

template <class Body> __global__ void run_kernel(int64_t count, Body body) {
    int64_t index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < count) body(index);
}

template <class Body> int run_parallel(int64_t count, Body body) {
    // With one warp in a block, a roll with many plays does not delay other rolls.
    if (count > 0) run_kernel<<<(count + 31) / 32, 32>>>(count, body);
    return cudaGetLastError();
}
#else
constexpr int LANE_COUNT = 1;

float sum_lanes(float value) { return value; }

template <class Body> int run_parallel(int64_t count, Body body) {
    for (int64_t index = 0; index < count; index++) body(index);
    return 0;
}
#endif

constexpr int LANE_WIDTH = PRUNING_WIDTH / LANE_COUNT;

template <int LENGTH> struct alignas(16) Chunk {
    Real values[LENGTH];
};

// A position part of the way through a turn, with the pruning network's hidden sums.
struct Node {
    Position position;
    Masks masks;
    float sums[LANE_WIDTH];
};

// Enumerates the plays of one roll, and keeps the best by the pruning network plus noise.
struct Shortlist {
    const Chunk<LANE_WIDTH>* rows;
    Chunk<LANE_WIDTH> output_weights;
    Position* results;
    float noise;
    uint64_t seed;
    bool is_writer;
    float scores[SHORTLIST_LENGTH];
    uint32_t hashes[SHORTLIST_LENGTH];

    DEVICE void add_row(Node& node, int row, float factor) const {
        Chunk<LANE_WIDTH> weights = rows[row * LANE_COUNT];
        for (int unit = 0; unit < LANE_WIDTH; unit++) node.sums[unit] += factor * float(weights.values[unit]);
    }

    // The inputs are those of the position after the play, in which the mover is the opponent.
    DEVICE void move_checker(Node& node, Checkers& side, int first_row, int from, int to) const {
        add_row(node, first_row + get_row(from, get_count(side, from) - 1), -1);
        add_row(node, first_row + get_row(to, get_count(side, to)), 1);
        side += get_unit(to) - get_unit(from);
    }

    DEVICE Node apply_step(Node node, int from, int die) const {
        int to = from > die ? from - die : OFF;
        move_checker(node, node.position.mover, SIDE_ROWS, from, to);
        if ((node.masks.blots >> to) & 1) move_checker(node, node.position.opponent, 0, BAR - to, BAR);
        if (get_count(node.position.mover, from) == 0) node.masks.occupied &= ~(1u << from);
        node.masks.occupied |= (1u << to) & ~1u;
        node.masks.blots &= ~(1u << to);
        return node;
    }

    DEVICE void add_play(const Node& node) {
        float score = 0;
        for (int unit = 0; unit < LANE_WIDTH; unit++) {
            score -= fmaxf(node.sums[unit], 0) * float(output_weights.values[unit]);
        }
        score = sum_lanes(score) + (node.masks.occupied ? 0 : 100);
        int worst_index = 0;
        float worst_score = scores[0];
#pragma unroll
        for (int index = 1; index < SHORTLIST_LENGTH; index++) {
            if (scores[index] < worst_score) worst_index = index, worst_score = scores[index];
        }
        if (score + noise <= worst_score) return;
        Checkers combined = node.position.mover + 0x9e3779b97f4a7c15 * node.position.opponent;
        uint32_t hash = mix_bits(mix_bits(seed + uint64_t(combined)) + uint64_t(combined >> 64));
        score += noise * (hash / 4294967296.0f);
        bool is_duplicate = false;
#pragma unroll
        for (int index = 0; index < SHORTLIST_LENGTH; index++) {
            is_duplicate |= hashes[index] == hash && scores[index] > EMPTY_SCORE;
        }
        if (is_duplicate || score <= worst_score) return;
#pragma unroll
        for (int index = 0; index < SHORTLIST_LENGTH; index++) {
            if (index == worst_index) scores[index] = score, hashes[index] = hash;
        }
        if (is_writer) results[worst_index] = {node.position.opponent, node.position.mover};
    }

    // Adds every way to play `die` `step_count` times, moving checkers from the rear forwards.
    template <int DEPTH> DEVICE void add_repeats(const Node& node, int die, int step_count, int max_source) {
        if (step_count == DEPTH) return add_play(node);
        if constexpr (DEPTH < 4) {
            uint32_t sources = node.masks.get_sources(die) & ((2u << max_source) - 1);
            for (int from; sources; sources ^= 1u << from) {
                from = get_highest_bit(sources);
                add_repeats<DEPTH + 1>(apply_step(node, from, die), die, step_count, from);
            }
        }
    }

    // Adds every play of `first_die`, then `second_die` from a point that is not in `excluded`.
    DEVICE void add_pairs(const Node& root, int first_die, int second_die, uint32_t excluded) {
        uint32_t first_sources = root.masks.get_sources(first_die);
        for (int first; first_sources; first_sources ^= 1u << first) {
            first = get_highest_bit(first_sources);
            Node node = apply_step(root, first, first_die);
            uint32_t sources = node.masks.get_sources(second_die) & ~excluded;
            for (int second; sources; sources ^= 1u << second) {
                second = get_highest_bit(sources);
                add_play(apply_step(node, second, second_die));
            }
        }
    }

    // Adds the legal plays, or the pass if there is none.
    DEVICE void add_plays(const Node& root, int high, int low) {
        uint32_t high_sources = root.masks.get_sources(high);
        if (high != low) {
            add_pairs(root, high, low, 0);
            add_pairs(root, low, high, high_sources);
            if (scores[0] > EMPTY_SCORE) return;
        }
        int die = high_sources ? high : low, step_count = 0;
        for (Node node = root; step_count < (high == low ? 4 : 1); step_count++) {
            uint32_t sources = node.masks.get_sources(die);
            if (!sources) break;
            node = apply_step(node, get_highest_bit(sources), die);
        }
        add_repeats<0>(root, die, step_count, BAR);
    }
};

// For each position and roll, writes up to SHORTLIST_LENGTH resulting positions and their scores,
// unordered. Unused slots get EMPTY_SCORE. `hidden_weights` has its biases in row CHECKER_COLUMNS.
extern "C" int list_plays(int64_t count, int64_t seed, const Position* positions, const int64_t* dice,
                          const float* noise, const Chunk<LANE_WIDTH>* hidden_weights,
                          const Chunk<LANE_WIDTH>* output_weights, Position* results, float* scores) {
    return run_parallel(count * LANE_COUNT, [=] DEVICE_LAMBDA(int64_t thread) {
        int64_t index = thread / LANE_COUNT, lane = thread % LANE_COUNT;
        Shortlist list{hidden_weights + lane, output_weights[lane], results + index * SHORTLIST_LENGTH,
                       noise[index], mix_bits(seed + index), lane == 0, {}, {}};
        for (float& score : list.scores) score = EMPTY_SCORE;
        Node root{positions[index], Masks(positions[index]), {}};
        list.add_row(root, CHECKER_COLUMNS, 1);
        for (int point = OFF; point <= BAR; point++) {
            for (int height = get_count(root.position.opponent, point); height-- > 0;) {
                list.add_row(root, get_row(point, height), 1);
            }
            for (int height = get_count(root.position.mover, point); height-- > 0;) {
                list.add_row(root, SIDE_ROWS + get_row(point, height), 1);
            }
        }
        list.add_plays(root, dice[2 * index], dice[2 * index + 1]);
#pragma unroll
        for (int slot = 0; slot < SHORTLIST_LENGTH; slot++) {
            if (list.is_writer) scores[index * SHORTLIST_LENGTH + slot] = list.scores[slot];
        }
    });
}

// Writes each position's input vector, and seven flags: whether each of the five outcomes is
// possible, the points that the mover has lost (0 if the game continues), and whether it is a race.
extern "C" int encode_positions(int64_t count, const Position* positions, Chunk<8>* inputs, float* flags) {
    constexpr int CHECKER_CHUNKS = CHECKER_COLUMNS / 8, ROW_CHUNKS = CHECKER_CHUNKS + FEATURE_COLUMNS / 8;
    constexpr int THREAD_CHUNKS = 6, ROW_THREADS = CHECKER_CHUNKS / THREAD_CHUNKS;
    int error = run_parallel(count * ROW_THREADS, [=] DEVICE_LAMBDA(int64_t thread) {
        int64_t index = thread / ROW_THREADS;
        Position position = positions[index];
        for (int chunk_index = thread % ROW_THREADS; chunk_index < CHECKER_CHUNKS; chunk_index += ROW_THREADS) {
            Chunk<8> chunk;
            for (int offset = 0; offset < 8; offset++) {
                chunk.values[offset] = float(get_checker_input(position, 8 * chunk_index + offset));
            }
            inputs[index * ROW_CHUNKS + chunk_index] = chunk;
        }
    });
    return error ? error : run_parallel(count, [=] DEVICE_LAMBDA(int64_t index) {
        Position position = positions[index];
        float features[FEATURE_COLUMNS] = {};
        write_features(position, features);
#pragma unroll
        for (int chunk_index = 0; chunk_index < FEATURE_COLUMNS / 8; chunk_index++) {
            Chunk<8> chunk;
            for (int offset = 0; offset < 8; offset++) chunk.values[offset] = features[8 * chunk_index + offset];
            inputs[index * ROW_CHUNKS + CHECKER_CHUNKS + chunk_index] = chunk;
        }
        int own_rearmost = get_highest_bit(get_point_mask(position.mover, 1));
        int other_rearmost = get_highest_bit(get_point_mask(position.opponent, 1));
        bool is_race = own_rearmost + other_rearmost <= BAR;
        float* row = flags + 7 * index;
        row[0] = 1;
        row[1] = get_count(position.opponent, OFF) == 0;
        row[2] = row[1] * (!is_race || other_rearmost >= 19);
        row[3] = get_count(position.mover, OFF) == 0;
        row[4] = row[3] * (!is_race || own_rearmost >= 19);
        row[5] = other_rearmost == OFF ? 1 + row[3] + row[4] : 0;
        row[6] = is_race;
    });
}

extern "C" int sample_starts(int64_t count, int64_t seed, Position* positions) {
    return run_parallel(count, [=] DEVICE_LAMBDA(int64_t index) {
        positions[index] = StartBuilder{mix_bits(seed + index)}.sample_start();
    });
}
