use alloc::vec::Vec;
use core::{array, fmt};

use super::features::{Features, INPUT_COUNT};

pub(super) const HIDDEN_COUNT: usize = 32;
/// One row for each input, and then the output's.
pub(super) const ROW_COUNT: usize = INPUT_COUNT + 1;
pub(super) type Row = [f32; HIDDEN_COUNT];

/// The occupancy of a full board, chosen so that errors have the same magnitude as the inputs.
pub(super) const FULL_OCCUPANCY: f32 = 8.0;
/// The per-move discount factor of the mean future fill fraction that the network estimates.
pub(super) const DISCOUNT: f32 = 0.9;
/// A stored weight is a 16-bit multiple of this.
const QUANTIZATION_STEP: f32 = 1.0 / 8192.0;
const BYTE_COUNT: usize = 2 * ROW_COUNT * HIDDEN_COUNT;

/// Estimates the discounted future occupancy of the board. It has one hidden layer.
#[derive(Clone)]
pub struct Network {
    pub(super) rows: [Row; ROW_COUNT],
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").finish_non_exhaustive()
    }
}

impl Network {
    /// The network that [`View::hint`](crate::View::hint) uses.
    pub fn shipped() -> &'static Network {
        static SHIPPED: Network = Network::decode(include_bytes!("weights.bin"));
        &SHIPPED
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, or returns `None` if the size is wrong.
    pub fn from_bytes(bytes: &[u8]) -> Option<Network> {
        bytes.try_into().ok().map(Self::decode)
    }

    /// The weights as little-endian 16-bit integers. The format may change between releases.
    pub fn to_bytes(&self) -> Vec<u8> {
        let encode =
            |&weight: &f32| (libm::roundf(weight / QUANTIZATION_STEP) as i16).to_le_bytes();
        self.rows.as_flattened().iter().flat_map(encode).collect()
    }

    const fn decode(bytes: &[u8; BYTE_COUNT]) -> Network {
        let mut rows = [[0.0; HIDDEN_COUNT]; ROW_COUNT];
        let mut index = 0;
        while index < ROW_COUNT * HIDDEN_COUNT {
            let weight = i16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]);
            rows[index / HIDDEN_COUNT][index % HIDDEN_COUNT] = weight as f32 * QUANTIZATION_STEP;
            index += 1;
        }
        Network { rows }
    }

    /// The hidden layer after its activation. The first unit has none, and so stays linear.
    pub(super) fn compute_hidden(&self, features: &Features) -> Row {
        let mut sums = [0.0; HIDDEN_COUNT];
        features.for_each(|input, value| add_scaled(&mut sums, &self.rows[input], value));
        array::from_fn(|unit| if unit == 0 || sums[unit] > 0.0 { sums[unit] } else { 0.0 })
    }

    pub(super) fn compute_output(&self, features: &Features, hidden: &Row) -> f32 {
        // Four running sums, so that the compiler may use one vector for them.
        let mut lanes = [0.0; 4];
        for (unit, (value, weight)) in hidden.iter().zip(&self.rows[INPUT_COUNT]).enumerate() {
            lanes[unit % 4] += value * weight;
        }
        features.fill * FULL_OCCUPANCY + lanes.iter().sum::<f32>()
    }

    /// Lower is better.
    pub(super) fn evaluate(&self, features: &Features) -> f32 {
        self.compute_output(features, &self.compute_hidden(features))
    }
}

#[inline]
pub(super) fn add_scaled(sums: &mut Row, row: &Row, scale: f32) {
    sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * scale);
}
