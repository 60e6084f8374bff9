//! The registry of a server's rooms.

use std::{
    collections::{HashMap, HashSet},
    io,
    net::IpAddr,
    ops::{Deref, DerefMut},
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use game_core::BySeat;

use super::{
    Limits,
    journal::{Journal, LoadError, Member, RoomMetadata, parse_room_file},
    limits::to_limited_address,
    metrics::Metrics,
    outbox::Outbox,
    room::{Room, no_room_error},
    store::{Store, StoredFile},
};
use crate::{
    Fingerprint, Key, Player, RoomCode,
    code_proof::create_proof,
    dyn_game::find_game_factory,
    protocol::{
        ErrorCode, MAX_LABEL_CHARS, MAX_PORTRAIT_BYTES, ProtocolError, Request, RoomConfig,
        RoomSummary, ServerMessage, validate_line,
    },
};

const MAX_LISTED_ROOMS: usize = 100;

/// A room's lock is held across its writes, so its commands are serialized.
pub struct SharedRoom {
    room: async_lock::Mutex<Room>,
    /// A copy of `Room::create_listing`, so that listing rooms never waits for the disk.
    listing: Mutex<Option<RoomSummary>>,
}

pub struct RoomGuard<'a> {
    room: async_lock::MutexGuard<'a, Room>,
    listing: &'a Mutex<Option<RoomSummary>>,
}

impl SharedRoom {
    pub async fn lock(&self) -> RoomGuard<'_> {
        RoomGuard { room: self.room.lock().await, listing: &self.listing }
    }
}

impl Deref for RoomGuard<'_> {
    type Target = Room;

    fn deref(&self) -> &Room {
        &self.room
    }
}

impl DerefMut for RoomGuard<'_> {
    fn deref_mut(&mut self) -> &mut Room {
        &mut self.room
    }
}

impl Drop for RoomGuard<'_> {
    fn drop(&mut self) {
        *lock_ignoring_poison(self.listing) = self.room.create_listing();
    }
}

pub struct RoomRegistry {
    pub limits: Limits,
    store: Option<Arc<Store>>,
    /// The codes of files that could not be loaded. They must not be overwritten.
    unreadable_codes: HashSet<RoomCode>,
    index: Mutex<RoomIndex>,
}

#[derive(Default)]
struct RoomIndex {
    rooms: HashMap<RoomCode, Arc<SharedRoom>>,
    counts_by_creator: HashMap<IpAddr, usize>,
    /// If set, only these rooms may be created.
    allowed_codes: Option<HashSet<RoomCode>>,
}

impl RoomIndex {
    fn insert_room(&mut self, room: Room) -> Arc<SharedRoom> {
        let RoomMetadata { code, creator_address, .. } = *room.metadata();
        if let Some(address) = creator_address {
            *self.counts_by_creator.entry(address).or_default() += 1;
        }
        let room = Arc::new(SharedRoom { room: room.into(), listing: Mutex::default() });
        self.rooms.insert(code, room.clone());
        room
    }

    fn remove_room(&mut self, metadata: &RoomMetadata) {
        self.rooms.remove(&metadata.code);
        if let Some(address) = metadata.creator_address {
            let count = self.counts_by_creator.remove(&address).unwrap_or_default();
            self.counts_by_creator.extend((count > 1).then(|| (address, count - 1)));
        }
    }
}

pub enum JoinOutcome {
    /// The request was a query.
    Response(ServerMessage),
    Room(Arc<SharedRoom>),
}

impl RoomRegistry {
    /// Loads the rooms in `data_directory`. A file that cannot be read is logged and left unchanged.
    pub fn open(
        data_directory: Option<&Path>,
        limits: Limits,
        is_private: bool,
        metrics: Arc<Metrics>,
    ) -> io::Result<Self> {
        let (mut loaded_rooms, mut unreadable_codes) = (Vec::new(), HashSet::new());
        let load_file = |StoredFile { path, code, contents, age }| {
            match contents.map_err(LoadError::from).and_then(|bytes| parse_room_file(&bytes)) {
                Ok(room) if code == Some(room.metadata.code) => {
                    return loaded_rooms.push((room, age));
                }
                Ok(_) => log::warn!(
                    "cannot open the room in {path:?}: the file is not named after its code"
                ),
                Err(error) => log::warn!("cannot open the room in {path:?}: {error}"),
            }
            unreadable_codes.extend(code);
        };
        let store = data_directory
            .map(|directory| Store::open(directory, metrics, load_file))
            .transpose()?
            .map(Arc::new);
        let mut index =
            RoomIndex { allowed_codes: is_private.then(HashSet::new), ..RoomIndex::default() };
        for (loaded, age) in loaded_rooms {
            let journal = Journal::new(store.clone(), loaded.metadata.code, loaded.file_length);
            index.insert_room(Room::new(loaded.metadata, loaded.round, journal, limits, age));
        }
        Ok(Self { limits, store, unreadable_codes, index: Mutex::new(index) })
    }

    pub fn room_count(&self) -> usize {
        self.lock_index().rooms.len()
    }

    pub fn allow_room(&self, code: RoomCode) {
        self.lock_index().allowed_codes.iter_mut().for_each(|codes| _ = codes.insert(code));
    }

    /// `fingerprint` is the server's own.
    pub async fn handle_join_request(
        &self,
        request: Request,
        outbox: &Outbox,
        fingerprint: Fingerprint,
    ) -> Result<JoinOutcome, ProtocolError> {
        let (room, token, player) = match request {
            Request::List => {
                return Ok(JoinOutcome::Response(ServerMessage::Rooms(self.list_rooms())));
            }
            Request::Locate { prefix, index, challenge } => {
                return self
                    .prove_room(&prefix, index, &challenge, fingerprint)
                    .map(JoinOutcome::Response);
            }
            Request::Find { code } => {
                let summary = self.find_room(code)?.lock().await.create_summary();
                return Ok(JoinOutcome::Response(ServerMessage::Rooms(vec![summary])));
            }
            Request::Create { config, player, token } => (
                self.create_room(config, validate_player(player)?, token, outbox.address)?,
                Some(token),
                None,
            ),
            Request::Join { code, player, token } => {
                (self.find_room(code)?, Some(token), Some(validate_player(player)?))
            }
            Request::Resume { code, token } => (self.find_room(code)?, Some(token), None),
            Request::Watch { code } => (self.find_room(code)?, None, None),
        };
        match token {
            Some(token) => room.lock().await.take_seat(token, player, outbox).await?,
            None => room.lock().await.add_watcher(outbox)?,
        }
        Ok(JoinOutcome::Room(room))
    }

    pub async fn handle_disconnect(&self, room: &SharedRoom, outbox: &Outbox) {
        let mut room = room.lock().await;
        room.handle_disconnect(outbox);
        self.remove_if_unused(&mut room);
    }

    pub async fn remove_expired_rooms(&self) {
        for room in self.collect_rooms() {
            self.remove_if_unused(&mut *room.lock().await);
        }
    }

    fn remove_if_unused(&self, room: &mut Room) {
        if room.close_if_unused() {
            self.lock_index().remove_room(room.metadata());
        }
    }

    fn create_room(
        &self,
        config: RoomConfig,
        player: Player,
        token: Key,
        ip: IpAddr,
    ) -> Result<Arc<SharedRoom>, ProtocolError> {
        let options = find_game_factory(&config.game)?.normalize_options(&config.options)?;
        let config = RoomConfig {
            variant: validate_line("a variant", &config.variant, MAX_LABEL_CHARS)?,
            options,
            ..config
        };
        if config.time_control.is_some_and(|control| !control.is_valid()) {
            return Err(
                ErrorCode::BadOptions.with_message("the time control gives the players no time")
            );
        }
        let (code, address, mut index) =
            (RoomCode::from_token(token), to_limited_address(ip), self.lock_index());
        if let Some(room) = index.rooms.get(&code) {
            return Ok(room.clone());
        }
        if index.allowed_codes.as_ref().is_some_and(|codes| !codes.contains(&code)) {
            return Err(
                ErrorCode::NotAllowed.with_message("this server hosts only its owner's rooms")
            );
        }
        if self.unreadable_codes.contains(&code) {
            return Err(ErrorCode::NotAllowed
                .with_message("this room exists in a file that the server cannot read"));
        }
        if index.rooms.len() >= self.limits.max_rooms {
            return Err(ErrorCode::Busy.with_message("the server has no free room"));
        }
        let room_limit = self.limits.get_room_limit(address);
        if index.counts_by_creator.get(&address).copied().unwrap_or_default() >= room_limit {
            return Err(ErrorCode::Busy.with_message(format_args!(
                "one address may have at most {room_limit} open rooms"
            )));
        }
        let members = BySeat::new(Some(Member::new(player, token)), None);
        let metadata = RoomMetadata {
            code,
            config,
            members,
            next_secret: Key::random(),
            creator_address: Some(address),
        };
        let journal = Journal::new(self.store.clone(), code, None);
        Ok(index.insert_room(Room::new(metadata, None, journal, self.limits, Duration::ZERO)))
    }

    /// Rooms with a free seat come first.
    fn list_rooms(&self) -> Vec<RoomSummary> {
        let rooms = self.collect_rooms();
        let mut listings: Vec<_> =
            rooms.iter().filter_map(|room| lock_ignoring_poison(&room.listing).clone()).collect();
        listings.sort_by_key(|listing| (listing.names.len(), listing.code));
        listings.truncate(MAX_LISTED_ROOMS);
        listings
    }

    fn prove_room(
        &self,
        prefix: &str,
        index: usize,
        challenge: &[u8],
        fingerprint: Fingerprint,
    ) -> Result<ServerMessage, ProtocolError> {
        let mut candidates: Vec<_> = self
            .lock_index()
            .rooms
            .keys()
            .filter(|code| code.get_prefix() == prefix)
            .copied()
            .collect();
        candidates.sort_unstable();
        let proof =
            create_proof(*candidates.get(index).ok_or_else(no_room_error)?, fingerprint, challenge);
        let proof = proof.ok_or_else(|| {
            ErrorCode::Malformed.with_message("the challenge is not a SPAKE2 message")
        })?;
        Ok(ServerMessage::Located { proof, candidate_count: candidates.len() })
    }

    fn find_room(&self, code: RoomCode) -> Result<Arc<SharedRoom>, ProtocolError> {
        self.lock_index().rooms.get(&code).cloned().ok_or_else(no_room_error)
    }

    fn collect_rooms(&self) -> Vec<Arc<SharedRoom>> {
        self.lock_index().rooms.values().cloned().collect()
    }

    fn lock_index(&self) -> MutexGuard<'_, RoomIndex> {
        lock_ignoring_poison(&self.index)
    }
}

fn lock_ignoring_poison<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn validate_player(player: Player) -> Result<Player, ProtocolError> {
    if player.portrait.as_ref().is_some_and(|portrait| portrait.0.len() > MAX_PORTRAIT_BYTES) {
        return Err(ErrorCode::TooLarge
            .with_message(format_args!("a portrait may have at most {MAX_PORTRAIT_BYTES} bytes")));
    }
    Ok(Player { name: validate_line("a name", &player.name, MAX_LABEL_CHARS)?, ..player })
}
