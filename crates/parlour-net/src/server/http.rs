//! The start of a connection: TLS or plain, then a WebSocket upgrade, a health check or metrics.

use std::{
    io,
    net::{IpAddr, TcpStream},
};

use async_io::Async;
use tungstenite::{
    handshake::{
        machine::TryParse,
        server::{Request, create_response, write_response},
    },
    http::StatusCode,
};

use super::{ServerState, limits::ConnectionPermit};
use crate::socket::{Socket, Transport};

/// The first byte of every TLS connection.
const TLS_HANDSHAKE_RECORD: u8 = 0x16;
const MAX_REQUEST_BYTES: usize = 16 << 10;

/// Returns the WebSocket and the client's address, or `None` after answering any other request.
///
/// A loopback peer that forwards a client's address exchanges `permit` for one of that address.
pub async fn accept_websocket(
    tcp: Async<TcpStream>,
    peer: IpAddr,
    permit: &mut ConnectionPermit,
    server: &ServerState,
) -> io::Result<Option<(Socket, IpAddr)>> {
    let mut first_byte = [0];
    tcp.peek(&mut first_byte).await?;
    let is_tls = first_byte == [TLS_HANDSHAKE_RECORD];
    let mut transport =
        Transport::accept(tcp, is_tls.then(|| server.identity.config.clone())).await?;
    let (request, unread) = read_request(&mut transport).await?;

    let forwarded = get_forwarded_address(&request).filter(|_| peer.is_loopback());
    let is_admitted = forwarded.is_none_or(|client| {
        server.limiter.try_acquire(client).map(|client_permit| *permit = client_permit).is_some()
    });
    let (status, body) = match (create_response(&request), request.uri().path()) {
        _ if !is_admitted => {
            server.metrics.rejected_connections.add(1);
            (StatusCode::TOO_MANY_REQUESTS, "too many connections from this address\n".into())
        }
        _ if !is_tls && !peer.is_loopback() => {
            (StatusCode::UPGRADE_REQUIRED, "this server requires TLS\n".into())
        }
        (Ok(response), _) => {
            let mut bytes = Vec::new();
            write_response(&mut bytes, &response).map_err(io::Error::other)?;
            transport.write_all(&bytes).await?;
            let socket = transport.into_socket(unread, server.registry.limits.idle_timeout);
            return Ok(Some((socket, forwarded.unwrap_or(peer))));
        }
        (_, "/health") if server.metrics.is_storage_healthy() => (StatusCode::OK, "ok\n".into()),
        (_, "/health") => (StatusCode::SERVICE_UNAVAILABLE, "cannot save rooms\n".into()),
        (_, "/metrics") if peer.is_loopback() && forwarded.is_none() => {
            let (room_count, connection_count) =
                (server.registry.room_count(), server.limiter.connection_count());
            (StatusCode::OK, server.metrics.format_exposition(room_count, connection_count))
        }
        (_, "/metrics") => (StatusCode::FORBIDDEN, "metrics are served to loopback only\n".into()),
        _ => (StatusCode::NOT_FOUND, "this is a Parlour server; connect with the app\n".into()),
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; version=0.0.4\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    transport.write_all(response.as_bytes()).await.map(|()| None)
}

/// Returns a GET request's head and any input after it.
async fn read_request(transport: &mut Transport) -> io::Result<(Request, Vec<u8>)> {
    let (mut input, mut buffer) = (Vec::new(), [0; 512]);
    while input.len() < MAX_REQUEST_BYTES {
        match transport.read(&mut buffer).await? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => input.extend(&buffer[..count]),
        }
        if let Some((length, request)) = Request::try_parse(&input).map_err(io::Error::other)? {
            return Ok((request, input.split_off(length)));
        }
    }
    Err(io::ErrorKind::InvalidData.into())
}

/// The last entry of `X-Forwarded-For` is the one that the nearest proxy wrote.
fn get_forwarded_address(request: &Request) -> Option<IpAddr> {
    let header = request.headers().get_all("x-forwarded-for").iter().next_back()?;
    let last_entry = header.as_bytes().rsplit(|&byte| byte == b',').next()?;
    Some(str::from_utf8(last_entry).ok()?.trim().parse::<IpAddr>().ok()?.to_canonical())
}
