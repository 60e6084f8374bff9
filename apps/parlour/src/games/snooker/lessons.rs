//! Static pictures, for the home screen and How to play.

use bevy::{math::Affine2, prelude::*};
use parlour_ui::{
    paint::{Painter, fit_rect},
    theme,
};
use snooker_core::{Ball, BallSet, Colour, Options, Seed, Strike, Stroke};

use super::{
    art::{self, CuePose, Point, to_scene_position, to_table_position},
    cue::RESTING_GAP,
    forms::GuideLevel,
    guides::StrokePrediction,
    preview::{list_ball_poses, with_region},
};
use crate::session::Lesson;

/// The part of the table that a lesson shows, in metres.
const LESSON_SIZE: Vec2 = vec2(0.8, 0.72);

pub const LESSONS: &[Lesson] = &[
    Lesson {
        title: "Aim and strike",
        text: "Point at where the white should go. Press, pull back for power, and let go. A click locks the aim, and a right drag adjusts it finely.",
        paint: |painter| {
            draw_corner_pot(painter, LESSON_SIZE, &[], Point::ZERO, GuideLevel::Directions)
        },
    },
    Lesson {
        title: "Red, then a colour",
        text: "Pot a red, then any colour, which comes back, and so on. After the last red, clear the colours in order. Most points wins.",
        paint: draw_values,
    },
    Lesson {
        title: "Use spin",
        text: "Strike high to follow through, low to screw back, or to one side to bend the rebound. With the cue raised, side swerves the white.",
        paint: |painter| {
            let tip = Point::new(0.0, -0.45);
            draw_corner_pot(painter, LESSON_SIZE, &[], tip, GuideLevel::FullPaths);
            let corner = fit_rect(LESSON_SIZE, painter.bounds()).min + 6.0;
            let transform = Affine2::from_scale_angle_translation(Vec2::splat(0.8), 0.0, corner);
            painter.with_transform(transform, |painter| {
                art::draw_spin_picker(painter, tip, None, None)
            });
        },
    },
    Lesson {
        title: "Fouls and snookers",
        text: "Missing the ball on, or potting the wrong one, gives away 4 to 7 points. Hide the white to make your opponent do so.",
        paint: |painter| {
            draw_corner_pot(
                painter,
                LESSON_SIZE,
                &[(Ball::PINK, vec2(-0.38, 0.33))],
                Point::ZERO,
                GuideLevel::Directions,
            );
            let center = fit_rect(LESSON_SIZE, painter.bounds()).min + vec2(62.0, 24.0);
            art::draw_label(painter, "Foul, 6 away", center, 14.0, painter.theme[theme::WARNING]);
        },
    },
];

pub fn paint_cover(painter: &mut Painter) {
    let positions = [(-0.72, 0.17), (-0.62, 0.57), (-0.98, 0.3), (-1.0, 0.245), (-0.36, 0.6)];
    let reds = BallSet::REDS.iter().skip(1).zip(positions.map(Vec2::from));
    let other_balls: Vec<_> =
        reds.chain([(Ball::BLACK, vec2(-0.16, 0.47)), (Ball::PINK, vec2(-0.9, 0.4))]).collect();
    draw_corner_pot(painter, vec2(1.2, 0.86), &other_balls, Point::ZERO, GuideLevel::Directions);
}

/// Draws a pot into the top right pocket, in a picture of `size` metres. The positions of
/// `other_balls` are relative to that corner.
fn draw_corner_pot(
    painter: &mut Painter,
    size: Vec2,
    other_balls: &[(Ball, Vec2)],
    tip: Point,
    level: GuideLevel,
) {
    let game = snooker_core::Snooker::new(&Options::default(), &mut Seed(0).rng());
    let mut view = game.expect("the default options are valid").state().clone();
    let origin = to_scene_position(view.table.size()).with_y(0.0);
    let (white, red) = (vec2(-0.52, 0.38), vec2(-0.2, 0.2));
    let balls = other_balls
        .iter()
        .copied()
        .chain(BallSet::REDS.first().zip(Some(red)))
        .chain([(Ball::WHITE, white)]);
    view.frame.layout =
        balls.map(|(ball, position)| (ball, to_table_position(origin + position))).collect();
    let ghost = red + red.normalize() * view.table.spec().ball_diameter as f32;
    let aim = to_table_position(ghost - white).angle();

    let outline = art::compute_outline(&view.table);
    let region =
        Rect::new(outline.max.x - size.x, outline.min.y, outline.max.x, outline.min.y + size.y);
    with_region(painter, region, |painter| {
        art::draw_table(painter, &view.table);
        if let Some(prediction) =
            StrokePrediction::new(&view, Stroke::from(Strike { aim, power: 0.2, tip }).into())
        {
            art::draw_prediction(painter, &view.table, &prediction, level, Color::WHITE);
        }
        art::draw_balls(painter, &view.table, &list_ball_poses(&view.frame.layout));
        let pose = CuePose {
            white: origin + white,
            aim,
            tip,
            elevation: 0.0,
            gap: 2.0 * RESTING_GAP,
            opacity: 1.0,
        };
        art::draw_cue(painter, &view.table, &pose, region.inflate(1.0));
    });
}

fn draw_values(painter: &mut Painter) {
    painter.with_fitted_size(vec2(8.0, 7.2), |painter| {
        painter.draw_felt(Rect::new(0.0, 0.0, 8.0, 7.2), 0.3, painter.theme[art::CLOTH]);
        art::draw_display_ball(painter, Colour::Red, vec2(4.0, 1.5), 0.8);
        for (index, colour) in Colour::SPOTTED.into_iter().enumerate() {
            art::draw_display_ball(
                painter,
                colour,
                vec2(1.8 + 2.2 * (index % 3) as f32, 3.6 + 2.1 * (index / 3) as f32),
                0.8,
            );
        }
    });
}
