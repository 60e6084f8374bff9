//! Joining, leaving and expiry.

use std::time::Duration;

use game_core::{Outcome, Seat, Status};
use parlour_net::{
    Client, Entry, FLAGS, Limits, Player, Ticket, Update, find_room, list_rooms,
    protocol::{ErrorCode, Portrait, SeatStatus},
};

use crate::support::*;

fn has_seat_status<R: parlour_net::NetworkRules>(
    seat: Seat,
    expected: SeatStatus,
) -> impl Fn(&Client<R>) -> bool {
    move |client| client.room().is_some_and(|room| room.presence.seats[seat] == expected)
}

#[test]
fn presence_reports_joins_and_disconnections() {
    let server = start_server();
    let mut host = create_room(&FLAGS, server.local(), TINY);
    wait_for_client(&mut host, has_seat_status(Seat::Second, SeatStatus::Free));
    let zoe = Player { name: "Zoë".into(), portrait: Some(Portrait(vec![0xff; 24 << 10])) };
    let mut guest = enter_room(server.local(), &host, Entry::Join(zoe.clone()));
    wait_for_client(&mut guest, |guest| guest.room().is_some());
    assert_eq!(guest.room().unwrap().players.first, Some(Player::named("Host")));
    wait_for_client(&mut host, has_seat_status(Seat::Second, SeatStatus::Connected));
    assert_eq!(host.room().unwrap().players.second, Some(zoe));

    drop(guest);
    wait_for_client(&mut host, has_seat_status(Seat::Second, SeatStatus::Disconnected));
}

#[test]
fn only_listed_rooms_are_listed_and_any_is_found_by_its_code() {
    let server = start_server();
    let mut open = create_room(&FLAGS, server.local(), TINY);
    let player = Player::named("Shy");
    let entry = Entry::Create { player, variant: "Tiny".into(), options: TINY, listed: false };
    let mut private = Client::connect(&FLAGS, Ticket::to_create(server.local()), entry, || {});
    for client in [&mut open, &mut private] {
        wait_for_client(client, |client| client.room().is_some());
    }

    let listed = run_with_timeout(list_rooms(&server.local())).unwrap();
    assert_eq!(listed.iter().map(|room| room.code).collect::<Vec<_>>(), [open.ticket().code]);
    let found = run_with_timeout(find_room(&server.local(), private.ticket().code)).unwrap().1;
    assert_eq!((&*found.game, &*found.variant, found.names), ("flags", "Tiny", vec!["Shy".into()]));
    let guessed = run_with_timeout(find_room(&server.local(), "00000-00000".parse().unwrap()));
    assert_eq!(guessed.unwrap_err().code, ErrorCode::NoRoom);
}

#[test]
fn a_third_person_gets_no_seat_and_may_only_watch() {
    let server = start_server();
    let mut pair = Pair::start(&FLAGS, server.local(), TINY);
    let mut third = enter_room(server.local(), &pair.host, Entry::Join(Player::named("Third")));
    assert_eq!(wait_for_close(&mut third), ErrorCode::SeatsTaken);

    let mut watcher = enter_room(server.local(), &pair.host, Entry::Watch);
    wait_for_client(&mut watcher, |watcher| watcher.game().is_some());
    pair.wait_until(|client| client.room().unwrap().presence.watchers == 1);
    watcher.resign();
    let Some(Update::Rejected(error)) = run_with_timeout(watcher.next()) else {
        panic!("no refusal")
    };
    assert_eq!(error.code, ErrorCode::Watching);
    assert!(!pair.finish().entries.is_empty());
}

#[test]
fn a_seat_requires_its_token() {
    let server = start_server();
    let mut pair = Pair::start(&FLAGS, server.local(), TINY);
    let ticket = pair.guest.ticket().clone();
    drop(pair.guest);
    wait_for_client(&mut pair.host, has_seat_status(Seat::Second, SeatStatus::Disconnected));

    assert_eq!(
        wait_for_close(&mut enter_room(server.local(), &pair.host, Entry::Resume)),
        ErrorCode::WrongToken
    );
    let namesake = Entry::Join(Player::named("Guest"));
    assert_eq!(
        wait_for_close(&mut enter_room(server.local(), &pair.host, namesake)),
        ErrorCode::SeatsTaken
    );

    let mut earlier = Client::connect(&FLAGS, ticket.clone(), Entry::Resume, || {});
    wait_for_client(&mut earlier, |client| client.game().is_some());
    pair.guest = Client::connect(&FLAGS, ticket, Entry::Resume, || {});
    assert_eq!(wait_for_close(&mut earlier), ErrorCode::Replaced);
    pair.finish();
}

#[test]
fn leaving_resigns_and_the_room_closes_after_the_last_player() {
    let server = start_server();
    let mut pair = Pair::start(&FLAGS, server.local(), TINY);
    pair.host.leave_room();
    assert_eq!(wait_for_close(&mut pair.host), ErrorCode::Left);
    wait_for_client(&mut pair.guest, has_seat_status(Seat::First, SeatStatus::Left));
    assert_eq!(pair.guest.game().unwrap().status(), Status::Over(Outcome::Won(Seat::Second)));
    assert_eq!(server.room_count(), 1);

    pair.guest.leave_room();
    drop(pair);
    wait_until("the room closes", || server.room_count() == 0);
}

#[test]
fn a_room_expires_only_once_both_players_are_gone() {
    let brief = Duration::from_millis(300);
    let server = start_server_with_limits(Limits {
        unused_room_lifetime: brief,
        abandoned_room_lifetime: brief,
        ..Limits::default()
    });
    let attended = Pair::start(&FLAGS, server.local(), TINY);
    let ticket = attended.guest.ticket().clone();
    drop(attended.guest);
    let abandoned = Pair::start(&FLAGS, server.local(), TINY).host.ticket().clone();
    let mut unused = create_room(&FLAGS, server.local(), TINY);
    wait_for_client(&mut unused, |client| client.room().is_some());
    drop(unused);

    wait_until("two rooms expire", || server.room_count() == 1);
    wait_for_client(
        &mut Client::connect(&FLAGS, abandoned, Entry::Resume, || {}),
        is_retrying_after(ErrorCode::NoRoom),
    );
    wait_for_client(&mut Client::connect(&FLAGS, ticket, Entry::Resume, || {}), |client| {
        client.game().is_some()
    });
}

#[test]
fn a_full_server_returns_busy_and_a_retry_succeeds() {
    let server = start_server_with_limits(Limits { max_rooms: 1, ..Limits::default() });
    let mut first = create_room(&FLAGS, server.local(), TINY);
    wait_for_client(&mut first, |client| client.room().is_some());
    let mut second = create_room(&FLAGS, server.local(), TINY);
    wait_for_client(&mut second, is_retrying_after(ErrorCode::Busy));
    first.leave_room();
    wait_for_client(&mut second, |client| client.room().is_some());
}

#[test]
fn a_finished_room_expires_early_only_once_both_players_have_its_result() {
    let limits = Limits { unused_room_lifetime: Duration::from_millis(100), ..Limits::default() };
    let server = start_server_with_limits(limits);
    let Pair { mut host, guest, .. } = Pair::start(&FLAGS, server.local(), TINY);
    let ticket = guest.ticket().clone();
    drop(guest);
    host.resign();
    wait_for_client(&mut host, has_ended);
    drop(host);
    assert_server_responsive(server.local());
    wait_until("the later room expires", || server.room_count() == 1);

    wait_for_client(&mut Client::connect(&FLAGS, ticket, Entry::Resume, || {}), has_ended);
    wait_until("the earlier room expires", || server.room_count() == 0);
}
