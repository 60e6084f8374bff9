//! The server's TLS identity, and the client's certificate verification.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, OnceLock},
};

use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, RootCertStore,
    ServerConfig, SignatureScheme,
    client::{
        Resumption,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};

use crate::{Address, Fingerprint, address::Trust, file::write_private_file};

const IDENTITY_FILE_NAME: &str = "identity.pem";

#[expect(deprecated, reason = "the post-quantum provider, aws-lc-rs, is a large C build")]
static PROVIDER: LazyLock<Arc<CryptoProvider>> =
    LazyLock::new(|| Arc::new(rustls::crypto::ring::default_provider()));

/// The system's roots, or those in `SSL_CERT_FILE`. Pinned connections never load them.
static SYSTEM_ROOTS: LazyLock<RootCertStore> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots
});

/// An operator's own certificate.
#[derive(Clone, Debug)]
pub struct CertificateFiles {
    /// A PEM file with the certificate chain, the server's certificate first.
    pub chain_path: PathBuf,
    /// A PEM file with the certificate's private key.
    pub key_path: PathBuf,
}

/// The server's TLS identity cannot be loaded or created.
#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    /// The generated key cannot be read or written.
    #[error("cannot use the server's key in {0:?}: {1}")]
    KeyFile(PathBuf, io::Error),
    /// One of the [`CertificateFiles`] is unreadable or lacks the expected PEM section.
    #[error("cannot read a PEM {0} from {1:?}: {2}")]
    Pem(&'static str, PathBuf, rustls::pki_types::pem::Error),
    /// Key generation or self-signing failed.
    #[error("cannot generate a certificate: {0}")]
    Generation(#[from] rcgen::Error),
    /// The certificate is malformed, or does not match the key.
    #[error("cannot use the certificate with its key: {0}")]
    Certificate(#[from] rustls::Error),
}

/// A server's certificate and private key.
pub(crate) struct Identity {
    pub config: Arc<ServerConfig>,
    pub fingerprint: Fingerprint,
}

impl Identity {
    pub fn from_files(files: &CertificateFiles) -> Result<Self, IdentityError> {
        let CertificateFiles { chain_path, key_path } = files;
        let chain = CertificateDer::pem_file_iter(chain_path)
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
            .map_err(|error| IdentityError::Pem("certificate", chain_path.clone(), error))?;
        let key = PrivateKeyDer::from_pem_file(key_path)
            .map_err(|error| IdentityError::Pem("private key", key_path.clone(), error))?;
        Self::new(chain, key)
    }

    /// Self-signs the key in `data_directory`, which is generated on first use. Without a directory the key is temporary.
    pub fn load_or_generate(data_directory: Option<&Path>) -> Result<Self, IdentityError> {
        let key = match data_directory.map(|directory| directory.join(IDENTITY_FILE_NAME)) {
            Some(path) => {
                load_or_generate_key(&path).map_err(|error| IdentityError::KeyFile(path, error))?
            }
            None => rcgen::KeyPair::generate()?,
        };
        let certificate = rcgen::CertificateParams::new(["localhost".into()])?.self_signed(&key)?;
        Self::new(vec![certificate.into()], PrivateKeyDer::Pkcs8(key.serialize_der().into()))
    }

    fn new(
        chain: Vec<CertificateDer<'static>>,
        key: PrivateKeyDer<'static>,
    ) -> Result<Self, IdentityError> {
        let certificate = chain.first().ok_or(rustls::Error::NoCertificatesPresented)?;
        let fingerprint = compute_fingerprint(&ParsedCertificate::try_from(certificate)?);
        let mut config = ServerConfig::builder_with_provider(PROVIDER.clone())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key)?;
        config.send_tls13_tickets = 0;
        Ok(Self { config: Arc::new(config), fingerprint })
    }
}

fn load_or_generate_key(path: &Path) -> io::Result<rcgen::KeyPair> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let key = rcgen::KeyPair::generate().map_err(io::Error::other)?;
            write_private_file(path, key.serialize_pem().as_bytes()).map(|()| key)
        }
        pem => rcgen::KeyPair::from_pem(&pem?).map_err(io::Error::other),
    }
}

fn compute_fingerprint(certificate: &ParsedCertificate) -> Fingerprint {
    Fingerprint::from_public_key(&certificate.subject_public_key_info())
}

/// Verifies one connection's certificate according to an address's `Trust`.
#[derive(Debug)]
pub(crate) struct Verifier {
    required: Trust,
    established: OnceLock<Trust>,
}

impl Verifier {
    /// Starts a TLS connection to `address`.
    pub fn start_connection(address: &Address) -> io::Result<(ClientConnection, Arc<Self>)> {
        let verifier = Arc::new(Self { required: address.trust(), established: OnceLock::new() });
        let mut config = ClientConfig::builder_with_provider(PROVIDER.clone())
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .dangerous()
            .with_custom_certificate_verifier(verifier.clone())
            .with_no_client_auth();
        config.resumption = Resumption::disabled();
        let name =
            ServerName::try_from(address.host().to_owned()).or(Err(io::ErrorKind::NotFound))?;
        Ok((ClientConnection::new(Arc::new(config), name).map_err(io::Error::other)?, verifier))
    }

    /// What later connections must require. Valid once the handshake has completed.
    pub fn get_established_trust(&self) -> Trust {
        self.established.get().copied().unwrap_or(self.required)
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        end_entity: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        server_name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let certificate = ParsedCertificate::try_from(end_entity)?;
        let pinned = Trust::Pinned(compute_fingerprint(&certificate));
        let verify_chain = || {
            let algorithms = PROVIDER.signature_verification_algorithms.all;
            verify_server_cert_signed_by_trust_anchor(
                &certificate,
                &SYSTEM_ROOTS,
                intermediates,
                now,
                algorithms,
            )?;
            verify_server_name(&certificate, server_name).map(|()| Trust::Authority)
        };
        let established = match self.required {
            Trust::Authority => verify_chain()?,
            // A certificate from an authority is not pinned, because renewal can change its key.
            Trust::FirstUse if matches!(server_name, ServerName::DnsName(_)) => {
                verify_chain().unwrap_or(pinned)
            }
            Trust::FirstUse => pinned,
            required if required == pinned => pinned,
            _ => return Err(CertificateError::ApplicationVerificationFailure.into()),
        };
        _ = self.established.set(established);
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(
            message,
            certificate,
            signature,
            &PROVIDER.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(
            message,
            certificate,
            signature,
            &PROVIDER.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER.signature_verification_algorithms.supported_schemes()
    }
}
