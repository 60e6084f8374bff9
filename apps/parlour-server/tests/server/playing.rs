//! Clocks, claims, aborts, takebacks, chat and the series score.

use std::time::Duration;

use game_core::{BySeat, Outcome, Seat, TimeControl};
use parlour_net::{
    Address, BACKGAMMON, Client, ConnectionState, Entry, FLAGS, Kind, Limits, NetworkRules, Player,
    SNOOKER, Ticket, Update,
    bot::Bot,
    protocol::{EndReason, ErrorCode, ProtocolError},
};
use serde_json::json;

use crate::{raw::RawClient, support::*};

fn start_timed<R: NetworkRules<Options: Default> + Bot>(
    kind: &'static Kind<R>,
    address: Address,
    time_control: TimeControl,
) -> Pair<R> {
    let (player, variant, options) = (Player::named("Host"), "Test".into(), Default::default());
    let entry = Entry::CreateTimed { player, variant, options, listed: true, time_control };
    let mut host = Client::connect(kind, Ticket::to_create(address.clone()), entry, || {});
    wait_for_client(&mut host, |host| host.room().is_some());
    let guest = enter_room(address, &host, Entry::Join(Player::named("Guest")));
    Pair::from_clients(host, guest)
}

fn wait_for_rejection<R: NetworkRules>(client: &mut Client<R>) -> ProtocolError {
    loop {
        if let Update::Rejected(error) = run_with_timeout(client.next()).unwrap() {
            return error;
        }
    }
}

fn get_result<R: NetworkRules>(client: &Client<R>) -> (Outcome, EndReason) {
    let end = client.game().unwrap().end().unwrap();
    (end.outcome, end.reason)
}

#[test]
fn the_server_ends_a_round_when_a_clock_expires() {
    let server = start_server();
    let mut pair = start_timed(
        &FLAGS,
        server.local(),
        TimeControl::Increment { reserve_seconds: 1, increment_seconds: 0 },
    );
    assert_eq!(pair.host.read_clock().unwrap().running_seat, None, "the first move is not timed");
    pair.play_to(1);
    let loser = pair.host.game().unwrap().status().turn().unwrap();
    pair.finish_without_moves();
    assert_eq!(get_result(&pair.guest), (Outcome::Won(loser.other()), EndReason::Timeout));
    assert_eq!(pair.guest.read_clock().unwrap().reserve_millis[loser], 0);
}

#[test]
fn clocks_survive_a_restart_and_stay_stopped_until_both_players_are_back() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::start(SPARE_LOOPBACK, directory.path());
    let control = TimeControl::Increment { reserve_seconds: 600, increment_seconds: 600 };
    let mut pair = start_timed(&BACKGAMMON, process.address.clone(), control);
    // The opening roll, its move, and one whole turn of the other player.
    pair.play_to(4);
    let tickets = [&pair.host, &pair.guest].map(|client| client.ticket().clone());
    drop(pair);
    let _process = process.restart(directory.path());

    let mut host = Client::connect(&BACKGAMMON, tickets[0].clone(), Entry::Resume, || {});
    wait_for_client(&mut host, |host| host.game().is_some());
    let reading = host.read_clock().unwrap();
    assert_eq!(reading.running_seat, None);
    assert!(
        Seat::BOTH
            .iter()
            .all(|&seat| (1_100_000..=1_200_000).contains(&reading.reserve_millis[seat])),
        "{reading:?}"
    );
    let _guest = Client::connect(&BACKGAMMON, tickets[1].clone(), Entry::Resume, || {});
    wait_for_client(&mut host, |host| host.read_clock().unwrap().running_seat.is_some());
}

#[test]
fn a_shot_clock_waits_for_the_balls_to_stop() {
    let server = start_server();
    let mut pair = start_timed(
        &SNOOKER,
        server.local(),
        TimeControl::Shot { reserve_seconds: 0, shot_seconds: 1 },
    );
    let started_at = std::time::Instant::now();
    let view = pair.host.game().unwrap().view().clone();
    pair.play_to(1);
    let snooker_core::Event::Stroke(played) = &pair.host.game().unwrap().moves()[0].event else {
        panic!("expected a stroke")
    };
    let rolling_seconds = view.timeline(&played.stroke).unwrap().duration();
    pair.finish_without_moves();
    assert_eq!(get_result(&pair.host).1, EndReason::Timeout);
    assert!(rolling_seconds > 1.0 && started_at.elapsed().as_secs_f64() > rolling_seconds + 1.0);
}

#[test]
fn a_round_can_be_claimed_only_from_an_opponent_who_has_been_away_long_enough() {
    let server = start_server();
    let Pair { mut host, guest, .. } = Pair::start(&FLAGS, server.local(), TINY);
    assert_eq!(host.get_claim_wait(), None);
    drop(guest);
    wait_for_client(&mut host, |host| host.get_claim_wait().is_some());
    host.claim_win();
    assert!(wait_for_rejection(&mut host).message.contains("away for 120 seconds"));

    let server = start_server_with_limits(Limits {
        claim_timeout: Duration::from_millis(200),
        ..Limits::default()
    });
    let Pair { mut host, guest, .. } = Pair::start(&FLAGS, server.local(), TINY);
    let ticket = guest.ticket().clone();
    drop(guest);
    wait_for_client(&mut host, |host| host.get_claim_wait().is_some());
    wait_until("the claim is allowed", || host.get_claim_wait() == Some(Duration::ZERO));
    host.claim_win();
    wait_for_client(&mut host, has_ended);
    host.leave_room();
    wait_for_close(&mut host);

    let mut guest = Client::connect(&FLAGS, ticket, Entry::Resume, || {});
    wait_for_client(&mut guest, has_ended);
    assert_eq!(get_result(&guest), (Outcome::Won(Seat::First), EndReason::Absence));
    assert!(guest.verify().is_ok());
}

#[test]
fn a_player_who_withholds_a_share_counts_as_absent() {
    let server =
        start_server_with_limits(Limits { claim_timeout: Duration::ZERO, ..Limits::default() });
    let [mut host, _guest] = RawClient::start_pair(&server, "backgammon", json!({}));
    host.send(json!({"claim": {"round": 1}}));
    host.assert_error("refused", "not_allowed", "claimed only");
    host.send_action(0, json!("Roll"));
    host.answer_draw();
    host.send(json!({"abort": {"round": 1}}));
    host.assert_error("refused", "not_allowed", "before its first move");
    host.send(json!({"claim": {"round": 1}}));
    assert_eq!(host.expect("ended")["reason"], "absence");
}

#[test]
fn the_series_score_follows_the_players_and_ignores_an_aborted_round() {
    let server = start_server();
    let mut pair = Pair::start(&FLAGS, server.local(), Default::default());
    pair.play_to(1);
    pair.guest.abort_game();
    assert_eq!(wait_for_rejection(&mut pair.guest).code, ErrorCode::NotAllowed);
    pair.guest.resign();
    pair.finish_without_moves();

    pair.start_rematch();
    pair.guest.abort_game();
    pair.finish_without_moves();
    assert_eq!(get_result(&pair.host), (Outcome::Finished, EndReason::Abort));
    pair.wait_until(|client| client.room().unwrap().presence.commitment.is_some());
    assert_eq!(
        (pair.host.seat(), pair.host.room().unwrap().presence.wins),
        (Some(Seat::Second), BySeat::new(0, 1))
    );
}

#[test]
fn a_takeback_needs_consent_and_never_undoes_a_roll() {
    let server = start_server();
    let mut pair = Pair::start(&BACKGAMMON, server.local(), Default::default());
    pair.play_to(1);
    let before = pair.host.game().unwrap().view().clone();
    pair.play_to(2);
    if pair.host.can_act() {
        std::mem::swap(&mut pair.host, &mut pair.guest);
    }
    for (accept, expected_count) in [(false, 2), (true, 1)] {
        pair.host.request_takeback();
        pair.wait_until(|client| client.room().unwrap().presence.takeback.is_some());
        pair.host.answer_takeback(true);
        assert_eq!(wait_for_rejection(&mut pair.host).code, ErrorCode::Stale);
        pair.guest.answer_takeback(accept);
        pair.wait_until(|client| client.room().unwrap().presence.takeback.is_none());
        assert_eq!([&pair.host, &pair.guest].map(count_moves), [expected_count; 2]);
    }
    assert_eq!(pair.guest.game().unwrap().view(), &before);

    pair.play_to(3);
    pair.host.request_takeback();
    assert!(wait_for_rejection(&mut pair.host).message.contains("a roll"));
    pair.host.resign();
    assert_eq!(pair.finish_without_moves().entries.len(), 3);
}

#[test]
fn a_chat_flood_is_refused() {
    let server = start_server();
    let mut pair = Pair::start(&FLAGS, server.local(), TINY);
    (0..200).for_each(|_| pair.host.send_chat("Good luck"));
    let error = wait_for_rejection(&mut pair.host);
    assert_eq!(error.code, ErrorCode::NotAllowed);
    assert!(error.to_string().contains("too many chat messages"), "{error}");
}

#[test]
fn chat_is_one_line_of_text_and_reaches_a_player_who_was_away() {
    let server = start_server();
    let Pair { mut host, guest, .. } = Pair::start(&FLAGS, server.local(), TINY);
    let ticket = guest.ticket().clone();
    drop(guest);
    for text in ["two\nlines", "\u{202e}reversed", "a\u{2028}b", " ", &"x".repeat(201)] {
        host.send_chat(text);
        assert_eq!(wait_for_rejection(&mut host).code, ErrorCode::NotAllowed, "{text:?}");
    }
    let texts: Vec<_> = (0..60).map(|number| format!("<b>\"Zoë\" {number}</b>")).collect();
    texts.iter().for_each(|text| host.send_chat(text));
    wait_for_client(&mut host, |host| {
        host.room().unwrap().chat.last().is_some_and(|last| last.text == texts[59])
    });

    let mut guest = Client::connect(&FLAGS, ticket, Entry::Resume, || {});
    wait_for_client(&mut guest, |guest| *guest.connection_state() == ConnectionState::Online);
    let chat = &guest.room().unwrap().chat;
    assert_eq!(chat, &host.room().unwrap().chat);
    assert!(chat.iter().map(|message| &message.text).eq(&texts[10..]));
}
