use crate::{RangeError, range::validate_ranges};

/// A table's dimensions and coefficients in SI units, as stored in a preset. Not validated.
///
/// The default is the tournament table. [`Table::new`](crate::Table::new) checks the ranges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct TableSpec {
    /// Across the playing area: 0.6 to 2.5 m.
    pub width: f64,
    /// Along the playing area: 1.2 to 5 m.
    pub length: f64,
    /// From the bottom cushion to the baulk line: 0.2 to 0.9 m.
    pub baulk_line: f64,
    /// The radius of the D: 0.1 to 0.35 m.
    pub d_radius: f64,
    /// From the top cushion to the black's spot: 0.1 to 0.4 m.
    pub black_spot: f64,
    /// 0.035 to 0.07 m.
    pub ball_diameter: f64,
    /// Between a corner pocket's jaws at the fall: 0.07 to 0.14 m, and at least 0.01 m more than
    /// a ball. If this and `middle_width` are both 0, the table has no pockets.
    pub corner_width: f64,
    /// Between a middle pocket's jaws at the fall, with the range of `corner_width`.
    pub middle_width: f64,
    /// The radius of a corner pocket's jaws: 0.02 to 0.15 m.
    pub corner_jaw_radius: f64,
    /// The radius of a middle pocket's jaws: 0.02 to 0.15 m.
    pub middle_jaw_radius: f64,
    /// The height of a cushion's nose over the ball's radius: 1 to 1.5.
    pub nose_height: f64,
    /// 1 to 25 m/s².
    pub gravity: f64,
    /// Between a sliding ball and the cloth: 0.05 to 0.5.
    pub sliding_friction: f64,
    /// The deceleration of a rolling ball: 0.03 to 1 m/s².
    pub rolling_deceleration: f64,
    /// The decay rate of side spin: 1 to 100 rad/s².
    pub spin_deceleration: f64,
    /// Between two balls: 0.7 to 1.
    pub ball_restitution: f64,
    /// `(a, b, c)` in the friction between two balls, `a + b exp(-c slip)`: 0 to 0.3, 0 to 0.3
    /// and 0 to 10 s/m.
    pub ball_friction: (f64, f64, f64),
    /// A cushion's energetic restitution in a gentle impact: 0.5 to 1.
    pub cushion_restitution: f64,
    /// The speed into a cushion above which its restitution falls: 0 to 30 m/s.
    pub cushion_yield_speed: f64,
    /// The restitution is divided by one plus this much for each m/s above that: 0 to 0.2.
    pub cushion_softening: f64,
    /// Between a ball and a cushion: 0 to 0.4.
    pub cushion_friction: f64,
    /// The white's speed after a central strike at full power: 1 to 15 m/s.
    pub top_speed: f64,
    /// The ball's mass over the cue's: 0.1 to 1.
    pub cue_mass_ratio: f64,
    /// The ball's mass over that of the cue's end, which sets the squirt: 5 to 1000.
    pub end_mass_ratio: f64,
}

impl TableSpec {
    /// A full-size match table with tight pockets.
    pub const TOURNAMENT: TableSpec = TableSpec {
        width: 1.778,
        length: 3.569,
        baulk_line: 0.737,
        d_radius: 0.292,
        black_spot: 0.324,
        ball_diameter: 0.0525,
        corner_width: 0.086,
        middle_width: 0.103,
        corner_jaw_radius: 0.1,
        middle_jaw_radius: 0.05,
        nose_height: 1.4,
        gravity: 9.81,
        sliding_friction: 0.212,
        rolling_deceleration: 0.125,
        spin_deceleration: 10.9,
        ball_restitution: 0.95,
        ball_friction: (0.009951, 0.108, 1.088),
        cushion_restitution: 0.98,
        cushion_yield_speed: 1.8,
        cushion_softening: 0.08,
        cushion_friction: 0.14,
        top_speed: 9.0,
        cue_mass_ratio: 0.27,
        end_mass_ratio: 25.0,
    };

    /// The dimensions of a 7 ft pool table with 57.15 mm balls. The coefficients are those of
    /// [`TOURNAMENT`](Self::TOURNAMENT).
    pub const POOL_7FT: TableSpec = TableSpec {
        width: 0.99,
        length: 1.98,
        baulk_line: 0.495,
        d_radius: 0.2,
        black_spot: 0.18,
        ball_diameter: 0.05715,
        corner_width: 0.114,
        middle_width: 0.127,
        corner_jaw_radius: 0.02,
        middle_jaw_radius: 0.02,
        nose_height: 1.27,
        ..TableSpec::TOURNAMENT
    };

    /// The dimensions of a carom table: 61.5 mm balls and no pockets. The coefficients are those
    /// of [`TOURNAMENT`](Self::TOURNAMENT).
    pub const CAROM: TableSpec = TableSpec {
        width: 1.42,
        length: 2.84,
        baulk_line: 0.71,
        ball_diameter: 0.0615,
        corner_width: 0.0,
        middle_width: 0.0,
        nose_height: 1.2,
        ..TableSpec::TOURNAMENT
    };

    /// Whether `corner_width` or `middle_width` is non-zero.
    pub const fn has_pockets(&self) -> bool {
        self.corner_width != 0.0 || self.middle_width != 0.0
    }

    /// Within these ranges every shot terminates and no ball can leave the table past a pocket.
    pub(crate) fn validate(&self) -> Result<(), RangeError> {
        let (min_pocket_width, max_pocket_width) = if self.has_pockets() {
            ((self.ball_diameter + 0.01).max(0.07), 0.14)
        } else {
            (0.0, 0.0)
        };
        validate_ranges(&[
            ("width", self.width, 0.6, 2.5),
            ("length", self.length, 1.2, 5.0),
            ("baulk_line", self.baulk_line, 0.2, 0.9),
            ("d_radius", self.d_radius, 0.1, 0.35),
            ("black_spot", self.black_spot, 0.1, 0.4),
            ("ball_diameter", self.ball_diameter, 0.035, 0.07),
            ("corner_width", self.corner_width, min_pocket_width, max_pocket_width),
            ("middle_width", self.middle_width, min_pocket_width, max_pocket_width),
            ("corner_jaw_radius", self.corner_jaw_radius, 0.02, 0.15),
            ("middle_jaw_radius", self.middle_jaw_radius, 0.02, 0.15),
            ("nose_height", self.nose_height, 1.0, 1.5),
            ("gravity", self.gravity, 1.0, 25.0),
            ("sliding_friction", self.sliding_friction, 0.05, 0.5),
            ("rolling_deceleration", self.rolling_deceleration, 0.03, 1.0),
            ("spin_deceleration", self.spin_deceleration, 1.0, 100.0),
            ("ball_restitution", self.ball_restitution, 0.7, 1.0),
            ("ball_friction's first term", self.ball_friction.0, 0.0, 0.3),
            ("ball_friction's second term", self.ball_friction.1, 0.0, 0.3),
            ("ball_friction's third term", self.ball_friction.2, 0.0, 10.0),
            ("cushion_restitution", self.cushion_restitution, 0.5, 1.0),
            ("cushion_yield_speed", self.cushion_yield_speed, 0.0, 30.0),
            ("cushion_softening", self.cushion_softening, 0.0, 0.2),
            ("cushion_friction", self.cushion_friction, 0.0, 0.4),
            ("top_speed", self.top_speed, 1.0, 15.0),
            ("cue_mass_ratio", self.cue_mass_ratio, 0.1, 1.0),
            ("end_mass_ratio", self.end_mass_ratio, 5.0, 1000.0),
        ])
    }
}

impl Default for TableSpec {
    fn default() -> Self {
        Self::TOURNAMENT
    }
}
