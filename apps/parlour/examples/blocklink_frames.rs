//! Times the frames of a turning cube, drawn by Block Link or by Bevy's `StandardMaterial`.

use std::{
    f32::consts::FRAC_PI_8,
    fs,
    time::{Duration, Instant},
};

use bevy::{
    asset::RenderAssetUsages,
    core_pipeline::tonemapping::Tonemapping,
    diagnostic::FrameCount,
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
    time::TimeUpdateStrategy,
    window::{PresentMode, WindowEvent},
};
use blocklink_core::{Deal, Kind, Seed, Shape, Stage};
use clap::{Parser, ValueEnum};
use cpu_time::ProcessTime;
use parlour::{
    DisplayMode,
    games::blocklink::{BlockLink, block},
    session::{Game, Launch, PendingLaunch, Session},
};
use parlour_ui::paint::rasterize_svg;

const KIND_COUNT: u16 = 12;
const WARM_UP_FRAME_COUNT: u32 = 15;
const FRAME_COUNT: u32 = 20;

/// Times the frames of a turning cube in a window of 1280 by 800.
#[derive(Parser)]
struct Arguments {
    renderer: Renderer,
    /// Blocks along each edge
    #[arg(default_value_t = 5, value_parser = clap::value_parser!(u32).range(3..=16))]
    edge: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Renderer {
    /// The whole game, with its backdrop and its interface
    Parlour,
    /// The cube alone, with Bevy's defaults
    Standard,
    /// The same without multisampling, and so with jagged edges
    StandardNoMsaa,
}

fn main() -> std::io::Result<()> {
    let Arguments { renderer, edge } = Arguments::parse();
    let data_directory = tempfile::tempdir()?;
    let mut app = if renderer == Renderer::Parlour {
        fs::create_dir(data_directory.path().join("levels"))?;
        let options = format!("(shape: Cube({edge}), kinds: {KIND_COUNT}, auto_rotate: true)");
        fs::write(
            data_directory.path().join("levels/cube.ron"),
            format!("(name: \"Cube\", order: 0, options: {options})"),
        )?;
        let mut app = parlour::create_app(data_directory.path().to_owned(), DisplayMode::Window);
        app.world_mut()
            .resource_mut::<PendingLaunch>()
            .set(BlockLink::INFO.id, Launch::New(Some(Seed(1))));
        // Long steps put the opening animation within the warm-up.
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)));
        app.add_systems(Last, start_level);
        app
    } else {
        create_standard_app(
            edge,
            if renderer == Renderer::Standard { Msaa::default() } else { Msaa::Off },
        )
    };
    app.add_systems(Startup, |mut window: Single<&mut Window>| {
        window.present_mode = PresentMode::AutoNoVsync
    });
    app.add_systems(Last, report_frame_time).run();
    Ok(())
}

fn start_level(
    session: Option<Res<Session<BlockLink>>>,
    window: Single<Entity, With<Window>>,
    mut commands: Commands,
) {
    if session.is_some_and(|session| session.view().stage == Stage::Welcome) {
        let (key_code, logical_key, state) = (KeyCode::Enter, Key::Enter, ButtonState::Pressed);
        commands.write_message(WindowEvent::from(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window: *window,
        }));
    }
}

/// The same mesh and pictures, one entity a block, as large on screen as in the game.
fn create_standard_app(edge: u32, msaa: Msaa) -> App {
    let window = Window { resolution: (1280, 800).into(), ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }));
    app.add_systems(
        Update,
        |mut camera: Single<&mut Transform, With<Camera3d>>, time: Res<Time>| {
            camera.rotate_around(Vec3::ZERO, Quat::from_rotation_y(0.24 * time.delta_secs()));
        },
    );
    let world = app.world_mut();
    let mesh = world.add_asset(block::create_mesh());
    let materials: Vec<Handle<StandardMaterial>> = (0..KIND_COUNT)
        .map(|kind| {
            let picture = rasterize_svg(
                parlour::assets::get_embedded_svg(block::get_image_name(Kind(kind))),
                UVec2::splat(128),
            );
            let texture = world.add_asset(Image::from_dynamic(
                picture.into(),
                true,
                RenderAssetUsages::default(),
            ));
            world.add_asset(StandardMaterial::from(texture))
        })
        .collect();
    let deal = Deal::new(&Shape::Cube(edge), KIND_COUNT, &mut Seed(1).rng())
        .expect("`edge` is out of range");
    let center = (edge as f32 - 1.0) / 2.0;
    for (cell, kind) in deal.board.blocks() {
        let transform =
            Transform::from_translation(Vec3::from(cell.to_array().map(f32::from)) - center);
        world.spawn((
            Mesh3d(mesh.clone()),
            MeshMaterial3d(materials[usize::from(kind.0)].clone()),
            transform,
        ));
    }
    let camera_transform =
        Transform::from_translation(vec3(0.51, 0.48, 0.71) * 5.0 * (center * 3f32.sqrt() + 0.9))
            .looking_at(Vec3::ZERO, Vec3::Y);
    let projection = Projection::from(PerspectiveProjection { fov: 1.15 * FRAC_PI_8, ..default() });
    // The default tonemapper needs tables that the app does not ship. Having none is cheaper.
    world.spawn((Camera3d::default(), projection, camera_transform, msaa, Tonemapping::None));
    world.spawn((DirectionalLight::default(), camera_transform));
    app
}

/// Processor time counts the software renderer's threads, and not other programs on the machine.
fn report_frame_time(
    frame: Res<FrameCount>,
    session: Option<Res<Session<BlockLink>>>,
    mut start: Local<Option<(Instant, ProcessTime)>>,
    mut exit: MessageWriter<AppExit>,
) {
    if frame.0 == WARM_UP_FRAME_COUNT {
        assert!(
            session.is_none_or(|session| session.view().elapsed(session.millis()) > 1000),
            "the level has not started"
        );
        *start = Some((Instant::now(), ProcessTime::now()));
    }
    if let Some((wall_time, cpu_time)) =
        start.filter(|_| frame.0 == WARM_UP_FRAME_COUNT + FRAME_COUNT)
    {
        let (wall_time, cpu_time) =
            (wall_time.elapsed() / FRAME_COUNT, cpu_time.elapsed() / FRAME_COUNT);
        println!("a frame takes {wall_time:.1?}, and {cpu_time:.1?} of processor time");
        exit.write(AppExit::Success);
    }
}
