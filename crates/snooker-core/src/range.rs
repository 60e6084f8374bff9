/// A field of a table specification or a skill is out of range or NaN.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{field} is {value}, and must be from {min} to {max}")]
pub struct RangeError {
    /// The field's name.
    pub field: &'static str,
    /// The rejected value.
    pub value: f64,
    /// The inclusive minimum.
    pub min: f64,
    /// The inclusive maximum.
    pub max: f64,
}

/// Returns the first violation among `ranges`, each of which is `(field, value, min, max)`.
pub(crate) fn validate_ranges(ranges: &[(&'static str, f64, f64, f64)]) -> Result<(), RangeError> {
    match ranges.iter().find(|&&(_, value, min, max)| !(min..=max).contains(&value)) {
        Some(&(field, value, min, max)) => Err(RangeError { field, value, min, max }),
        None => Ok(()),
    }
}
