//! The task of one connection, from its handshake to its last message.

use std::net::{IpAddr, TcpStream};

use async_channel::Receiver;
use async_io::{Async, Timer};
use futures_lite::{FutureExt, future};
use serde::Deserialize;
use tungstenite::{Error, Message, Utf8Bytes};

use super::{
    ServerState,
    http::accept_websocket,
    limits::{ConnectionPermit, RateLimiter},
    outbox::{OutboundMessage, Outbox},
    registry::{JoinOutcome, SharedRoom},
    room::CommandEffect,
};
use crate::{
    protocol::{
        Command, ErrorCode, Hello, MAX_MESSAGE_BYTES, ProtocolError, ServerMessage, VERSION,
        parse_json, to_text,
    },
    socket::{Socket, run_with_timeout},
};

/// The rate limit of all messages except those that advance a game.
const MESSAGES_PER_SECOND: f32 = 60.0;
const MESSAGE_BURST: f32 = 600.0;

/// The error to send before closing; `None` if the connection is already lost.
type CloseReason = Option<ProtocolError>;

pub async fn serve_connection(
    tcp: Async<TcpStream>,
    peer: IpAddr,
    mut permit: ConnectionPermit,
    server: &ServerState,
) {
    let idle_timeout = server.registry.limits.idle_timeout;
    // Boxed, so that the handshake's state is freed for the rest of the connection.
    let handshake =
        Box::pin(run_with_timeout(idle_timeout, accept_websocket(tcp, peer, &mut permit, server)));
    let stop = async {
        _ = server.stop_signal.recv().await;
        Ok(None)
    };
    let Ok(Some((socket, address))) = handshake.or(stop).await else { return };

    let rate_limiter = RateLimiter::new(MESSAGES_PER_SECOND, MESSAGE_BURST);
    let mut connection = Connection { socket, server, rate_limiter };
    let stop = async {
        _ = server.stop_signal.recv().await;
        Err(Some(ErrorCode::Stopping.with_message("the server has stopped")))
    };
    let close_message = match stop.or(connection.run_session(address)).await {
        Ok(response) => Some(response),
        Err(close_reason) => close_reason.map(ServerMessage::Closed),
    };
    connection.socket.close(close_message.as_ref().map(to_text)).await;
}

struct Connection<'a> {
    socket: Socket,
    server: &'a ServerState,
    rate_limiter: RateLimiter,
}

enum SessionEvent {
    Outbound(OutboundMessage),
    Deadline,
    /// `None` for a ping or a pong.
    Incoming(Option<Utf8Bytes>),
}

impl Connection<'_> {
    /// Returns the response to a query, or serves a room until the connection ends.
    async fn run_session(&mut self, address: IpAddr) -> Result<ServerMessage, CloseReason> {
        let registry = &self.server.registry;
        let timeout = async {
            Timer::after(registry.limits.idle_timeout).await;
            Err(Some(ErrorCode::Slow.with_message("no request came")))
        };
        let hello = timeout.or(self.receive_hello()).await?;
        let (outbox, messages) = Outbox::new(address, registry.limits.max_backlog);
        let join =
            registry.handle_join_request(hello.request, &outbox, self.server.identity.fingerprint);
        let room = match Box::pin(join).await? {
            JoinOutcome::Response(response) => return Ok(response),
            JoinOutcome::Room(room) => room,
        };
        let Err(close_reason) = self.serve_room(&room, &outbox, &messages).await;
        registry.handle_disconnect(&room, &outbox).await;
        Err(close_reason)
    }

    async fn serve_room(
        &mut self,
        room: &SharedRoom,
        outbox: &Outbox,
        messages: &Receiver<OutboundMessage>,
    ) -> Result<std::convert::Infallible, CloseReason> {
        let mut deadline_timer = Timer::never();
        loop {
            let outbound = async {
                let overflow =
                    |_| ErrorCode::Slow.with_message("this connection has fallen too far behind");
                Ok(SessionEvent::Outbound(messages.recv().await.map_err(overflow)?))
            };
            let deadline = async {
                (&mut deadline_timer).await;
                Ok(SessionEvent::Deadline)
            };
            let incoming = async { self.receive_text().await.map(SessionEvent::Incoming) };
            match outbound.or(deadline).or(incoming).await? {
                SessionEvent::Outbound(OutboundMessage::Text(text)) => {
                    self.socket.send(text).await.or(Err(None))?
                }
                SessionEvent::Outbound(OutboundMessage::SetDeadline(time)) => {
                    deadline_timer.set_at(time)
                }
                SessionEvent::Outbound(OutboundMessage::Close(error)) => return Err(Some(error)),
                SessionEvent::Deadline => Box::pin(room.lock().await.advance()).await,
                SessionEvent::Incoming(Some(text)) => {
                    let command = parse_json("the message", &text)?;
                    let is_action = matches!(command, Command::Act { .. });
                    let result = Box::pin(room.lock().await.handle_command(outbox, command)).await;
                    match result {
                        Ok(CommandEffect::AdvancedGame) => {
                            self.rate_limiter.return_token();
                            self.server.metrics.actions.add(is_action.into());
                        }
                        Ok(CommandEffect::Other) => {}
                        Err(error) => outbox.send(&to_text(&ServerMessage::Rejected(error))),
                    }
                    future::yield_now().await;
                }
                SessionEvent::Incoming(None) => {}
            }
        }
    }

    async fn receive_hello(&mut self) -> Result<Hello, CloseReason> {
        /// The only field that all versions of the protocol share.
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }

        let text = loop {
            if let Some(text) = self.receive_text().await? {
                break text;
            }
        };
        let Versioned { version } = parse_json("the message", &text)?;
        if version != u64::from(VERSION) {
            let older_side = if version < VERSION.into() { "your Parlour" } else { "the server" };
            return Err(Some(ErrorCode::Version.with_message(format_args!(
                "the server speaks version {VERSION} of the protocol, not {version}: {older_side} needs updating"
            ))));
        }
        Ok(parse_json("the message", &text)?)
    }

    /// Returns the next message's text, or `None` for a ping or a pong.
    async fn receive_text(&mut self) -> Result<Option<Utf8Bytes>, CloseReason> {
        let not_text = || ErrorCode::Malformed.with_message("a message must be JSON text");
        let message = self.socket.receive().await.map_err(|error| match error {
            Error::Capacity(_) => Some(ErrorCode::TooLarge.with_message(format_args!(
                "a message may have at most {MAX_MESSAGE_BYTES} bytes"
            ))),
            Error::Utf8(_) => Some(not_text()),
            Error::Protocol(error) => Some(ErrorCode::Malformed.with_message(error)),
            _ => None,
        })?;
        if !self.rate_limiter.try_take_token() {
            return Err(Some(ErrorCode::Flood.with_message(format_args!(
                "a client may send at most {MESSAGES_PER_SECOND} messages a second"
            ))));
        }
        match message {
            Message::Text(text) => Ok(Some(text)),
            Message::Binary(_) => Err(Some(not_text())),
            Message::Close(_) => Err(None),
            _ => Ok(None),
        }
    }
}
