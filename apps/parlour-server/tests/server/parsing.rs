//! Addresses and codes as people type them.

use parlour_net::{Address, RoomCode};

#[test]
fn an_address_is_parsed_in_any_usual_form() {
    for (typed, expected) in [
        (" 192.0.2.7\r\n", "192.0.2.7"),
        ("example.org:7275", "example.org"),
        ("example.org:080", "example.org:80"),
        ("[::1]", "[::1]"),
        ("HTTPS://example.org/play", "wss://example.org/play"),
        ("192.0.2.7:1#aaaaaaaaaaaaaaaaaaaaaaaaaa", "192.0.2.7:1#AAAAAAAAAAAAAAAAAAAAAAAAAA"),
        ("ws://127.0.0.1:7275/", "ws://127.0.0.1:7275"),
        ("ws://localhost", "ws://localhost"),
        // Off loopback, `ws://` is upgraded.
        ("ws://192.0.2.7:7275/", "192.0.2.7"),
        ("ws://example.org/parlour", "wss://example.org/parlour"),
    ] {
        let address: Address = typed.parse().unwrap();
        assert_eq!(address.to_string(), expected);
        assert_eq!(expected.parse(), Ok(address));
    }
    for typed in ["", "two words", "ftp://example.org", "example.org:99999", "me@example.org", ":1"]
    {
        assert!(typed.parse::<Address>().is_err(), "{typed}");
    }
}

#[test]
fn an_address_that_would_be_parsed_back_as_another_is_refused() {
    for typed in [
        "1[::1]:1",
        "[::1]x",
        "example.org?room",
        "example.org#room",
        "ws://a?b:9000",
        "a/b\u{a0}#",
        "ws://a:1/b://c",
    ] {
        assert_eq!(typed.parse::<Address>().ok(), None, "{typed}");
    }
}

#[test]
fn a_code_ignores_case_and_spacing_and_accepts_letters_for_digits() {
    let code: RoomCode = " k7qfo – 9xmpl\n".parse().unwrap();
    assert_eq!(code.to_string(), "K7QF0-9XMP1");
    for typed in ["", "K7QF0-9XMP", "K7QF0-9XMP12", "K7QF0-9XMPU", "K7QF0-9XMPŁ"] {
        assert!(typed.parse::<RoomCode>().is_err(), "{typed}");
    }
}
