//! The coach: computes, explains and applies a hint.

use bevy::prelude::*;
use game_core::{GameRng, Level};
use snooker_core::{
    Action, ElevatedStroke, Stroke, View,
    ai::{Computer, Decision, Plan},
};

use super::{
    AnimateSystems, SCHEDULE, Snooker,
    cue::{Cue, describe_stroke},
    guides::StrokePrediction,
    input::InputState,
    reset_on_open,
};
use crate::{
    session::{GameContext, HintReady},
    tasks::CancellationToken,
};

/// The execution errors for which the coach quotes a probability.
const HUMAN_LEVEL: Level = Level::Normal;

/// The search result behind a hint or a computer player's action.
pub struct Analysis {
    pub(super) decision: Decision,
    /// For a hint: the probability that a club player's execution of the best plan succeeds.
    pub(super) human_success_probability: Option<f64>,
}

/// The stroke that the coach has advised in the current position.
#[derive(Resource, Default, Deref)]
pub(super) struct Advice(Option<(Plan, StrokePrediction)>);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_open::<Advice>)
        .add_systems(SCHEDULE, update_advice.in_set(AnimateSystems::Advance));
}

pub(super) fn compute_advice(
    view: &View,
    rng: &mut GameRng,
    token: &CancellationToken,
) -> Option<Analysis> {
    let decision =
        Computer::at(Level::Master).advise_cancellable(view, rng, || token.is_cancelled())?;
    let estimate = |plan| Computer::at(HUMAN_LEVEL).estimate_success(view, plan, rng);
    Some(Analysis {
        human_success_probability: decision.plans.first().and_then(estimate),
        decision,
    })
}

impl Advice {
    /// Sets `cue` to the advised stroke.
    pub fn apply_to_cue(&self, cue: &mut Cue, view: &View) {
        let Some((plan, _)) = &self.0 else { return };
        // A colour that the aim implies stays unnamed, so that aiming elsewhere is not a foul.
        let unnamed = Stroke { nominee: None, ..plan.stroke };
        let stroke = if view.resolve_nominee(&unnamed) == Ok(plan.stroke.nominee) {
            unnamed
        } else {
            plan.stroke
        };
        cue.set_stroke(ElevatedStroke { stroke, elevation: plan.elevation });
    }
}

fn describe_plan(plan: &Plan, stroke: &ElevatedStroke, probability: Option<f64>) -> String {
    let next =
        plan.next_ball.map(|ball| format!(", for the {}", ball.colour())).unwrap_or_default();
    // The estimate is a sample, which cannot show certainty.
    let chance = probability.map(|probability| {
        format!(". Chance for a club player: {:.0}%", (100.0 * probability).min(99.0))
    });
    format!("{}{next}: {}{}", plan.intent, describe_stroke(stroke), chance.unwrap_or_default())
}

/// The first request explains the hint, and a second one sets the cue to it.
fn update_advice(
    mut context: GameContext<Snooker>,
    mut advice: ResMut<Advice>,
    mut cue: ResMut<Cue>,
    mut input: ResMut<InputState>,
    mut requests: MessageReader<HintReady>,
) {
    let is_requested = requests.read().count() > 0;
    let Some(Analysis { decision, human_success_probability }) = context.hint() else {
        advice.0 = None;
        return;
    };
    if !is_requested {
        return;
    }
    input.is_arranging = false;
    advice.apply_to_cue(&mut cue, context.view());
    let plan = decision.plans.first().filter(|_| decision.action.stroke().is_some());
    advice.0 = plan.and_then(|plan| {
        Some((*plan, StrokePrediction::new(context.view(), plan.elevated_stroke())?))
    });
    let text = match (&advice.0, decision.action) {
        (Some((plan, prediction)), _) => {
            describe_plan(plan, &prediction.stroke, *human_success_probability)
        }
        (None, Action::Choose(choice)) => format!("the coach would choose “{choice}”"),
        (None, _) => "set the balls up again".into(),
    };
    context.show_status_message(text);
}
