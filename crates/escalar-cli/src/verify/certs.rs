//! `verify --certs`: each certificate against the others that bear its issuer's name.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use escalar::ecdsa::{Certificate, VerifyingKey};
use escalar::internal::{ComparableName, Links, links};
use stringprep::x520prep;

use super::verdict::Tally;
use super::{Policy, Verdict};
use crate::files;
use crate::output::{Output, Status, printable};

/// Trying every key of a name on every certificate is quadratic, so there is an end to it.
const MAX_ISSUERS: usize = 256;

/// The distinct ECDSA keys under one name, or why they cannot be used.
#[derive(Default)]
struct Issuers {
    keys: Vec<VerifyingKey>,
    unusable: Option<String>,
    /// The identifiers of all those keys; `None` for a key without one.
    identifiers: HashSet<Option<Vec<u8>>>,
}

impl Issuers {
    /// Whether the key identifiers show that none of these keys is the signer.
    fn lack_signer(&self, links: &Links) -> bool {
        links.issuer_key.is_some()
            && !self.identifiers.contains(&links.issuer_key)
            && !self.identifiers.contains(&None)
    }
}

/// A name's text as RFC 5280, Section 7.1, compares it: without regard to case, to Unicode's
/// equivalent spellings, or to runs of spaces and those at either end.
fn prepare(text: &str) -> String {
    // One pass either folds case or normalizes. Both refuse what Unicode 3.2 lacks.
    let prepared = x520prep(text, true).and_then(|folded| Ok(x520prep(&folded, false)?.into()));
    let prepared = prepared.unwrap_or_else(|_| text.to_lowercase());
    prepared.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn key_of(certificate: &Certificate, policy: &Policy) -> Result<Option<VerifyingKey>> {
    let point = certificate.public_key(policy.curve.as_ref())?;
    let key = |point| policy.key(VerifyingKey::new(point)?);
    point.map(key).transpose()
}

fn with_links(certificate: Result<Certificate, escalar::Error>) -> Result<(Certificate, Links)> {
    let certificate = certificate?;
    let links = links(&certificate, prepare)?;
    Ok((certificate, links))
}

pub(super) fn run(paths: &[PathBuf], policy: &Policy, out: &mut Output) -> Result<Status> {
    let mut entries = Vec::new();
    for path in paths {
        let found = match files::read(path) {
            Ok(file) => Certificate::decode_all(&file)
                .into_iter()
                .map(with_links)
                .collect(),
            Err(error) => vec![Err(error)],
        };
        entries.extend(
            (1..)
                .zip(found)
                .map(|(position, entry)| (path, position, entry)),
        );
    }

    let mut by_name = HashMap::<ComparableName, Issuers>::new();
    let mut seen = HashSet::new();
    for (certificate, links) in entries.iter().filter_map(|(.., entry)| entry.as_ref().ok()) {
        let issuers = by_name.entry(links.subject.clone()).or_default();
        match key_of(certificate, policy).context("the issuer's key") {
            Ok(None) => continue,
            Ok(key) => issuers.keys.extend(key.filter(|key| {
                let name = links.subject.clone();
                seen.insert((name, key.point().to_sec1(true), key.curve().to_string()))
            })),
            Err(error) => issuers.unusable = Some(format!("{error:#}")),
        }
        issuers.identifiers.insert(links.subject_key.clone());
    }

    let mut tally = Tally::default();
    for (row, (path, position, entry)) in (1..).zip(entries) {
        let subject = entry
            .as_ref()
            .ok()
            .map(|(certificate, _)| certificate.subject().to_owned());
        let verdict =
            entry.and_then(|(certificate, links)| judge(&certificate, &links, &by_name, policy));
        let verdict = verdict.unwrap_or_else(Verdict::from);
        tally.count(&verdict);

        let file = path.to_string_lossy();
        let place = format!(
            "{file} #{position}{}",
            subject
                .as_ref()
                .map_or(String::new(), |s| format!(" ({s})"))
        );
        let mut json = verdict.to_json();
        (json["row"], json["file"], json["subject"]) = (row.into(), file.into(), subject.into());
        out.result(json, format_args!("{}: {verdict}", printable(&place)))?;
    }
    out.flush()?;
    Ok(tally.finish("signature"))
}

fn judge(
    certificate: &Certificate,
    links: &Links,
    by_name: &HashMap<ComparableName, Issuers>,
    policy: &Policy,
) -> Result<Verdict> {
    if !certificate.is_signed_with_ecdsa() {
        return Ok(Verdict::Skipped("not signed with ECDSA".into()));
    }
    let mut verdict = Verdict::Skipped(format!("no issuer here: {}", certificate.issuer()));
    let Some(issuers) = by_name.get(&links.issuer) else {
        return Ok(verdict);
    };
    let signature = certificate.signature()?;
    // A root's own key goes first, so that many roots of one name take linear time.
    let is_self_issued = links.issuer == links.subject;
    let own = is_self_issued
        .then(|| key_of(certificate, policy).ok()?)
        .flatten();
    for key in own.iter().chain(
        issuers
            .keys
            .iter()
            .take(MAX_ISSUERS)
            .filter(|key| Some(*key) != own.as_ref()),
    ) {
        let result = certificate.verify(key);
        let matches = result.is_ok();
        verdict = Verdict::of(result, key.curve(), &signature, policy.low_s);
        if matches {
            return Ok(verdict);
        }
    }
    ensure!(
        issuers.keys.len() <= MAX_ISSUERS,
        "more than {MAX_ISSUERS} keys bear the issuer's name, and the first {MAX_ISSUERS} did not sign it"
    );
    Ok(match (verdict, &issuers.unusable) {
        // The key that could not be read may be the one that signed.
        (_, Some(cause)) => Verdict::Error(cause.clone()),
        // A rollover certificate puts its issuer's name here by itself. Any other that fails is
        // invalid, whatever key it names, since that is how one from a false authority looks.
        (Verdict::Invalid(_), _) if is_self_issued && issuers.lack_signer(links) => {
            Verdict::Skipped(
                "no issuer here: it is a rollover certificate, signed by another key of its name"
                    .into(),
            )
        }
        (Verdict::Invalid(reason), _) if issuers.lack_signer(links) => Verdict::Invalid(format!(
            "{reason}; it names another key of its issuer, which is not here"
        )),
        (Verdict::Invalid(reason), _) if is_self_issued && links.issuer_key.is_none() => {
            Verdict::Invalid(format!(
                "{reason}; if it is a rollover certificate, add that of the other key of its name"
            ))
        }
        (verdict, _) => verdict,
    })
}
