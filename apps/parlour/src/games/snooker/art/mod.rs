//! The shapes of the table and of what is on it, for entities and for painted pictures.
//!
//! Scene coordinates are metres with x along the table from baulk, and y across it.

mod balls;
mod cue;
mod guides;
mod spin_picker;
mod table;

pub use balls::{
    BallPart, BallPose, create_display_ball, draw_balls, draw_display_ball, draw_posed_value,
    draw_value, get_initial_rotation,
};
use bevy::{math::Affine2, prelude::*};
pub use cue::{CUE_LENGTH, CuePart, CuePose, draw_cue};
pub use guides::{OBJECT_GUIDE_LENGTH, draw_contact, draw_in_hand_marker, draw_prediction};
use parlour_ui::{
    paint::Painter,
    scene::ShapeMesh,
    theme::{self, Swatch},
};
use snooker_core::Colour;
pub use spin_picker::{SPIN_PICKER_SIZE, draw_spin_picker, get_picked_tip};
pub use table::{CUSHION_DEPTH, TablePart, compute_outline, draw_frame, draw_markings, draw_table};

/// A position in the rules' coordinates.
pub type Point = snooker_core::Vec2;
pub type TableGeometry = snooker_core::Table;

pub const CLOTH: Swatch = Swatch::new("snooker.cloth", "Cloth", 0x17703b);

/// The balls by value, then the cloth.
pub const SWATCHES: [Swatch; 9] = [
    Swatch::new("snooker.white", "White", 0xfbf7e8),
    Swatch::new("snooker.red", "Red", 0xdc1620),
    Swatch::new("snooker.yellow", "Yellow", 0xffd21f),
    Swatch::new("snooker.green", "Green", 0x3df5a5),
    Swatch::new("snooker.brown", "Brown", 0xb5823f),
    Swatch::new("snooker.blue", "Blue", 0x2460ff),
    Swatch::new("snooker.pink", "Pink", 0xff93b4),
    Swatch::new("snooker.black", "Black", 0x111114),
    CLOTH,
];

pub fn get_swatch(colour: Colour) -> Swatch {
    SWATCHES[colour.value() as usize]
}

/// Converts from the rules' coordinates, in which y runs along the table, to scene coordinates.
pub fn to_scene_position(position: Point) -> Vec2 {
    vec2(position.y as f32, position.x as f32)
}

/// The inverse of [`to_scene_position`].
pub fn to_table_position(position: Vec2) -> Point {
    Point::new(position.y.into(), position.x.into())
}

/// Converts `affine`, which has no shear or reflection, to a transform at depth `z`.
pub fn to_transform(affine: Affine2, z: f32) -> Transform {
    let (scale, angle, translation) = affine.to_scale_angle_translation();
    Transform {
        translation: translation.extend(z),
        rotation: Quat::from_rotation_z(angle),
        scale: scale.extend(1.0),
    }
}

/// Paints the shape of `mesh`, whose local coordinates `transform` maps to the painter's.
fn draw_mesh(painter: &mut Painter, transform: Affine2, mesh: ShapeMesh) {
    painter.with_transform(transform, |painter| {
        painter.with_opacity(mesh.opacity, |painter| painter.draw_shape(mesh.brush, mesh.shape))
    });
}

/// Draws `text` on a rounded plate.
pub fn draw_label(painter: &mut Painter, text: &str, center: Vec2, font_size: f32, color: Color) {
    let size = vec2(painter.measure_text_width(text, font_size) + 1.3 * font_size, 1.9 * font_size);
    let rect = Rect::from_center_size(center, size);
    painter.fill_blurred_rect(rect, font_size, 0.4 * font_size, Color::BLACK.with_alpha(0.5));
    painter.fill_rect(rect, font_size, painter.theme[theme::PANEL].with_alpha(0.96));
    painter.stroke_rect(rect, font_size, font_size / 16.0, color.with_alpha(0.5));
    painter.draw_text(text, center, font_size, color);
}

#[cfg(test)]
mod tests {
    use bevy::color::color_difference::EuclideanDistance;
    use parlour_ui::theme::Theme;

    use super::*;

    #[test]
    fn every_ball_differs_clearly_from_the_cloth_and_from_the_others() {
        let theme = Theme::new(SWATCHES.into_iter(), &[]);
        for (index, first) in SWATCHES.into_iter().enumerate() {
            for second in &SWATCHES[..index] {
                let distance = Oklaba::from(theme[first]).distance(&Oklaba::from(theme[*second]));
                assert!(
                    distance > 0.17,
                    "{} and {} are {distance} apart",
                    first.label,
                    second.label
                );
            }
        }
    }
}
