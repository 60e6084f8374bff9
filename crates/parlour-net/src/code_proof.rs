//! A SPAKE2 exchange in which a server proves that it has a room, without either side sending the
//! room's code. The proof is bound to the server's TLS key, so it cannot be relayed.

use spake2::{Ed25519Group, Identity, Password, Spake2};

use crate::{Fingerprint, Key, RoomCode, protocol::CodeProof};

const CLIENT_IDENTITY: &[u8] = b"parlour client";

/// The client's side of one exchange.
pub struct Challenge(Spake2<Ed25519Group>);

impl Challenge {
    /// Returns the state and the message for the server whose key is `fingerprint`.
    pub fn new(code: RoomCode, fingerprint: Fingerprint) -> (Self, Vec<u8>) {
        let (password, client, server) = create_parameters(code, fingerprint);
        let (state, message) = Spake2::start_a(&password, &client, &server);
        (Self(state), message)
    }

    /// Whether the server used the same code and fingerprint.
    pub fn verify_proof(self, proof: &CodeProof) -> bool {
        self.0
            .finish(&proof.message)
            .is_ok_and(|key| derive_confirmation(&key) == proof.confirmation)
    }
}

/// Answers a client's `challenge` for the room `code`. Returns `None` if `challenge` is malformed.
pub fn create_proof(
    code: RoomCode,
    fingerprint: Fingerprint,
    challenge: &[u8],
) -> Option<CodeProof> {
    let (password, client, server) = create_parameters(code, fingerprint);
    let (state, message) = Spake2::<Ed25519Group>::start_b(&password, &client, &server);
    Some(CodeProof { message, confirmation: derive_confirmation(&state.finish(challenge).ok()?) })
}

fn create_parameters(code: RoomCode, fingerprint: Fingerprint) -> (Password, Identity, Identity) {
    let server = Identity::new(fingerprint.to_string().as_bytes());
    (Password::new(code.to_string()), Identity::new(CLIENT_IDENTITY), server)
}

fn derive_confirmation(session_key: &[u8]) -> Key {
    Key(blake3::derive_key("parlour 2 code proof", session_key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_needs_the_same_code_and_the_same_server_key() {
        let [code, other_code] = ["K7QF2-9XMPA", "K7QF2-9XMPB"].map(|text| text.parse().unwrap());
        let [key, other_key] = [b"a", b"b"].map(|der| Fingerprint::from_public_key(der));
        for (server_code, server_key, expected) in
            [(code, key, true), (other_code, key, false), (code, other_key, false)]
        {
            let (challenge, message) = Challenge::new(code, key);
            let proof = create_proof(server_code, server_key, &message).unwrap();
            assert_eq!(challenge.verify_proof(&proof), expected);
        }
        assert!(create_proof(code, key, b"short").is_none());
    }
}
