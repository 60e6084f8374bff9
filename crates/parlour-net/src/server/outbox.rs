use std::{net::IpAddr, time::Instant};

use async_channel::{Receiver, Sender};
use tungstenite::Utf8Bytes;

use crate::protocol::ProtocolError;

pub enum OutboundMessage {
    Text(Utf8Bytes),
    /// The connection's task must call `Room::advance` at this time.
    SetDeadline(Instant),
    Close(ProtocolError),
}

/// The queue of messages for one client. Sending never blocks: a full queue is closed, and the
/// client resynchronizes when it reconnects.
#[derive(Clone)]
pub struct Outbox {
    pub address: IpAddr,
    sender: Sender<OutboundMessage>,
    max_backlog: usize,
}

impl Outbox {
    pub fn new(address: IpAddr, max_backlog: usize) -> (Self, Receiver<OutboundMessage>) {
        // A bounded channel would allocate its whole capacity at once.
        let (sender, receiver) = async_channel::unbounded();
        (Self { address, sender, max_backlog }, receiver)
    }

    pub fn send(&self, text: &Utf8Bytes) {
        self.enqueue(OutboundMessage::Text(text.clone()));
    }

    /// Sends `text` unless the queue is congested. For messages that a later one supersedes.
    pub fn send_if_idle(&self, text: &Utf8Bytes) {
        if self.sender.len() <= self.max_backlog / 8 {
            self.send(text);
        }
    }

    pub fn set_deadline(&self, time: Instant) {
        self.enqueue(OutboundMessage::SetDeadline(time));
    }

    pub fn close(&self, error: ProtocolError) {
        _ = self.sender.try_send(OutboundMessage::Close(error));
    }

    fn enqueue(&self, message: OutboundMessage) {
        if self.sender.len() < self.max_backlog {
            _ = self.sender.try_send(message);
        } else {
            self.sender.close();
        }
    }
}

impl PartialEq for Outbox {
    fn eq(&self, other: &Self) -> bool {
        self.sender.same_channel(&other.sender)
    }
}
