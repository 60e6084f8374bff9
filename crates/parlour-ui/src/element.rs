//! The nodes of a frame's description, and the components that identify their entities.

use std::hash::{BuildHasher, Hash};

use accesskit::Role;
use bevy::{
    input_focus::tab_navigation::TabIndex, platform::hash::FixedHasher, prelude::*,
    ui::auto_directional_navigation::AutoDirectionalNavigation,
};

use crate::{fonts::TextStyle, paint::Drawing};

/// Identifies an element across frames.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ElementId(u64);

impl ElementId {
    pub fn from_surface_name(name: &str) -> Self {
        Self::default().with_key(("surface", name))
    }

    /// Derives a child ID from `self` and `key`.
    pub fn with_key(self, key: impl Hash) -> Self {
        Self(FixedHasher.hash_one((self.0, key)))
    }
}

/// Marks a control that accepts input: it is enabled and on the active layer.
#[derive(Component, Default)]
#[require(TabIndex, AutoDirectionalNavigation)]
pub(crate) struct Interactive;

/// Marks the entity of an [`ElementKind::Surface`].
#[derive(Component)]
pub(crate) struct Surface;

/// The contents of a text field when they were last read or written.
#[derive(Component, PartialEq)]
pub(crate) struct SyncedText(pub String);

/// One node of a frame's description.
pub(crate) struct Element {
    pub id: ElementId,
    pub properties: ElementProperties,
    pub drawing: Option<Drawing>,
    pub children: Vec<Element>,
}

/// The part of an [`Element`] that is compared with the previous frame's.
#[derive(Clone, PartialEq)]
pub(crate) struct ElementProperties {
    pub kind: ElementKind,
    pub node: Node,
    pub fill_color: Color,
    pub border_color: Color,
    pub focus_ring_color: Color,
    pub offset: Vec2,
    pub accessible_label: String,
}

#[derive(Clone, PartialEq)]
pub(crate) enum ElementKind {
    Container,
    /// A container that picking ignores.
    Passthrough,
    /// A passthrough container that is unclipped and above all layers.
    Tooltip,
    Text {
        text: String,
        style: TextStyle,
        color: Color,
        justify: Justify,
    },
    Button {
        role: Role,
        enabled: bool,
        toggled: Option<bool>,
        is_tab_stop: bool,
    },
    Slider {
        value: f32,
        min: f32,
        max: f32,
        step: f32,
    },
    TextField {
        text: String,
        max_length: usize,
        color: Color,
        caret_color: Color,
    },
    /// Receives raw pointer and key input.
    Surface,
    ScrollArea,
    Scrollbar {
        scroll_area: ElementId,
        thumb_color: Color,
    },
}

impl ElementKind {
    pub fn is_focusable(&self) -> bool {
        use ElementKind::*;
        matches!(self, Button { .. } | Slider { .. } | TextField { .. } | Surface)
    }
}

impl Element {
    pub fn new(id: ElementId, kind: ElementKind, node: Node) -> Self {
        let properties = ElementProperties {
            kind,
            node,
            fill_color: Color::NONE,
            border_color: Color::NONE,
            focus_ring_color: Color::NONE,
            offset: Vec2::ZERO,
            accessible_label: String::new(),
        };
        Self { id, properties, drawing: None, children: Vec::new() }
    }

    /// Sets a rounded background with a one-pixel border.
    pub fn with_background(mut self, radius: f32, fill_color: Color, border_color: Color) -> Self {
        self.properties.node.border_radius = BorderRadius::all(px(radius));
        self.properties.node.border = UiRect::all(px(1));
        self.properties.fill_color = fill_color;
        self.properties.border_color = border_color;
        self
    }

    pub fn with_accessible_label(mut self, label: &str) -> Self {
        self.properties.accessible_label = label.to_owned();
        self
    }
}
