//! PEM, found by its armour so that any text, line width or indentation may surround it.

use alloc::vec::Vec;

use escalar_chain::internal::quoted;

use super::hints::{self, Input, PRIVATE_KEY};
use super::text::Encoding;
use crate::error::{Error, Result, bail, error};

const BEGIN: &str = "-----BEGIN ";

pub(crate) struct Block<'a> {
    pub label: &'a str,
    /// `None` if the block does not end.
    body: Option<&'a str>,
}

impl Block<'_> {
    pub(crate) fn is_certificate(&self) -> bool {
        matches!(
            self.label,
            "CERTIFICATE" | "X509 CERTIFICATE" | "TRUSTED CERTIFICATE"
        )
    }

    /// The error for a block that is not what was `expected`.
    pub(crate) fn unexpected(&self, expected: &str) -> Error {
        let error = error!("expected {expected}, found {}", quoted(self.label));
        match self.der() {
            Ok(der) => hints::explain(Input::Bytes, &der, error),
            Err(error) => error,
        }
    }

    /// The DER inside. A private key is refused unread.
    pub(crate) fn der(&self) -> Result<Vec<u8>> {
        if self.label.contains("PRIVATE KEY") {
            bail!("{PRIVATE_KEY}");
        }
        let Some(body) = self.body else {
            bail!("the PEM block {} has no END line", quoted(self.label));
        };
        // PEM copied out of JSON keeps its line ends as the two characters \n.
        let body = body.replace("\\n", "").replace("\\r", "");
        let place = || alloc::format!("PEM block {}", quoted(self.label));
        Encoding::Base64
            .decode(&body)
            .map_err(|error| error.within(place()))
    }
}

/// Every block of `text`, in order.
pub(crate) fn blocks(text: &str) -> impl Iterator<Item = Block<'_>> {
    text.split(BEGIN).skip(1).map(|block| {
        // The label stops before anything that could be the body, even where dashes are missing.
        let end = block.find(|c: char| !(c.is_ascii_uppercase() || c.is_ascii_digit() || c == ' '));
        let (label, rest) = block.split_at(end.unwrap_or(block.len()));
        let body = rest
            .strip_prefix("-----")
            .and_then(|rest| rest.split_once("-----END "));
        let body = body
            .filter(|(_, end)| end.starts_with(label))
            .map(|(body, _)| body);
        Block { label, body }
    })
}

pub(crate) fn is_pem(text: &str) -> bool {
    text.contains(BEGIN)
}
