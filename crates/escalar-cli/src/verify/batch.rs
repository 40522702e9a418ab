//! `verify --batch`: a verdict for each row.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use escalar::ecdsa::{Hash, Signature, VerifyingKey};
use escalar::internal::{Encoding, decode_binary_key};
use escalar::{Curve, Point};

use super::verdict::Tally;
use super::{DEFAULT_HASH, Policy, Verdict, check_digest};
use crate::args::{ByteEncoding, Verify};
use crate::files;
use crate::output::{Output, Status};
use crate::rows::{Column, Reader, Row, Schema};

const SCHEMA: Schema = Schema {
    anchor: Column::Signature,
    is_plausible: |cell| {
        cell.len() >= 8
            && cell
                .iter()
                .all(|c| c.is_ascii_alphanumeric() || b"+/-_=:".contains(c))
    },
};

/// A custom curve keeps about 0.5 MiB of tables at most.
const CACHED_CURVES: usize = 32;

/// The flags, which fill a row's blanks.
struct Flags {
    policy: Policy,
    key: Option<VerifyingKey>,
    hash: Option<Hash>,
    encoding: Encoding,
}

/// A row that could be read.
struct Claim {
    key: VerifyingKey,
    digest: Vec<u8>,
    hash: Option<Hash>,
    signature: Signature,
}

type Curves = HashMap<String, Result<Curve, escalar::Error>>;

pub(super) fn run(
    path: &Path,
    args: &Verify,
    policy: Policy,
    key: Option<VerifyingKey>,
    out: &mut Output,
) -> Result<Status> {
    let flags = Flags {
        policy,
        key: key.map(|key| key.prepare()),
        hash: args.hash,
        encoding: match args.encoding {
            Some(ByteEncoding::Base64) => Encoding::Base64,
            _ => Encoding::Hex,
        },
    };
    let place = || files::label("batch", path);
    let mut reader = Reader::open(path, SCHEMA).with_context(place)?;
    let has = |column| reader.may_have(column);
    ensure!(
        has(Column::Key) || flags.key.is_some(),
        "{}: it has no column key, and there is no --key",
        place()
    );
    ensure!(
        [Column::Digest, Column::Message, Column::MessageText]
            .into_iter()
            .any(has),
        "{}: it has no column digest, message or message_text",
        place()
    );

    let mut tally = Tally::default();
    let mut curves = Curves::new();
    while let Some(chunk) = reader.next_chunk().with_context(place)? {
        let mut lines = Vec::new();
        for row in chunk.rows() {
            let verdict = flags
                .claim(&row, &mut curves)
                .map_or_else(Verdict::from, |claim| {
                    let result = claim.key.verify_digest(&claim.digest, &claim.signature);
                    flags
                        .policy
                        .verdict(result, &claim.key, &claim.signature)
                        .naming(claim.hash)
                });
            tally.count(&verdict);
            let fields = [
                ("verdict", Some(verdict.name())),
                ("reason", verdict.reason()),
            ];
            row.write_result(&mut lines, out.json, &fields, &verdict)?;
        }
        out.write_all(&lines)?;
        out.flush()?;
    }
    Ok(tally.finish())
}

/// The row's value or the flag's, which must agree if there are both.
fn fill<T: PartialEq>(name: &str, row: Option<T>, flag: Option<T>) -> Result<Option<T>> {
    match (row, flag) {
        (Some(row), Some(flag)) if row != flag => bail!("the row's {name} contradicts --{name}"),
        (row, flag) => Ok(flag.or(row)),
    }
}

impl Flags {
    fn claim(&self, row: &Row<'_>, curves: &mut Curves) -> Result<Claim> {
        row.check()?;
        let curve = row
            .text(Column::Curve)?
            .map(|text| self.curve(text, curves))
            .transpose()?;
        let curve = fill("curve", curve, self.policy.curve.clone())?;
        let curve = curve
            .as_ref()
            .or(self.key.as_ref().map(VerifyingKey::curve));
        let key = row
            .text(Column::Key)?
            .map(|text| self.key(text, curve).context("key"));
        let Some(key) = fill("key", key.transpose()?, self.key.clone())? else {
            bail!("the row has no key");
        };
        ensure!(
            curve.is_none_or(|curve| curve == key.curve()),
            "the row's curve contradicts --key"
        );

        let text = row
            .text(Column::Signature)?
            .context("the row has no signature")?;
        let encoding = self.policy.text_encoding().unwrap_or(self.encoding);
        let signature = || self.policy.signature(key.curve(), &encoding.decode(text)?);
        let signature = signature().context("signature")?;

        let hash = row.text(Column::Hash)?.map(str::parse).transpose()?;
        let (digest, hash) = self.digest(row, fill("hash", hash, self.hash)?)?;
        Ok(Claim {
            key,
            digest,
            hash,
            signature,
        })
    }

    fn curve(&self, text: &str, curves: &mut Curves) -> Result<Curve> {
        if let Some(curve) = curves.get(text) {
            return Ok(curve.clone()?);
        }
        if curves.len() == CACHED_CURVES {
            curves.clear();
        }
        let curve = text
            .parse::<Curve>()
            .and_then(|curve| curve.with_backend(self.policy.backend));
        curves.insert(text.into(), curve.clone());
        Ok(curve?)
    }

    fn key(&self, text: &str, curve: Option<&Curve>) -> Result<VerifyingKey> {
        let point = match self.encoding.decode(text) {
            Ok(bytes) if !text.starts_with("-----") => decode_binary_key(&bytes, curve)?,
            _ if text.starts_with('{') || text.contains("-----BEGIN ") => {
                Point::decode(text.as_bytes(), curve)?
            }
            other => return Err(other.err().map_or(anyhow!("not a key"), Into::into)),
        };
        self.policy.key(point)
    }

    fn digest(&self, row: &Row<'_>, hash: Option<Hash>) -> Result<(Vec<u8>, Option<Hash>)> {
        let cells = (
            row.text(Column::Digest)?,
            row.text(Column::Message)?,
            row.exact_text(Column::MessageText)?,
        );
        let message = match cells {
            (Some(text), None, None) => {
                let digest = self.encoding.decode(text).context("digest")?;
                check_digest(&digest, hash)?;
                return Ok((digest, hash));
            }
            (None, Some(text), None) => self.encoding.decode(text).context("message")?,
            (None, None, Some(text)) => text.into(),
            // A blank is the empty message only where it cannot be a missing digest.
            (None, None, None) if row.has(Column::Digest) => bail!("the digest is empty"),
            (None, None, None) if row.has(Column::Message) || row.has(Column::MessageText) => {
                vec![]
            }
            (None, None, None) => bail!("the row has no digest, message or message_text"),
            _ => bail!("the row has more than one of digest, message and message_text"),
        };
        let hash = hash.unwrap_or(DEFAULT_HASH);
        Ok((hash.digest(&message), Some(hash)))
    }
}
