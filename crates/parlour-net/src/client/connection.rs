//! A client's connection task, which reconnects with exponential backoff.

use std::{io::ErrorKind, time::Duration};

use async_channel::{Receiver, Sender};
use async_io::Timer;
use futures_lite::FutureExt;
use rustls::CertificateError;
use tungstenite::{Error, Message};

use crate::{
    Address,
    protocol::{
        Command, ErrorCode, Hello, ProtocolError, Request, ServerMessage, VERSION, to_text,
    },
    socket::Socket,
};

const MIN_RETRY_DELAY: Duration = Duration::from_millis(50);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(3);
const RESEND_DELAY: Duration = Duration::from_secs(1);

pub enum ConnectionEvent {
    /// Commands that are sent to `commands` go over this connection only.
    Connected {
        commands: Sender<Command>,
        authenticated: Address,
    },
    Message(ServerMessage),
    /// A command failed with a retryable error some time ago.
    ResendDue,
    Lost {
        error: ProtocolError,
        will_retry: bool,
    },
}

pub struct ConnectionTask<W> {
    pub address: Address,
    pub request: Request,
    pub events: Sender<ConnectionEvent>,
    pub wake: W,
    /// Closes when the client is dropped.
    pub stop_signal: Receiver<()>,
}

enum TaskEvent {
    /// `None` once the client has been dropped.
    Outgoing(Option<Command>),
    Incoming(Result<ServerMessage, ProtocolError>),
    ResendDue,
}

impl<W: Fn()> ConnectionTask<W> {
    pub async fn run_with_reconnect(mut self) {
        let mut retry_delay = MIN_RETRY_DELAY;
        while let Err(error) = self.run_connection(&mut retry_delay).await {
            // A server that is started with the wrong data directory lacks both the room and its key.
            let may_regain_seat = matches!(self.request, Request::Resume { .. })
                && matches!(error.code, ErrorCode::NoRoom | ErrorCode::WrongIdentity);
            let will_retry = error.code.is_retryable() || may_regain_seat;
            self.emit_event(ConnectionEvent::Lost { error, will_retry }).await;
            // Jitter spreads out the reconnections after a server restart.
            let delay = Timer::after(retry_delay.mul_f32(rand::random_range(0.5..1.0)));
            if !will_retry || self.run_until_stopped(delay).await.is_none() {
                return;
            }
            retry_delay = MAX_RETRY_DELAY.min(retry_delay * 2);
        }
    }

    /// Returns `Ok` only when the client has been dropped.
    async fn run_connection(&mut self, retry_delay: &mut Duration) -> Result<(), ProtocolError> {
        let connected = self.run_until_stopped(Box::pin(connect_socket(&self.address))).await;
        let Some((mut socket, authenticated)) = connected.transpose()? else { return Ok(()) };
        send_hello(&mut socket, self.request.clone()).await?;
        let (sender, commands) = async_channel::unbounded();
        self.emit_event(ConnectionEvent::Connected {
            commands: sender.clone(),
            authenticated: authenticated.clone(),
        })
        .await;
        let mut resend_timer = Timer::never();
        loop {
            let outgoing = async {
                // Commands that were sent just before the client was dropped are still delivered.
                let command = self.run_until_stopped(commands.recv()).await;
                TaskEvent::Outgoing(
                    command.and_then(Result::ok).or_else(|| commands.try_recv().ok()),
                )
            };
            let resend = async {
                (&mut resend_timer).await;
                TaskEvent::ResendDue
            };
            let incoming = async { TaskEvent::Incoming(receive_message(&mut socket).await) };
            match outgoing.or(resend).or(incoming).await {
                TaskEvent::Outgoing(Some(command)) => {
                    socket.send(to_text(&command)).await.map_err(describe_socket_error)?
                }
                TaskEvent::Outgoing(None) => break,
                TaskEvent::ResendDue => self.emit_event(ConnectionEvent::ResendDue).await,
                TaskEvent::Incoming(message) => {
                    let message = message?;
                    match &message {
                        ServerMessage::Welcome(_) => {
                            (*retry_delay, self.address) = (MIN_RETRY_DELAY, authenticated.clone());
                            self.switch_to_resume();
                        }
                        ServerMessage::Rejected(error)
                            if error.code.is_retryable() && !resend_timer.will_fire() =>
                        {
                            resend_timer.set_after(RESEND_DELAY);
                        }
                        _ => {}
                    }
                    self.emit_event(ConnectionEvent::Message(message)).await;
                }
            }
        }
        socket.close(None).await;
        Ok(())
    }

    /// Prevents a reconnection from creating a room again after it has closed.
    fn switch_to_resume(&mut self) {
        self.request = match self.request {
            Request::Create { token, .. } => {
                Request::Resume { code: crate::RoomCode::from_token(token), token }
            }
            Request::Join { code, token, .. } => Request::Resume { code, token },
            _ => return,
        };
    }

    async fn emit_event(&self, event: ConnectionEvent) {
        _ = self.events.send(event).await;
        (self.wake)();
    }

    async fn run_until_stopped<T>(&self, task: impl Future<Output = T>) -> Option<T> {
        let stopped = async { self.stop_signal.recv().await.ok().and(None) };
        stopped.or(async { Some(task.await) }).await
    }
}

pub async fn connect_socket(address: &Address) -> Result<(Socket, Address), ProtocolError> {
    Socket::connect(address).await.map_err(describe_socket_error)
}

pub async fn send_hello(socket: &mut Socket, request: Request) -> Result<(), ProtocolError> {
    socket.send(to_text(&Hello { version: VERSION, request })).await.map_err(describe_socket_error)
}

/// Returns the error of a `Closed` message as `Err`.
pub async fn receive_message(socket: &mut Socket) -> Result<ServerMessage, ProtocolError> {
    loop {
        if let Message::Text(text) = socket.receive().await.map_err(describe_socket_error)? {
            return match serde_json::from_str(&text).map_err(|_| unexpected_response_error())? {
                ServerMessage::Closed(error) => Err(error),
                message => Ok(message),
            };
        }
    }
}

pub fn unexpected_response_error() -> ProtocolError {
    ErrorCode::Malformed.with_message("what answers at that address is not a Parlour server")
}

pub fn describe_socket_error(error: Error) -> ProtocolError {
    let message = match &error {
        Error::Io(error) => match (error.kind(), error.get_ref().and_then(|inner| inner.downcast_ref())) {
            (_, Some(rustls::Error::InvalidCertificate(CertificateError::ApplicationVerificationFailure))) => {
                return ErrorCode::WrongIdentity.with_message("the server at that address has another key than expected, so nothing was sent to it");
            }
            (_, Some(rustls::Error::InvalidCertificate(_))) => {
                "the server's certificate is untrusted, out of date or for another name (a server that made its own needs an address without wss://)".into()
            }
            (_, Some(error)) => format!("the secure connection failed ({error})"),
            (ErrorKind::ConnectionRefused, _) => "no server is running at that address".into(),
            (ErrorKind::NotFound, _) => "that address cannot be found".into(),
            (ErrorKind::TimedOut, _) => "the server does not answer".into(),
            (ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable, _) => "the server's network cannot be reached".into(),
            _ => "the connection was lost".into(),
        },
        Error::Http(response) => format!("that address answers {}", response.status()),
        _ => String::from("the connection was lost"),
    };
    ErrorCode::Unreachable.with_message(message)
}
