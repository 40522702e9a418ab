use std::cell::Cell;
use std::time::Duration;

use openssl::bn::{BigNum, BigNumContext};
use openssl::ec::{EcGroup, EcGroupRef, EcKey, EcPoint, PointConversionForm};
use openssl::ecdsa::EcdsaSig;
use openssl::nid::Nid;
use openssl::pkey::Private;
use serde_json::Value;
use tempfile::TempDir;

pub use const_hex::encode as hex;
pub use openssl::base64::encode_block as base64;

pub const P256: Nid = Nid::X9_62_PRIME256V1;
pub const MESSAGE: &str = "a message";

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run_with_input(args: &[&str], input: impl Into<Vec<u8>>) -> Run {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_escalar"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let output = command
        .args(args)
        .write_stdin(input)
        .timeout(Duration::from_secs(120))
        .output()
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run {
        status: output.status.code().unwrap(),
        stdout,
        stderr,
    }
}

pub fn run(args: &[&str]) -> Run {
    run_with_input(args, "")
}

/// For command lines whose arguments have no spaces.
pub fn run_line(line: &str) -> Run {
    run(&line.split(' ').collect::<Vec<_>>())
}

impl Run {
    pub fn lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The text of one field on each line of JSON.
    pub fn column(&self, name: &str) -> Vec<String> {
        self.lines()
            .iter()
            .map(|line| line[name].as_str().unwrap_or("-").to_owned())
            .collect()
    }

    #[track_caller]
    pub fn prints(&self, text: &str) {
        assert_eq!((self.status, self.stdout.trim_end()), (0, text), "{self:?}");
    }

    #[track_caller]
    pub fn is_valid(&self) {
        self.prints("valid");
    }

    #[track_caller]
    pub fn is_invalid(&self, reason: &str) {
        let says_why = self.stdout.starts_with("invalid: ") && self.stdout.contains(reason);
        assert!(self.status == 1 && says_why, "{self:?}");
    }

    #[track_caller]
    pub fn fails(&self, cause: &str) {
        assert!(
            self.status == 2 && self.stderr.contains(cause),
            "{cause}: {self:?}"
        );
    }
}

pub struct Folder(TempDir, Cell<u32>);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap(), Cell::new(0))
    }

    /// The path of a new file.
    pub fn file(&self, contents: impl AsRef<[u8]>) -> String {
        let path = self
            .0
            .path()
            .join(format!("{}.dat", self.1.replace(self.1.get() + 1)));
        std::fs::write(&path, contents).unwrap();
        path.to_str().unwrap().into()
    }
}

/// Verifies with these files' contents. `rest` names the message, which is on standard input.
pub fn verify_with(key: impl AsRef<[u8]>, signature: impl AsRef<[u8]>, rest: &[&str]) -> Run {
    let folder = Folder::new();
    let (key, signature) = (folder.file(key), folder.file(signature));
    run_with_input(
        &[&["verify", "--key", &key, "--signature", &signature], rest].concat(),
        MESSAGE,
    )
}

pub fn verify(key: impl AsRef<[u8]>, signature: impl AsRef<[u8]>) -> Run {
    verify_with(key, signature, &["-"])
}

pub fn sha256(message: impl AsRef<[u8]>) -> [u8; 32] {
    openssl::sha::sha256(message.as_ref())
}

pub fn base64url(bytes: &[u8]) -> String {
    base64(bytes)
        .replace('+', "-")
        .replace('/', "_")
        .replace('=', "")
}

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

pub fn pem(label: &str, der: &[u8]) -> String {
    format!(
        "-----BEGIN {label}-----\n{}\n-----END {label}-----\n",
        base64(der)
    )
}

/// One DER item.
pub fn tlv(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let value = parts.concat();
    let [.., high, low] = value.len().to_be_bytes();
    let length = match value.len() {
        ..128 => vec![low],
        128..256 => vec![0x81, low],
        _ => vec![0x82, high, low],
    };
    [vec![tag], length, value].concat()
}

fn order(group: &EcGroupRef) -> BigNum {
    let mut n = BigNum::new().unwrap();
    group
        .order(&mut n, &mut BigNumContext::new().unwrap())
        .unwrap();
    n
}

/// A scalar and its multiple of G. Each test draws the same ones on every run.
fn key_pair(group: &EcGroupRef) -> (BigNum, EcPoint) {
    thread_local!(static DRAWN: Cell<u32> = const { Cell::new(0) });
    let seed = DRAWN.replace(DRAWN.get() + 1).to_le_bytes();
    let scalar =
        &BigNum::from_slice(&openssl::sha::sha512(&seed).repeat(2)).unwrap() % &order(group);
    let mut point = EcPoint::new(group).unwrap();
    point
        .mul_generator2(group, &scalar, &mut BigNumContext::new().unwrap())
        .unwrap();
    (scalar, point)
}

pub struct Signer(pub EcKey<Private>);

impl Signer {
    pub fn new(curve: Nid) -> Self {
        Self::on(&EcGroup::from_curve_name(curve).unwrap())
    }

    pub fn on(group: &EcGroup) -> Self {
        let (private, public) = key_pair(group);
        Self(EcKey::from_private_components(group, &private, &public).unwrap())
    }

    /// The first random key that passes `wanted`.
    pub fn such_that(curve: Nid, wanted: impl Fn(&Self) -> bool) -> Self {
        std::iter::repeat_with(|| Self::new(curve))
            .find(wanted)
            .unwrap()
    }

    pub fn pem(&self) -> String {
        String::from_utf8(self.0.public_key_to_pem().unwrap()).unwrap()
    }

    pub fn spki(&self) -> Vec<u8> {
        self.0.public_key_to_der().unwrap()
    }

    pub fn point(&self, form: PointConversionForm) -> Vec<u8> {
        let context = &mut BigNumContext::new().unwrap();
        self.0
            .public_key()
            .to_bytes(self.0.group(), form, context)
            .unwrap()
    }

    pub fn sec1(&self) -> Vec<u8> {
        self.point(PointConversionForm::UNCOMPRESSED)
    }

    pub fn order(&self) -> BigNum {
        order(self.0.group())
    }

    pub fn sign_digest(&self, digest: &[u8]) -> EcdsaSig {
        let (n, context) = (self.order(), &mut BigNumContext::new().unwrap());
        let (nonce, commitment) = key_pair(self.0.group());
        let [mut x, mut y, mut inverse] = [(); 3].map(|()| BigNum::new().unwrap());
        commitment
            .affine_coordinates(self.0.group(), &mut x, &mut y, context)
            .unwrap();
        inverse.mod_inverse(&nonce, &n, context).unwrap();
        let e =
            &BigNum::from_slice(digest).unwrap() >> (8 * digest.len() as i32 - n.num_bits()).max(0);
        let r = &x % &n;
        let s = &(&inverse * &(&e + &(&r * self.0.private_key()))) % &n;
        let signature = EcdsaSig::from_private_components(r, s).unwrap();
        assert!(signature.verify(digest, &self.0).unwrap());
        signature
    }

    pub fn raw(&self, signature: &EcdsaSig) -> Vec<u8> {
        [signature.r(), signature.s()]
            .map(|half| half.to_vec_padded(self.order().num_bytes()).unwrap())
            .concat()
    }

    /// The DER signature of a message under SHA-256.
    pub fn sign(&self, message: impl AsRef<[u8]>) -> Vec<u8> {
        self.sign_digest(&sha256(message)).to_der().unwrap()
    }

    /// The first signature of `MESSAGE` whose r‖s passes `wanted`.
    pub fn sign_until(&self, wanted: impl Fn(&[u8]) -> bool) -> EcdsaSig {
        let mut signatures = std::iter::repeat_with(|| self.sign_digest(&sha256(MESSAGE)));
        signatures
            .find(|signature| wanted(&self.raw(signature)))
            .unwrap()
    }
}
