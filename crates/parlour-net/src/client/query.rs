//! Requests that have one response and take no seat.

use super::connection::{
    connect_socket, describe_socket_error, receive_message, send_hello, unexpected_response_error,
};
use crate::{
    Address, DiscoveredRoom, Fingerprint, RoomCode,
    code_proof::Challenge,
    protocol::{ErrorCode, ProtocolError, Request, RoomSummary, ServerMessage},
    socket::{DEFAULT_IDLE_TIMEOUT, Socket, run_with_timeout},
};

/// Each candidate gives the server one guess at the code. A full server has about ten.
const MAX_CANDIDATES: usize = 48;

/// Returns the rooms that the server at `address` lists, those with a free seat first.
///
/// # Errors
/// If the server cannot be reached or authenticated, or rejects the request.
pub async fn list_rooms(address: &Address) -> Result<Vec<RoomSummary>, ProtocolError> {
    Ok(fetch_room_list(address).await?.1)
}

/// Like `list_rooms`, but also returns the address that the connection authenticated.
pub(crate) async fn fetch_room_list(
    address: &Address,
) -> Result<(Address, Vec<RoomSummary>), ProtocolError> {
    let (socket, address) = connect_socket(address).await?;
    match send_query(socket, Request::List).await? {
        ServerMessage::Rooms(rooms) => Ok((address, rooms)),
        _ => Err(unexpected_response_error()),
    }
}

/// Returns the room `code`, listed or not, and the authenticated address to join it at.
///
/// If `address` [is unpinned](Address::is_unpinned), the server must prove that it has the room
/// before `code` is sent.
///
/// # Errors
/// If the server cannot be reached or authenticated, or has no such room.
pub async fn find_room(address: &Address, code: RoomCode) -> Result<DiscoveredRoom, ProtocolError> {
    let (mut socket, authenticated) = connect_socket(address).await?;
    if let Some(fingerprint) = authenticated.fingerprint().filter(|_| address.is_unpinned()) {
        verify_server_has_room(socket, &authenticated, fingerprint, code).await?;
        socket = connect_socket(&authenticated).await?.0;
    }
    match send_query(socket, Request::Find { code }).await? {
        ServerMessage::Rooms(mut rooms) if rooms.len() == 1 && rooms[0].code == code => {
            Ok((authenticated, rooms.remove(0)))
        }
        _ => Err(unexpected_response_error()),
    }
}

async fn verify_server_has_room(
    mut socket: Socket,
    address: &Address,
    fingerprint: Fingerprint,
    code: RoomCode,
) -> Result<(), ProtocolError> {
    for index in 0..MAX_CANDIDATES {
        let (state, challenge) = Challenge::new(code, fingerprint);
        let request = Request::Locate { prefix: code.get_prefix().into(), index, challenge };
        let ServerMessage::Located { proof, candidate_count } = send_query(socket, request).await?
        else {
            return Err(unexpected_response_error());
        };
        if state.verify_proof(&proof) {
            return Ok(());
        }
        if index + 1 >= candidate_count {
            break;
        }
        socket = connect_socket(address).await?.0;
    }
    Err(ErrorCode::NoRoom
        .with_message("the server has no such room: the code is wrong, or the room has closed"))
}

async fn send_query(mut socket: Socket, request: Request) -> Result<ServerMessage, ProtocolError> {
    send_hello(&mut socket, request).await?;
    let response = async { Ok(receive_message(&mut socket).await) };
    run_with_timeout(DEFAULT_IDLE_TIMEOUT, response).await.map_err(describe_socket_error)?
}
