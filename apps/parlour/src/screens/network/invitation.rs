//! Parses what a player types or pastes to join a room.

use parlour_net::{Address, AddressError, RoomCode, RoomCodeError};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum InvitationError {
    #[error(transparent)]
    Address(#[from] AddressError),
    #[error(transparent)]
    Code(#[from] RoomCodeError),
    #[error("the clipboard holds no invitation")]
    NotInClipboard,
}

#[derive(Debug, Default, PartialEq)]
pub struct Invitation {
    pub address: Option<Address>,
    pub code: Option<RoomCode>,
}

impl Invitation {
    /// Parses the two fields. Either can be empty, or can hold a whole invitation.
    pub fn from_fields(address: &str, code: &str) -> Result<Self, InvitationError> {
        if let Some(invitation) = Self::find_in_text(code).or_else(|| Self::find_in_text(address)) {
            return invitation;
        }
        let [address, code] =
            [address, code].map(|text| Some(text.trim()).filter(|text| !text.is_empty()));
        Ok(Self {
            address: address.map(str::parse).transpose()?,
            code: code.map(str::parse).transpose()?,
        })
    }

    /// Accepts an invitation, a code, or an address that contains a dot or a colon. Any other word
    /// could be a password, which a DNS lookup would disclose.
    pub fn from_clipboard(text: &str) -> Result<Self, InvitationError> {
        if let Some(invitation) = Self::find_in_text(text) {
            return invitation;
        }
        let (address, code) = if text.contains(['.', ':']) { (text, "") } else { ("", text) };
        let invitation = Self::from_fields(address, code)
            .ok()
            .filter(|invitation| *invitation != Self::default());
        invitation.ok_or(InvitationError::NotInClipboard)
    }

    /// Finds an address followed by a code, among any other words.
    fn find_in_text(text: &str) -> Option<Result<Self, InvitationError>> {
        let words: Vec<_> = text.split_whitespace().collect();
        words.windows(2).find_map(|pair| {
            let is_host = pair[0].contains(['.', ':', '#']) && !pair[0].ends_with(['.', ':']);
            let is_code = pair[1].contains('-') || words.len() == 2;
            let code = Some(pair[1].parse().ok().filter(|_| is_host && is_code)?);
            match pair[0].trim_start_matches(['"', '“', '(']).parse() {
                Ok(address) => Some(Ok(Self { address: Some(address), code })),
                Err(AddressError::Fingerprint) => Some(Err(AddressError::Fingerprint.into())),
                Err(AddressError::Syntax) => None,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADDRESS: &str = "192.0.2.1:4000#aaaaaaaaaaaaaaaaaaaaaaaaaa";

    #[test]
    fn an_invitation_is_found_in_a_message_and_keeps_its_fingerprint() {
        let expected =
            || Ok(Invitation { address: ADDRESS.parse().ok(), code: "K7QF2-9XMPA".parse().ok() });
        for text in [
            format!("{ADDRESS} k7qf29xmpa"),
            format!("Hello.\r\nPlay at \"{ADDRESS} K7QF2-9XMPA\"!"),
        ] {
            assert_eq!(Invitation::from_clipboard(&text), expected());
            assert_eq!(Invitation::from_fields("example.org", &text), expected());
        }
        let truncated = Invitation::from_clipboard("192.0.2.1#aaaa K7QF2-9XMPA");
        assert_eq!(truncated, Err(AddressError::Fingerprint.into()));
    }

    #[test]
    fn a_pasted_word_is_never_looked_up() {
        for text in ["", "hunter2", "two words."] {
            assert_eq!(
                Invitation::from_clipboard(text),
                Err(InvitationError::NotInClipboard),
                "{text}"
            );
        }
        assert!(Invitation::from_clipboard("example.org").unwrap().address.is_some());
    }
}
