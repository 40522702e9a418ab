//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};
use escalar::ecdsa::Hash;
use escalar::{Backend, Method};

/// Multiplies elliptic-curve points by public scalars, and verifies ECDSA signatures.
///
/// Everything runs in variable time. Never give it a private key or any other secret scalar.
#[derive(Parser)]
#[command(
    name = "escalar",
    version,
    after_help = "\
Examples:
  escalar verify --key key.pem --signature message.sig message.txt
  escalar mul --curve P-256 '2^128+1'
  escalar recode --method hbtf:w=18 727
  escalar list curves

Exit status: 0 success, 1 an invalid signature, 2 bad input or usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Print each result as a line of JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Field arithmetic: auto, portable, adx or ifma
    #[arg(long, global = true, default_value_t, value_name = "NAME")]
    pub backend: Backend,
    /// Threads for a batch [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Common {
    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Compute [K]P + [L]Q + ... for public scalars, in variable time
    #[command(after_help = "\
Examples:
  escalar mul --curve P-256 841232
  escalar mul --curve secp256k1 --method hbtjf --count 1225 G 723 key.pem
  escalar mul --curve weierstrass:p=23:a=1:b=1 -5 3,10
  escalar mul --curve BLS12-381 --points points.txt 0xd201000000010001
  escalar mul --curve P-256 --batch rows.csv --json")]
    Mul(Mul),
    /// Verify ECDSA signatures: one, those on certificates, or a file of them
    #[command(after_help = "\
Examples:
  escalar verify --key key.pem --signature message.sig message.txt
  escalar verify --certs chain.pem
  escalar verify --batch rows.csv --curve P-256 --json")]
    Verify(Verify),
    /// Write one or more scalars as a chain
    #[command(after_help = "\
Examples:
  escalar recode --method hbtf:w=18 727
  escalar recode --method hbtjf --json 1225 723")]
    Recode(Recode),
    /// Show the curves or the methods
    #[command(after_help = "Example:\n  escalar list curves")]
    List(List),
}

#[derive(Args)]
pub struct Mul {
    /// A name, a file, or a spec such as weierstrass:p=23:a=1:b=1
    #[arg(long, required_unless_present = "batch")]
    pub curve: Option<String>,
    /// How to recode the scalars; see `escalar list methods`
    #[arg(long, default_value_t)]
    pub method: Method,
    /// Also count the field operations
    #[arg(long, conflicts_with_all = ["points", "batch"])]
    pub count: bool,
    /// Multiply each point of this file, one per line, by K
    #[arg(long, value_name = "FILE")]
    pub points: Option<PathBuf>,
    /// CSV, TSV or JSON Lines with the columns scalar and point; optionally curve and id
    #[arg(long, value_name = "FILE", conflicts_with_all = ["points", "terms"])]
    pub batch: Option<PathBuf>,
    /// K [P [L Q ...]]. An integer is decimal, 0x hex or an expression. A point is G (the default),
    /// O, x,y, SEC 1 hex or a key file
    #[arg(required_unless_present = "batch", value_name = "TERMS")]
    pub terms: Vec<String>,
}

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
    /// The hash, such as sha1, sha384 or sha3-256 [default: sha256]
    #[arg(long, conflicts_with = "certs")]
    pub hash: Option<Hash>,
    /// The curve that keys must be on; a bare point is read on it
    #[arg(long)]
    pub curve: Option<String>,
    /// Check each ECDSA certificate whose issuer is among these. This is not path validation
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub certs: Vec<PathBuf>,
    /// CSV, TSV or JSON Lines with the columns key, signature, and digest, message or
    /// message_text; optionally curve, hash and id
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

#[derive(Args)]
pub struct Recode {
    /// See `escalar list methods`
    #[arg(long, default_value_t)]
    pub method: Method,
    /// Decimal, 0x hex, or an expression such as 2^255-19
    #[arg(required = true, value_name = "K")]
    pub scalars: Vec<String>,
}

#[derive(Args)]
pub struct List {
    /// What to show
    pub topic: Topic,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Topic {
    Curves,
    Methods,
}

impl Cli {
    /// clap takes `-0x10` and `-(2^8)` for flags. A space in front, which the integer parser
    /// ignores, makes them values, and still lets flags follow.
    pub fn parse_with_negatives(
        args: impl IntoIterator<Item = OsString>,
    ) -> Result<Self, clap::Error> {
        let mut takes_integers = false;
        Self::try_parse_from(args.into_iter().map(|arg| {
            takes_integers |= arg == "mul" || arg == "recode";
            match arg.as_encoded_bytes() {
                [b'-', b'0'..=b'9' | b'(', ..] if takes_integers => {
                    [" ".into(), arg].into_iter().collect()
                }
                _ => arg,
            }
        }))
    }
}
