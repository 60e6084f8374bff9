//! Polls the room lists of discovered servers and of one named server.

use std::{collections::HashMap, time::Duration};

use async_channel::{Receiver, Sender};
use async_executor::{LocalExecutor, Task};
use async_io::Timer;
use futures_lite::FutureExt;

use crate::{
    Address, RoomCode, ServerBrowser,
    client::{fetch_room_list, find_room},
    protocol::{ErrorCode, ProtocolError, RoomSummary},
};

const BROWSE_INTERVAL: Duration = Duration::from_millis(250);
const LIST_INTERVAL: Duration = Duration::from_millis(1500);

/// A room, and the address of its server, pinned to the key that the server presented.
pub type DiscoveredRoom = (Address, RoomSummary);

type ListResult = Result<(Address, Vec<RoomSummary>), ProtocolError>;

/// Searches for rooms on its own thread until it is dropped.
pub struct RoomDiscovery {
    requests: Sender<DiscoveryRequest>,
    events: Receiver<DiscoveryEvent>,
    named_server: Option<Address>,
    /// Keyed by all addresses of a server.
    lists: HashMap<Vec<Address>, ListResult>,
}

enum DiscoveryRequest {
    SetNamedServer(Option<Address>),
    Find(RoomCode, Vec<Address>),
}

enum DiscoveryEvent {
    Listed(Vec<Address>, ListResult),
    Removed(Vec<Address>),
    Found(Result<DiscoveredRoom, ProtocolError>),
}

impl RoomDiscovery {
    /// Without a `browser`, only the named server is polled. `wake` is called when there is
    /// something to [`poll`](Self::poll).
    pub fn start(browser: Option<ServerBrowser>, wake: impl Fn() + Send + 'static) -> Self {
        let (requests, request_receiver) = async_channel::unbounded();
        let (event_sender, events) = async_channel::unbounded();
        std::thread::spawn(move || {
            let emit_event = |event| {
                _ = event_sender.try_send(event);
                wake();
            };
            let executor = LocalExecutor::new();
            async_io::block_on(executor.run(run_discovery(
                &executor,
                browser,
                request_receiver,
                &emit_event,
            )));
        });
        Self { requests, events, named_server: None, lists: HashMap::new() }
    }

    /// Sets the server to poll in addition to the discovered ones.
    pub fn set_named_server(&mut self, address: Option<Address>) {
        self.named_server.clone_from(&address);
        _ = self.requests.try_send(DiscoveryRequest::SetNamedServer(address));
    }

    /// Searches for the room `code`, listed or not: on the named server, and then on the discovered
    /// ones. If the named server is pinned, only servers with that key are searched. Otherwise no
    /// discovered server learns `code` unless it has the room.
    pub fn find_room(&mut self, code: RoomCode) {
        let required_key = self.named_server.as_ref().and_then(Address::fingerprint);
        let select_address = |(address, _): &(Address, _)| match required_key {
            Some(_) => {
                Some(address.clone()).filter(|address| address.fingerprint() == required_key)
            }
            // A key that was pinned only by listing the rooms proves nothing, so it is dropped.
            None => Some(address.without_fingerprint()).filter(Address::is_unpinned),
        };
        let discovered = self.lists.values().flatten().filter_map(select_address);
        let others = discovered.filter(|address| Some(address) != self.named_server.as_ref());
        let addresses = self.named_server.clone().into_iter().chain(others).collect();
        _ = self.requests.try_send(DiscoveryRequest::Find(code, addresses));
    }

    /// Applies queued events, and returns the result of [`find_room`](Self::find_room) once it is ready.
    pub fn poll(&mut self) -> Option<Result<DiscoveredRoom, ProtocolError>> {
        let mut search_result = None;
        while let Ok(event) = self.events.try_recv() {
            match event {
                DiscoveryEvent::Listed(server, list) => _ = self.lists.insert(server, list),
                DiscoveryEvent::Removed(server) => _ = self.lists.remove(&server),
                DiscoveryEvent::Found(result) => search_result = Some(result),
            }
        }
        search_result
    }

    /// Returns the listed rooms, those with a free seat first.
    pub fn list_rooms(&self) -> Vec<DiscoveredRoom> {
        let lists = self.lists.values().flatten();
        let mut rooms: Vec<DiscoveredRoom> = lists
            .flat_map(|(address, rooms)| rooms.iter().map(|room| (address.clone(), room.clone())))
            .collect();
        rooms.sort_by_cached_key(|(address, room)| {
            (room.names.len(), room.code, address.fingerprint(), address.to_string())
        });
        // Another server that lists the same code must not hide the real room.
        rooms.dedup_by_key(|(address, room)| (room.code, address.fingerprint()));
        rooms
    }

    /// Returns the number of rooms that the named server lists, once it has answered or failed.
    pub fn get_named_server_status(&self) -> Option<Result<usize, &ProtocolError>> {
        let list = self.lists.get(std::slice::from_ref(self.named_server.as_ref()?))?;
        Some(list.as_ref().map(|(_, rooms)| rooms.len()))
    }
}

async fn run_discovery<'a>(
    executor: &LocalExecutor<'a>,
    mut browser: Option<ServerBrowser>,
    requests: Receiver<DiscoveryRequest>,
    emit_event: &'a impl Fn(DiscoveryEvent),
) {
    let (mut named_server, mut _search_task) = (None, None);
    let mut poll_tasks = HashMap::<Vec<Address>, Task<()>>::new();
    loop {
        let tick = async {
            Timer::after(BROWSE_INTERVAL).await;
            None
        };
        match async { Some(requests.recv().await) }.or(tick).await {
            Some(Ok(DiscoveryRequest::SetNamedServer(address))) => named_server = address,
            Some(Ok(DiscoveryRequest::Find(code, addresses))) => {
                let search = async move {
                    emit_event(DiscoveryEvent::Found(search_servers(code, addresses).await))
                };
                _search_task = Some(executor.spawn(search));
            }
            Some(Err(_)) => return,
            None => {}
        }
        let mut servers = browser.as_mut().map(ServerBrowser::list_servers).unwrap_or_default();
        servers.extend(named_server.clone().map(|address| vec![address]));
        for (server, _) in poll_tasks.extract_if(|server, _| !servers.contains(server)) {
            emit_event(DiscoveryEvent::Removed(server));
        }
        for server in servers {
            poll_tasks.entry(server).or_insert_with_key(|server| {
                executor.spawn(poll_room_list(server.clone(), emit_event))
            });
        }
    }
}

async fn poll_room_list(server: Vec<Address>, emit_event: &impl Fn(DiscoveryEvent)) {
    let mut last_list = None;
    loop {
        let mut list = Err(ErrorCode::Unreachable.with_message("the server has no address"));
        for address in &server {
            list = fetch_room_list(address).await;
            if list.is_ok() {
                break;
            }
        }
        if last_list.as_ref() != Some(&list) {
            emit_event(DiscoveryEvent::Listed(server.clone(), last_list.insert(list).clone()));
        }
        Timer::after(LIST_INTERVAL).await;
    }
}

/// Returns the first server's error if none has the room.
async fn search_servers(
    code: RoomCode,
    addresses: Vec<Address>,
) -> Result<DiscoveredRoom, ProtocolError> {
    let mut first_error = None;
    for address in addresses {
        match find_room(&address, code).await {
            Ok(room) => return Ok(room),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.unwrap_or_else(|| {
        ErrorCode::NoRoom.with_message("no server is nearby, so its address is needed too")
    }))
}
