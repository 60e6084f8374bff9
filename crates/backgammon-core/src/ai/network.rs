//! Quantized inference. Weights and activations are 16-bit integers and sums are exact, so every
//! instruction set gives the same bits.
//!
//! The first layer is a sum of one row for each checker, which a play updates incrementally. For
//! the features and the later layers, only the rows of nonzero inputs are read.

use alloc::{vec, vec::Vec};
use core::array;

use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x16, prelude::*, u16x8};

use super::{
    evaluation::VALUE_COUNT,
    features::{FEATURE_COUNT, compute_features},
    inputs::{CHECKER_ROWS, RowChange, list_checker_rows},
    weights::FloatLayer,
};
use crate::{CHECKER_COUNT, Position};

pub const BLOCK_LENGTH: usize = 32;
pub const MAX_WIDTH: usize = 512;
pub const PRUNING_WIDTH: usize = 256;
/// The first layer is summed this many blocks at a time, which stay in registers.
const INPUT_CHUNK_BLOCKS: usize = 4;
pub const INPUT_CHUNK_LENGTH: usize = INPUT_CHUNK_BLOCKS * BLOCK_LENGTH;
const FEATURE_BLOCKS: usize = FEATURE_COUNT.div_ceil(BLOCK_LENGTH);

/// The integer that represents 1 in a feature, and in a hidden unit.
const FEATURE_SCALE: f32 = 4096.0;
const HIDDEN_SCALE: f32 = 1024.0;
/// The largest quantized weight after the first layer. It leaves headroom in the 32-bit sums.
const MAX_WEIGHT: f32 = 8191.0;

/// For each byte, the indices of its set bits.
static SET_BIT_INDICES: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < table.len() {
        let (mut bits, mut count) = (byte, 0);
        while bits != 0 {
            table[byte][count] = bits.trailing_zeros() as u16;
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// Returns the best instruction set that is known to be available.
#[inline]
pub fn detect_level() -> Level {
    Level::try_detect().unwrap_or(Level::baseline())
}

/// Rounds `value`, which must be in the range of `i16`, in a form that compiles to vector code.
#[inline(always)]
pub fn round_to_i16(value: f32) -> i16 {
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits of the mantissa.
    (value + 12_582_912.0).to_bits() as i16
}

/// One cache line of weights or sums.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Block([i16; BLOCK_LENGTH]);

impl Block {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.0)
    }
}

type Chunk = [Block; INPUT_CHUNK_BLOCKS];

/// Quantizes `row_factor * weight * column_factor` for the first `row_factors.len()` rows.
fn quantize_rows(layer: &FloatLayer, row_factors: &[f32], column_factors: &[f32]) -> Vec<Block> {
    let block_count = layer.width.div_ceil(BLOCK_LENGTH);
    let mut blocks = vec![Block::default(); row_factors.len() * block_count];
    for (index, (row, row_factor)) in blocks.chunks_mut(block_count).zip(row_factors).enumerate() {
        let weights = layer.get_row(index).chunks(BLOCK_LENGTH);
        for ((block, weights), factors) in
            row.iter_mut().zip(weights).zip(column_factors.chunks(BLOCK_LENGTH))
        {
            for ((result, weight), factor) in block.0.iter_mut().zip(weights).zip(factors) {
                *result = round_to_i16(row_factor * weight * factor);
            }
        }
    }
    blocks
}

/// Returns each column's largest magnitude of `row_factor * weight`.
fn compute_column_maxima(layer: &FloatLayer, row_factors: &[f32]) -> Vec<f32> {
    let mut maxima = vec![1e-12; layer.width];
    for (index, factor) in row_factors.iter().enumerate() {
        for (maximum, weight) in maxima.iter_mut().zip(layer.get_row(index)) {
            *maximum = (factor * weight).abs().max(*maximum);
        }
    }
    maxima
}

/// The first layer's sums for one position.
pub struct Accumulator([Chunk; MAX_WIDTH / INPUT_CHUNK_LENGTH]);

#[derive(Clone)]
struct InputLayer {
    chunk_count: usize,
    /// A row of `chunk_count` chunks for each checker input, then the biases.
    blocks: Vec<Block>,
}

impl InputLayer {
    /// Also returns the real value of one integer step of each unit. Each unit has the finest
    /// step at which no position can overflow it.
    fn new(layer: &FloatLayer) -> (Self, Vec<f32>) {
        let maxima = compute_column_maxima(layer, &[1.0; CHECKER_ROWS]);
        let get_step = |(maximum, bias): (&f32, &f32)| {
            (f32::from(2 * CHECKER_COUNT) * maximum + bias.abs()) / 32_700.0
        };
        let steps: Vec<_> = maxima.iter().zip(layer.get_row(CHECKER_ROWS)).map(get_step).collect();
        let factors: Vec<_> = steps.iter().map(|step| step.recip()).collect();
        let blocks = quantize_rows(layer, &[1.0; CHECKER_ROWS + 1], &factors);
        (Self { chunk_count: layer.width / INPUT_CHUNK_LENGTH, blocks }, steps)
    }

    #[inline(always)]
    fn get_chunk(&self, row: usize, index: usize) -> &Chunk {
        &self.blocks.as_chunks().0[row * self.chunk_count + index]
    }

    fn accumulate_position(&self, position: Position) -> Accumulator {
        let (rows, mut result) = (list_checker_rows(position), Accumulator(Default::default()));
        dispatch!(detect_level(), simd => for index in 0..self.chunk_count {
            let mut sums = load_chunk(simd, self.get_chunk(CHECKER_ROWS, index));
            for row in rows {
                for (sum, weights) in sums.iter_mut().zip(self.get_chunk(row.into(), index)) {
                    *sum += weights.load(simd);
                }
            }
            for (sum, block) in sums.iter().zip(&mut result.0[index]) {
                sum.store_array(&mut block.0);
            }
        });
        result
    }

    /// Returns the sums of chunk `index` after `changes` to the position of `base`.
    #[inline(always)]
    fn sum_chunk<S: Simd>(
        &self,
        simd: S,
        base: &Accumulator,
        changes: &[RowChange],
        index: usize,
    ) -> [i16x32<S>; INPUT_CHUNK_BLOCKS] {
        let mut sums = load_chunk(simd, &base.0[index]);
        for change in changes {
            let removed = self.get_chunk(change.removed.into(), index);
            let added = self.get_chunk(change.added.into(), index);
            for block in 0..INPUT_CHUNK_BLOCKS {
                sums[block] += added[block].load(simd) - removed[block].load(simd);
            }
        }
        sums
    }
}

#[inline(always)]
fn load_chunk<S: Simd>(simd: S, chunk: &Chunk) -> [i16x32<S>; INPUT_CHUNK_BLOCKS] {
    [chunk[0].load(simd), chunk[1].load(simd), chunk[2].load(simd), chunk[3].load(simd)]
}

/// The even-numbered values of a block, then the odd-numbered ones.
type SplitBlock = [[f32; BLOCK_LENGTH / 2]; 2];

#[derive(Clone)]
struct SparseLayer {
    /// A row of `scales.len()` blocks for each input.
    blocks: Vec<Block>,
    /// An output is its integer sum times its scale plus its bias, in units of `1 / HIDDEN_SCALE`.
    scales: Vec<SplitBlock>,
    biases: Vec<SplitBlock>,
}

impl SparseLayer {
    /// `input_steps` holds the real value of one integer step of each input.
    fn new(layer: &FloatLayer, input_steps: &[f32]) -> Self {
        let maxima = compute_column_maxima(layer, input_steps);
        let factors: Vec<_> = maxima.iter().map(|maximum| MAX_WEIGHT / maximum).collect();
        let split_blocks = |values: &[f32], factor: f32| {
            let split = |block: &[f32]| {
                let get_value = |index: usize| factor * block.get(index).unwrap_or(&0.0);
                [0, 1].map(|parity| array::from_fn(|lane| get_value(2 * lane + parity)))
            };
            values.chunks(BLOCK_LENGTH).map(split).collect()
        };
        Self {
            blocks: quantize_rows(layer, input_steps, &factors),
            scales: split_blocks(&maxima, HIDDEN_SCALE / MAX_WEIGHT),
            biases: split_blocks(layer.get_row(layer.input_count()), HIDDEN_SCALE),
        }
    }

    /// Computes `N` blocks of outputs from block `first`, reading the rows in `active`.
    #[inline(always)]
    fn compute_blocks<S: Simd, const N: usize>(
        &self,
        simd: S,
        inputs: &[i16],
        active: &[u16],
        first: usize,
    ) -> [[f32x16<S>; 2]; N] {
        let (row_length, columns) =
            (self.scales.len() / N, self.blocks[first..].as_chunks::<N>().0);
        let mut sums = [[i32x16::splat(simd, 0); 2]; N];
        for &row in active {
            // A pairwise product with (input, 0) selects the even columns, and with (0, input) the
            // odd ones.
            let input = i32x16::splat(simd, inputs[usize::from(row)].cast_unsigned().into());
            let (even, odd): (i16x32<S>, i16x32<S>) = (input.bitcast(), (input << 16).bitcast());
            for (sum, block) in sums.iter_mut().zip(&columns[usize::from(row) * row_length]) {
                let weights = block.load(simd);
                sum[0] += weights.pairwise_dot_product(even);
                sum[1] += weights.pairwise_dot_product(odd);
            }
        }
        let mut outputs = [[f32x16::splat(simd, 0.0); 2]; N];
        for block in 0..N {
            for parity in 0..2 {
                let sum: f32x16<S> = sums[block][parity].to_float();
                let scale = f32x16::load_array_ref(simd, &self.scales[first + block][parity]);
                let bias = f32x16::load_array_ref(simd, &self.biases[first + block][parity]);
                outputs[block][parity] = sum * scale + bias;
            }
        }
        outputs
    }

    /// Writes the rectified outputs, `N` blocks at a time.
    #[inline(always)]
    fn write_activations<S: Simd, const N: usize>(
        &self,
        simd: S,
        inputs: &[i16],
        active: &[u16],
        outputs: &mut [[i16; BLOCK_LENGTH]],
    ) {
        for first in (0..self.scales.len()).step_by(N) {
            let sums = self.compute_blocks::<S, N>(simd, inputs, active, first);
            for block in 0..N {
                rectify_block(sums[block]).store_array(&mut outputs[first + block]);
            }
        }
    }
}

/// Rounds and rectifies the even and odd sums of a block, and interleaves them.
#[inline(always)]
fn rectify_block<S: Simd>([even, odd]: [f32x16<S>; 2]) -> i16x32<S> {
    let even: i32x16<S> = (even + 0.5).max(0.0).min(32767.0).to_int();
    let odd: i32x16<S> = (odd + 0.5).max(0.0).min(32767.0).to_int();
    (even | odd << 16).bitcast()
}

/// Writes the indices of the nonzero `values` to `indices`, without branches, and returns them.
#[inline(always)]
fn list_nonzero<'a, S: Simd>(
    simd: S,
    values: &[[i16; BLOCK_LENGTH]],
    indices: &'a mut [u16; MAX_WIDTH],
) -> &'a [u16] {
    let (mut count, mut offset) = (0, u16x8::splat(simd, 0));
    for block in values {
        let mask = !i16x32::load_array_ref(simd, block).simd_eq(0).to_bitmask() as u32;
        for byte in mask.to_le_bytes() {
            let found = u16x8::load_array_ref(simd, &SET_BIT_INDICES[usize::from(byte)]) + offset;
            found.store_slice(&mut indices[count..count + 8]);
            count += byte.count_ones() as usize;
            offset += 8;
        }
    }
    &indices[..count]
}

#[repr(align(64))]
struct Activations([[i16; BLOCK_LENGTH]; MAX_WIDTH / BLOCK_LENGTH]);

/// A network that predicts the values of a position.
#[derive(Clone)]
pub struct ValueNetwork {
    input: InputLayer,
    /// The first layer's rows for the features, with outputs in the steps of `input`.
    features: SparseLayer,
    hidden: Vec<SparseLayer>,
    output: SparseLayer,
}

impl ValueNetwork {
    pub fn new(layers: &[FloatLayer]) -> Self {
        let FloatLayer { width, weights } = &layers[0];
        let (checker_rows, rest) = weights.split_at(CHECKER_ROWS * width);
        let (feature_rows, biases) = rest.split_at(FEATURE_COUNT * width);
        let (input, mut steps) = InputLayer::new(&FloatLayer {
            width: *width,
            weights: [checker_rows, biases].concat(),
        });
        let scaled = feature_rows
            .iter()
            .zip(steps.iter().cycle())
            .map(|(it, step)| it / (step * HIDDEN_SCALE));
        let features =
            FloatLayer { width: *width, weights: scaled.chain(vec![0.0; *width]).collect() };
        let features = SparseLayer::new(&features, &[FEATURE_SCALE.recip(); FEATURE_COUNT]);
        let mut quantize_layer = |layer: &FloatLayer| {
            let quantized = SparseLayer::new(layer, &steps);
            steps = vec![HIDDEN_SCALE.recip(); layer.width];
            quantized
        };
        let hidden = layers[1..layers.len() - 1].iter().map(&mut quantize_layer).collect();
        Self { input, features, hidden, output: quantize_layer(&layers[layers.len() - 1]) }
    }

    pub fn accumulate_position(&self, position: Position) -> Accumulator {
        self.input.accumulate_position(position)
    }

    /// Returns the outputs for `position`, which differs by `changes` from the position of `base`.
    pub fn compute_outputs(
        &self,
        position: Position,
        base: &Accumulator,
        changes: &[RowChange],
    ) -> [f32; VALUE_COUNT] {
        dispatch!(detect_level(), simd => self.compute_outputs_with(simd, position, base, changes))
    }

    #[inline(always)]
    fn compute_outputs_with<S: Simd>(
        &self,
        simd: S,
        position: Position,
        base: &Accumulator,
        changes: &[RowChange],
    ) -> [f32; VALUE_COUNT] {
        let mut buffers = [const { Activations([[0; BLOCK_LENGTH]; _]) }; 2];
        let [Activations(inputs), Activations(outputs)] = &mut buffers;
        let (mut inputs, mut outputs) = (inputs, outputs);
        let (mut indices, mut features) = ([0; MAX_WIDTH], [[0; BLOCK_LENGTH]; FEATURE_BLOCKS]);
        for (input, value) in
            features.as_flattened_mut().iter_mut().zip(compute_features(simd, position))
        {
            *input = round_to_i16(value * FEATURE_SCALE);
        }
        let active = list_nonzero(simd, &features, &mut indices);
        for index in 0..self.input.chunk_count {
            let first = index * INPUT_CHUNK_BLOCKS;
            let checker_sums = self.input.sum_chunk(simd, base, changes, index);
            let sums = self.features.compute_blocks::<S, INPUT_CHUNK_BLOCKS>(
                simd,
                features.as_flattened(),
                active,
                first,
            );
            for block in 0..INPUT_CHUNK_BLOCKS {
                let pairs: i32x16<S> = checker_sums[block].bitcast();
                let (even, odd): (f32x16<S>, f32x16<S>) =
                    ((pairs << 16 >> 16).to_float(), (pairs >> 16).to_float());
                rectify_block([even + sums[block][0], odd + sums[block][1]])
                    .store_array(&mut inputs[first + block]);
            }
        }
        let mut block_count = self.input.chunk_count * INPUT_CHUNK_BLOCKS;
        for layer in &self.hidden {
            let active = list_nonzero(simd, &inputs[..block_count], &mut indices);
            let values = inputs.as_flattened();
            block_count = layer.scales.len();
            // The sums of one pass fill half of the vector registers.
            let max_pass_blocks = if S::f32s::LEN == 16 { 8 } else { S::f32s::LEN / 4 };
            match (1 << block_count.trailing_zeros()).min(max_pass_blocks) {
                8 => layer.write_activations::<S, 8>(simd, values, active, outputs),
                4 => layer.write_activations::<S, 4>(simd, values, active, outputs),
                2 => layer.write_activations::<S, 2>(simd, values, active, outputs),
                _ => layer.write_activations::<S, 1>(simd, values, active, outputs),
            }
            (inputs, outputs) = (outputs, inputs);
        }
        let active = list_nonzero(simd, &inputs[..block_count], &mut indices);
        let [sums] = self.output.compute_blocks::<S, 1>(simd, inputs.as_flattened(), active, 0);
        array::from_fn(|index| sums[index % 2][index / 2] / HIDDEN_SCALE)
    }
}

/// A network with one hidden layer and no features, which ranks the plays of a roll.
#[derive(Clone)]
pub struct PruningNetwork {
    input: InputLayer,
    output_weights: [Chunk; PRUNING_WIDTH / INPUT_CHUNK_LENGTH],
    output_scale: f32,
}

impl PruningNetwork {
    pub fn new(layers: &[FloatLayer]) -> Self {
        let (input, steps) = InputLayer::new(&layers[0]);
        let output_scale = compute_column_maxima(&layers[1], &steps)[0] / MAX_WEIGHT;
        let get_weight =
            |unit: usize| round_to_i16(steps[unit] * layers[1].weights[unit] / output_scale);
        let output_weights = array::from_fn(|chunk| {
            array::from_fn(|block| {
                let first = chunk * INPUT_CHUNK_LENGTH + block * BLOCK_LENGTH;
                Block(array::from_fn(|lane| get_weight(first + lane)))
            })
        });
        Self { input, output_weights, output_scale }
    }

    pub fn accumulate_position(&self, position: Position) -> Accumulator {
        self.input.accumulate_position(position)
    }

    /// Returns the equity of a play for its mover, up to a constant that all plays share.
    #[inline(always)]
    pub fn score_play<S: Simd>(&self, simd: S, base: &Accumulator, changes: &[RowChange]) -> f32 {
        let mut total = i32x16::splat(simd, 0);
        for (index, weights) in self.output_weights.iter().enumerate() {
            let units = self.input.sum_chunk(simd, base, changes, index);
            for (block, weights) in units.iter().zip(weights) {
                total += block.max(i16x32::splat(simd, 0)).pairwise_dot_product(weights.load(simd));
            }
        }
        -self.output_scale * total.reduce_sum() as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Dice, ai::Engine};

    #[test]
    fn baseline_and_detected_instruction_sets_give_identical_bits() {
        let network = &Engine::shipped().contact;
        let mut position = Position::START;
        for dice in Dice::ALL {
            let base = network.accumulate_position(position);
            let [baseline, detected] = [Level::baseline(), detect_level()].map(|level| {
                dispatch!(level, simd => network.compute_outputs_with(simd, position, &base, &[]))
            });
            assert_eq!(baseline, detected);
            position = position.plays(dice).last().map_or(position.swapped(), |play| play.after());
        }
    }
}
