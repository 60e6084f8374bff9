//! Server addresses, and how each authenticates its server.

use std::{
    fmt,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    str::FromStr,
};

use data_encoding::BASE32_NOPAD;
use serde::{Deserialize, Serialize};
use tungstenite::http::Uri;

/// The TCP port that is used when an address names none.
pub const DEFAULT_PORT: u16 = 7275;
const HTTP_PORT: u16 = 80;
const HTTPS_PORT: u16 = 443;

/// A server's location, and how to authenticate it.
///
/// | Text | Connection |
/// | --- | --- |
/// | `HOST`, `HOST:PORT` | TLS. The first connection pins the server's key. |
/// | `HOST:PORT#FINGERPRINT` | TLS, to that key only. |
/// | `wss://HOST/PATH` | TLS, with a certificate that the system trusts. |
/// | `ws://HOST:PORT` | Unencrypted if `HOST` is loopback; otherwise like `HOST:PORT`. |
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    host: String,
    port: u16,
    /// Empty, or starts with `/`.
    path: String,
    trust: Trust,
}

/// How a connection authenticates its server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Trust {
    /// No TLS; loopback only.
    Loopback,
    /// Accepts any key. The connection reports `Pinned` or `Authority` for later use.
    FirstUse,
    Pinned(Fingerprint),
    /// Requires a certificate chain to one of the system's roots.
    Authority,
}

/// The text is not a valid [`Address`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    /// The scheme, host, port or path is malformed.
    #[error("an address looks like 192.168.1.20, example.org:7275 or wss://example.org/parlour")]
    Syntax,
    /// The text after `#` is not a [`Fingerprint`].
    #[error("the fingerprint after # must have 26 letters and digits")]
    Fingerprint,
}

/// Identifies a server's TLS key: 128 bits of the BLAKE3 hash of its `SubjectPublicKeyInfo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 16]);

impl Fingerprint {
    pub(crate) fn from_public_key(der: &[u8]) -> Self {
        let hash = blake3::hash(der);
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl FromStr for Fingerprint {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let bytes = BASE32_NOPAD.decode(text.to_ascii_uppercase().as_bytes()).ok();
        bytes.and_then(|bytes| bytes.try_into().ok()).map(Self).ok_or(AddressError::Fingerprint)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&BASE32_NOPAD.encode(&self.0))
    }
}

impl Address {
    /// The key that the server must have, if one is pinned.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        match self.trust {
            Trust::Pinned(fingerprint) => Some(fingerprint),
            _ => None,
        }
    }

    /// Returns the same location, pinned to `fingerprint`.
    #[must_use]
    pub fn with_fingerprint(&self, fingerprint: Fingerprint) -> Self {
        self.with_trust(Trust::Pinned(fingerprint))
    }

    /// Returns the same location without its pinned key, for display.
    #[must_use]
    pub fn without_fingerprint(&self) -> Self {
        self.with_trust(if self.fingerprint().is_some() { Trust::FirstUse } else { self.trust })
    }

    /// Whether the next connection would accept any server key.
    pub fn is_unpinned(&self) -> bool {
        self.trust == Trust::FirstUse
    }

    pub(crate) fn trust(&self) -> Trust {
        self.trust
    }

    pub(crate) fn with_trust(&self, trust: Trust) -> Self {
        Self { trust, ..self.clone() }
    }

    /// The host name or IP address, without the brackets of an IPv6 literal.
    pub(crate) fn host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    pub(crate) fn to_url(&self) -> String {
        let scheme = if self.trust == Trust::Loopback { "ws" } else { "wss" };
        let path = if self.path.is_empty() { "/" } else { &self.path };
        format!("{scheme}://{}:{}{path}", self.host, self.port)
    }

    /// Resolves the host name. Blocks during the DNS lookup.
    pub(crate) fn resolve(&self) -> std::io::Result<Vec<SocketAddr>> {
        let is_allowed =
            |socket: &SocketAddr| self.trust != Trust::Loopback || socket.ip().is_loopback();
        Ok((self.host(), self.port).to_socket_addrs()?.filter(is_allowed).collect())
    }
}

impl FromStr for Address {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = text.trim();
        // `Uri` rejects only ASCII whitespace.
        if text.contains(char::is_whitespace) {
            return Err(AddressError::Syntax);
        }
        let (text, fingerprint) = match text.split_once('#') {
            Some((text, fingerprint)) => (text, Some(fingerprint.parse()?)),
            None => (text, None),
        };
        let (scheme, rest) = text.split_once("://").unwrap_or(("", text));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().or(Err(AddressError::Syntax))?)),
            None => (authority, None),
        };
        let is_loopback = host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let (trust, default_port) = match &*scheme.to_lowercase() {
            "" => (Trust::FirstUse, DEFAULT_PORT),
            "ws" | "http" if is_loopback => (Trust::Loopback, HTTP_PORT),
            "ws" | "http" if port.is_some() => (Trust::FirstUse, HTTP_PORT),
            "ws" | "http" | "wss" | "https" => (Trust::Authority, HTTPS_PORT),
            _ => return Err(AddressError::Syntax),
        };
        let address = Self {
            host: host.into(),
            port: port.unwrap_or(default_port),
            path: if path == "/" { String::new() } else { path.into() },
            trust: fingerprint.map_or(trust, Trust::Pinned),
        };
        // `Uri` accepts `a@b`, `a?b` and `a[::1]`, and extracts a different host from each.
        let has_typed_host = |uri: Uri| !host.is_empty() && uri.host() == Some(host);
        let is_valid = address.to_url().parse().is_ok_and(has_typed_host) && !path.contains("://");
        is_valid.then_some(address).ok_or(AddressError::Syntax)
    }
}

/// The address connects with TLS, and pins the server's key on first use.
impl From<SocketAddr> for Address {
    fn from(socket: SocketAddr) -> Self {
        let host = match socket.ip() {
            IpAddr::V4(ip) => ip.to_string(),
            IpAddr::V6(ip) => format!("[{ip}]"),
        };
        Self { host, port: socket.port(), path: String::new(), trust: Trust::FirstUse }
    }
}

/// The shortest text that parses to the same address.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, default_port) = match self.trust {
            Trust::Loopback => ("ws://", HTTP_PORT),
            Trust::Authority => ("wss://", HTTPS_PORT),
            Trust::FirstUse | Trust::Pinned(_) => ("", DEFAULT_PORT),
        };
        write!(formatter, "{scheme}{}", self.host)?;
        if self.port != default_port {
            write!(formatter, ":{}", self.port)?;
        }
        formatter.write_str(&self.path)?;
        self.fingerprint().map_or(Ok(()), |fingerprint| write!(formatter, "#{fingerprint}"))
    }
}

impl TryFrom<String> for Address {
    type Error = AddressError;

    fn try_from(text: String) -> Result<Self, AddressError> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}
