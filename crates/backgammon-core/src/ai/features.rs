//! Computed network inputs: pips, shots, escapes and timing. A network would need many units to
//! derive them from the checker inputs. Every feature lies between -8 and 8.

use fearless_simd::{prelude::*, u32x16};

use crate::{BAR, Checkers, Position, checkers::LOW_BITS, generate::Node};

pub const FEATURE_COUNT: usize = 34;

const HOME: u32 = 0b111_1110;
/// The points from which a prime is built: 3 to 9.
const PRIME_ZONE: u32 = 0b11_1111_1000;

/// How many of 36 rolls take one checker past its last obstacle. Bit 11 of the index is set if the
/// next point is blocked, and bit 0 if the twelfth is.
static ESCAPES: [u8; 1 << 12] = {
    let mut table = [0; 1 << 12];
    let mut blocks = 0_usize;
    while blocks < table.len() {
        let mut roll = 0;
        while roll < 36 {
            let (one, other) = (roll / 6 + 1, roll % 6 + 1);
            let starts = blocks >> (12 - one) & blocks >> (12 - other) & 1 == 0;
            let landing = 12 - one - other;
            // Obstacles more than nine pips away are ignored.
            let clears = blocks & (1 << landing | ((1 << landing) - 1) & !0b111) == 0;
            table[blocks] += (starts && clears) as u8;
            roll += 1;
        }
        blocks += 1;
    }
    table
};

/// For each point, in four bits, the number of checkers on higher points.
#[derive(Clone, Copy)]
struct CumulativeCounts(u128);

impl CumulativeCounts {
    fn new(checkers: Checkers) -> Self {
        Self(!checkers.0.wrapping_mul(LOW_BITS))
    }

    fn count_behind(self, point: u8) -> f32 {
        Checkers(self.0).count_on(point).into()
    }

    /// Returns the pips that bring every checker to `point` or beyond.
    fn count_pips_to(self, point: u8) -> f32 {
        let sum = |nibbles: u64| {
            let bytes = u64::MAX / 255;
            ((nibbles & (15 * bytes)) + (nibbles >> 4 & (15 * bytes))).wrapping_mul(bytes) >> 56
        };
        let rest = self.0 >> (4 * point);
        (sum(rest as u64) + sum((rest >> 64) as u64)) as f32
    }
}

/// The number of rolls, out of 36, that allow each event.
#[derive(Default)]
struct RollCounts {
    hit: u32,
    /// Counted once for each quarter of the board that the hit checker has passed.
    setback: u32,
    two_blots: u32,
    new_point: u32,
    cover: u32,
    blocked: u32,
}

/// A mask of points for each roll: one lane for each of the 15 mixed rolls, or of the 6 doubles.
type RollMasks<S> = u32x16<S>;

/// Returns the points from which the next step can start after `step_count` steps. The other
/// checkers can move once the bar is empty.
#[inline(always)]
fn get_next_sources<S: Simd>(
    node: &Node,
    landed: RollMasks<S>,
    entered: RollMasks<S>,
    step_count: u8,
) -> RollMasks<S> {
    let bar_count = node.position().mover.count_on(BAR);
    let rest = node.occupied & !(1 << BAR);
    let freed = entered.simd_ne(0).select(entered | rest, entered);
    let to_mask = |condition: bool| u32::from(condition).wrapping_neg();
    landed & to_mask(bar_count <= step_count) | freed & to_mask(bar_count == step_count)
}

/// Returns the number of rolls, out of 36, whose mask is not empty.
#[inline(always)]
fn count_rolls<S: Simd>(mixed: RollMasks<S>, doubles: RollMasks<S>) -> u32 {
    2 * (mixed.simd_ne(0).to_bitmask() & 0x7fff).count_ones()
        + (doubles.simd_ne(0).to_bitmask() & 0x3f).count_ones()
}

impl RollCounts {
    // Vector code in a closure would not get the caller's instruction set.
    #[inline(always)]
    fn new<S: Simd>(simd: S, node: &Node) -> Self {
        let (made, open, blots) = (node.position().mover.made_mask(), node.open, node.blots);
        let high = RollMasks::load_array(simd, [2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 0]);
        let low = RollMasks::load_array(simd, [1, 1, 2, 1, 2, 3, 1, 2, 3, 4, 1, 2, 3, 4, 5, 0]);
        let die = RollMasks::load_array(simd, [1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
        let first = if node.occupied >> BAR > 0 { 1 << BAR } else { node.occupied };
        let first = RollMasks::splat(simd, first);

        let (by_high, by_low) = (first >> high & open, first >> low & open);
        let by_both = get_next_sources(node, by_high, by_high, 1) >> low & open
            | get_next_sources(node, by_low, by_low, 1) >> high & open;
        let once = first >> die & open;
        let twice = get_next_sources(node, once, once, 1) >> die & open;
        let thrice = get_next_sources(node, twice, once, 2) >> die & open;
        let doubles = once | twice | thrice | get_next_sources(node, thrice, once, 3) >> die & open;
        let mixed = by_high | by_low | by_both;

        let (hits, double_hits) = (mixed & blots, doubles & blots);
        let targets = PRIME_ZONE & !made;
        let slots = node.occupied & !made & (HOME | PRIME_ZONE);
        Self {
            hit: count_rolls(hits, double_hits),
            setback: count_rolls(hits >> 7, double_hits >> 7)
                + count_rolls(hits >> 13, double_hits >> 13)
                + count_rolls(hits >> 19, double_hits >> 19),
            two_blots: count_rolls(hits & (hits - 1), double_hits & (double_hits - 1)),
            new_point: count_rolls(
                by_high & by_low & targets,
                RollMasks::splat(simd, made) >> die & once & targets,
            ),
            cover: count_rolls(mixed & slots, doubles & slots),
            blocked: 36 - count_rolls(by_both, twice),
        }
    }
}

/// Returns the features of the side on roll.
#[inline(always)]
fn compute_side_features<S: Simd>(simd: S, position: Position) -> [f32; 16] {
    let Position { mover, opponent } = position;
    let node = Node::new(position);
    let rolls = RollCounts::new(simd, &node);
    let to_fraction = |count: u32| count as f32 / 36.0;
    let counts = CumulativeCounts::new(mover);
    let back_count = counts.count_behind(17);

    let blocks = u64::from(!node.open & ((1 << BAR) - 2)) << 12;
    let escapes = |from: u8| u32::from(ESCAPES[(blocks >> from) as usize & 0xfff]);
    let trapped = 1.0 - to_fraction(escapes(mover.rearmost_point()));
    let containment = 1.0 - to_fraction((19..=BAR).map(escapes).fold(36, u32::min));
    let home_strength = to_fraction((mover.made_mask() & HOME).count_ones().pow(2));
    let anchors = mover.made_mask() >> 18 & 0x7f;
    [
        counts.count_pips_to(0) / 100.0 - 1.2,
        counts.count_pips_to(BAR - opponent.rearmost_point()) / 100.0 - 0.8,
        // The pips that can be played without giving up an anchor or the home board.
        (counts.count_pips_to(6) - counts.count_pips_to(17) - 11.0 * back_count) / 40.0,
        f32::from(BAR - mover.rearmost_point()) / 12.0,
        if anchors == 0 { 0.0 } else { (7 - anchors.trailing_zeros()) as f32 / 5.0 },
        2.0 * home_strength,
        2.0 * trapped - 1.0,
        trapped * trapped * back_count / 2.0,
        2.0 * containment - 1.0,
        2.0 * to_fraction(rolls.hit),
        to_fraction(rolls.setback),
        3.0 * to_fraction(rolls.hit) * home_strength,
        2.0 * to_fraction(rolls.two_blots),
        2.0 * to_fraction(rolls.new_point),
        to_fraction(rolls.cover),
        2.0 * to_fraction(rolls.blocked),
    ]
}

/// Returns the mover's race lead in standard deviations, and a bounded function of it.
#[inline(always)]
fn compute_race_lead(position: Position) -> [f32; 2] {
    let [own, other] = [position.mover, position.opponent]
        .map(|side| CumulativeCounts::new(side).count_pips_to(0));
    let lead = (other - own + 4.0) / libm::sqrtf(2.0 * (own + other) + 16.0);
    [lead / 3.0, lead / libm::sqrtf(1.0 + lead * lead)]
}

/// Returns the mover's features, the opponent's, and the race lead.
#[inline(always)]
pub fn compute_features<S: Simd>(simd: S, position: Position) -> [f32; FEATURE_COUNT] {
    let mut features = [0.0; FEATURE_COUNT];
    features[..16].copy_from_slice(&compute_side_features(simd, position));
    features[16..32].copy_from_slice(&compute_side_features(simd, position.swapped()));
    features[32..].copy_from_slice(&compute_race_lead(position));
    features
}
