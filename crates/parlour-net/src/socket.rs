//! A WebSocket owned by one async task, over TCP or TLS, with an idle timeout.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpStream},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, Waker},
    time::Duration,
};

use async_io::{Async, Timer};
use futures_lite::{AsyncRead, AsyncWrite, FutureExt, future};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use tungstenite::{
    Error, HandshakeError, Message, Utf8Bytes, WebSocket,
    protocol::{Role, WebSocketConfig},
};

use crate::{Address, address::Trust, protocol::MAX_MESSAGE_BYTES, tls::Verifier};

/// How long the peer may be silent, or leave a message unread, before the connection is closed.
pub const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(20);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const HEARTBEATS_PER_TIMEOUT: u32 = 5;
/// Large enough for a snapshot of a game of the maximum length.
const MAX_SERVER_MESSAGE_BYTES: usize = 64 << 20;
const READS_PER_YIELD: u32 = 32;

trait ByteStream: Read + Write + Send {}
impl<T: Read + Write + Send> ByteStream for T {}

/// An accepted connection before its WebSocket handshake.
pub struct Transport {
    stream: Box<dyn ByteStream>,
    tcp: Arc<Async<TcpStream>>,
}

impl Transport {
    /// Wraps `tcp`, in TLS if `tls_config` is given. Only the calling task may use the result.
    pub async fn accept(
        tcp: Async<TcpStream>,
        tls_config: Option<Arc<ServerConfig>>,
    ) -> io::Result<Self> {
        let tcp = Arc::new(tcp);
        let adapter = StreamAdapter::new(&tcp).await?;
        let stream: Box<dyn ByteStream> = match tls_config.map(ServerConnection::new) {
            Some(connection) => {
                Box::new(StreamOwned::new(connection.map_err(io::Error::other)?, adapter))
            }
            None => Box::new(adapter),
        };
        Ok(Self { stream, tcp })
    }

    pub async fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        future::poll_fn(|_| to_io_poll(self.stream.read(buffer))).await
    }

    pub async fn write_all(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            match future::poll_fn(|_| to_io_poll(self.stream.write(bytes))).await? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                count => bytes = &bytes[count..],
            }
        }
        future::poll_fn(|_| to_io_poll(self.stream.flush())).await
    }

    /// Continues as a WebSocket after the handshake. `unread` is the input after the HTTP request.
    pub fn into_socket(self, unread: Vec<u8>, idle_timeout: Duration) -> Socket {
        let config = Some(create_config(MAX_MESSAGE_BYTES));
        let websocket = WebSocket::from_partially_read(self.stream, unread, Role::Server, config);
        Socket::new(websocket, self.tcp, idle_timeout)
    }
}

pub struct Socket {
    websocket: WebSocket<Box<dyn ByteStream>>,
    tcp: Arc<Async<TcpStream>>,
    heartbeat_interval: Duration,
    timer: Timer,
    missed_heartbeat_count: u32,
}

impl Socket {
    /// Connects, and returns `address` with the trust that the TLS handshake established.
    pub async fn connect(address: &Address) -> Result<(Self, Address), Error> {
        let tcp = Arc::new(connect_tcp(address.clone()).await?);
        let adapter = StreamAdapter::new(&tcp).await?;
        let (stream, verifier): (Box<dyn ByteStream>, _) = if address.trust() == Trust::Loopback {
            (Box::new(adapter), None)
        } else {
            let (connection, verifier) = Verifier::start_connection(address)?;
            (Box::new(StreamOwned::new(connection, adapter)), Some(verifier))
        };
        let websocket =
            run_with_timeout(DEFAULT_IDLE_TIMEOUT, run_client_handshake(address, stream)).await?;
        let trust = verifier.map_or(Trust::Loopback, |verifier| verifier.get_established_trust());
        Ok((Self::new(websocket, tcp, DEFAULT_IDLE_TIMEOUT), address.with_trust(trust)))
    }

    fn new(
        websocket: WebSocket<Box<dyn ByteStream>>,
        tcp: Arc<Async<TcpStream>>,
        idle_timeout: Duration,
    ) -> Self {
        let heartbeat_interval = idle_timeout / HEARTBEATS_PER_TIMEOUT;
        let timer = Timer::after(heartbeat_interval);
        Self { websocket, tcp, heartbeat_interval, timer, missed_heartbeat_count: 0 }
    }

    /// Receives the next message of any type. It is cancellation-safe.
    pub async fn receive(&mut self) -> Result<Message, Error> {
        future::poll_fn(|context| {
            if let Poll::Ready(message) = to_poll(self.websocket.read())? {
                self.missed_heartbeat_count = 0;
                return Poll::Ready(Ok(message));
            }
            while self.poll_heartbeat(context)? {
                if self.missed_heartbeat_count > 1 {
                    _ = to_poll(self.websocket.send(Message::Ping(Default::default())))?;
                }
            }
            Poll::Pending
        })
        .await
    }

    pub async fn send(&mut self, text: Utf8Bytes) -> Result<(), Error> {
        // After `WouldBlock`, the unsent bytes stay in the WebSocket's write buffer.
        if to_poll(self.websocket.send(Message::Text(text)))?.is_ready() {
            return Ok(());
        }
        future::poll_fn(|context| {
            let flushed = to_poll(self.websocket.flush());
            while flushed.is_pending() && self.poll_heartbeat(context)? {}
            flushed
        })
        .await
    }

    /// Sends `close_message`, then drains the socket briefly: closing with unread input would send
    /// a TCP reset, which can discard the message.
    pub async fn close(mut self, close_message: Option<Utf8Bytes>) {
        _ = run_with_timeout(self.heartbeat_interval / 2, async {
            if let Some(text) = close_message {
                self.send(text).await?;
            }
            _ = self.websocket.close(None);
            self.tcp.get_ref().shutdown(Shutdown::Write)?;
            Ok::<_, Error>(futures_lite::io::copy(&*self.tcp, futures_lite::io::sink()).await?)
        })
        .await;
    }

    /// Returns whether a heartbeat interval has elapsed, or `TimedOut` after too many in a row.
    fn poll_heartbeat(&mut self, context: &mut Context) -> io::Result<bool> {
        if self.timer.poll(context).is_pending() {
            return Ok(false);
        }
        self.timer.set_after(self.heartbeat_interval);
        self.missed_heartbeat_count += 1;
        if self.missed_heartbeat_count >= HEARTBEATS_PER_TIMEOUT {
            Err(io::ErrorKind::TimedOut.into())
        } else {
            Ok(true)
        }
    }
}

pub async fn run_with_timeout<T, E: From<io::Error>>(
    timeout: Duration,
    task: impl Future<Output = Result<T, E>>,
) -> Result<T, E> {
    let expiry = async {
        Timer::after(timeout).await;
        Err(io::Error::from(io::ErrorKind::TimedOut).into())
    };
    // The timer is polled first, so that a task that is always ready cannot starve it.
    expiry.or(task).await
}

fn create_config(max_message_bytes: usize) -> WebSocketConfig {
    // The default buffers take 256 kB for each connection.
    WebSocketConfig::default()
        .read_buffer_size(2 << 10)
        .write_buffer_size(0)
        .max_message_size(Some(max_message_bytes))
        .max_frame_size(Some(max_message_bytes))
}

async fn connect_tcp(address: Address) -> io::Result<Async<TcpStream>> {
    let resolved = blocking::unblock(move || address.resolve()).await;
    let mut result = Err(io::ErrorKind::NotFound.into());
    for socket_address in resolved.unwrap_or_default() {
        result =
            run_with_timeout(CONNECT_TIMEOUT, Async::<TcpStream>::connect(socket_address)).await;
        if result.is_ok() {
            break;
        }
    }
    result
}

async fn run_client_handshake(
    address: &Address,
    stream: Box<dyn ByteStream>,
) -> Result<WebSocket<Box<dyn ByteStream>>, Error> {
    let config = Some(create_config(MAX_SERVER_MESSAGE_BYTES));
    let mut progress = tungstenite::client::client_with_config(address.to_url(), stream, config);
    loop {
        match progress {
            Ok((websocket, _response)) => return Ok(websocket),
            Err(HandshakeError::Failure(error)) => return Err(error),
            Err(HandshakeError::Interrupted(handshake)) => {
                // `StreamAdapter` has registered this task's waker.
                let mut was_woken = false;
                let wait_for_wake = |_: &mut Context| match std::mem::replace(&mut was_woken, true)
                {
                    true => Poll::Ready(()),
                    false => Poll::Pending,
                };
                future::poll_fn(wait_for_wake).await;
                progress = handshake.handshake();
            }
        }
    }
}

fn to_poll<T>(result: Result<T, Error>) -> Poll<Result<T, Error>> {
    match result {
        Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => Poll::Pending,
        result => Poll::Ready(result),
    }
}

fn to_io_poll<T>(result: io::Result<T>) -> Poll<io::Result<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Poll::Pending,
        result => Poll::Ready(result),
    }
}

/// Adapts the async stream to `Read` and `Write`. After `WouldBlock`, the task that created the
/// adapter is woken when the stream is ready.
struct StreamAdapter {
    tcp: Arc<Async<TcpStream>>,
    waker: Waker,
    read_count: u32,
}

impl StreamAdapter {
    async fn new(tcp: &Arc<Async<TcpStream>>) -> io::Result<Self> {
        tcp.get_ref().set_nodelay(true)?;
        let waker = future::poll_fn(|context| Poll::Ready(context.waker().clone())).await;
        Ok(Self { tcp: tcp.clone(), waker, read_count: 0 })
    }
}

impl Read for StreamAdapter {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Yields periodically, so that continuous input cannot starve other connections.
        self.read_count = (self.read_count + 1) % READS_PER_YIELD;
        if self.read_count == 0 {
            self.waker.wake_by_ref();
            return from_poll(Poll::Pending);
        }
        from_poll(
            Pin::new(&mut &*self.tcp).poll_read(&mut Context::from_waker(&self.waker), buffer),
        )
    }
}

impl Write for StreamAdapter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        from_poll(
            Pin::new(&mut &*self.tcp).poll_write(&mut Context::from_waker(&self.waker), bytes),
        )
    }

    /// rustls passes all pending records at once, which then take one system call.
    fn write_vectored(&mut self, buffers: &[io::IoSlice<'_>]) -> io::Result<usize> {
        from_poll(
            Pin::new(&mut &*self.tcp)
                .poll_write_vectored(&mut Context::from_waker(&self.waker), buffers),
        )
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn from_poll(poll: Poll<io::Result<usize>>) -> io::Result<usize> {
    match poll {
        Poll::Ready(result) => result,
        Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
    }
}
