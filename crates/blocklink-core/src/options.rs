use crate::{Board, SetupError, Shape};

/// The number of pictures that a front end needs: every [`Kind`](crate::Kind) in a [`Game`](crate::Game) is
/// below this.
pub const PICTURE_COUNT: u16 = 36;

/// One level. Fields that a level file omits come from the default, an untimed 4-cube.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Options {
    /// The cells that hold blocks.
    pub shape: Shape,
    /// The number of different pictures dealt, up to [`PICTURE_COUNT`].
    pub kinds: u16,
    /// Whether the front end rotates the blocks continuously.
    pub auto_rotate: bool,
    /// Whether the front end lets keys rotate the blocks.
    pub keyboard_rotation: bool,
    /// Whether trying an invalid link adds a pair of blocks.
    pub penalty: bool,
    /// The time limit in seconds, if there is one.
    pub seconds: Option<u32>,
    /// The number of hints allowed, or `None` for no limit.
    pub hints: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            shape: Shape::Cube(4),
            kinds: 7,
            auto_rotate: false,
            keyboard_rotation: true,
            penalty: false,
            seconds: None,
            hints: None,
        }
    }
}

impl Options {
    /// The same shape and kinds with no time limit, penalty, automatic rotation or hint limit.
    #[must_use]
    pub fn relaxed(&self) -> Self {
        Self { shape: self.shape.clone(), kinds: self.kinds, ..Self::default() }
    }

    /// Validates the fields that dealing does not.
    pub(crate) fn validate(&self) -> Result<(), SetupError> {
        if self.kinds > PICTURE_COUNT {
            Err(SetupError::Pictures)
        } else if self.seconds == Some(0) {
            Err(SetupError::NoTime)
        } else {
            Ok(())
        }
    }
}

/// A level as it was dealt.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Setup {
    /// The level's rules. Its shape and kinds matter only for dealing.
    pub options: Options,
    /// The blocks. A penalty adds blocks only on their cells.
    pub board: Board,
}
