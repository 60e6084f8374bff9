//! Servers on the local network, by multicast DNS.

use std::{
    collections::BTreeMap,
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use mdns_sd::{IfKind, Receiver, ServiceDaemon, ServiceEvent, ServiceInfo};

use crate::Address;

const SERVICE_TYPE: &str = "_parlour._tcp.local.";
const MAX_SERVERS: usize = 32;
const MAX_ADDRESSES: usize = 4;

/// Multicast DNS is unavailable.
#[derive(Debug, thiserror::Error)]
#[error("multicast DNS is not available: {0}")]
pub struct DiscoveryError(#[from] mdns_sd::Error);

/// This machine's IPv4 addresses, apart from loopback.
pub fn get_local_ip_addresses() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces
        .iter()
        .map(|interface| interface.ip())
        .filter(|ip| ip.is_ipv4() && !ip.is_loopback())
        .collect()
}

struct Daemon(ServiceDaemon);

impl Daemon {
    fn start() -> Result<Self, DiscoveryError> {
        let daemon = Self(ServiceDaemon::new()?);
        // Link-local IPv6 addresses need a scope, which a URL cannot hold.
        daemon.0.disable_interface(IfKind::IPv6)?;
        // Another machine must not be told of a loopback address.
        daemon.0.disable_interface(IfKind::LoopbackV4)?;
        Ok(daemon)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.shutdown();
    }
}

/// Announces a server until it is dropped.
pub(crate) struct Announcement {
    daemon: Daemon,
    name: String,
}

impl Announcement {
    pub fn start(listening: SocketAddr) -> Result<Self, DiscoveryError> {
        let instance = format!("parlour-{:08x}", rand::random::<u32>());
        let (host, port) = (format!("{instance}.local."), listening.port());
        let service = if listening.ip().is_unspecified() {
            ServiceInfo::new(SERVICE_TYPE, &instance, &host, (), port, None)?.enable_addr_auto()
        } else {
            ServiceInfo::new(SERVICE_TYPE, &instance, &host, listening.ip(), port, None)?
        };
        let (daemon, name) = (Daemon::start()?, service.get_fullname().to_owned());
        daemon.0.register(service)?;
        Ok(Self { daemon, name })
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        if let Ok(goodbye) = self.daemon.0.unregister(&self.name) {
            _ = goodbye.recv_timeout(Duration::from_millis(500));
        }
    }
}

/// Looks for servers on the local network until it is dropped.
pub struct ServerBrowser {
    events: Receiver<ServiceEvent>,
    found: BTreeMap<String, Vec<Address>>,
    _daemon: Daemon,
}

impl ServerBrowser {
    /// Starts browsing.
    ///
    /// # Errors
    /// If the system allows no multicast.
    pub fn start() -> Result<Self, DiscoveryError> {
        let daemon = Daemon::start()?;
        Ok(Self { events: daemon.0.browse(SERVICE_TYPE)?, found: BTreeMap::new(), _daemon: daemon })
    }

    /// The servers that have answered so far. One on several networks has several addresses.
    pub fn list_servers(&mut self) -> Vec<Vec<Address>> {
        for event in self.events.try_iter() {
            match event {
                ServiceEvent::ServiceResolved(service) if self.found.len() < MAX_SERVERS => {
                    let mut ips: Vec<_> = service.get_addresses_v4().into_iter().collect();
                    ips.sort();
                    let to_socket = |ip: &_| SocketAddr::new(IpAddr::V4(*ip), service.get_port());
                    let addresses =
                        ips.iter().take(MAX_ADDRESSES).map(to_socket).map(Address::from);
                    self.found.insert(service.get_fullname().to_owned(), addresses.collect());
                }
                ServiceEvent::ServiceRemoved(_, name) => _ = self.found.remove(&name),
                _ => {}
            }
        }
        self.found.values().cloned().collect()
    }
}
