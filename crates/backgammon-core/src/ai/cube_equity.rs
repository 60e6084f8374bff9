//! The equity of a static evaluation with the cube.
//!
//! For money play the evaluation holds that equity. At a match score, Janowski's model applies: the
//! equity lies between that of a dead cube and that of a live one, which is always turned exactly at
//! the take point. The fraction of the way, the cube efficiency, is the one that reproduces the
//! money equity of the same position.

use super::{
    Chances, Stakes,
    evaluation::{CubeAccess, Evaluation},
    stakes::CubeState,
};
use crate::Win;

/// The efficiency of a position whose money equities do not determine one.
const DEFAULT_EFFICIENCY: f32 = 0.68;
/// A live cube's money premium must be well above these to determine the efficiency. A centred
/// cube's premium crosses zero in even positions, so it needs the higher threshold.
const ONE_SIDED_THRESHOLD: f32 = 0.02;
const CENTRED_THRESHOLD: f32 = 0.08;
/// Bounds the divisor of a conditional mean.
const MIN_PROBABILITY: f32 = 1e-7;

/// A winning chance, and the equity at that chance.
#[derive(Clone, Copy)]
struct Vertex {
    win: f32,
    equity: f32,
}

/// One side's part of a live cube's equity, which is piecewise linear in its winning chance.
#[derive(Clone, Copy)]
struct LiveSide {
    /// Its equity for a certain win.
    mean_win: f32,
    /// Where it can double the opponent out, or else the certain win.
    cash_point: Vertex,
}

/// Returns the equity with a live cube for the side `own`, whose winning chance is `win`.
fn interpolate_live_equity(own: LiveSide, other: LiveSide, win: f32) -> f32 {
    let low = Vertex { win: 1.0 - other.cash_point.win, equity: -other.cash_point.equity };
    let (from, to) = match own.cash_point {
        _ if win < low.win => (Vertex { win: 0.0, equity: -other.mean_win }, low),
        high if win > high.win => (high, Vertex { win: 1.0, equity: own.mean_win }),
        high => (low, high),
    };
    let slope = (to.equity - from.equity) / (to.win - from.win).max(MIN_PROBABILITY);
    from.equity + slope * (win - from.win)
}

/// Returns the money equity with a live cube at `access`, before any double.
fn compute_live_money_equity(chances: Chances, access: CubeAccess) -> f32 {
    let [won, lost] = [chances, chances.swapped()]
        .map(|side| 1.0 + (side.win_gammon + side.win_backgammon) / side.win.max(MIN_PROBABILITY));
    let get_side = |mean_win: f32, mean_loss: f32, may_double: bool| {
        let cash_point = if may_double {
            Vertex { win: (mean_loss + 1.0) / (won + lost + 0.5), equity: 1.0 }
        } else {
            Vertex { win: 1.0, equity: mean_win }
        };
        LiveSide {
            mean_win: if access == CubeAccess::CentredJacoby { 1.0 } else { mean_win },
            cash_point,
        }
    };
    let own = get_side(won, lost, access != CubeAccess::Unowned);
    interpolate_live_equity(own, get_side(lost, won, access != CubeAccess::Owned), chances.win)
}

/// Returns Janowski's [`Evaluation::cube_premiums`]. The networks learn the difference from these.
pub fn compute_baseline_premiums(chances: Chances) -> [f32; 4] {
    let equity = chances.equity();
    [
        (CubeAccess::Owned, equity),
        (CubeAccess::Unowned, equity),
        (CubeAccess::Centred, equity),
        (CubeAccess::CentredJacoby, 2.0 * chances.win - 1.0),
    ]
    .map(|(access, dead)| {
        dead + DEFAULT_EFFICIENCY * (compute_live_money_equity(chances, access) - dead) - equity
    })
}

/// Returns the cube efficiency at which Janowski's model gives the money equity for `access`.
fn estimate_efficiency(evaluation: &Evaluation, access: CubeAccess) -> f32 {
    let chances = evaluation.chances;
    // A ridge regression on one sample, which tends to `prior` where the premium is small.
    let fit_efficiency = |access: CubeAccess, prior: f32, threshold: f32| {
        let live_premium = compute_live_money_equity(chances, access) - chances.equity();
        let residual = evaluation.cube_premiums[access as usize] - prior * live_premium;
        let variance = live_premium * live_premium + threshold * threshold;
        (prior + residual * live_premium / variance).clamp(0.0, 1.0)
    };
    let fit_one_sided = |access| fit_efficiency(access, DEFAULT_EFFICIENCY, ONE_SIDED_THRESHOLD);
    match access {
        CubeAccess::Owned | CubeAccess::Unowned => fit_one_sided(access),
        CubeAccess::Centred | CubeAccess::CentredJacoby => {
            let prior = chances.win * fit_one_sided(CubeAccess::Owned)
                + (1.0 - chances.win) * fit_one_sided(CubeAccess::Unowned);
            fit_efficiency(CubeAccess::Centred, prior, CENTRED_THRESHOLD)
        }
    }
}

impl Stakes {
    /// Returns the equity of the side on roll if it does not double now.
    pub(super) fn compute_no_double_equity(&self, cube: CubeState, evaluation: &Evaluation) -> f32 {
        let chances = evaluation.chances;
        let access = match (self.may_double(cube), self.may_double(cube.swapped())) {
            (false, false) => return self.compute_dead_cube_equity(cube, chances),
            (true, false) => CubeAccess::Owned,
            (false, true) => CubeAccess::Unowned,
            (true, true) if self.ignores_gammons(cube) => CubeAccess::CentredJacoby,
            (true, true) => CubeAccess::Centred,
        };
        if self.is_unlimited_money() {
            let equity = chances.equity() + evaluation.cube_premiums[access as usize];
            return equity * self.get_win_points(cube, Win::Single);
        }
        let own = self.compute_live_side(cube, chances);
        let other = self.compute_live_side(cube.swapped(), chances.swapped());
        let dead_equity = self.compute_dead_cube_equity(cube, chances);
        let live_premium = interpolate_live_equity(own, other, chances.win) - dead_equity;
        // A side need not use the cube, so sole access to it cannot lose equity.
        let live_premium = match access {
            CubeAccess::Owned => live_premium.max(0.0),
            CubeAccess::Unowned => live_premium.min(0.0),
            CubeAccess::Centred | CubeAccess::CentredJacoby => live_premium,
        };
        dead_equity + estimate_efficiency(evaluation, access) * live_premium
    }

    /// Returns the equity of the side on roll, which doubles if that is better.
    pub(super) fn compute_equity(&self, cube: CubeState, evaluation: &Evaluation) -> f32 {
        let no_double = self.compute_no_double_equity(cube, evaluation);
        let cash = self.get_win_points(cube, Win::Single);
        if !self.may_double(cube) || no_double >= cash {
            return no_double;
        }
        no_double.max(self.compute_no_double_equity(cube.doubled(), evaluation).min(cash))
    }

    fn compute_mean_win(&self, cube: CubeState, chances: Chances) -> f32 {
        let mean = self.compute_expected_gain(cube, chances) / chances.win.max(MIN_PROBABILITY);
        mean.max(self.get_win_points(cube, Win::Single))
    }

    fn compute_live_side(&self, cube: CubeState, chances: Chances) -> LiveSide {
        let mean_win = self.compute_mean_win(cube, chances);
        if !self.may_double(cube) {
            return LiveSide { mean_win, cash_point: Vertex { win: 1.0, equity: mean_win } };
        }
        let (cash, taken) = (self.get_win_points(cube, Win::Single), cube.doubled());
        let redouble = self.compute_live_side(taken.swapped(), chances.swapped()).cash_point;
        let fraction =
            (cash + redouble.equity) / (self.compute_mean_win(taken, chances) + redouble.equity);
        let cash_point = Vertex { win: 1.0 - redouble.win * (1.0 - fraction), equity: cash };
        LiveSide { mean_win, cash_point }
    }
}
