//! Verdicts, and their tally.

use std::fmt;
use std::ops::AddAssign;

use escalar::Curve;
use escalar::ecdsa::Signature;
use serde_json::{Value, json};

use crate::output::{Status, note, printable};
use crate::rows::{Field, Row};

/// Each but `Valid` has its reason.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The signature holds, or the point is a member.
    Valid,
    /// It is well formed, and wrong.
    Invalid(String),
    /// Something could not be read.
    Error(String),
    /// A certificate that cannot be checked here.
    Skipped(String),
}

const NAMES: [&str; 4] = ["valid", "invalid", "error", "skipped"];

impl Verdict {
    /// The verdict for the library's result. With `low_s`, a high s is invalid.
    pub fn of(
        result: Result<(), escalar::Error>,
        curve: &Curve,
        signature: &Signature,
        low_s: bool,
    ) -> Self {
        match result {
            Ok(()) if low_s && !signature.is_low_s(curve) => {
                Self::Invalid("high s: it is above n/2, which the low-s rule forbids".into())
            }
            Ok(()) => Self::Valid,
            Err(error) if error.is_invalid_signature() => Self::Invalid(error.to_string()),
            Err(error) => Self::Error(error.to_string()),
        }
    }

    fn parts(&self) -> (usize, Option<&str>) {
        match self {
            Self::Valid => (0, None),
            Self::Invalid(reason) => (1, Some(reason)),
            Self::Error(reason) => (2, Some(reason)),
            Self::Skipped(reason) => (3, Some(reason)),
        }
    }

    /// `valid`, `invalid`, `error` or `skipped`.
    pub fn name(&self) -> &'static str {
        NAMES[self.parts().0]
    }

    /// Why it is not valid.
    pub fn reason(&self) -> Option<&str> {
        self.parts().1
    }

    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Valid | Self::Skipped(_) => Status::Success,
            Self::Invalid(_) => Status::Invalid,
            Self::Error(_) => Status::BadInput,
        }
    }

    /// Appends the row's line.
    pub(crate) fn write(
        &self,
        row: &Row<'_>,
        json: bool,
        lines: &mut Vec<u8>,
    ) -> std::io::Result<()> {
        let reason = self.reason().map(|reason| ("reason", Field::Text(reason)));
        let fields = [("verdict", Field::Text(self.name()))]
            .into_iter()
            .chain(reason);
        row.write_result(lines, json, fields, self)
    }

    pub(crate) fn to_json(&self) -> Value {
        match self.reason() {
            Some(reason) => json!({"verdict": self.name(), "reason": reason}),
            None => json!({"verdict": self.name()}),
        }
    }
}

impl From<anyhow::Error> for Verdict {
    fn from(error: anyhow::Error) -> Self {
        Self::Error(format!("{error:#}"))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.reason()
            .map_or(Ok(()), |reason| write!(f, ": {}", printable(reason)))
    }
}

/// How many of each verdict.
#[derive(Default)]
pub struct Tally([u64; 4]);

impl Tally {
    pub fn count(&mut self, verdict: &Verdict) {
        self.0[verdict.parts().0] += 1;
    }

    /// Prints the summary and gives the exit status.
    pub fn finish(&self, item: &str) -> Status {
        let [valid, invalid, errors, skipped] = self.0;
        let skipped = if skipped > 0 {
            format!(", {skipped} skipped")
        } else {
            String::new()
        };
        let plural = if errors == 1 { "" } else { "s" };
        note(format_args!(
            "{valid} valid, {invalid} invalid, {errors} error{plural}{skipped}"
        ));
        match (valid, invalid, errors) {
            (0, 0, 0) => {
                note(format_args!("error: no {item} was checked"));
                Status::BadInput
            }
            (_, 0, 0) => Status::Success,
            (_, _, 0) => Status::Invalid,
            _ => Status::BadInput,
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(sum, count)| *sum += count);
    }
}
