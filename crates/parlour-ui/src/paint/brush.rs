//! The built-in brushes. Each WGSL file documents the parameters that it reads.

/// A fragment shader for [`Shape`](super::Shape)s.
#[derive(Debug)]
pub struct Brush {
    /// Must be unique among brushes.
    pub name: &'static str,
    /// Defines `fn shade_fragment(shape: Shape) -> vec4f`, and may use `brushes/prelude.wgsl`.
    pub wgsl: &'static str,
}

macro_rules! define_brushes {
    ($($constant:ident = $name:literal),*) => {$(
        pub static $constant: Brush =
            Brush { name: $name, wgsl: include_str!(concat!("brushes/", $name, ".wgsl")) };
    )*};
}

define_brushes!(
    BOX = "box",
    TRIANGLE = "triangle",
    IMAGE = "image",
    BALL = "ball",
    BEVELED = "beveled",
    WOOD = "wood",
    FELT = "felt",
    BACKGROUND = "background"
);
