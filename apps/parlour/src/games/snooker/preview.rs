//! The picture and the score of a saved game.

use bevy::{math::Affine2, prelude::*};
use parlour_ui::paint::{Painter, fit_rect};
use snooker_core::{Colour, Layout, Table, View};

use super::{
    art::{self, BallPose},
    drills,
};
use crate::text_format::capitalize_first;

pub(super) fn describe_progress(view: &View) -> String {
    let (scores, frames) = (view.frame.scores, view.frames_won);
    match view.options.best_of {
        _ if let Some(drill) = &view.options.drill => {
            capitalize_first(&drills::describe_attempt(drill, view))
        }
        _ if view.options.practice => "Practice table".into(),
        1 => format!("{}–{}", scores.first, scores.second),
        _ => {
            format!("{}–{}, frames {}–{}", scores.first, scores.second, frames.first, frames.second)
        }
    }
}

pub(super) fn list_ball_poses(layout: &Layout) -> Vec<(Colour, BallPose)> {
    layout
        .iter()
        .map(|(ball, position)| {
            (ball.colour(), BallPose::new(position, art::get_initial_rotation(ball.index())))
        })
        .collect()
}

/// Calls `paint` in scene coordinates, with `region` fitted to the painter and clipped.
pub(super) fn with_region(painter: &mut Painter, region: Rect, paint: impl FnOnce(&mut Painter)) {
    let frame = fit_rect(region.size(), painter.bounds());
    let scale = frame.size() / region.size();
    let transform =
        Affine2::from_scale_angle_translation(scale, 0.0, frame.min - region.min * scale);
    painter.with_clip(frame, |painter| painter.with_transform(transform, paint));
}

pub(super) fn draw_layout(painter: &mut Painter, table: &Table, layout: &Layout) {
    with_region(painter, art::compute_outline(table), |painter| {
        art::draw_table(painter, table);
        // At their true size the balls would be two pixels wide.
        let enlarged = list_ball_poses(layout)
            .into_iter()
            .map(|(colour, pose)| (colour, BallPose { height: 2.0, ..pose }));
        art::draw_balls(painter, table, &enlarged.collect::<Vec<_>>());
    });
}
