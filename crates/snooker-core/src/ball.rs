use alloc::vec::Vec;
use core::{
    fmt,
    ops::{BitAnd, BitOr, Sub},
};

/// A ball's colour. They are ordered by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Colour {
    /// The cue ball.
    White,
    /// One point.
    Red,
    /// Two points.
    Yellow,
    /// Three points.
    Green,
    /// Four points.
    Brown,
    /// Five points.
    Blue,
    /// Six points.
    Pink,
    /// Seven points.
    Black,
}

impl Colour {
    /// The six colours that have spots, in clearance order.
    pub const SPOTTED: [Colour; 6] =
        [Colour::Yellow, Colour::Green, Colour::Brown, Colour::Blue, Colour::Pink, Colour::Black];

    /// The points scored by potting a ball of this colour.
    pub const fn value(self) -> u32 {
        self as u32
    }

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        ["white", "red", "yellow", "green", "brown", "blue", "pink", "black"][self as usize]
    }

    /// Every ball of this colour in a full set.
    pub const fn balls(self) -> BallSet {
        match self {
            Colour::White => BallSet(1),
            Colour::Red => BallSet::REDS,
            _ => BallSet(1 << (self as u32 - 1)),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One ball of the set: the white is 0, yellow to black are 1 to 6, and the reds 7 to 21.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "u8", into = "u8")
)]
pub struct Ball(u8);

impl Ball {
    /// The size of a full set.
    pub const COUNT: usize = 22;
    /// The cue ball.
    pub const WHITE: Ball = Ball(0);
    /// The yellow.
    pub const YELLOW: Ball = Ball(1);
    /// The green.
    pub const GREEN: Ball = Ball(2);
    /// The brown.
    pub const BROWN: Ball = Ball(3);
    /// The blue.
    pub const BLUE: Ball = Ball(4);
    /// The pink.
    pub const PINK: Ball = Ball(5);
    /// The black.
    pub const BLACK: Ball = Ball(6);

    /// Returns the ball with `index`, or `None` if `index` is not below [`Ball::COUNT`].
    pub const fn new(index: usize) -> Option<Ball> {
        if index < Ball::COUNT { Some(Ball(index as u8)) } else { None }
    }

    /// The ball's index, below [`Ball::COUNT`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The ball's colour.
    pub const fn colour(self) -> Colour {
        match self.0 {
            0 => Colour::White,
            1..=6 => Colour::SPOTTED[self.index() - 1],
            _ => Colour::Red,
        }
    }
}

/// A ball index that is not below [`Ball::COUNT`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("ball index {0} is out of range: expected 0 to 21")]
pub struct InvalidBallIndex(pub u8);

impl TryFrom<u8> for Ball {
    type Error = InvalidBallIndex;

    fn try_from(index: u8) -> Result<Self, InvalidBallIndex> {
        Ball::new(index.into()).ok_or(InvalidBallIndex(index))
    }
}

impl From<Ball> for u8 {
    fn from(ball: Ball) -> u8 {
        ball.0
    }
}

/// A bit set of balls. `|`, `&` and `-` are union, intersection and difference. Iteration is in
/// index order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Vec<Ball>", into = "Vec<Ball>")
)]
pub struct BallSet(u32);

impl BallSet {
    /// The empty set.
    pub const EMPTY: BallSet = BallSet(0);
    /// Yellow to black.
    pub const COLOURS: BallSet = BallSet(0b111_1110);
    /// The fifteen reds.
    pub const REDS: BallSet = BallSet(0x7fff << 7);
    /// The full set.
    pub const ALL: BallSet = BallSet((1 << Ball::COUNT) - 1);

    pub(crate) const fn from_bits(bits: u32) -> BallSet {
        BallSet(bits & BallSet::ALL.0)
    }

    /// Whether the set contains `ball`.
    pub const fn contains(self, ball: Ball) -> bool {
        self.0 >> ball.0 & 1 == 1
    }

    /// Whether the set is empty.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The number of balls in the set.
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The ball with the lowest index.
    pub const fn first(self) -> Option<Ball> {
        Ball::new(self.0.trailing_zeros() as usize)
    }

    /// Adds a ball.
    pub const fn insert(&mut self, ball: Ball) {
        self.0 |= 1 << ball.0;
    }

    /// Removes `ball`.
    pub const fn remove(&mut self, ball: Ball) {
        self.0 &= !(1 << ball.0);
    }

    /// Iterates in index order.
    pub const fn iter(self) -> BallSetIter {
        BallSetIter(self)
    }
}

/// An iterator over a [`BallSet`], in index order.
#[derive(Clone, Debug)]
pub struct BallSetIter(BallSet);

impl Iterator for BallSetIter {
    type Item = Ball;

    fn next(&mut self) -> Option<Ball> {
        let ball = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(ball)
    }
}

impl IntoIterator for BallSet {
    type Item = Ball;
    type IntoIter = BallSetIter;

    fn into_iter(self) -> BallSetIter {
        self.iter()
    }
}

impl FromIterator<Ball> for BallSet {
    fn from_iter<I: IntoIterator<Item = Ball>>(balls: I) -> Self {
        balls.into_iter().fold(BallSet::EMPTY, |set, ball| set | ball)
    }
}

impl From<Ball> for BallSet {
    fn from(ball: Ball) -> Self {
        BallSet(1 << ball.0)
    }
}

impl From<Vec<Ball>> for BallSet {
    fn from(balls: Vec<Ball>) -> Self {
        balls.into_iter().collect()
    }
}

impl From<BallSet> for Vec<Ball> {
    fn from(set: BallSet) -> Self {
        set.iter().collect()
    }
}

impl<T: Into<BallSet>> BitOr<T> for BallSet {
    type Output = BallSet;

    fn bitor(self, other: T) -> BallSet {
        BallSet(self.0 | other.into().0)
    }
}

impl<T: Into<BallSet>> BitAnd<T> for BallSet {
    type Output = BallSet;

    fn bitand(self, other: T) -> BallSet {
        BallSet(self.0 & other.into().0)
    }
}

impl<T: Into<BallSet>> Sub<T> for BallSet {
    type Output = BallSet;

    fn sub(self, other: T) -> BallSet {
        BallSet(self.0 & !other.into().0)
    }
}

impl fmt::Debug for BallSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Ball::index)).finish()
    }
}
