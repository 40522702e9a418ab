//! `escalar verify`, and what its three modes share.

mod args;
mod batch;
mod certs;
pub mod claim;
mod verdict;

use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use escalar::ecdsa::{Signature, VerifyingKey};
use escalar::internal::{Encoding, agreed_hash, decode_text, key_with_backend, read_any};
use escalar::{Backend, Curve};

use args::SignatureFormat;
pub use args::Verify;
use claim::{Claim, DEFAULT_HASH, Key, Signed};
pub use verdict::{Tally, Verdict};

use crate::args::Common;
use crate::files;
use crate::output::{Output, Status};

/// The flags that every mode obeys.
struct Policy {
    curve: Option<Curve>,
    backend: Backend,
    low_s: bool,
    /// `Der` or `Raw`.
    structure: Option<SignatureFormat>,
    /// `Hex`, `Base64` or `Binary`.
    wrapping: Option<SignatureFormat>,
}

pub fn run(args: &Verify, common: &Common, out: &mut Output) -> Result<Status> {
    let paths = [&args.key, &args.signature, &args.message, &args.batch]
        .into_iter()
        .flatten();
    let paths = paths.chain(&args.certs).map(AsRef::as_ref);
    files::check_one_stdin(paths.chain(args.curve.iter().map(Path::new)))?;

    let policy = Policy::new(args, common)?;
    let key = args.key.as_ref().map(|path| {
        files::decode("key", path, |file| {
            let key = VerifyingKey::decode(file, policy.curve.as_ref())?;
            // A --hash that suits no row fails here, and not on every row.
            agreed_hash(&key, args.hash)?;
            policy.key(key)
        })
    });
    match (key.transpose()?, &args.signature, &args.batch) {
        (Some(key), Some(signature), _) => {
            let verdict = one(args, &policy, key, signature)?;
            out.result(verdict.to_json(), &verdict)?;
            Ok(verdict.status())
        }
        (key, _, Some(path)) => batch::run(path, args, common, policy, key, out),
        _ => certs::run(&args.certs, &policy, out),
    }
}

fn one(args: &Verify, policy: &Policy, key: VerifyingKey, signature: &Path) -> Result<Verdict> {
    let signature = files::decode("signature", signature, |file| {
        ensure!(!file.is_empty(), "it is empty");
        let parse = |bytes: &[u8]| policy.signature(key.curve(), bytes);
        Ok(match policy.text_encoding() {
            Some(encoding) => parse(&encoding.decode(&decode_text(file))?)?,
            None if policy.wrapping.is_some() => parse(file)?,
            None => read_any(file, parse)?,
        })
    })?;
    let (digest, hash) = match (&args.message, &args.digest) {
        (Some(path), None) => {
            let hash = agreed_hash(&key, args.hash)?.unwrap_or(DEFAULT_HASH);
            let mut hasher = hash.hasher();
            let copied =
                files::open(path).and_then(|mut message| io::copy(&mut message, &mut hasher));
            copied.with_context(|| files::label("message", path))?;
            (hasher.finish(), Some(hash))
        }
        (None, Some(hex)) => (Encoding::Hex.decode(hex).context("digest")?, args.hash),
        (Some(_), Some(_)) => bail!("give a message or a digest, not both"),
        (None, None) => bail!("give a message file, or its digest with --digest"),
    };
    let claim = Claim::new(
        Key::Parsed(key.into()),
        signature,
        Signed::Digest(digest),
        hash,
    )?;
    match claim.judge(policy.low_s) {
        Verdict::Error(cause) => bail!(cause),
        verdict => Ok(verdict),
    }
}

impl Policy {
    fn new(args: &Verify, common: &Common) -> Result<Self> {
        use SignatureFormat::{Base64, Binary, Der, Hex, Raw};
        let one_of = |choices: &[SignatureFormat]| {
            let mut given = choices
                .iter()
                .filter(|choice| args.signature_format.contains(choice));
            let first = given.next().copied();
            ensure!(
                given.next().is_none(),
                "--signature-format names two forms that exclude each other"
            );
            Ok(first)
        };
        let curve = args
            .curve
            .as_ref()
            .map(|curve| files::curve(curve, common.backend));
        Ok(Self {
            curve: curve.transpose()?,
            backend: common.backend,
            low_s: args.low_s,
            structure: one_of(&[Der, Raw])?,
            wrapping: one_of(&[Hex, Base64, Binary])?,
        })
    }

    fn key(&self, key: VerifyingKey) -> Result<VerifyingKey> {
        Ok(key_with_backend(key, self.backend)?)
    }

    fn text_encoding(&self) -> Option<Encoding> {
        match self.wrapping? {
            SignatureFormat::Hex => Some(Encoding::Hex),
            SignatureFormat::Base64 => Some(Encoding::Base64),
            _ => None,
        }
    }

    fn signature(&self, curve: &Curve, bytes: &[u8]) -> Result<Signature, escalar::Error> {
        match self.structure {
            Some(SignatureFormat::Der) => Signature::from_der(bytes),
            Some(_) => Signature::from_raw(curve, bytes),
            None => Signature::from_bytes(curve, bytes),
        }
    }
}
