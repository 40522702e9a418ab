//! JSON within the limit on nesting.

use serde_json::Value;

use crate::error::{Result, bail, error};

const MAX_DEPTH: usize = 64;

/// Parses JSON. An error gives a line and a column, and none of the text.
pub fn parse(text: &str) -> Result<Value> {
    // serde_json stops at 128 levels, which bounds the recursion in `depth`.
    match serde_json::from_str(text) {
        Ok(value) if depth(&value) <= MAX_DEPTH => Ok(value),
        Err(cause) if !alloc::format!("{cause}").starts_with("recursion") => {
            Err(error!("bad JSON: {cause}"))
        }
        _ => bail!("JSON nested more than 64 levels deep"),
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// The one item in the list `value[key]`, or `value` itself if it has no such list.
pub(crate) fn only_item<'a>(value: &'a Value, key: &str) -> Result<&'a Value> {
    match value[key].as_array().map(|items| &items[..]) {
        None => Ok(value),
        Some([item]) => Ok(item),
        Some(items) => bail!("the file lists {} {key}; it must hold one", items.len()),
    }
}
