use bevy::mesh::MeshTag;

use super::*;
use crate::scene::{BoardCamera3d, BoardRoot, ShapeMesh};

#[test]
fn pieces_and_cameras_follow_the_surface_in_the_same_frame() {
    let mut app = TestApp::new();
    let world = app.app.world_mut();
    let root = world.spawn(BoardRoot::new(BOARD)).id();
    let ball = ShapeMesh::from_ball(5.0, Color::WHITE);
    let piece = world.spawn((ball, Transform::from_xyz(10.0, 20.0, 3.0), ChildOf(root))).id();
    let camera = world.spawn(BoardCamera3d::new(BOARD)).id();

    for (padding, expected) in [(100, vec3(-530.0, 280.0, 3.0)), (40, vec3(-590.0, 340.0, 3.0))] {
        app.app.insert_resource(BoardPadding(Some(padding as f32))).update();
        let world = app.app.world();
        assert_eq!(world.get::<GlobalTransform>(piece).unwrap().translation(), expected);
        assert_ne!(world.get::<MeshTag>(piece), Some(&MeshTag(0)));
        let viewport_rect = world.get::<Camera>(camera).unwrap().physical_viewport_rect();
        assert_eq!(
            viewport_rect,
            Some(URect::new(padding, padding, 1280 - padding, 800 - padding))
        );
    }

    app.app.insert_resource(BoardPadding(None)).update();
    assert_eq!(app.app.world().get::<MeshTag>(piece), Some(&MeshTag(0)), "tag 0 hides the piece");
    assert!(!app.app.world().get::<Camera>(camera).unwrap().is_active);
}

#[test]
fn a_static_scene_requests_no_frames() {
    let mut app = TestApp::new();
    let ball = ShapeMesh::from_ball(5.0, Color::WHITE);
    app.app.world_mut().spawn((BoardRoot::new(BOARD), children![ball]));
    app.run_frame();
    assert_eq!(app.app.world().resource::<RedrawTimer>().get_redraw_delay(), Duration::MAX);
}
