//! Backpropagation for one network, in floating point.
//!
//! Sums have a fixed order and no fused multiplication, so neither the processor nor the number of
//! threads changes a result.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use fearless_simd::dispatch;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::optimizer::{Optimizer, add_scaled, compute_dot_product, map_row_ranges};
use crate::{
    Position,
    ai::{
        Executor,
        features::compute_features,
        inputs::{CHECKER_ROWS, list_checker_rows},
        network::detect_level,
        weights::FloatLayer,
    },
};

/// The weight of each step in the moving average of the weights.
const AVERAGE_WEIGHT: f32 = 0.03;
const WEIGHT_DECAY: f32 = 0.02;

/// The state of one layer for one example.
#[derive(Default)]
struct LayerTrace {
    /// The row and value of each nonzero input, including the constant of the bias row, by row.
    inputs: Vec<(usize, f32)>,
    /// The outputs before rectification, until backpropagation replaces them with their gradient.
    sums: Vec<f32>,
}

/// The state of every layer for one example.
pub struct Trace(Vec<LayerTrace>);

impl Trace {
    pub fn outputs(&self) -> &[f32] {
        &self.0[self.0.len() - 1].sums
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Learner {
    layers: Vec<FloatLayer>,
    /// A moving average of `layers`, which has less noise. It plays the games and is exported.
    pub average: Vec<FloatLayer>,
    optimizers: Vec<Optimizer>,
}

impl Learner {
    pub fn new(layers: Vec<FloatLayer>) -> Self {
        let optimizers =
            layers.iter().map(|it| Optimizer::new(it.input_count() + 1, it.width)).collect();
        Self { average: layers.clone(), layers, optimizers }
    }

    /// Replaces the hidden weights with random ones, and makes the network output `initial_outputs`.
    pub fn reset_weights(&mut self, initial_outputs: &[f32], rng: &mut impl Rng) {
        let hidden_count = self.layers.len() - 1;
        for (index, layer) in self.layers.iter_mut().enumerate() {
            let input_count = layer.input_count();
            let limit = f32::from(index < hidden_count) * libm::sqrtf(6.0 / input_count as f32);
            let (weights, biases) = layer.weights.split_at_mut(input_count * layer.width);
            weights.fill_with(|| limit * (2.0 * rng.random::<f32>() - 1.0));
            biases.fill(0.0);
            if index == hidden_count {
                biases[..initial_outputs.len()].copy_from_slice(initial_outputs);
            }
        }
        self.average.clone_from(&self.layers);
    }

    pub fn run_forward(&self, position: Position) -> Trace {
        let mut traces = Vec::<LayerTrace>::new();
        for layer in &self.layers {
            let mut inputs: Vec<_> = match traces.last() {
                None => list_checker_rows(position).map(|row| (row.into(), 1.0)).into(),
                Some(last) => {
                    last.sums.iter().copied().enumerate().filter(|it| it.1 > 0.0).collect()
                }
            };
            inputs.sort_unstable_by_key(|input| input.0);
            let unit_count = traces.last().map_or(CHECKER_ROWS, |last| last.sums.len());
            if layer.input_count() > unit_count {
                inputs.extend(
                    (unit_count..)
                        .zip(dispatch!(detect_level(), simd => compute_features(simd, position))),
                );
            }
            inputs.push((layer.input_count(), 1.0));
            let mut sums = vec![0.0; layer.width];
            dispatch!(detect_level(), _simd => for &(row, value) in &inputs {
                add_scaled(&mut sums, value, layer.get_row(row));
            });
            traces.push(LayerTrace { inputs, sums });
        }
        Trace(traces)
    }

    /// Replaces the sums in `trace` with their loss gradients, given that of the outputs.
    pub fn backpropagate(&self, Trace(mut traces): Trace, output_gradient: &[f32]) -> Trace {
        traces[self.layers.len() - 1].sums.copy_from_slice(output_gradient);
        for (index, layer) in self.layers.iter().enumerate().skip(1).rev() {
            let (earlier, later) = traces.split_at_mut(index);
            let (gradient, trace) = (&mut earlier[index - 1].sums, &later[0]);
            gradient.fill(0.0);
            dispatch!(detect_level(), _simd => for &(row, _) in &trace.inputs {
                if let Some(unit_gradient) = gradient.get_mut(row) {
                    *unit_gradient = compute_dot_product(layer.get_row(row), &trace.sums);
                }
            });
        }
        Trace(traces)
    }

    /// Takes one step on the sum of the gradients of backpropagated `traces`.
    pub fn apply_gradients(
        &mut self,
        executor: &impl Executor,
        traces: &[Trace],
        learning_rate: f32,
    ) {
        for index in 0..self.layers.len() {
            let (row_count, width) =
                (self.layers[index].input_count() + 1, self.layers[index].width);
            let gradient = map_row_ranges(executor, row_count, |rows| {
                sum_gradients(traces, index, rows, width)
            });
            let update = self.optimizers[index].compute_update(executor, &gradient);
            self.update_layer(index, &update, learning_rate);
        }
    }

    fn update_layer(&mut self, index: usize, update: &[f32], learning_rate: f32) {
        let weights = self.layers[index].weights.iter_mut().zip(&mut self.average[index].weights);
        for ((weight, average), change) in weights.zip(update) {
            *weight -= learning_rate * (change + WEIGHT_DECAY * *weight);
            *average += AVERAGE_WEIGHT * (*weight - *average);
        }
    }
}

/// Returns `rows` of the weight gradient of layer `index`.
fn sum_gradients(traces: &[Trace], index: usize, rows: Range<usize>, width: usize) -> Vec<f32> {
    let mut gradient = vec![0.0; rows.len() * width];
    dispatch!(detect_level(), _simd => for Trace(layers) in traces {
        let LayerTrace { inputs, sums } = &layers[index];
        let first = inputs.partition_point(|input| input.0 < rows.start);
        for &(row, value) in inputs[first..].iter().take_while(|input| input.0 < rows.end) {
            add_scaled(&mut gradient[(row - rows.start) * width..][..width], value, sums);
        }
    });
    gradient
}
