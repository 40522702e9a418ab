//! The members of one JSON object, in order and with any repeats, which a map would hide.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Result, anyhow};
use escalar::internal::parse_json;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

pub enum Value<'a> {
    Null,
    String(Cow<'a, str>),
    /// Anything else, as it is written, so that a long number keeps its digits.
    Other(&'a str),
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

fn value(raw: &RawValue) -> Result<Value<'_>> {
    let text = raw.get();
    Ok(match text.as_bytes() {
        b"null" => Value::Null,
        [b'"', ..] if !text.contains('\\') => Value::String(text[1..text.len() - 1].into()),
        [b'"', ..] => Value::String(serde_json::from_str::<String>(text)?.into()),
        // With the row around it, this is held to the limit on nesting.
        [b'[' | b'{', ..] => parse_json(&format!("[{text}]")).map(|_| Value::Other(text))?,
        _ => Value::Other(text),
    })
}

pub fn members(line: &str) -> Result<Vec<(Value<'_>, Value<'_>)>> {
    anyhow::ensure!(
        line.trim_start().starts_with('{'),
        "the row is not a JSON object"
    );
    let mut parser = serde_json::Deserializer::from_str(line);
    let members = parser
        .deserialize_map(Members)
        .and_then(|members| parser.end().map(|()| members));
    let members = members.map_err(|cause| anyhow!("bad JSON: {cause}"))?;
    members
        .into_iter()
        .map(|(name, member)| Ok((value(name)?, value(member)?)))
        .collect()
}
