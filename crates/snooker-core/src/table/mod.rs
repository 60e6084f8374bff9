mod pocket;
mod spec;

pub use pocket::{Cushion, Jaw, Pocket};
pub use spec::TableSpec;

use crate::{Ball, BallSet, Colour, Layout, LayoutError, RangeError, Vec2};

/// The overlap in metres that is allowed between balls, or a ball and a cushion, so that rounded
/// positions are valid.
pub(crate) const OVERLAP_TOLERANCE: f64 = 1e-6;

/// A validated table: geometry and physical coefficients.
///
/// ```
/// use snooker_core::{BallState, Strike, Table, TableSpec, Vec2};
///
/// let table = Table::new(TableSpec::CAROM)?;
/// let white = table.strike(Vec2::new(0.3, 0.3), &Strike::plain(-2.356, 0.5))?;
/// let shot = table.simulate(&[white, BallState::still(Vec2::new(1.0, 2.0))])?;
/// assert!(table.pockets().is_empty() && shot.potted.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "TableSpec", into = "TableSpec")
)]
pub struct Table {
    spec: TableSpec,
    pockets: [Pocket; 6],
}

impl Table {
    /// Validates `spec` and computes the pocket geometry.
    ///
    /// # Errors
    /// If a field of `spec` is out of range or NaN.
    pub fn new(spec: TableSpec) -> Result<Self, RangeError> {
        spec.validate()?;
        Ok(Self { spec, pockets: Pocket::build_all(&spec) })
    }

    /// A full-size match table.
    pub fn tournament() -> Self {
        Self { spec: TableSpec::TOURNAMENT, pockets: Pocket::build_all(&TableSpec::TOURNAMENT) }
    }

    /// The sizes and coefficients, among them those of the baulk line and the D.
    pub const fn spec(&self) -> &TableSpec {
        &self.spec
    }

    /// The width and length of the playing area.
    pub const fn size(&self) -> Vec2 {
        Vec2::new(self.spec.width, self.spec.length)
    }

    /// A ball's radius.
    pub const fn ball_radius(&self) -> f64 {
        self.spec.ball_diameter / 2.0
    }

    /// The pockets, anticlockwise from the origin: 2 and 5 are the middles. Empty for a table
    /// without pockets.
    pub const fn pockets(&self) -> &[Pocket] {
        if self.spec.has_pockets() { &self.pockets } else { &[] }
    }

    /// The cushions. Each runs from the second jaw of the pocket with its index to the first jaw
    /// of the next. Without pockets, they meet at the corners and the middles of the long sides.
    pub fn cushions(&self) -> [Cushion; 6] {
        let Vec2 { x, y } = self.size();
        let joints = [[0.0, 0.0], [x, 0.0], [x, y / 2.0], [x, y], [0.0, y], [0.0, y / 2.0]];
        let get_end = |index: usize, jaw_index: usize| {
            self.pockets()
                .get(index)
                .map_or(joints[index].into(), |pocket| pocket.jaws[jaw_index].nose)
        };
        core::array::from_fn(|index| Cushion {
            from: get_end(index, 1),
            to: get_end((index + 1) % 6, 0),
        })
    }

    /// The middle of the baulk line, about which the D is drawn towards the bottom cushion.
    pub const fn d_centre(&self) -> Vec2 {
        Vec2::new(self.spec.width / 2.0, self.spec.baulk_line)
    }

    /// A colour's spot. White and red have none.
    pub fn spot(&self, colour: Colour) -> Option<Vec2> {
        let spec = &self.spec;
        let (across, along) = match colour {
            Colour::White | Colour::Red => return None,
            Colour::Yellow => (spec.d_radius, spec.baulk_line),
            Colour::Green => (-spec.d_radius, spec.baulk_line),
            Colour::Brown => (0.0, spec.baulk_line),
            Colour::Blue => (0.0, spec.length * 0.5),
            Colour::Pink => (0.0, spec.length * 0.75),
            Colour::Black => (0.0, spec.length - spec.black_spot),
        };
        Some(Vec2::new(spec.width / 2.0 + across, along))
    }

    /// Whether a ball's centre is on or within the D.
    pub fn is_in_d(&self, position: Vec2) -> bool {
        position.y <= self.spec.baulk_line + OVERLAP_TOLERANCE
            && position.is_within(self.spec.d_radius + OVERLAP_TOLERANCE, self.d_centre())
    }

    /// The point of the D that is nearest to `position`.
    pub fn clamp_to_d(&self, position: Vec2) -> Vec2 {
        let offset = Vec2::new(position.x, position.y.min(self.spec.baulk_line)) - self.d_centre();
        self.d_centre() + offset * (self.spec.d_radius / offset.length()).min(1.0)
    }

    /// The position nearest to `position` that keeps a ball within the cushion lines.
    pub fn clamp_to_cushions(&self, position: Vec2) -> Vec2 {
        let (radius, size) = (self.ball_radius(), self.size());
        Vec2::new(
            position.x.clamp(radius, size.x - radius),
            position.y.clamp(radius, size.y - radius),
        )
    }

    /// Whether a ball centred at `position` is on the cloth and clear of the cushions.
    pub fn is_valid_position(&self, position: Vec2) -> bool {
        self.is_valid_position_within(position, OVERLAP_TOLERANCE)
    }

    pub(crate) fn is_valid_position_within(&self, position: Vec2, overlap: f64) -> bool {
        let margin = self.ball_radius() - overlap;
        let between_cushions = (margin..=self.spec.width - margin).contains(&position.x)
            && (margin..=self.spec.length - margin).contains(&position.y);
        let Some(pocket) =
            self.pockets().iter().find(|p| position.is_within(p.mouth_radius, p.throat))
        else {
            return between_cushions;
        };
        (position - pocket.throat).dot(pocket.facing) > 0.0
            && !position.is_within(pocket.radius - overlap, pocket.centre)
            && !pocket.jaws.iter().any(|jaw| position.is_within(jaw.radius + margin, jaw.centre))
    }

    /// Returns the image of `position` after `across` and `along` cushion reflections; the sign selects
    /// the first cushion. With specular rebounds, a ball aimed at the image reaches `position`.
    pub(crate) fn mirror_position(&self, position: Vec2, across: i32, along: i32) -> Vec2 {
        let radius = self.ball_radius();
        let image = |coordinate: f64, size: f64, count: i32| {
            let reflected = if count % 2 == 0 { coordinate } else { size - coordinate };
            f64::from(count) * (size - 2.0 * radius) + reflected
        };
        Vec2::new(image(position.x, self.size().x, across), image(position.y, self.size().y, along))
    }

    /// Whether a ball can roll straight between two valid positions without hitting a jaw or
    /// dropping into a pocket.
    pub(crate) fn is_path_clear(&self, from: Vec2, to: Vec2) -> bool {
        let (direction, length) = ((to - from).normalize(), to.distance(from));
        let intersects = |centre: Vec2, radius: f64| {
            let nearest = from + direction * direction.dot(centre - from).clamp(0.0, length);
            nearest.is_within(radius - 2.0 * OVERLAP_TOLERANCE, centre)
        };
        !self.pockets().iter().any(|pocket| {
            intersects(pocket.centre, pocket.radius)
                || pocket
                    .jaws
                    .iter()
                    .any(|jaw| intersects(jaw.centre, jaw.radius + self.ball_radius()))
        })
    }

    /// Validates the positions in `layout`.
    ///
    /// # Errors
    /// If a ball is off the playing area or two balls overlap.
    pub fn validate_layout(&self, layout: &Layout) -> Result<(), LayoutError> {
        let min_distance = self.spec.ball_diameter - OVERLAP_TOLERANCE;
        let mut validated = BallSet::EMPTY;
        for (ball, position) in layout.iter() {
            if !self.is_valid_position(position) {
                return Err(LayoutError::OffTable(ball));
            }
            let overlaps = |&(_, other): &(Ball, Vec2)| other.is_within(min_distance, position);
            if let Some((other, _)) = layout.iter_subset(validated).find(overlaps) {
                return Err(LayoutError::Overlap(other, ball));
            }
            validated.insert(ball);
        }
        Ok(())
    }
}

impl TryFrom<TableSpec> for Table {
    type Error = RangeError;

    fn try_from(spec: TableSpec) -> Result<Self, RangeError> {
        Table::new(spec)
    }
}

impl From<Table> for TableSpec {
    fn from(table: Table) -> Self {
        table.spec
    }
}
