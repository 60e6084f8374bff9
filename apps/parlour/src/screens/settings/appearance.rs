//! The theme list and color editor, with a live preview.

use bevy::prelude::*;
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
    theme::{self, HexColor, Swatch},
};

use super::add_settings_page;
use crate::{
    screens::{ScreenContext, themes::Themes},
    storage::Settings,
};

#[derive(Default)]
pub(super) struct ColorEditor {
    /// The catalog index of the previewed game, once the player has changed it.
    game_index: Option<usize>,
    swatch: Option<Swatch>,
    /// The sliders' value. The theme stores RGB, which loses the hue of a gray.
    color: Hsla,
}

pub(super) fn show_appearance_tab(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    themes: Res<Themes>,
    mut editor: Local<ColorEditor>,
) {
    add_settings_page(&mut ui, &mut context, |ui, context| {
        let options: Vec<_> = (themes.list_items().into_iter())
            .map(|(id, file)| (id.to_owned(), file.name.as_str()))
            .collect();
        ui.add_heading("Theme");
        ui.add_radio_group("", &mut context.settings.theme, &options);

        let (game_count, open_game) = (context.catalog.len(), context.navigation.find_game());
        let open_index = context.catalog.iter().position(|game| Some(game.id) == open_game);
        let game_index = editor.game_index.or(open_index).unwrap_or(0);
        let game = context.catalog[game_index];
        let swatches: Vec<_> =
            theme::SHARED_SWATCHES.iter().chain(game.swatches).copied().collect();
        let selected =
            editor.swatch.filter(|swatch| swatches.contains(swatch)).unwrap_or(theme::FELT);

        ui.add_container(row(22.0).fill_remaining().stretch_children(), |ui| {
            ui.add_container(column(8.0).fill_remaining(), |ui| {
                ui.add_canvas(Node::default().fill_remaining(), game.paint_cover);
                ui.add_container(row(8.0), |ui| {
                    if ui.add_button(
                        Button::from_icon("previous", "Preview the game before").flat(false),
                    ) {
                        editor.game_index = Some((game_index + game_count - 1) % game_count);
                    }
                    ui.add_container(row(0.0).fill_remaining().center_children(), |ui| {
                        ui.add_text(TextStyle::Strong, game.title);
                    });
                    if ui.add_button(Button::from_icon("next", "Preview the next game").flat(false))
                    {
                        editor.game_index = Some((game_index + 1) % game_count);
                    }
                });
            });
            ui.add_scroll_area(column(0.0).with_width(284.0), 8.0, |ui| {
                ui.add_heading("Colours");
                ui.add_container(row(2.0).wrap_children(), |ui| {
                    for swatch in swatches {
                        if add_swatch_button(ui, swatch, swatch == selected) {
                            editor.swatch = Some(swatch);
                        }
                    }
                });
                add_color_controls(ui, &mut context.settings, selected, &mut editor.color);
            });
        });
    });
}

fn add_swatch_button(ui: &mut Ui, swatch: Swatch, is_selected: bool) -> bool {
    let button = Button::from_icon("", swatch.label).with_id(swatch.key).selected(is_selected);
    ui.add_custom_button(button, |ui, _| {
        ui.add_canvas(fixed_size(28.0, 28.0), |painter| {
            let center = painter.bounds().center();
            painter.fill_circle(center, 13.0, painter.theme[swatch]);
            painter.stroke_circle(center, 13.5, 1.0, painter.theme.get_neutral_color(0.4));
        });
    })
}

/// Edits the override of `swatch` that `settings` holds for the current theme.
fn add_color_controls(ui: &mut Ui, settings: &mut Settings, swatch: Swatch, color: &mut Hsla) {
    let mut hex_text = String::from(HexColor(ui.theme[swatch].into()));
    if hex_text != String::from(HexColor((*color).into())) {
        *color = ui.theme[swatch].into();
    }
    let (mut edited_color, mut is_text_invalid) = (None, false);
    ui.add_container(row(8.0), |ui| {
        ui.add_container(column(0.0).fill_remaining(), |ui| {
            ui.add_text(TextStyle::Strong, swatch.label);
            ui.add_text(TextStyle::Caption, swatch.key);
        });
        if ui.add_text_field("Colour in hexadecimal", &mut hex_text, 7, row(0.0).with_width(104.0))
        {
            edited_color = HexColor::try_from(hex_text).ok();
        }
        is_text_invalid = ui.get_draft_text().is_some_and(|text| HexColor::try_from(text).is_err());
    });
    let hue_text = format!("{:.0}°", color.hue);
    let [saturation_text, lightness_text] =
        [color.saturation, color.lightness].map(|fraction| format!("{:.0}%", 100.0 * fraction));
    if ui.add_slider("Hue", &mut color.hue, 0.0..=358.0, 2.0, &hue_text)
        | ui.add_slider("Saturation", &mut color.saturation, 0.0..=1.0, 0.01, &saturation_text)
        | ui.add_slider("Lightness", &mut color.lightness, 0.0..=1.0, 0.01, &lightness_text)
    {
        edited_color = Some(HexColor((*color).into()));
    }

    let mut overrides = settings.colours.remove(&settings.theme).unwrap_or_default();
    overrides.0.extend(edited_color.map(|color| (swatch.key.to_owned(), color)));
    ui.add_container(row(8.0), |ui| {
        let has_override = overrides.0.contains_key(swatch.key);
        if ui.add_button(Button::new("Reset this").fill_remaining().enabled(has_override)) {
            overrides.0.remove(swatch.key);
        }
        if ui.add_button(Button::new("Reset all").fill_remaining().enabled(!overrides.0.is_empty()))
        {
            overrides.0.clear();
        }
    });
    if is_text_invalid {
        ui.add_error_text("Type a colour such as #1f5c44.");
    }
    if !overrides.0.is_empty() {
        settings.colours.insert(settings.theme.clone(), overrides);
    }
}
