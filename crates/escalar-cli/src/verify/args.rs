//! The arguments of `escalar verify`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use escalar::ecdsa::Hash;

#[derive(Args)]
#[command(group(ArgGroup::new("mode").required(true).args(["signature", "certs", "batch"])))]
pub struct Verify {
    /// The public key: PEM, DER, a certificate, JWK, COSE or a bare point
    #[arg(long, value_name = "FILE", conflicts_with = "certs")]
    pub key: Option<PathBuf>,
    /// The signature: DER or raw r and s, as binary, hex or base64
    #[arg(long, value_name = "FILE", requires = "key")]
    pub signature: Option<PathBuf>,
    /// The signed message; - is standard input
    #[arg(value_name = "MESSAGE_FILE", conflicts_with_all = ["certs", "batch"])]
    pub message: Option<PathBuf>,
    /// The message's digest, in place of the message
    #[arg(long, value_name = "HEX", conflicts_with_all = ["certs", "batch"])]
    pub digest: Option<String>,
    /// The hash, such as sha384, sha3-256 or keccak256 [default: that of the key's alg, or sha256]
    #[arg(long, conflicts_with = "certs")]
    pub hash: Option<Hash>,
    /// The curve that keys must be on; a bare point is read on it
    #[arg(long)]
    pub curve: Option<String>,
    /// Check each ECDSA certificate whose issuer is among these. This is not path validation
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub certs: Vec<PathBuf>,
    /// CSV, TSV or JSON Lines with the columns key, signature (or r and s), and digest, message
    /// or message_text; optionally curve, hash and id
    #[arg(long, value_name = "FILE")]
    pub batch: Option<PathBuf>,
    /// How a batch writes bytes [default: hex]
    #[arg(long, conflicts_with_all = ["signature", "certs"])]
    pub encoding: Option<ByteEncoding>,
    /// Do not guess the signature's form, such as raw or der,base64
    #[arg(
        long,
        value_name = "FORM",
        value_delimiter = ',',
        conflicts_with = "certs"
    )]
    pub signature_format: Vec<SignatureFormat>,
    /// Count a signature as invalid if s is above n/2
    #[arg(long)]
    pub low_s: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ByteEncoding {
    Hex,
    #[value(alias = "base64url")]
    Base64,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SignatureFormat {
    Der,
    Raw,
    Hex,
    #[value(alias = "base64url")]
    Base64,
    Binary,
}
