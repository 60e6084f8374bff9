//! Constructors and modifiers for common [`Node`] layouts. Lengths are in UI units.

use bevy::prelude::*;

/// A flex row with vertically centered children.
pub fn row(gap: f32) -> Node {
    Node {
        align_items: AlignItems::Center,
        column_gap: px(gap),
        row_gap: px(gap),
        flex_shrink: 0.0,
        ..default()
    }
}

/// A flex column.
pub fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), flex_shrink: 0.0, ..default() }
}

pub fn fixed_size(width: f32, height: f32) -> Node {
    Node { width: px(width), height: px(height), flex_shrink: 0.0, ..default() }
}

/// A node that stretches to the width of its parent column.
pub fn fixed_height(height: f32) -> Node {
    Node { height: px(height), flex_shrink: 0.0, ..default() }
}

pub trait NodeExt {
    /// Takes an equal fraction of the parent's free space.
    fn fill_remaining(self) -> Node;
    /// Positions the node absolutely over its whole parent.
    fn cover_parent(self) -> Node;
    fn with_padding(self, padding: f32) -> Node;
    fn with_width(self, width: f32) -> Node;
    fn wrap_children(self) -> Node;
    /// Centers the children on both axes.
    fn center_children(self) -> Node;
    /// Stretches the children along the cross axis.
    fn stretch_children(self) -> Node;
}

impl NodeExt for Node {
    fn fill_remaining(self) -> Node {
        Node {
            flex_grow: 1.0,
            flex_shrink: 1.0,
            flex_basis: px(0),
            min_width: px(0),
            min_height: px(0),
            ..self
        }
    }

    fn cover_parent(self) -> Node {
        let (left, top, width, height) = (px(0), px(0), percent(100), percent(100));
        Node { position_type: PositionType::Absolute, left, top, width, height, ..self }
    }

    fn with_padding(self, padding: f32) -> Node {
        Node { padding: UiRect::all(px(padding)), ..self }
    }

    fn with_width(self, width: f32) -> Node {
        Node { width: px(width), ..self }
    }

    fn wrap_children(self) -> Node {
        Node { flex_wrap: FlexWrap::Wrap, ..self }
    }

    fn center_children(self) -> Node {
        Node { align_items: AlignItems::Center, justify_content: JustifyContent::Center, ..self }
    }

    fn stretch_children(self) -> Node {
        Node { align_items: AlignItems::Stretch, ..self }
    }
}

/// Returns the laid-out rectangle of a UI node in UI units.
pub(crate) fn compute_node_rect(node: &ComputedNode, transform: &UiGlobalTransform) -> Rect {
    let units_per_pixel = node.inverse_scale_factor;
    Rect::from_center_size(transform.translation * units_per_pixel, node.size * units_per_pixel)
}
