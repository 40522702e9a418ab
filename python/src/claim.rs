//! One row's cells as a claim, by the command's rules and in Python's words.

use anyhow::{Context, Error, Result, anyhow};
use escalar::Curve;
use escalar::ecdsa::{Hash, Signature, VerifyingKey};
use escalar::internal::{Encoding, agreed_hash, is_sec1};
use escalar_cli::rows::{Column, fill};
use escalar_cli::shared::{
    Claim, DEFAULT_HASH, Key, Misfit, Signed, Verdict, is_key_text, row_key, row_signature,
    signed_column,
};
use escalar_lab::threads::Stop;

use crate::cells::{Cell, Part};
use crate::convert::SignatureFormat;
use crate::padding::{damaged_digest, is_cast_nan, parse_padded};

/// The columns that [`Row`] reads.
pub const COLUMNS: [Column; 8] = [
    Column::Key,
    Column::Signature,
    Column::R,
    Column::S,
    Column::Hash,
    Column::Digest,
    Column::Message,
    Column::MessageText,
];

/// The arguments, which fill a row's blanks.
pub struct Settings {
    pub key: Option<VerifyingKey>,
    pub hash: Option<Hash>,
    pub curve: Option<Curve>,
    pub signature_format: Option<SignatureFormat>,
    /// Of a dataframe's text.
    pub encoding: Option<Encoding>,
    pub low_s: bool,
}

pub fn contradiction(column: Column) -> Error {
    anyhow!("the row's {} contradicts the argument", column.name())
}

pub struct Row<'a> {
    parts: &'a [(Column, Part<'a>)],
    index: usize,
    settings: &'a Settings,
    stop: &'a Stop,
}

impl<'a> Row<'a> {
    pub fn new(
        parts: &'a [(Column, Part<'a>)],
        index: usize,
        settings: &'a Settings,
        stop: &'a Stop,
    ) -> Self {
        Self {
            parts,
            index,
            settings,
            stop,
        }
    }

    pub fn claim(&self) -> Result<Claim> {
        self.claim_on(None)
            .map_err(|error| match error.downcast_ref() {
                Some(Misfit::OtherKey) => contradiction(Column::Key),
                Some(Misfit::OtherCurve) => anyhow!("the row's curve contradicts the argument key"),
                Some(Misfit::NothingSigned | Misfit::SeveralSigned) => self.not_one_signed(),
                None => error,
            })
    }

    /// The error that takes the place of an invalid verdict, if the digest's length is in doubt.
    pub fn damaged_digest(&self) -> Option<Verdict> {
        let cell = self.filled(Column::Digest).ok()??;
        if matches!(cell, Cell::Text(_)) {
            return None;
        }
        let holds = |other| {
            let claim = self.claim_on(Some(other));
            claim.is_ok_and(|claim| claim.judge(self.settings.low_s) == Verdict::Valid)
        };
        damaged_digest(
            &cell.bytes(None).ok()?,
            matches!(cell, Cell::Packed(_)),
            holds,
        )
    }

    /// With the row's own data, or else on another `digest`.
    fn claim_on(&self, digest: Option<Vec<u8>>) -> Result<Claim> {
        let given = self.settings.key.as_ref();
        let curve = (self.settings.curve.as_ref()).or(given.map(VerifyingKey::curve));
        let key = row_key(self.key(curve)?, given, curve)?;
        let signature = self.signature(key.curve())?;
        let named = fill("hash", self.hash()?, self.settings.hash);
        let named = named.map_err(|_| contradiction(Column::Hash))?;
        let hash = match &key {
            Key::Parsed(key) => agreed_hash(key, named)?,
            Key::Encoded(..) => named,
        };
        let (digest, named) = match digest {
            Some(digest) => (digest, named),
            None => match signed_column(|column| self.is_filled(column))? {
                Column::Digest => (self.digest(hash)?, named),
                column => {
                    let hash = hash.unwrap_or(DEFAULT_HASH);
                    (self.hashed(column, hash)?, Some(hash))
                }
            },
        };
        Claim::new(key, signature, Signed::Digest(digest), named)
    }

    fn cell(&self, column: Column) -> Result<Option<Cell<'a>>> {
        let part = self.parts.iter().find(|(own, _)| *own == column);
        part.map_or(Ok(None), |(_, part)| part.cell(self.index))
    }

    fn is_filled(&self, column: Column) -> Result<Option<bool>> {
        Ok(self.cell(column)?.map(|cell| cell.is_filled(column)))
    }

    fn filled(&self, column: Column) -> Result<Option<Cell<'a>>> {
        Ok(self.cell(column)?.filter(|cell| cell.is_filled(column)))
    }

    fn parse<T>(&self, cell: Cell<'_>, parse: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
        match cell {
            Cell::Packed(bytes) => parse_padded(bytes, parse),
            _ => parse(&cell.bytes(self.settings.encoding)?),
        }
    }

    fn key(&self, curve: Option<&Curve>) -> Result<Option<Key>> {
        let parsed = |key: VerifyingKey| Key::Parsed(key.into());
        let from_bytes = |bytes: &[u8]| match curve {
            Some(curve) if self.settings.key.is_none() && is_sec1(curve, bytes) => {
                Ok(Key::Encoded(curve.clone(), bytes.into()))
            }
            _ => Ok(parsed(VerifyingKey::decode(bytes, curve)?)),
        };
        let key = self.filled(Column::Key)?.map(|cell| match cell {
            Cell::Key(key) => key.validate(curve).map(parsed),
            Cell::Text(text) if text.trim_start().starts_with('{') || is_key_text(text) => {
                VerifyingKey::decode(text.as_bytes(), curve)
                    .map(parsed)
                    .context("key")
            }
            _ => self.parse(cell, from_bytes).context("key"),
        });
        key.transpose()
    }

    /// A cell that names something, or writes a number.
    fn text(&self, column: Column) -> Result<Option<String>> {
        let text = |cell: Cell<'_>| Ok(String::from_utf8_lossy(&cell.bytes(None)?).trim().into());
        self.filled(column)?.map(text).transpose()
    }

    fn signature(&self, curve: &Curve) -> Result<Signature> {
        let format = self.settings.signature_format;
        let read = |cell| self.parse(cell, |bytes| SignatureFormat::read(format, curve, bytes));
        let whole = self.filled(Column::Signature)?.map(read).transpose();
        let (r, s) = (self.text(Column::R)?, self.text(Column::S)?);
        row_signature(
            whole.context("signature")?,
            r.as_deref(),
            s.as_deref(),
            curve,
        )
    }

    fn hash(&self) -> Result<Option<Hash>> {
        let hash = self
            .text(Column::Hash)?
            .map(|name| name.parse())
            .transpose();
        hash.map_err(|cause| {
            anyhow!("{cause}; if the column holds something else, give ignore=\"hash\"")
        })
    }

    fn digest(&self, hash: Option<Hash>) -> Result<Vec<u8>> {
        let Some(cell) = self.filled(Column::Digest)? else {
            return Ok(Vec::new());
        };
        let digest = cell.bytes(self.settings.encoding).context("digest")?;
        if is_cast_nan(&digest) {
            return Err(Misfit::NothingSigned.into());
        }
        let padding = hash.and_then(|hash| digest.split_at_checked(hash.output_len()));
        Ok(match (cell, padding) {
            (Cell::Packed(_), Some((digest, rest))) if rest.iter().all(|&byte| byte == 0) => {
                digest.into()
            }
            _ => digest.into(),
        })
    }

    fn hashed(&self, column: Column, hash: Hash) -> Result<Vec<u8>> {
        let encoding = self.settings.encoding.filter(|_| column == Column::Message);
        match self.filled(column)? {
            Some(Cell::Bytes(message)) => message.digest(hash, self.stop),
            Some(cell) => Ok(hash.digest(&cell.bytes(encoding).context("message")?)),
            None => Ok(hash.digest(&[])),
        }
    }

    fn not_one_signed(&self) -> Error {
        let is_signed = |column: &Column| {
            matches!(
                column,
                Column::Digest | Column::Message | Column::MessageText
            )
        };
        let columns = self.parts.iter().map(|(column, _)| *column);
        match columns.filter(is_signed).collect::<Vec<_>>()[..] {
            [only] => anyhow!("the row has no {}", only.name()),
            _ => anyhow!("the row needs exactly one of digest, message and message_text"),
        }
    }
}
