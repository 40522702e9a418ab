//! `verify --batch`: a verdict for each row.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use escalar::Curve;
use escalar::ecdsa::{Hash, Signature, VerifyingKey};
use escalar::internal::{BatchVerifier, Encoding, decode_binary_key, is_sec1};

use super::Policy;
use super::args::{ByteEncoding, Verify};
use super::claim::{
    Claim, Key, Signed, half_cell, judge, row_key, row_signature, signed_column, verifier,
};
use super::verdict::Tally;
use crate::args::Common;
use crate::output::{Output, Status};
use crate::rows::{Batch, Column, Curves, Job, Row, Schema, fill};

/// The flags, which fill a row's blanks.
struct Flags {
    policy: Policy,
    curves: Curves,
    key: Option<VerifyingKey>,
    hash: Option<Hash>,
    encoding: Encoding,
    json: bool,
}

pub(super) fn run(
    path: &Path,
    args: &Verify,
    common: &Common,
    policy: Policy,
    key: Option<VerifyingKey>,
    out: &mut Output,
) -> Result<Status> {
    let batch = Batch::open("batch", path, Schema::Signatures)?;
    let (has, label) = (|column| batch.reader.may_have(column), &batch.label);
    ensure!(
        has(Column::Key) || key.is_some(),
        "{label}: it has no column key, and there is no --key"
    );
    ensure!(
        [Column::Digest, Column::Message, Column::MessageText]
            .into_iter()
            .any(has),
        "{label}: it has no column digest, message or message_text"
    );
    let flags = Flags {
        curves: Curves::new(policy.curve.clone(), policy.backend),
        policy,
        key: key.map(|key| key.prepare()),
        hash: args.hash,
        encoding: match args.encoding {
            Some(ByteEncoding::Base64) => Encoding::Base64,
            _ => Encoding::Hex,
        },
        json: common.json,
    };
    Ok(batch.run(flags, common.threads(), out)?.finish("signature"))
}

impl Job for Flags {
    type Worker = BatchVerifier;
    type Tally = Tally;

    fn worker(&self, threads: usize) -> BatchVerifier {
        verifier(threads)
    }

    fn run(
        &self,
        verifier: &mut BatchVerifier,
        rows: &[Row<'_>],
        lines: &mut Vec<u8>,
    ) -> Result<Tally> {
        let mut tally = Tally::default();
        self.curves.for_groups(rows, lines, |rows, curve, lines| {
            let claim = |row: &&Row<'_>| match &curve {
                Ok(curve) => self.claim(row, curve.as_ref()),
                Err(error) => bail!("{error:#}"),
            };
            let claims: Vec<_> = rows.iter().map(claim).collect();
            for (row, verdict) in rows.iter().zip(judge(verifier, &claims, self.policy.low_s)) {
                tally.count(&verdict);
                verdict.write(row, self.json, lines)?;
            }
            Ok(())
        })?;
        Ok(tally)
    }
}

impl Flags {
    fn claim(&self, row: &Row<'_>, curve: Option<&Curve>) -> Result<Claim> {
        let curve = curve.or(self.key.as_ref().map(VerifyingKey::curve));
        let own = row
            .text(Column::Key)?
            .map(|text| self.key(text, curve).context("key"));
        let key = row_key(own.transpose()?, self.key.as_ref(), curve)?;
        let signature = self.signature(row, key.curve())?;
        let hash = row.text(Column::Hash)?.map(str::parse).transpose()?;
        let hash = fill("hash", hash, self.hash)?;
        Claim::new(key, signature, self.signed(row)?, hash)
    }

    fn key(&self, text: &str, curve: Option<&Curve>) -> Result<Key> {
        let key = if text.starts_with('{') || text.starts_with("-----") {
            VerifyingKey::decode(text.as_bytes(), curve)?
        } else {
            let bytes = self.encoding.decode(text)?;
            match curve {
                Some(curve) if self.key.is_none() && is_sec1(curve, &bytes) => {
                    return Ok(Key::Encoded(curve.clone(), bytes));
                }
                _ => decode_binary_key(&bytes, curve)?,
            }
        };
        Ok(Key::Parsed(self.policy.key(key)?.into()))
    }

    fn signature(&self, row: &Row<'_>, curve: &Curve) -> Result<Signature> {
        let encoding = self.policy.text_encoding().unwrap_or(self.encoding);
        let read = |text| self.policy.signature(curve, &encoding.decode(text)?);
        let whole = row.text(Column::Signature)?.map(read).transpose();
        let (r, s) = (half_cell(row, Column::R)?, half_cell(row, Column::S)?);
        row_signature(whole.context("signature")?, r, s, curve)
    }

    fn signed<'a>(&self, row: &'a Row<'_>) -> Result<Signed<'a>> {
        let text = |column| match column {
            Column::MessageText => row.exact_text(column),
            _ => row.text(column),
        };
        let is_filled = |column| Ok(row.has(column).then_some(text(column)?.is_some()));
        let column = signed_column(is_filled)?;
        let text = text(column)?.unwrap_or_default();
        let bytes = || self.encoding.decode(text).context(column.name());
        Ok(match column {
            Column::Digest => Signed::Digest(bytes()?),
            Column::Message => Signed::Message(bytes()?.into()),
            _ => Signed::Message(text.as_bytes().into()),
        })
    }
}
