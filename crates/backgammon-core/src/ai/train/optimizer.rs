//! Adam in the eigenbasis of a layer's input-side gradient covariance: the one-sided SOAP
//! optimizer. The board inputs are strongly correlated, which makes plain Adam converge slowly.

use alloc::{vec, vec::Vec};

use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

use crate::ai::{Executor, network::detect_level};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.99;
const COVARIANCE_DECAY: f32 = 0.98;
/// Keeps the moments of unused directions from becoming subnormal.
const GRADIENT_FLOOR: f32 = 1e-15;
/// Keeps rounding errors in unused directions from becoming full-sized updates.
const MIN_VARIANCE: f32 = 1e-8;
const COVARIANCE_UPDATE_STEPS: u64 = 4;
const BASIS_UPDATE_STEPS: u64 = 64;
/// A matrix is computed as this many independent ranges of rows.
const ROW_RANGE_COUNT: usize = 16;

/// The state for one layer. Matrices are row-major, with a row for each of the layer's rows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Optimizer {
    row_count: usize,
    step_count: u64,
    covariance: Vec<f32>,
    /// The estimated eigenvectors of `covariance`, as rows.
    basis: Vec<f32>,
    /// The running mean and mean square of the gradient in that basis.
    moments: Vec<[f32; 2]>,
}

impl Optimizer {
    pub fn new(row_count: usize, width: usize) -> Self {
        let mut basis = vec![0.0; row_count * row_count];
        basis.iter_mut().step_by(row_count + 1).for_each(|diagonal| *diagonal = 1.0);
        let (covariance, moments) = (vec![0.0; basis.len()], vec![[0.0; 2]; row_count * width]);
        Self { row_count, step_count: 0, covariance, basis, moments }
    }

    /// Returns the change of the weights for a learning rate of -1.
    pub fn compute_update(&mut self, executor: &impl Executor, gradient: &[f32]) -> Vec<f32> {
        let row_count = self.row_count;
        if self.step_count.is_multiple_of(COVARIANCE_UPDATE_STEPS) {
            let transposed = transpose_matrix(gradient, row_count);
            let mut covariance = multiply_matrices(executor, gradient, &transposed, row_count);
            add_scaled(&mut covariance, COVARIANCE_DECAY, &self.covariance);
            self.covariance = covariance;
        }
        self.step_count += 1;
        let is_early_update = self.step_count >= 8 && self.step_count.is_power_of_two();
        if is_early_update || self.step_count.is_multiple_of(BASIS_UPDATE_STEPS) {
            self.update_basis(multiply_matrices(
                executor,
                &self.basis,
                &self.covariance,
                row_count,
            ));
        }
        let update =
            self.normalize_gradient(multiply_matrices(executor, &self.basis, gradient, row_count));
        multiply_matrices(executor, &transpose_matrix(&self.basis, row_count), &update, row_count)
    }

    fn normalize_gradient(&mut self, mut gradient: Vec<f32>) -> Vec<f32> {
        for (value, [mean, variance]) in gradient.iter_mut().zip(&mut self.moments) {
            let square = *value * *value + GRADIENT_FLOOR;
            *mean += (1.0 - MOMENTUM_DECAY) * (*value + GRADIENT_FLOOR - *mean);
            *variance += (1.0 - VARIANCE_DECAY) * (square - *variance);
            *value = *mean / libm::sqrtf(*variance + MIN_VARIANCE);
        }
        gradient
    }

    /// Completes a power iteration: orthonormalizes the rows of `product`, which is the basis times
    /// the covariance, in the order of their estimated eigenvalues.
    fn update_basis(&mut self, product: Vec<f32>) {
        let (size, width) = (self.row_count, self.moments.len() / self.row_count);
        let trace = self.covariance.iter().step_by(size + 1).sum::<f32>() + GRADIENT_FLOOR;
        let mut rows: Vec<_> = (product.chunks(size).zip(self.basis.chunks(size)))
            .zip(self.moments.chunks(width))
            .map(|((new, old), moments)| (compute_dot_product(new, old), new, old, moments))
            .collect();
        rows.sort_by(|left, right| right.0.total_cmp(&left.0));
        let (mut basis, mut moments) = (Vec::new(), Vec::new());
        for (_, new, old, row_moments) in rows {
            // The old vector regularizes directions in which there has been no gradient.
            let mut vector = old.to_vec();
            add_scaled(&mut vector, 1e6 / trace, new);
            // Gram-Schmidt needs two passes to be accurate in single precision.
            dispatch!(detect_level(), _simd => for earlier in basis.chunks(size).chain(basis.chunks(size)) {
                let projection = compute_dot_product(&vector, earlier);
                add_scaled(&mut vector, -projection, earlier);
            });
            let length = libm::sqrtf(compute_dot_product(&vector, &vector)) + GRADIENT_FLOOR;
            basis.extend(vector.iter().map(|value| value / length));
            moments.extend_from_slice(row_moments);
        }
        (self.basis, self.moments) = (basis, moments);
    }
}

/// Concatenates `compute_rows` of consecutive ranges that cover `row_count` rows.
pub fn map_row_ranges(
    executor: &impl Executor,
    row_count: usize,
    compute_rows: impl Fn(core::ops::Range<usize>) -> Vec<f32> + Sync,
) -> Vec<f32> {
    let get_bound = |index: usize| index * row_count / ROW_RANGE_COUNT;
    executor
        .map_indices(ROW_RANGE_COUNT, |index| compute_rows(get_bound(index)..get_bound(index + 1)))
        .concat()
}

/// Returns `left` times `right`. `left` has `row_count` rows.
fn multiply_matrices(
    executor: &impl Executor,
    left: &[f32],
    right: &[f32],
    row_count: usize,
) -> Vec<f32> {
    let inner_count = left.len() / row_count;
    map_row_ranges(executor, row_count, |rows| {
        multiply_rows(&left[rows.start * inner_count..rows.end * inner_count], right, inner_count)
    })
}

fn multiply_rows(left: &[f32], right: &[f32], inner_count: usize) -> Vec<f32> {
    let width = right.len() / inner_count;
    let mut product = vec![0.0; left.len() / inner_count * width];
    dispatch!(detect_level(), _simd => for (inner, values) in right.chunks(width).enumerate() {
        for (sums, factors) in product.chunks_mut(width).zip(left.chunks(inner_count)) {
            add_scaled(sums, factors[inner], values);
        }
    });
    product
}

fn transpose_matrix(matrix: &[f32], row_count: usize) -> Vec<f32> {
    let (width, mut transposed) = (matrix.len() / row_count, Vec::with_capacity(matrix.len()));
    for column in 0..width {
        transposed.extend(matrix.chunks_exact(width).map(|row| row[column]));
    }
    transposed
}

#[inline(always)]
pub fn add_scaled(sums: &mut [f32], factor: f32, values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}

#[inline(always)]
pub fn compute_dot_product(left: &[f32], right: &[f32]) -> f32 {
    // Separate partial sums let the compiler use vector instructions.
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<16>(), right.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..sums.len() {
            sums[lane] += left[lane] * right[lane];
        }
    }
    let rest = left_rest.iter().zip(right_rest).map(|(left, right)| left * right);
    sums.into_iter().chain(rest).sum()
}
