//! The weights file, and networks with floating-point weights.
//!
//! The file is [`MAGIC`], then the pruning, contact and race networks. A network is a `u32` layer
//! count and its layers. A layer is its `u32` input and output counts, an `f32` scale, and `i16`
//! multiples of that scale: a row for each input, then the biases. All are little-endian.

use alloc::vec::Vec;

use super::{
    evaluation::VALUE_COUNT,
    features::FEATURE_COUNT,
    inputs::CHECKER_ROWS,
    network::{BLOCK_LENGTH, INPUT_CHUNK_LENGTH, MAX_WIDTH, PRUNING_WIDTH},
};

const MAGIC: &[u8; 4] = b"PBG2";
const MAX_LAYER_COUNT: usize = 16;

/// Why bytes are not an [`Engine`](super::Engine)'s weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeightsError {
    /// The bytes do not start with the signature of this format version.
    #[error("the weights do not start with the signature PBG2")]
    Signature,
    /// The bytes end inside a network, or continue after the last one.
    #[error("the weights are truncated or have trailing bytes")]
    Length,
    /// A network has a layer count, a layer size or a scale that the engine does not support.
    #[error("the {0} network has an unsupported shape or scale")]
    Shape(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "train", derive(serde::Serialize, serde::Deserialize))]
pub struct FloatLayer {
    pub width: usize,
    /// A row of `width` weights for each input, then the biases.
    pub weights: Vec<f32>,
}

impl FloatLayer {
    pub fn input_count(&self) -> usize {
        self.weights.len() / self.width - 1
    }

    /// Returns the weights of input `index`, or the biases if `index` is the input count.
    pub fn get_row(&self, index: usize) -> &[f32] {
        &self.weights[index * self.width..][..self.width]
    }
}

/// Returns the layers of the pruning, contact and race networks.
pub fn decode_networks(bytes: &[u8]) -> Result<[Vec<FloatLayer>; 3], WeightsError> {
    let mut bytes = bytes.strip_prefix(MAGIC).ok_or(WeightsError::Signature)?;
    let pruning = decode_network(&mut bytes, "pruning")?;
    let contact = decode_network(&mut bytes, "contact")?;
    let race = decode_network(&mut bytes, "race")?;
    let pruning_shape = pruning.iter().map(|layer| (layer.input_count(), layer.width));
    if !pruning_shape.eq([(CHECKER_ROWS, PRUNING_WIDTH), (PRUNING_WIDTH, 1)]) {
        return Err(WeightsError::Shape("pruning"));
    }
    for (layers, name) in [(&contact, "contact"), (&race, "race")] {
        if !is_value_network(layers) {
            return Err(WeightsError::Shape(name));
        }
    }
    if bytes.is_empty() { Ok([pruning, contact, race]) } else { Err(WeightsError::Length) }
}

fn decode_network(bytes: &mut &[u8], name: &'static str) -> Result<Vec<FloatLayer>, WeightsError> {
    let read_word = |bytes: &mut &[u8]| {
        let (word, rest) = bytes.split_first_chunk().ok_or(WeightsError::Length)?;
        *bytes = rest;
        Ok(u32::from_le_bytes(*word))
    };
    let layer_count = read_word(bytes)? as usize;
    if !(2..=MAX_LAYER_COUNT).contains(&layer_count) {
        return Err(WeightsError::Shape(name));
    }
    let decode_layer = |_| {
        let (input_count, width) = (read_word(bytes)? as usize, read_word(bytes)? as usize);
        let scale = f32::from_bits(read_word(bytes)?);
        if input_count > MAX_WIDTH
            || !(1..=MAX_WIDTH).contains(&width)
            || !(0.0..=1.0).contains(&scale)
        {
            return Err(WeightsError::Shape(name));
        }
        let data = bytes.split_off(..2 * (input_count + 1) * width).ok_or(WeightsError::Length)?;
        let weights =
            data.as_chunks().0.iter().map(|&it| scale * f32::from(i16::from_le_bytes(it)));
        Ok(FloatLayer { width, weights: weights.collect() })
    };
    (0..layer_count).map(decode_layer).collect()
}

/// Whether `layers` take the checkers and the features, and have widths that the vector code supports.
fn is_value_network(layers: &[FloatLayer]) -> bool {
    let is_connected = |[previous, layer]: &[FloatLayer; 2]| {
        previous.width.is_multiple_of(BLOCK_LENGTH) && layer.input_count() == previous.width
    };
    layers[0].input_count() == CHECKER_ROWS + FEATURE_COUNT
        && layers[0].width.is_multiple_of(INPUT_CHUNK_LENGTH)
        && layers.array_windows().all(is_connected)
        && layers[layers.len() - 1].width == VALUE_COUNT
}

/// The inverse of [`decode_networks`], rounding each weight to 16 bits.
#[cfg(feature = "train")]
pub fn encode_networks(networks: [&[FloatLayer]; 3]) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    for layers in networks {
        bytes.extend((layers.len() as u32).to_le_bytes());
        for layer in layers {
            let scale = layer.weights.iter().fold(1e-9_f32, |max, it| max.max(it.abs())) / 32767.0;
            let header = [layer.input_count() as u32, layer.width as u32, scale.to_bits()];
            bytes.extend(header.into_iter().flat_map(u32::to_le_bytes));
            let quantize = |weight: &f32| super::network::round_to_i16(weight / scale);
            bytes.extend(layer.weights.iter().map(quantize).flat_map(i16::to_le_bytes));
        }
    }
    bytes
}
