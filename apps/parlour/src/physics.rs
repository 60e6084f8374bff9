//! Rapier, for motion that no rule depends on, such as dice and potted balls.
//!
//! Rapier runs in `PostUpdate`, but only while a displayed body moves, so that the app can sleep.
//! There is no gravity, and bodies should be about one unit in size. All games share one physics
//! world, so each must despawn its bodies and colliders when it closes.
//!
//! A body must be a top-level entity, because Rapier works in global coordinates. It is displayed
//! by an entity in the board's hierarchy that has [`FollowsBody`].

use bevy::prelude::*;
use bevy_rapier2d::{
    dynamics::Velocity,
    geometry::Collider,
    plugin::{
        NoUserData, PhysicsSet, RapierConfiguration, RapierContextInitialization,
        RapierPhysicsPlugin, TimestepMode,
    },
};
use parlour_ui::Ui;

/// The maximum duration of one Rapier substep.
pub const STEP_SECONDS: f32 = 1.0 / 90.0;
/// The simulation pauses once all bodies have been slower than `REST_SPEED` for `REST_SECONDS`.
const REST_SPEED: f32 = 0.12;
const REST_SECONDS: f32 = 0.25;

/// Copies a rigid body's position and rotation to this entity's `Transform`, except z and scale.
/// Despawning the body despawns this entity.
#[derive(Component)]
#[relationship(relationship_target = BodyFollowers)]
#[require(Transform, Visibility)]
pub struct FollowsBody(pub Entity);

/// The entities that display a rigid body.
#[derive(Component)]
#[relationship_target(relationship = FollowsBody, linked_spawn)]
#[require(Transform, Velocity)]
pub struct BodyFollowers(Vec<Entity>);

#[derive(Resource)]
pub struct PhysicsSimulation {
    /// Simulated seconds per real second. 0 pauses the simulation.
    pub time_scale: f32,
    /// The simulated time after which the simulation pauses, unless a body moves.
    remaining_seconds: f32,
    has_removals: bool,
}

impl PhysicsSimulation {
    /// Whether a displayed body moved, or a body was added or removed, within `REST_SECONDS`.
    pub fn is_moving(&self) -> bool {
        self.remaining_seconds > 0.0
    }

    fn is_running(&self) -> bool {
        self.is_moving() && self.time_scale > 0.0
    }
}

pub fn plugin(app: &mut App) {
    let initialization = RapierContextInitialization::InitializeDefaultRapierContext {
        integration_parameters: default(),
        rapier_configuration: RapierConfiguration {
            gravity: Vec2::ZERO,
            ..RapierConfiguration::new(1.0)
        },
    };
    let is_running = |simulation: Res<PhysicsSimulation>| simulation.is_running();
    // Rapier learns of a despawned body only if it synchronizes in the same frame.
    let needs_sync =
        |simulation: Res<PhysicsSimulation>| simulation.is_running() || simulation.has_removals;
    app.insert_resource(PhysicsSimulation {
        time_scale: 1.0,
        remaining_seconds: 0.0,
        has_removals: false,
    })
    .add_plugins(
        RapierPhysicsPlugin::<NoUserData>::default().with_custom_initialization(initialization),
    )
    .configure_sets(PostUpdate, PhysicsSet::SyncBackend.run_if(needs_sync))
    .configure_sets(
        PostUpdate,
        (PhysicsSet::StepSimulation, PhysicsSet::Writeback).run_if(is_running),
    )
    .add_systems(
        PostUpdate,
        (
            update_timestep.before(PhysicsSet::SyncBackend),
            follow_bodies.after(PhysicsSet::Writeback).before(TransformSystems::Propagate),
        ),
    );
}

fn update_timestep(
    bodies: Query<(Ref<BodyFollowers>, &Velocity)>,
    mut removed_colliders: RemovedComponents<Collider>,
    mut simulation: ResMut<PhysicsSimulation>,
    mut timestep: ResMut<TimestepMode>,
    mut ui: ResMut<Ui>,
) {
    let delta_seconds = ui.delta_seconds * simulation.time_scale;
    simulation.has_removals = removed_colliders.read().count() > 0;
    let is_disturbed = bodies.iter().any(|(followers, velocity)| {
        simulation.has_removals || followers.is_added() || velocity.linear.length() > REST_SPEED
    });
    simulation.remaining_seconds = match (is_disturbed, bodies.is_empty()) {
        (true, _) => REST_SECONDS,
        (false, true) => 0.0,
        (false, false) => simulation.remaining_seconds - delta_seconds,
    };
    if simulation.is_running() {
        let substeps = (delta_seconds / STEP_SECONDS).ceil().max(1.0) as usize;
        *timestep = TimestepMode::Fixed { dt: delta_seconds, substeps };
        ui.request_redraw();
    }
}

fn follow_bodies(
    mut followers: Query<(&FollowsBody, &mut Transform)>,
    bodies: Query<&Transform, Without<FollowsBody>>,
) {
    for (follows, mut transform) in &mut followers {
        if let Ok(body) = bodies.get(follows.0) {
            let translation = body.translation.with_z(transform.translation.z);
            transform.set_if_neq(Transform { translation, rotation: body.rotation, ..*transform });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy::time::TimeUpdateStrategy;
    use bevy_rapier2d::dynamics::{Damping, RigidBody};
    use parlour_ui::RedrawTimer;

    use super::*;

    #[test]
    fn a_body_moves_its_follower_until_it_rests_and_then_the_app_sleeps() {
        let data_directory = tempfile::tempdir().unwrap();
        let mut app =
            crate::create_app(data_directory.path().to_owned(), crate::DisplayMode::Headless);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
        app.finish();
        app.cleanup();
        app.update();
        let damping = Damping { linear_damping: 4.0, angular_damping: 4.0 };
        let velocity = Velocity { linear: Vec2::X * 20.0, angular: 0.0 };
        let body = app
            .world_mut()
            .spawn((RigidBody::Dynamic, Collider::ball(0.5), velocity, damping))
            .id();
        let follower =
            app.world_mut().spawn((FollowsBody(body), Transform::from_xyz(0.0, 0.0, 7.0))).id();

        let frame_count = (0..60).position(|_| {
            app.update();
            app.world().resource::<RedrawTimer>().get_redraw_delay() > Duration::ZERO
        });
        assert!(frame_count.is_some_and(|count| count > 10), "{frame_count:?}");
        assert!(!app.world().resource::<PhysicsSimulation>().is_moving());
        // Linear damping stops a body after speed / damping = 5 units.
        let translation = app.world().get::<Transform>(follower).unwrap().translation;
        assert!(translation.abs_diff_eq(vec3(5.0, 0.0, 7.0), 0.3), "{translation}");
        app.world_mut().despawn(body);
        assert!(app.world().get_entity(follower).is_err());
    }
}
