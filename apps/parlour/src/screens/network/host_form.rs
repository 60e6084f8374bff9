//! The part of the new-game screen that says where to create a room.

use bevy::prelude::*;
use parlour_net::AddressError;
use parlour_ui::{TextStyle, Ui};

use super::FieldKeyboard;
use crate::session::remote::{RoomRequest, SavedSeats};

#[derive(Resource, Default)]
pub struct HostForm {
    is_on_server: bool,
    is_private: bool,
    /// `None` until the field is first shown.
    address: Option<String>,
    keyboard: FieldKeyboard,
}

impl HostForm {
    pub fn add_controls(&mut self, ui: &mut Ui, seats: &SavedSeats) {
        ui.add_heading("Room");
        ui.add_radio_group(
            "",
            &mut self.is_on_server,
            &[(false, "On this computer"), (true, "On a server")],
        );
        if self.is_on_server {
            let address = self.address.get_or_insert_with(|| seats.last_address.clone());
            self.keyboard.add_address_field(ui, "The server's address", address);
        } else {
            ui.add_text(
                TextStyle::Caption,
                "For someone on your network. It is open while Parlour runs.",
            );
        }
        ui.add_toggle("Only for those who have its code", &mut self.is_private);
    }

    pub fn create_request(&self) -> Result<RoomRequest, AddressError> {
        let server = self.is_on_server.then(|| self.address.as_deref().unwrap_or_default().parse());
        Ok(RoomRequest::Host { server: server.transpose()?, listed: !self.is_private })
    }

    pub fn store_address(&self, seats: &mut SavedSeats) {
        if let Some(address) = self.address.as_ref().filter(|_| self.is_on_server) {
            seats.last_address = address.trim().into();
        }
    }
}
