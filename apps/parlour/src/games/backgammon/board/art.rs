//! Paints the board and creates the meshes of its pieces, in the units of [`BoardLayout`].

use std::f32::consts::FRAC_PI_4;

use backgammon_core::{BAR, Checkers, OFF, Phase, Setup, Step};
use bevy::{math::Affine2, prelude::*};
use game_core::{BySeat, Seat};
use parlour_ui::{
    Button, Ui,
    layout::{NodeExt, fixed_size, row},
    paint::{Brush, Painter, Shape, brush},
    scene::ShapeMesh,
    theme::{self, Swatch, Theme, get_contrasting_color, mix_colors},
};

use super::layout::{
    BoardLayout, CHECKER_RADIUS, FRAME_WIDTH, SLAB_THICKNESS, get_max_visible_count,
};

pub const LIGHT: Swatch = Swatch::new("backgammon.light", "Light checkers", 0xf3e7cc);
pub const DARK: Swatch = Swatch::new("backgammon.dark", "Dark checkers", 0x33211d);
pub const EVEN_POINTS: Swatch = Swatch::new("backgammon.even", "Even points", 0xa5402e);
pub const ODD_POINTS: Swatch = Swatch::new("backgammon.odd", "Odd points", 0xc9aa72);
pub const TARGET: Swatch = Swatch::new("backgammon.target", "Targets", 0x5fe0f5);

pub const DIE_EDGE: f32 = 0.84;
pub const CUBE_EDGE: f32 = 0.86;
pub const CUP_SIZE: Vec2 = vec2(1.4, 1.68);

static CHECKER_BRUSH: Brush =
    Brush { name: "backgammon-checker", wgsl: include_str!("checker.wgsl") };
static DIE_BRUSH: Brush = Brush { name: "backgammon-die", wgsl: include_str!("die.wgsl") };

impl BoardLayout {
    pub fn get_color(self, theme: &Theme, seat: Seat) -> Color {
        theme[if seat == self.light_seat { LIGHT } else { DARK }]
    }
}

fn get_shadow_color(opacity: f32) -> Color {
    Color::BLACK.with_alpha(opacity)
}

/// Paints the empty board, with the points numbered for `numbering_seat`.
pub fn draw_board(painter: &mut Painter, layout: BoardLayout, numbering_seat: Option<Seat>) {
    let (felt, wood, brass) =
        (painter.theme[theme::FELT], painter.theme[theme::WOOD], painter.theme[theme::BRASS]);
    let overlap = 2.0 * painter.pixel_size();
    for seat in Seat::BOTH {
        painter.draw_felt(layout.get_half_rect(seat).inflate(overlap), 0.0, felt);
    }
    painter.draw_felt(
        layout.get_trays_rect().inflate(overlap),
        0.0,
        mix_colors(felt, Color::BLACK, 0.2),
    );
    for point in 1..BAR {
        let color = painter.theme[if point % 2 == 0 { EVEN_POINTS } else { ODD_POINTS }];
        painter.fill_triangle(
            layout.get_point_corners(layout.near_seat, point),
            mix_colors(color, Color::BLACK, 0.22),
            color,
        );
    }

    let divider = Rect::from_corners(
        layout.get_tray_rect(layout.near_seat).min,
        vec2(layout.get_trays_rect().max.x, -layout.get_tray_rect(layout.near_seat).min.y),
    );
    painter.with_clip(layout.get_inner_rect(), |painter| {
        for rail in [layout.get_bar_rect(), layout.get_rail_rect(), divider] {
            painter.fill_blurred_rect(rail.inflate(0.03), 0.0, 0.14, get_shadow_color(0.75));
        }
    });
    // The wood is as long as the rails and is clipped, so that its grain matches theirs.
    painter.with_clip(divider, |painter| {
        painter.draw_wood(layout.get_trays_rect().inflate(0.2), 0.0, wood)
    });
    for rail in [layout.get_rail_rect(), layout.get_bar_rect()] {
        painter.draw_wood(rail.inflate(overlap / 2.0), 0.0, wood);
    }
    painter.draw_line(
        Vec2::Y * layout.get_bar_rect().min.y,
        Vec2::Y * layout.get_bar_rect().max.y,
        0.025,
        get_shadow_color(0.7),
    );
    for y in [layout.get_bar_rect().min.y + 1.6, layout.get_bar_rect().max.y - 1.6] {
        painter.draw_beveled_rect(
            Rect::from_center_size(vec2(0.0, y), vec2(0.42, 0.56)),
            0.05,
            0.04,
            mix_colors(brass, wood, 0.25),
        );
        painter.draw_beveled_rect(
            Rect::from_center_size(vec2(0.0, y), vec2(0.11, 0.62)),
            0.05,
            0.05,
            brass,
        );
    }
    painter.draw_wood_frame(layout.get_inner_rect(), FRAME_WIDTH);

    for (seat, point) in
        numbering_seat.into_iter().flat_map(|seat| (1..BAR).map(move |point| (seat, point)))
    {
        let base = layout.get_point_base(seat, point);
        let position = base + Vec2::Y * (0.52 * FRAME_WIDTH).copysign(base.y);
        painter.draw_text(
            &point.to_string(),
            position,
            0.33,
            mix_colors(get_contrasting_color(wood), wood, 0.15),
        );
    }
}

/// Paints the checkers of a static picture. A live board has entities instead.
pub fn draw_stacks(painter: &mut Painter, layout: BoardLayout, checkers: BySeat<Checkers>) {
    let slots = Seat::BOTH.into_iter().flat_map(|seat| {
        checkers[seat].stacks().flat_map(move |(point, count)| {
            (0..count.min(get_max_visible_count(point))).map(move |height| (seat, point, height))
        })
    });
    let slots: Vec<_> = slots.collect();
    for &(seat, point, height) in slots.iter().filter(|slot| slot.1 != OFF) {
        let shadow = create_checker_shadow(0.0);
        let center = shadow.shape.center + layout.get_slot_center(seat, point, height);
        painter.draw_shape(shadow.brush, Shape { center, ..shadow.shape });
    }
    for (seat, point, height) in slots {
        let color = layout.get_color(painter.theme, seat);
        let mesh = if point == OFF { create_slab(color) } else { create_checker(0.0, color) };
        let center = layout.get_slot_center(seat, point, height);
        painter.draw_shape(mesh.brush, Shape { center, ..mesh.shape });
    }
    draw_stack_counts(painter, layout, checkers.map(Into::into));
}

/// Labels the stacks that are taller than is drawn, and the trays. `counts` is indexed by point.
pub fn draw_stack_counts(painter: &mut Painter, layout: BoardLayout, counts: BySeat<[u8; 26]>) {
    for seat in Seat::BOTH {
        for (point, count) in (OFF..).zip(counts[seat]) {
            if point == OFF && count > 0 {
                let center =
                    vec2(layout.get_trays_rect().center().x, 0.5 * layout.get_side_sign(seat));
                let color = get_contrasting_color(painter.theme[theme::WOOD]);
                painter.draw_text(&count.to_string(), center, 0.42, color);
            } else if count > get_max_visible_count(point) {
                let color = get_contrasting_color(layout.get_color(painter.theme, seat));
                painter.draw_text(
                    &count.to_string(),
                    layout.get_slot_center(seat, point, count),
                    0.44,
                    color,
                );
            }
        }
    }
}

/// Returns the color of a checker's edge, which has contrast wherever its `color` lacks it.
pub fn get_checker_edge_color(color: Color) -> Color {
    mix_colors(color, get_contrasting_color(color), 0.75)
}

fn create_checker_shape(center: Vec2, radius: f32, color: Color) -> Shape {
    Shape {
        secondary_color: get_checker_edge_color(color),
        ..Shape::from_circle(center, radius, color)
    }
}

pub fn draw_checker(painter: &mut Painter, center: Vec2, radius: f32, color: Color) {
    painter.draw_shape(&CHECKER_BRUSH, create_checker_shape(center, radius, color));
}

/// `lift` runs from 0 on the board to 1 at the height of a dragged checker.
pub fn create_checker(lift: f32, color: Color) -> ShapeMesh {
    let radius = CHECKER_RADIUS * (1.0 + 0.13 * lift);
    ShapeMesh::new(&CHECKER_BRUSH, create_checker_shape(Vec2::ZERO, radius, color))
}

pub fn create_checker_shadow(lift: f32) -> ShapeMesh {
    let color = get_shadow_color(0.75 - 0.2 * lift);
    let mut mesh = ShapeMesh::from_blurred_circle(CHECKER_RADIUS, 0.09 + 0.14 * lift, color);
    mesh.shape.center = vec2(0.035, 0.06) * (1.0 + 3.0 * lift);
    mesh
}

/// Creates a checker that stands on its edge in a tray, where it reflects more light.
pub fn create_slab(color: Color) -> ShapeMesh {
    let rect =
        Rect::from_center_size(Vec2::ZERO, vec2(2.0 * CHECKER_RADIUS, SLAB_THICKNESS - 0.02));
    let shape = Shape::new(rect, mix_colors(color, Color::WHITE, 0.07));
    ShapeMesh::new(&brush::BEVELED, Shape { params_a: vec4(0.09, 0.09, 0.0, 0.0), ..shape })
}

/// Returns the rotation that turns `face` upwards.
pub fn get_face_rotation(face: u8) -> Quat {
    let normals = [Vec3::Z, Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::NEG_X, Vec3::NEG_Z];
    Quat::from_rotation_arc(normals[usize::from(face - 1)], Vec3::Z)
}

pub fn create_die(edge: f32, rotation: Quat, color: Color) -> ShapeMesh {
    // The tilt shows the near side, so that the die looks three-dimensional.
    let screen_to_die = (Quat::from_rotation_x(0.2) * rotation).inverse();
    let shape = Shape {
        secondary_color: get_contrasting_color(color),
        params_a: screen_to_die.into(),
        params_b: Vec4::X * edge / 2.0,
        ..Shape::from_circle(Vec2::ZERO, 0.8 * edge, color)
    };
    ShapeMesh::new(&DIE_BRUSH, shape)
}

pub fn create_die_shadow(lift: f32) -> ShapeMesh {
    let rect = Rect::from_center_size(vec2(0.06, 0.12) * (1.0 + 2.5 * lift), Vec2::splat(DIE_EDGE));
    let shape = Shape::new(rect, get_shadow_color(0.7)).with_corner_radius(0.25);
    ShapeMesh::new(&brush::BOX, shape.with_blur(0.14 + 0.15 * lift))
}

pub fn draw_die(painter: &mut Painter, center: Vec2, edge: f32, rotation: Quat, color: Color) {
    painter.draw_shape(&DIE_BRUSH, Shape { center, ..create_die(edge, rotation, color).shape });
}

/// Paints two dice at rest beside each other, with their shadows.
pub fn draw_dice(painter: &mut Painter, center: Vec2, faces: [u8; 2], color: Color) {
    for (face, sign) in faces.into_iter().zip([-1.0, 1.0]) {
        let (center, shadow) = (center + vec2(0.6, 0.05) * sign, create_die_shadow(0.0));
        painter.draw_shape(
            shadow.brush,
            Shape { center: center + shadow.shape.center, ..shadow.shape },
        );
        let rotation = Quat::from_rotation_z(0.12 * sign) * get_face_rotation(face);
        draw_die(painter, center, DIE_EDGE, rotation, color);
    }
}

/// Paints the dice and the cube of `setup`. An offered cube lies in the opponent's half.
pub fn draw_dice_and_cube(painter: &mut Painter, layout: BoardLayout, setup: &Setup) {
    if let Phase::Move(seat, dice) = setup.phase {
        let color = layout.get_color(painter.theme, seat);
        draw_dice(painter, layout.get_cup_center(seat), dice.into(), color);
    }
    if let Phase::Doubled(seat) = setup.phase {
        draw_cube(
            painter,
            layout.get_cup_center(seat.other()),
            1.4 * CUBE_EDGE,
            setup.get_offered_cube_value(),
        );
    } else if setup.options.cube && !setup.crawford_game {
        draw_cube(painter, layout.get_cube_center(setup.cube.owner), CUBE_EDGE, setup.cube.value);
    }
}

/// Paints all of `setup`, fitted to the painter's bounds.
pub fn draw_position(
    painter: &mut Painter,
    layout: BoardLayout,
    setup: &Setup,
    numbering_seat: Option<Seat>,
) {
    painter.with_transform(layout.to_surface(painter.bounds().size()), |painter| {
        draw_board(painter, layout, numbering_seat);
        draw_stacks(painter, layout, setup.checkers);
        draw_dice_and_cube(painter, layout, setup);
    });
}

pub fn draw_cube(painter: &mut Painter, center: Vec2, edge: f32, value: u32) {
    let rect = Rect::from_center_size(center, Vec2::splat(edge));
    // A cube has no face for 1, and shows 64 until it is turned.
    let label = if value == 1 { 64 } else { value }.to_string();
    let color = painter.theme[LIGHT];
    painter.fill_blurred_rect(
        Rect::from_center_size(center + vec2(0.04, 0.08) * edge, rect.size()),
        0.16 * edge,
        0.12 * edge,
        get_shadow_color(0.7),
    );
    painter.draw_beveled_rect(rect, 0.16 * edge, 0.12 * edge, color);
    painter.draw_text(
        &label,
        center,
        edge * (1.12 / label.len() as f32).min(0.62),
        get_contrasting_color(color),
    );
}

pub fn draw_cup(painter: &mut Painter, center: Vec2, tilt: f32) {
    painter.fill_blurred_rect(
        Rect::from_center_size(center + vec2(0.14, 0.3), CUP_SIZE * vec2(0.8, 0.75)),
        0.5,
        0.25,
        get_shadow_color(0.7),
    );
    painter.with_transform(Affine2::from_angle_translation(tilt, center), |painter| {
        painter.draw_image("backgammon/cup", Rect::from_center_size(Vec2::ZERO, CUP_SIZE));
    });
}

/// Marks the selected checker.
pub fn draw_selection(painter: &mut Painter, center: Vec2) {
    let color = painter.theme[theme::ACCENT];
    painter.stroke_circle(center, CHECKER_RADIUS + 0.15, 0.16, get_shadow_color(0.7));
    painter.stroke_circle(center, CHECKER_RADIUS + 0.12, 0.11, color);
    painter.fill_circle(center, 0.17, color);
}

/// Marks a destination: solid for one die, and hollow for several.
pub fn draw_target(painter: &mut Painter, center: Vec2, is_combined: bool, size: f32) {
    let color = painter.theme[TARGET];
    painter.with_transform(
        Affine2::from_scale_angle_translation(Vec2::splat(size), FRAC_PI_4, center),
        |painter| {
            let square = Rect::from_center_size(Vec2::ZERO, Vec2::splat(0.48));
            painter.fill_blurred_rect(square.inflate(0.05), 0.1, 0.07, get_shadow_color(0.8));
            if is_combined {
                painter.stroke_rect(square, 0.07, 0.1, color)
            } else {
                painter.fill_rect(square, 0.07, color)
            }
        },
    );
}

/// Highlights a whole point or tray.
pub fn draw_point_highlight(
    painter: &mut Painter,
    layout: BoardLayout,
    seat: Seat,
    point: u8,
    is_hovered: bool,
) {
    let darken = |amount: f32| {
        mix_colors(painter.theme[TARGET], Color::BLACK, amount - if is_hovered { 0.2 } else { 0.0 })
    };
    let (base, tip) = (darken(0.58), darken(0.2));
    match point {
        OFF => painter.fill_rect(layout.get_tray_rect(seat), 0.0, base),
        _ => painter.fill_triangle(layout.get_point_corners(seat, point), base, tip),
    }
}

/// Marks the keyboard cursor.
pub fn draw_cursor(painter: &mut Painter, center: Vec2) {
    let square = Rect::from_center_size(center, Vec2::splat(1.2));
    painter.stroke_rect(square.inflate(0.035), 0.24, 0.14, get_shadow_color(0.8));
    painter.stroke_rect(square, 0.2, 0.07, painter.theme[theme::TEXT]);
}

/// Paints an arrow for each of `steps`, which `seat` plays with `checkers`.
pub fn draw_step_arrows(
    painter: &mut Painter,
    layout: BoardLayout,
    seat: Seat,
    checkers: Checkers,
    steps: &[Step],
) {
    let mut counts = <[u8; 26]>::from(checkers);
    for step in steps {
        let (from, to) = (usize::from(step.from), usize::from(step.to()));
        counts[from] = counts[from].saturating_sub(1);
        let start = layout.get_slot_center(seat, step.from, counts[from]);
        let end = layout.get_slot_center(seat, step.to(), counts[to]);
        counts[to] += 1;
        draw_arrow(
            painter,
            start,
            end,
            if step.from == BAR || step.to() == OFF { 0.1 } else { 0.22 },
        );
    }
}

/// Paints an arc that bends towards the center of the board by `curvature` times its length.
fn draw_arrow(painter: &mut Painter, start: Vec2, end: Vec2, curvature: f32) {
    const SEGMENT_COUNT: u8 = 16;
    let (midpoint, normal) = (start.midpoint(end), (end - start).perp());
    let control = midpoint - normal * curvature * normal.dot(midpoint).signum();
    let direction = (end - control).normalize_or_zero();
    let head_base = end - 0.36 * direction;
    let sample_curve = |index: u8| {
        let fraction = f32::from(index) / f32::from(SEGMENT_COUNT);
        start.lerp(control, fraction).lerp(control.lerp(head_base, fraction), fraction)
    };
    for (outline, color) in
        [(0.04, theme::color_from_hex(0x101418)), (0.0, painter.theme[theme::HINT])]
    {
        for index in 0..SEGMENT_COUNT {
            painter.draw_line(
                sample_curve(index),
                sample_curve(index + 1),
                0.11 + 2.0 * outline,
                color,
            );
        }
        painter.fill_circle(start, 0.14 + outline, color);
        let (base, half_width) =
            (head_base - outline * direction, direction.perp() * (0.21 + 1.7 * outline));
        let tip = end + (0.06 + 2.2 * outline) * direction;
        painter.fill_triangle([base + half_width, base - half_width, tip], color, color);
    }
}

/// Adds a small checker that identifies `seat` beside its name.
pub fn add_seat_marker(ui: &mut Ui, layout: BoardLayout, seat: Seat, size: f32) {
    ui.add_canvas(Node { flex_shrink: 0.0, ..fixed_size(size, size) }, |painter| {
        draw_seat_marker(painter, layout, seat, Vec2::splat(size / 2.0), size / 2.0 - 0.5);
    });
}

/// The outline keeps a dark checker visible on a dark panel.
pub fn draw_seat_marker(
    painter: &mut Painter,
    layout: BoardLayout,
    seat: Seat,
    center: Vec2,
    radius: f32,
) {
    painter.fill_circle(center, radius, painter.theme.get_neutral_color(0.45));
    draw_checker(painter, center, radius - 1.0, layout.get_color(painter.theme, seat));
}

/// Adds a row of buttons that show the six faces. Returns the one that was activated.
pub fn add_die_buttons(ui: &mut Ui, selected_face: Option<u8>, is_enabled: bool) -> Option<u8> {
    let mut chosen_face = None;
    ui.add_container(row(3.0), |ui| {
        for face in 1..=6 {
            let label = format!("Die {face}");
            let node = Node { height: px(38), ..row(0.0).fill_remaining().center_children() };
            let button =
                Button::new(&label).enabled(is_enabled).selected(selected_face == Some(face));
            let is_chosen = ui.add_custom_button(
                button.flat(true).without_tab_stop().with_node(node),
                |ui, _| {
                    ui.add_canvas(fixed_size(30.0, 30.0), |painter| {
                        painter.with_opacity(if is_enabled { 1.0 } else { 0.2 }, |painter| {
                            draw_die(
                                painter,
                                Vec2::splat(15.0),
                                24.0,
                                get_face_rotation(face),
                                painter.theme[LIGHT],
                            );
                        });
                    });
                },
            );
            chosen_face = chosen_face.or(is_chosen.then_some(face));
        }
    });
    chosen_face
}
