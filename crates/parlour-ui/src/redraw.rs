//! Redraw scheduling: the event loop sleeps unless there is input or a redraw request.

use std::{mem, sync::mpsc, thread, time::Duration};

use bevy::{
    prelude::*,
    window::RequestRedraw,
    winit::{EventLoopProxy, EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent},
};

use crate::{
    context::Ui,
    element::ElementId,
    schedule::{RedrawSystems, UiSet},
};

/// The value of [`Ui::delta_seconds`] in the first frame after an idle period.
const DELTA_SECONDS_AFTER_IDLE: f32 = 1.0 / 60.0;

/// Requests a frame from any thread.
#[derive(Resource, Clone)]
pub struct EventLoopWaker(Option<EventLoopProxy<WinitUserEvent>>);

impl EventLoopWaker {
    /// A waker that does nothing.
    pub const NONE: Self = Self(None);

    pub fn wake(&self) {
        if let Some(proxy) = &self.0 {
            // This fails only after the event loop has exited.
            proxy.send_event(WinitUserEvent::WakeUp).ok();
        }
    }
}

impl FromWorld for EventLoopWaker {
    fn from_world(world: &mut World) -> Self {
        Self(world.get_resource::<EventLoopProxyWrapper>().map(|proxy| (**proxy).clone()))
    }
}

/// Wakes the event loop after the delay given to [`Ui::request_redraw_after`].
#[derive(Resource)]
pub struct RedrawTimer {
    delay_sender: mpsc::Sender<Duration>,
    delay: Duration,
    is_idle: bool,
}

impl RedrawTimer {
    /// Returns the time from the last frame to the next, if no input arrives.
    pub fn get_redraw_delay(&self) -> Duration {
        if self.is_idle { self.delay } else { Duration::ZERO }
    }
}

impl FromWorld for RedrawTimer {
    fn from_world(world: &mut World) -> Self {
        let waker = world.resource::<EventLoopWaker>().clone();
        let (delay_sender, delay_receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut delay = Duration::MAX;
            loop {
                delay = match delay_receiver.recv_timeout(delay) {
                    Ok(delay) => delay,
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        waker.wake();
                        Duration::MAX
                    }
                }
            }
        });
        Self { delay_sender, delay: Duration::MAX, is_idle: true }
    }
}

pub(crate) fn plugin(app: &mut App) {
    let mode = UpdateMode::reactive_low_power(Duration::from_secs(24 * 60 * 60));
    app.insert_resource(WinitSettings { focused_mode: mode, unfocused_mode: mode })
        .init_resource::<EventLoopWaker>()
        .init_resource::<RedrawTimer>()
        .add_systems(Update, update_delta_seconds.in_set(UiSet::ReadInput))
        .add_systems(Last, schedule_next_frame.in_set(RedrawSystems));
}

fn update_delta_seconds(time: Res<Time>, timer: Res<RedrawTimer>, mut ui: ResMut<Ui>) {
    ui.delta_seconds = if timer.is_idle { DELTA_SECONDS_AFTER_IDLE } else { time.delta_secs() };
}

fn schedule_next_frame(
    nodes: Query<(&ElementId, &ComputedNode)>,
    mut ui: ResMut<Ui>,
    mut timer: ResMut<RedrawTimer>,
    mut redraw_requests: MessageWriter<RequestRedraw>,
) {
    // Drawings were painted at the previous layout's sizes, so a size change needs another frame.
    let is_layout_changed = nodes.iter().any(|(id, node)| {
        let previous_size = ui.get_widget_state(*id).rect.size();
        !previous_size.abs_diff_eq(node.size * node.inverse_scale_factor, 0.01)
    });
    let needs_redraw = mem::take(&mut ui.is_redraw_requested)
        | ui.atlas.end_frame()
        | ui.is_input_deferred
        | is_layout_changed;
    timer.is_idle = !needs_redraw;
    if needs_redraw {
        redraw_requests.write(RequestRedraw);
    }
    timer.delay = (ui.redraw_delay_seconds.take())
        .map_or(Duration::MAX, |seconds| Duration::from_secs_f32(seconds.max(0.0)));
    timer.delay_sender.send(timer.delay).expect("redraw timer channel is disconnected");
}
