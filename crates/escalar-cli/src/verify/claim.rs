//! Signatures that have been read, and their verdicts.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use escalar::ecdsa::{Hash, Item, Signature, VerifyingKey, verify_batch};
use escalar::internal::{BatchVerifier, Encoding, agreed_hash, require_hash};
use escalar::{Curve, Integer};

use super::Verdict;
use crate::rows::{Column, Row};

/// For a message whose hash is not named, by the user or by the key.
pub const DEFAULT_HASH: Hash = Hash::Sha256;

/// The keys whose tables all threads keep between them, at up to 80 KiB each.
const CACHED_KEYS: usize = 256;

/// A row that could be read.
pub struct Claim {
    key: Key,
    digest: Vec<u8>,
    /// The hash that made the digest, if it is known.
    hash: Option<Hash>,
    signature: Signature,
}

/// What was signed.
pub enum Signed<'a> {
    /// Still to be hashed.
    Message(Cow<'a, [u8]>),
    /// Hashed already.
    Digest(Vec<u8>),
}

/// A row's key.
pub enum Key {
    /// Validated already.
    Parsed(Box<VerifyingKey>),
    /// SEC 1, for the batch to decompress and validate.
    Encoded(Curve, Vec<u8>),
}

impl Key {
    /// Its curve.
    pub fn curve(&self) -> &Curve {
        match self {
            Self::Parsed(key) => key.curve(),
            Self::Encoded(curve, _) => curve,
        }
    }
}

impl Claim {
    /// The `hash` that the user named, the key's `alg` and a digest's length must all agree.
    pub fn new(
        key: Key,
        signature: Signature,
        signed: Signed<'_>,
        hash: Option<Hash>,
    ) -> Result<Self> {
        let (named, hash) = match &key {
            Key::Parsed(key) => (hash, agreed_hash(key, hash)?),
            Key::Encoded(..) => (hash, hash),
        };
        let (digest, hash) = match signed {
            Signed::Message(message) => {
                let hash = hash.unwrap_or(DEFAULT_HASH);
                (hash.digest(&message), Some(hash))
            }
            Signed::Digest(digest) => {
                // The key checks the length against its own hash.
                check_digest(&digest, named)?;
                (digest, hash)
            }
        };
        Ok(Self {
            key,
            digest,
            hash,
            signature,
        })
    }

    /// Its verdict, alone. With `low_s`, a high s is invalid.
    pub fn judge(&self, low_s: bool) -> Verdict {
        let result = match &self.key {
            Key::Parsed(key) => key.verify_digest(&self.digest, &self.signature),
            Key::Encoded(..) => verify_batch(&[self.item()]).remove(0),
        };
        self.verdict(result, low_s)
    }

    fn verdict(&self, result: Result<(), escalar::Error>, low_s: bool) -> Verdict {
        let (curve, len) = (self.key.curve(), self.digest.len());
        let mut reason = match Verdict::of(result, curve, &self.signature, low_s) {
            Verdict::Invalid(reason) => reason,
            verdict => return verdict,
        };
        // The wrong hash is the commonest cause.
        match self.hash {
            Some(hash) => reason += &format!(" (hash: {hash})"),
            // ECDSA takes any length, but an odd one has probably lost some zeros.
            None if len % 4 != 0 => reason += &format!(" (the digest has {len} bytes)"),
            None => {}
        }
        if curve.name() == Some("SM2") {
            reason += "; keys on SM2 nearly always sign with the SM2 scheme, which is not ECDSA";
        }
        Verdict::Invalid(reason)
    }

    fn item(&self) -> Item<'_> {
        match &self.key {
            Key::Parsed(key) => Item::new(key, &self.digest, &self.signature),
            Key::Encoded(curve, key) => Item::from_sec1(curve, key, &self.digest, &self.signature),
        }
    }
}

/// Cells of a row that do not fit together. It prints in the command's words; Python has its own.
#[derive(Clone, Copy, Debug)]
pub enum Misfit {
    /// The row's key is not the one given for all rows.
    OtherKey,
    /// The row's curve is not that key's.
    OtherCurve,
    /// It has no digest and no message.
    NothingSigned,
    /// It has more than one of them.
    SeveralSigned,
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherKey => "the row's key contradicts --key",
            Self::OtherCurve => "the row's curve contradicts --key",
            Self::NothingSigned => "the row has no digest, message or message_text",
            Self::SeveralSigned => "the row has more than one of digest, message and message_text",
        })
    }
}

impl std::error::Error for Misfit {}

/// A row's `own` key, or the one `given` for all rows. If there are both, they must be the same
/// point, `own` must be parsed, and the limits of both hold.
pub fn row_key(
    own: Option<Key>,
    given: Option<&VerifyingKey>,
    curve: Option<&Curve>,
) -> Result<Key> {
    let key = match (own, given) {
        (Some(own), None) => own,
        (None, None) => bail!("the row has no key"),
        (None, Some(given)) => Key::Parsed(given.clone().into()),
        (Some(Key::Parsed(own)), Some(given)) if *own == *given => {
            Key::Parsed(require_hash(given.clone(), own.required_hash())?.into())
        }
        (Some(_), Some(_)) => bail!(Misfit::OtherKey),
    };
    let is_on_curve = curve.is_none_or(|curve| curve == key.curve());
    ensure!(is_on_curve, Misfit::OtherCurve);
    Ok(key)
}

/// A row's signature: the `whole` one, or else its cells `r` and `s`. If it has all three, they agree.
pub fn row_signature(
    whole: Option<Signature>,
    r: Option<&str>,
    s: Option<&str>,
    curve: &Curve,
) -> Result<Signature> {
    let Some(signature) = whole else {
        ensure!(r.or(s).is_some(), "the row has no signature");
        let half = |text: Option<_>| hex_integer(text.context("it is blank")?, curve);
        return Ok(Signature::new(half(r).context("r")?, half(s).context("s")?));
    };
    if let (Some(r), Some(s)) = (r, s) {
        // Here they only repeat it, so they may be decimal too.
        let repeats = |text, value: &Integer| {
            hex_integer(text, curve).is_ok_and(|own| own == *value) || text == value.to_string()
        };
        ensure!(
            repeats(r, signature.r()) && repeats(s, signature.s()),
            "the row's r and s contradict its signature"
        );
    }
    Ok(signature)
}

const LOOKS_DECIMAL: &str = "it looks decimal; write it as a string of hex";

/// A file's cell r or s. A JSON number is decimal, so it can only repeat a signature.
pub fn half_cell<'a>(row: &'a Row<'_>, column: Column) -> Result<Option<&'a str>> {
    let is_misread = row.is_json(column) && row.text(Column::Signature)?.is_none();
    ensure!(!is_misread, "{}: {LOOKS_DECIMAL}", column.name());
    row.text(column)
}

/// r or s, which may have lost its leading zeros.
fn hex_integer(text: &str, curve: &Curve) -> Result<Integer> {
    let digits = (text.strip_prefix("0x").or(text.strip_prefix("0X"))).unwrap_or(text);
    // Read as hex, a decimal would be out of range, and pass for a wrong signature.
    let most = curve.order().map_or(0, Integer::bits).div_ceil(4) as usize;
    let is_decimal =
        text.bytes().all(|c| c.is_ascii_digit()) && text.trim_start_matches('0').len() > most;
    ensure!(!is_decimal, LOOKS_DECIMAL);
    let bytes = match digits.len() % 2 == 1 && digits.bytes().all(|c| c.is_ascii_hexdigit()) {
        true => Encoding::Hex.decode(&format!("0{digits}"))?,
        false => Encoding::Hex.decode(text)?,
    };
    ensure!(!bytes.is_empty(), "it has no digits");
    Ok(Integer::from_be_bytes(&bytes))
}

/// The column that holds what a row's signer signed. `is_filled` gives `None` for an absent cell.
///
/// If all are blank the digest is chosen first, and refused later for being empty: a blank is the
/// empty message only where it cannot be a missing digest.
pub fn signed_column(is_filled: impl Fn(Column) -> Result<Option<bool>>) -> Result<Column> {
    let (mut filled, mut blank) = (None, None);
    for column in [Column::Digest, Column::Message, Column::MessageText] {
        match is_filled(column)? {
            Some(true) => ensure!(filled.replace(column).is_none(), Misfit::SeveralSigned),
            Some(false) => blank = blank.or(Some(column)),
            None => {}
        }
    }
    Ok(filled.or(blank).ok_or(Misfit::NothingSigned)?)
}

/// Refuses a digest that `hash` cannot have made.
fn check_digest(digest: &[u8], hash: Option<Hash>) -> Result<()> {
    ensure!(!digest.is_empty(), "the digest is empty");
    match hash {
        Some(hash) if hash.output_len() != digest.len() => {
            bail!(
                "the digest has {} bytes, but {hash} makes {}",
                digest.len(),
                hash.output_len()
            )
        }
        _ => Ok(()),
    }
}

/// The verifier for one of this many threads.
pub fn verifier(threads: usize) -> BatchVerifier {
    BatchVerifier::with_room_for(CACHED_KEYS.div_ceil(threads))
}

/// A verdict for each row, in order. With `low_s`, a high s is invalid.
pub fn judge(verifier: &mut BatchVerifier, claims: &[Result<Claim>], low_s: bool) -> Vec<Verdict> {
    let items: Vec<_> = claims.iter().flatten().map(Claim::item).collect();
    let mut results = verifier.verify(&items).into_iter();
    let verdict = |claim: &Result<Claim>| match claim {
        Ok(claim) => claim.verdict(results.next().expect("each item has a result"), low_s),
        Err(error) => Verdict::Error(format!("{error:#}")),
    };
    claims.iter().map(verdict).collect()
}
