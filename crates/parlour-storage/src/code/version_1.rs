//! The codes of the first release. They encode options by position, as a difference from one of
//! that release's presets, so this module and its preset lists are frozen copies: never edit them.
//! Options are converted to and from the rules crates' current types by field name.

use game_core::Seed;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{Checksum, GameCode, compute_checksum, to_bytes};

/// A code for a preset ends in this many zero bytes, which are omitted.
const IMPLIED_ZERO_COUNT: usize = 3;

trait FrozenOptions: Serialize + DeserializeOwned {
    const PRESETS: &str;

    fn list_presets() -> Vec<Self> {
        ron::from_str(Self::PRESETS).expect("the embedded preset list is valid")
    }
}

#[derive(Serialize, Deserialize)]
struct LinesOptions {
    width: u8,
    height: u8,
    colours: u8,
    line_length: u8,
    starting_balls: u8,
    balls_per_turn: u8,
    scoring: Scoring,
    preview: Preview,
}

#[derive(Serialize, Deserialize)]
enum Scoring {
    Classic,
    Lines98,
}

#[derive(Serialize, Deserialize)]
enum Preview {
    Hidden,
    Colours,
    ColoursAndCells,
}

impl FrozenOptions for LinesOptions {
    const PRESETS: &str = include_str!("version_1/lines.ron");
}

#[derive(Serialize, Deserialize)]
struct MinesOptions {
    width: u64,
    height: u64,
    mines: u64,
    deal: Deal,
}

#[derive(Serialize, Deserialize)]
enum Deal {
    NoGuess,
    Opening,
    Safe,
}

impl FrozenOptions for MinesOptions {
    const PRESETS: &str = include_str!("version_1/mines.ron");
}

#[derive(Serialize, Deserialize)]
struct BlockLinkOptions {
    shape: Shape,
    kinds: u16,
    auto_rotate: bool,
    keyboard_rotation: bool,
    penalty: bool,
    seconds: Option<u32>,
    hints: Option<u32>,
}

#[derive(Serialize, Deserialize)]
enum Shape {
    Cube(u32),
    Box(u32, u32, u32),
    HollowCube(u32),
    Pyramid(u32),
    Ball(u32),
    Layers(Vec<Vec<String>>),
}

impl FrozenOptions for BlockLinkOptions {
    const PRESETS: &str = include_str!("version_1/blocklink.ron");
}

/// Calls `$function` with the frozen options type of `$game_id` as its first type argument.
macro_rules! dispatch_by_game {
    ($game_id:expr, $function:ident($($argument:expr),*)) => {
        match $game_id {
            "lines" => $function::<LinesOptions, _>($($argument),*),
            "mines" => $function::<MinesOptions, _>($($argument),*),
            "blocklink" => $function::<BlockLinkOptions, _>($($argument),*),
            _ => Default::default(),
        }
    };
}

/// The options are a preset's bytes with the last `removed_length` replaced by `suffix`. The
/// checksum identifies the preset.
#[derive(Serialize, Deserialize)]
struct Payload {
    checksum: Checksum,
    seed: Seed,
    details: Vec<u32>,
    removed_length: usize,
    suffix: Vec<u8>,
}

/// Returns `None` if version 1 cannot express the options.
pub(super) fn encode<O: Serialize + DeserializeOwned + PartialEq>(
    game_id: &str,
    code: &GameCode<O>,
) -> Option<Vec<u8>> {
    dispatch_by_game!(game_id, encode_as(game_id, code))
}

pub(super) fn decode<O: DeserializeOwned>(game_id: &str, bytes: Vec<u8>) -> Option<GameCode<O>> {
    dispatch_by_game!(game_id, decode_as(game_id, bytes))
}

/// Lists the frozen presets as `O`, in which later fields have their defaults.
pub(super) fn list_presets<O: DeserializeOwned>(game_id: &str) -> Vec<O> {
    dispatch_by_game!(game_id, list_presets_as())
}

fn list_presets_as<F: FrozenOptions, O: DeserializeOwned>() -> Vec<O> {
    F::list_presets().iter().filter_map(convert_options).collect()
}

fn convert_options<T: DeserializeOwned>(options: &impl Serialize) -> Option<T> {
    serde_json::to_value(options).and_then(|value: Value| serde_json::from_value(value)).ok()
}

fn encode_as<F: FrozenOptions, O: Serialize + DeserializeOwned + PartialEq>(
    game_id: &str,
    code: &GameCode<O>,
) -> Option<Vec<u8>> {
    let options: F = convert_options(&code.options)?;
    if convert_options::<O>(&options)? != code.options {
        return None;
    }
    let option_bytes = to_bytes(&options);
    let compute_difference = |preset: &F| {
        let base = to_bytes(preset);
        let prefix_length = base.iter().zip(&option_bytes).take_while(|(a, b)| a == b).count();
        (base.len() - prefix_length, option_bytes[prefix_length..].to_vec())
    };
    let presets = F::list_presets();
    let differences = presets.iter().map(compute_difference);
    let (removed_length, suffix) =
        differences.min_by_key(|(removed_length, suffix)| (suffix.len(), *removed_length))?;
    let code = GameCode { options, seed: code.seed, details: code.details.clone() };
    let checksum = compute_checksum(game_id, &code);
    let GameCode { seed, details, .. } = code;
    let mut bytes = to_bytes(&Payload { checksum, seed, details, removed_length, suffix });
    let trailing = bytes.iter().rev().take(IMPLIED_ZERO_COUNT);
    bytes.truncate(bytes.len() - trailing.take_while(|byte| **byte == 0).count());
    Some(bytes)
}

fn decode_as<F: FrozenOptions, O: DeserializeOwned>(
    game_id: &str,
    mut bytes: Vec<u8>,
) -> Option<GameCode<O>> {
    bytes.extend([0; IMPLIED_ZERO_COUNT]);
    let Payload { checksum, seed, details, removed_length, suffix } =
        postcard::from_bytes(&bytes).ok()?;
    let code = F::list_presets().iter().find_map(|preset| {
        let base = to_bytes(preset);
        let option_bytes = [&base[..base.len().checked_sub(removed_length)?], &suffix].concat();
        let options: F = postcard::from_bytes(&option_bytes).ok()?;
        let code = GameCode { options, seed, details: details.clone() };
        (compute_checksum(game_id, &code) == checksum).then_some(code)
    })?;
    Some(GameCode { options: convert_options(&code.options)?, seed, details })
}
