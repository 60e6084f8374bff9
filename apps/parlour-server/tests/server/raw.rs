//! Message-level test clients and proxies, over plain WebSocket on loopback.

use std::{
    io::{Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use parlour_net::{Address, Key, Server};
use serde_json::{Value, json};
use tungstenite::{ClientRequestBuilder, Message, WebSocket, protocol::Role};

use crate::support::TEST_TIMEOUT;

/// A client that sends arbitrary messages, written from the protocol's documentation.
pub struct RawClient {
    pub socket: WebSocket<TcpStream>,
    /// Used for every draw, which is valid but would make a real player's dice predictable.
    share_value: Key,
}

impl RawClient {
    pub fn connect(server: &Server) -> Self {
        Self::connect_as(server.address(), None).unwrap()
    }

    /// Connects like a proxy that forwards `client_ip`. Returns `None` if the handshake is refused.
    pub fn connect_as(server: SocketAddr, client_ip: Option<&str>) -> Option<Self> {
        Some(Self { socket: connect_plain(server, client_ip)?, share_value: Key::random() })
    }

    pub fn request(server: &Server, request: Value) -> Self {
        Self::connect(server).with_request(request)
    }

    pub fn with_request(mut self, request: Value) -> Self {
        self.send(json!({"version": 2, "request": request}));
        self
    }

    pub fn create_room(server: &Server, game: &str, options: Value, player: Value) -> Self {
        Self::request(server, format_create_request(game, options, player))
    }

    /// Returns both seats of a round that has started.
    pub fn start_pair(server: &Server, game: &str, options: Value) -> [Self; 2] {
        let mut host = Self::create_room(server, game, options, json!({"name": "Host"}));
        let room = host.expect("welcome");
        let join =
            json!({"code": room["code"], "player": {"name": "Guest"}, "token": Key::random()});
        let mut guest = Self::request(server, json!({"join": join}));
        guest.expect("welcome");
        let commitment = &room["presence"]["commitment"];
        let mut pair = [host, guest];
        for client in &mut pair {
            client.send(json!({"ready": {"commitment": commitment, "contribution": client.share_value.commitment()}}));
        }
        pair.iter_mut().for_each(Self::answer_draw);
        pair.iter_mut()
            .for_each(|client| assert_eq!(client.expect("welcome")["round"]["number"], 1));
        pair
    }

    pub fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).unwrap();
    }

    pub fn send_action(&mut self, index: usize, action: Value) {
        self.send(json!({"act": {"round": 1, "index": index, "action": action}}));
    }

    pub fn wait_for_draw(&mut self) -> Value {
        std::iter::repeat_with(|| self.expect("presence")["draw"].take())
            .find(|draw| !draw.is_null())
            .unwrap()
    }

    pub fn answer_draw(&mut self) {
        let number = self.wait_for_draw()["number"].take();
        let share = json!({"value": self.share_value, "next": self.share_value.commitment()});
        self.send(json!({"reveal": {"round": 1, "number": number, "share": share}}));
    }

    /// Returns the body of the next message of type `tag`. Skips others, except errors and moves.
    pub fn expect(&mut self, tag: &str) -> Value {
        loop {
            if let Message::Text(text) = self.socket.read().unwrap() {
                let message: Value = serde_json::from_str(&text).unwrap();
                if let Some(body) = message.get(tag) {
                    return body.clone();
                }
                let is_significant =
                    ["refused", "moved"].iter().any(|other| message.get(other).is_some());
                assert!(tag == "closed" || !is_significant, "{message}");
            }
        }
    }

    #[track_caller]
    pub fn assert_error(&mut self, tag: &str, reason: &str, expected_text: &str) {
        let error = self.expect(tag);
        assert_eq!(error["reason"], reason, "{error}");
        assert!(error["message"].as_str().unwrap().contains(expected_text), "{error}");
    }
}

pub fn format_create_request(game: &str, options: Value, player: Value) -> Value {
    let terms = json!({"game": game, "variant": "Test", "options": options, "listed": false});
    json!({"create": {"terms": terms, "player": player, "token": Key::random()}})
}

/// Sends a GET request with `headers`, and returns the whole response.
pub fn fetch_http(server: SocketAddr, path: &str, headers: &str) -> String {
    let (mut tcp, mut response) = (TcpStream::connect(server).unwrap(), String::new());
    tcp.write_all(format!("GET {path} HTTP/1.1\r\nHost: test\r\n{headers}\r\n").as_bytes())
        .unwrap();
    tcp.read_to_string(&mut response).unwrap();
    response
}

fn connect_plain(server: SocketAddr, client_ip: Option<&str>) -> Option<WebSocket<TcpStream>> {
    let tcp = TcpStream::connect(server).ok()?;
    tcp.set_read_timeout(Some(TEST_TIMEOUT)).and(tcp.set_nodelay(true)).ok()?;
    let mut request = ClientRequestBuilder::new(format!("ws://{server}").parse().unwrap());
    if let Some(ip) = client_ip {
        request = request.with_header("X-Forwarded-For", ip);
    }
    Some(tungstenite::client(request, tcp).ok()?.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    ToServer,
    ToClient,
}

/// Passes each message through `filter`, and closes the connection when that returns `None`.
pub fn start_proxy(
    server: SocketAddr,
    filter: impl FnMut(Direction, String) -> Option<String> + Send + 'static,
) -> Address {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, filter) = (listener.local_addr().unwrap(), Arc::new(Mutex::new(filter)));
    let relay =
        move |direction, mut source: WebSocket<TcpStream>, mut target: WebSocket<TcpStream>| {
            while let Ok(message) = source.read() {
                let Message::Text(text) = message else {
                    assert!(!message.is_binary());
                    continue;
                };
                let filtered = filter.lock().unwrap()(direction, text.to_string());
                if filtered.is_none_or(|text| target.send(Message::text(text)).is_err()) {
                    break;
                }
            }
            for socket in [source, target] {
                _ = socket.get_ref().shutdown(std::net::Shutdown::Both);
            }
        };
    thread::spawn(move || {
        for tcp in listener.incoming().map(Result::unwrap) {
            tcp.set_nodelay(true).unwrap();
            let Some((client, upstream)) =
                tungstenite::accept(tcp).ok().zip(connect_plain(server, None))
            else {
                continue;
            };
            let create_writer = |socket: &WebSocket<TcpStream>, role| {
                WebSocket::from_raw_socket(socket.get_ref().try_clone().unwrap(), role, None)
            };
            let (to_client, to_upstream) =
                (create_writer(&client, Role::Server), create_writer(&upstream, Role::Client));
            let (relay_up, relay_down) = (relay.clone(), relay.clone());
            thread::spawn(move || relay_up(Direction::ToServer, client, to_upstream));
            thread::spawn(move || relay_down(Direction::ToClient, upstream, to_client));
        }
    });
    format!("ws://{address}").parse().unwrap()
}
