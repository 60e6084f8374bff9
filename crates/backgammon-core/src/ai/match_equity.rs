//! The chance of winning a match from each score.
//!
//! The figures are the Kazaross XG2 table, which has this notice:
//!
//! > Copyright (C) 2011 Neil Kazaross
//! >
//! > Table rolled up to 9 point match by eXtreme Gammon. Then uses R/K MET which was rolled up to
//! > 15 and extrapolated to 25 points
//! >
//! > Transcribed for use by GNUbg by Michael Petch
//! >
//! > Copying and distribution of this file, with or without modification, are permitted in any
//! > medium without royalty provided the copyright notice and this notice are preserved. This file
//! > is offered as-is, without any warranty.

const MAX_AWAY: usize = 25;
const TABLE_SCALE: f64 = 100_000.0;

/// For a trailer who needs 2 points, then 3 and so on: the chances against each better score.
#[rustfmt::skip]
static TRAILER: [u16; MAX_AWAY * (MAX_AWAY - 1) / 2] = [
    32264,
    24924, 40053,
    18564, 33130, 42850,
    15821, 25641, 35205, 42268,
    11269, 20060, 28877, 35715, 43365,
    9276, 15775, 23791, 30076, 37362, 43739,
    6750, 12461, 19532, 25423, 32214, 38364, 44520,
    5598, 9803, 15983, 21201, 27460, 33213, 39146, 44558,
    4072, 7697, 12936, 17594, 23294, 28694, 34372, 39628, 44980,
    3356, 6069, 10558, 14604, 19727, 24657, 29979, 35010, 40207, 45145,
    2447, 4753, 8517, 12086, 16635, 21137, 26095, 30864, 35852, 40654, 45445,
    2016, 3750, 6930, 9977, 14007, 18043, 22588, 27055, 31788, 36412, 41076, 45593,
    1473, 2930, 5557, 8196, 11713, 15335, 19480, 23641, 28107, 32517, 37026, 41430, 45806,
    1211, 2311, 4507, 6734, 9799, 13000, 16743, 20560, 24719, 28889, 33207, 37474, 41746,
        45925,
    886, 1804, 3601, 5505, 8153, 10979, 14341, 17842, 21699, 25629, 29697, 33822, 37964,
        42058, 46084,
    727, 1420, 2907, 4501, 6777, 9244, 12239, 15422, 18963, 22625, 26470, 30390, 34381,
        38366, 42321, 46204,
    533, 1107, 2313, 3659, 5603, 7754, 10409, 13286, 16517, 19907, 23506, 27222, 31034,
        34883, 38739, 42559, 46324,
    437, 871, 1861, 2979, 4633, 6492, 8829, 11411, 14338, 17457, 20802, 24297, 27919,
        31609, 35341, 39071, 42778, 46426,
    321, 678, 1478, 2411, 3811, 5417, 7465, 9770, 12409, 15259, 18352, 21619, 25037,
        28552, 32141, 35759, 39382, 42977, 46525,
    263, 534, 1186, 1956, 3136, 4512, 6298, 8342, 10706, 13297, 16138, 19174, 22381,
        25710, 29138, 32624, 36144, 39664, 43162, 46613,
    193, 415, 938, 1578, 2568, 3746, 5297, 7102, 9209, 11552, 14151, 16956, 19946,
        23083, 26336, 29677, 33075, 36499, 39927, 43333, 46697,
    158, 325, 752, 1274, 2104, 3106, 4447, 6032, 7902, 10009, 12371, 14949, 17724,
        20661, 23735, 26916, 30178, 33490, 36829, 40170, 43492, 46774,
    116, 254, 593, 1025, 1717, 2568, 3724, 5109, 6760, 8647, 10786, 13144, 15705,
        18441, 21331, 24343, 27458, 30644, 33878, 37136, 40397, 43640, 46847,
    95, 198, 473, 826, 1400, 2121, 3113, 4318, 5770, 7450, 9378, 11524, 13877,
        16414, 19117, 21954, 24913, 27962, 31079, 34240, 37424, 40609, 43779, 46914,
];

/// After the Crawford game, by the points that the trailer needs.
#[rustfmt::skip]
static POST_CRAWFORD: [u16; MAX_AWAY] = [
    50000, 48803, 32264, 31002, 19012, 18072, 11559, 10906, 6953, 6516, 4207, 3906, 2537,
    2343, 1530, 1405, 924, 842, 556, 505, 336, 303, 203, 182, 123,
];

/// Returns the match winning chance, before a game, of the side that needs `own` points against
/// one that needs `other`.
/// `is_post_crawford` says that a score one point from the end brings no Crawford game.
pub fn get_match_equity(own: u32, other: u32, is_post_crawford: bool) -> f64 {
    let (trailer, leader) = (own as usize, other as usize);
    match (trailer, leader) {
        (0, _) => 1.0,
        _ if trailer == leader => 0.5,
        _ if trailer < leader => 1.0 - get_match_equity(other, own, is_post_crawford),
        (_, 0) => 0.0,
        // This curve is fitted to the last row of the table.
        _ if trailer > MAX_AWAY => {
            0.5 * libm::erfc(0.55 * (libm::sqrt(own.into()) - libm::sqrt(other.into())))
        }
        (_, 1) if is_post_crawford => f64::from(POST_CRAWFORD[trailer - 1]) / TABLE_SCALE,
        _ => f64::from(TRAILER[(trailer - 1) * (trailer - 2) / 2 + leader - 1]) / TABLE_SCALE,
    }
}
