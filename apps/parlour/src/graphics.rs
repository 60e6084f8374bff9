//! Checks for a display server and a graphics adapter, since Bevy panics without either.

use bevy::{render::settings::WgpuSettings, tasks::block_on};

#[derive(Debug, thiserror::Error)]
pub enum GraphicsError {
    #[error("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set")]
    NoDisplay,
    #[error(
        "no usable graphics adapter was found. Parlour needs Vulkan, Metal or DirectX 12. On Debian \
         and Ubuntu, the package mesa-vulkan-drivers has drivers, and one that needs no graphics card"
    )]
    NoAdapter,
}

pub fn check_graphics_support() -> Result<(), GraphicsError> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_display_server = cfg!(all(unix, not(target_vendor = "apple")));
    if needs_display_server
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(GraphicsError::NoDisplay);
    }
    let backends = WgpuSettings::default().backends.unwrap_or_default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    if block_on(instance.enumerate_adapters(backends)).is_empty() {
        return Err(GraphicsError::NoAdapter);
    }
    Ok(())
}
