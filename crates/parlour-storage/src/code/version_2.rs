//! Codes that name their options: the fields that differ from one of the frozen presets, as JSON.
//! A release can add an option without a new code version, and an older one refuses it by name.

use game_core::Seed;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{CodeError, GameCode, to_bytes, version_1};
use crate::sanitize_name;

#[derive(Serialize, Deserialize)]
struct Payload {
    seed: Seed,
    details: Vec<u32>,
    /// An index into the frozen presets. A game without any starts from no fields.
    preset_index: usize,
    /// The name and the JSON value of each field that differs.
    fields: Vec<(String, String)>,
}

fn to_fields(options: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(options) {
        Ok(Value::Object(fields)) => fields,
        _ => panic!("the options of a game with codes must be a struct"),
    }
}

pub(super) fn encode<O: Serialize + DeserializeOwned>(
    game_id: &str,
    code: &GameCode<O>,
) -> Vec<u8> {
    let mut bases: Vec<_> = version_1::list_presets::<O>(game_id).iter().map(to_fields).collect();
    bases.push(Map::new());
    let fields = to_fields(&code.options);
    let encode_difference = |(preset_index, base): (usize, &Map<_, _>)| {
        let changed = fields.iter().filter(|(name, value)| base.get(*name) != Some(value));
        let fields = changed.map(|(name, value)| (name.clone(), value.to_string())).collect();
        to_bytes(&Payload { seed: code.seed, details: code.details.clone(), preset_index, fields })
    };
    // A field that serialization skips cannot be expressed as a difference.
    let is_usable = |(_, base): &(_, &Map<_, _>)| base.keys().all(|name| fields.contains_key(name));
    let payloads = bases.iter().enumerate().filter(is_usable).map(encode_difference);
    payloads.min_by_key(Vec::len).expect("the empty base is always usable")
}

pub(super) fn decode<O: Serialize + DeserializeOwned>(
    game_id: &str,
    bytes: &[u8],
) -> Result<GameCode<O>, CodeError> {
    let payload: Payload = postcard::from_bytes(bytes).map_err(|_| CodeError::Mistyped)?;
    let presets = version_1::list_presets::<O>(game_id);
    let mut fields = presets.get(payload.preset_index).map(to_fields).unwrap_or_default();
    for (name, json) in payload.fields {
        fields.insert(name, serde_json::from_str(&json).map_err(|_| CodeError::Mistyped)?);
    }
    let options = serde_path_to_error::deserialize(Value::Object(fields))
        .map_err(|error| CodeError::NewerOption(sanitize_name(&error.path().to_string())))?;
    Ok(GameCode { options, seed: payload.seed, details: payload.details })
}
