//! The statistics of a finished game or a replay, and the grade of each of its clicks.

use bevy::prelude::*;
use mines_core::{
    Deal, Review,
    analysis::{ClickReview, Grade, Statistics, review_clicks},
};
use parlour_ui::{
    Button, EventLoopWaker, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
    paint::Painter,
};

use super::{Mines, files::seek_replay_end, trace::Trace};
use crate::{
    games::mines::board::{
        art::{DARK_COLOR, get_cell_center, get_cell_rect},
        overlays::{self, CAUTION_COLOR, SAFE_COLOR, format_percent},
        viewport::{ViewportControl, to_vector},
    },
    session::{
        EventApplied, GameSystems, GameUpdate, HistoryCommand, Session, SessionState, StateReset,
    },
    tasks::BackgroundTask,
};

/// How a grade is shown. The symbols are those of chess annotation.
struct GradeStyle {
    label: &'static str,
    symbol: &'static str,
    color: Color,
}

impl From<Grade> for GradeStyle {
    fn from(grade: Grade) -> Self {
        let (label, symbol, color) = match grade {
            Grade::ProvedSafe => ("Proved safe", "", SAFE_COLOR),
            Grade::ForcedGuess => ("Forced guess", "!?", Color::srgb(0.62, 0.82, 1.0)),
            Grade::WorseGuess => ("Worse guess", "?", CAUTION_COLOR),
            Grade::NeedlessGuess => ("Needless guess", "??", Color::srgb(1.0, 0.56, 0.47)),
        };
        Self { label, symbol, color }
    }
}

impl GradeStyle {
    fn draw_symbol(&self, painter: &mut Painter, center: Vec2, radius: f32) {
        painter.fill_circle(center, radius, DARK_COLOR);
        painter.fill_circle(center, 0.9 * radius, self.color);
        match self.symbol {
            "" => painter.draw_icon("check", center, 1.4 * radius, DARK_COLOR),
            symbol => painter.draw_text(symbol, center, 1.3 * radius, DARK_COLOR),
        }
    }
}

/// It is empty while a game is in progress.
#[derive(Resource, Default)]
pub(super) struct GameReview {
    /// Up to the displayed position.
    pub statistics: Option<Statistics>,
    /// The 3BV of the final board, which is known at any position of a replay.
    bbbv: usize,
    clicks: Vec<ClickReview>,
    task: Option<BackgroundTask<Vec<ClickReview>>>,
}

impl GameReview {
    /// Returns the click that a stopped replay shows next, or the one that lost the game.
    fn find_current_click(&self, session: &Session<Mines>) -> Option<&ClickReview> {
        if session.status().outcome() == Some(game_core::Outcome::Lost) {
            return self.clicks.last();
        }
        let index = self.clicks.binary_search_by_key(&session.cursor(), |click| click.entry_index);
        self.clicks.get(index.ok()?).filter(|_| !session.is_replay_playing())
    }

    fn iter_guesses(&self) -> impl DoubleEndedIterator<Item = &ClickReview> {
        self.clicks.iter().filter(|click| click.grade != Grade::ProvedSafe)
    }

    /// Describes the click of [`find_current_click`](Self::find_current_click).
    pub fn describe_current_click(&self, session: &Session<Mines>) -> Option<String> {
        let click = self.find_current_click(session)?;
        Some(match (session.status().turn(), click.grade) {
            (None, Grade::NeedlessGuess) if session.view().deal == Deal::FairGuess => {
                "With fair guesses, a needless guess always loses. The ticked cell was safe.".into()
            }
            (None, _) => describe_risk(click),
            (_, Grade::ProvedSafe) => "Next click: proved safe.".into(),
            (_, grade) => {
                format!(
                    "Next click: a {}. {}",
                    GradeStyle::from(grade).label.to_lowercase(),
                    describe_risk(click)
                )
            }
        })
    }

    /// Marks the guesses that have been made, and the current click with a better alternative.
    pub fn draw(&self, painter: &mut Painter, session: &Session<Mines>) {
        let radius = (8.0 * painter.pixel_size()).clamp(0.22, 0.4);
        let max_center = to_vector(session.view().tiles.size()) - radius;
        for guess in self.iter_guesses().take_while(|guess| guess.entry_index < session.cursor()) {
            let corner = get_cell_center(guess.cell) + vec2(0.33, -0.33);
            let center = corner.clamp(Vec2::splat(radius), max_center);
            GradeStyle::from(guess.grade).draw_symbol(painter, center, radius);
        }
        let Some(click) = self.find_current_click(session) else { return };
        if session.status().turn().is_some() {
            let color = GradeStyle::from(click.grade).color;
            overlays::draw_outline(painter, get_cell_rect(click.cell, 1.16), 0.2, color);
        }
        match click.grade {
            Grade::NeedlessGuess => {
                overlays::draw_badge(painter, click.review.safest_cell, "check")
            }
            Grade::WorseGuess => overlays::draw_badge(painter, click.review.safest_cell, "percent"),
            Grade::ProvedSafe | Grade::ForcedGuess => {}
        }
    }

    /// Returns the command that shows the position before the first guess, or else the start.
    pub fn create_open_command(&self) -> HistoryCommand {
        let cursor = self.iter_guesses().next().map_or(0, |guess| guess.entry_index);
        HistoryCommand::SeekReplay { cursor, is_playing: false }
    }

    /// Adds the count of each grade, and buttons that seek to the guesses.
    pub fn add_summary(&self, ui: &mut Ui, session: &Session<Mines>) -> Option<HistoryCommand> {
        if self.clicks.is_empty() {
            return None;
        }
        ui.add_container(column(4.0), |ui| {
            for grade in
                [Grade::ProvedSafe, Grade::ForcedGuess, Grade::WorseGuess, Grade::NeedlessGuess]
            {
                let style = GradeStyle::from(grade);
                let count = self.clicks.iter().filter(|click| click.grade == grade).count();
                ui.add_container(row(8.0), |ui| {
                    ui.add_canvas(fixed_size(20.0, 20.0), |painter| {
                        style.draw_symbol(painter, Vec2::splat(10.0), 10.0)
                    });
                    ui.add_container(column(0.0).fill_remaining(), |ui| {
                        ui.add_labeled_value(style.label, count)
                    });
                });
            }
        });
        if !session.is_replay() {
            let button = Button::new("Review the clicks").with_icon("zoom-in").align_left();
            return ui.add_button(button).then(|| self.create_open_command());
        }
        self.iter_guesses().next()?;
        let previous = self.iter_guesses().rfind(|guess| guess.entry_index < session.cursor());
        let next = self.iter_guesses().find(|guess| guess.entry_index > session.cursor());
        let mut target = None;
        ui.add_container(row(4.0), |ui| {
            ui.add_colored_text(TextStyle::Body, "Guesses", ui.theme.get_muted_color());
            ui.add_spacer();
            for (icon, label, guess) in
                [("previous", "Previous guess", previous), ("next", "Next guess", next)]
            {
                if ui
                    .add_button(Button::from_icon(icon, label).flat(false).enabled(guess.is_some()))
                {
                    target = guess;
                }
            }
        });
        target.map(|guess| HistoryCommand::SeekReplay {
            cursor: guess.entry_index,
            is_playing: false,
        })
    }
}

/// Describes the mine probability of a guess, and that of the best alternative.
fn describe_risk(click: &ClickReview) -> String {
    let Review { mine_probability, min_probability, exact, .. } = click.review;
    let qualifier = if exact { "" } else { "about " };
    let risk = match mine_probability {
        1.0 => "That cell was certainly a mine.".to_owned(),
        _ => format!(
            "The chance of a mine there was {qualifier}{}%.",
            format_percent(mine_probability)
        ),
    };
    let alternative = match click.grade {
        Grade::NeedlessGuess => "The ticked cell was safe.".to_owned(),
        _ if !exact => "No safe cell was found.".to_owned(),
        Grade::WorseGuess => {
            format!(
                "No cell was safe; the marked one had a risk of {}%.",
                format_percent(min_probability)
            )
        }
        _ => "No cell was safe, and none was a better guess.".to_owned(),
    };
    format!("{risk} {alternative}")
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<Mines>()), |mut commands: Commands| {
        commands.insert_resource(GameReview::default());
    })
    .add_systems(GameUpdate::for_game::<Mines>(), update_review.in_set(GameSystems::Animate));
}

fn update_review(
    mut review: ResMut<GameReview>,
    mut events: MessageReader<EventApplied<Mines>>,
    mut resets: MessageReader<StateReset<Mines>>,
    mut viewport_control: Single<&mut ViewportControl>,
    session: Res<Session<Mines>>,
    trace: Res<Trace>,
    waker: Res<EventLoopWaker>,
) {
    if let Some(clicks) = BackgroundTask::take_result(&mut review.task) {
        review.clicks = clicks;
    }
    if events.read().count() + resets.read().count() == 0 {
        return;
    }
    let Some(history) = session.finished_history() else {
        *review = GameReview::default();
        return;
    };
    if review.statistics.is_none() {
        let whole_game = seek_replay_end(&session, history);
        review.bbbv = Statistics::compute(&whole_game, &[]).bbbv;
        review.task = Some(BackgroundTask::spawn(&waker, move |_| review_clicks(&whole_game)));
    }
    let statistics = Statistics::compute(history, &trace.samples);
    let bbbv = if statistics.bbbv == 0 { review.bbbv } else { statistics.bbbv };
    review.statistics = Some(Statistics { bbbv, ..statistics });
    if let Some(click) = review.find_current_click(&session) {
        viewport_control.scroll_to(click.cell);
    }
}
