//! JSON that is read in place. A tree of its values would take 60 times the size of a chain file.

use alloc::string::String;
use core::fmt;

use serde_core::de::{self, DeserializeSeed, Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};
use smallvec::SmallVec;

use crate::error::{Error, error};

const MAX_DEPTH: u32 = 64;

/// The text of one well-formed value.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(&'a str);

fn bad_json(cause: serde_json::Error) -> Error {
    match cause.is_data() {
        true => error!("{cause}"),
        false => error!("bad JSON: {cause}"),
    }
}

impl<'a> Json<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Error> {
        let mut parser = Deserializer::from_str(text);
        (Depth(0)
            .deserialize(&mut parser)
            .and_then(|()| parser.end()))
        .map_err(bad_json)?;
        Ok(Self(text.trim()))
    }

    /// Values that follow one another.
    pub(super) fn stream(text: &'a str) -> impl Iterator<Item = Result<Self, Error>> {
        let values = Deserializer::from_str(text).into_iter::<&RawValue>();
        values.map(|value| Self::parse(value.map_err(bad_json)?.get()))
    }

    pub(super) fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub(super) fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    /// Its value, or null for a list or an object.
    pub(super) fn leaf(self) -> Value {
        match self.0.starts_with(['[', '{']) {
            true => Value::Null,
            false => serde_json::from_str(self.0).unwrap_or_default(),
        }
    }

    /// These members of an object, with null for any that it lacks.
    pub(super) fn members<const N: usize>(self, keys: [&str; N]) -> [Self; N] {
        let mut found = [Self("null"); N];
        let keep = Walk(|key: &str, value| {
            if let Some(i) = keys.iter().position(|own| *own == key) {
                found[i] = value;
            }
            true
        });
        // What is not an object has no members.
        _ = Deserializer::from_str(self.0).deserialize_map(keep);
        found
    }

    /// Gives `visit` the items of a list while it returns true. Returns whether it took them all.
    fn all(self, mut visit: impl FnMut(Self) -> bool) -> bool {
        let walk = Walk(|_: &str, item| visit(item));
        Deserializer::from_str(self.0).deserialize_seq(walk).is_ok()
    }

    /// How many items it has, if it is a list, and otherwise 0.
    pub(super) fn len(self) -> usize {
        let mut len = 0;
        self.all(|_| {
            len += 1;
            true
        });
        len
    }

    /// Reads the items of a list, up to the first error.
    pub(super) fn try_for_each(
        self,
        mut read: impl FnMut(Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut result = Ok(());
        self.all(|item| {
            result = read(item);
            result.is_ok()
        });
        result
    }

    /// Its items, if it is a list of at most this many.
    pub(super) fn items(self, most: usize) -> Option<SmallVec<[Self; 4]>> {
        let mut items = SmallVec::new();
        let fits = self.all(|item| {
            items.push(item);
            items.len() <= most
        });
        fits.then_some(items)
    }
}

/// Hands over each member with its key, or each item with an empty one. A list stops at `false`.
struct Walk<F>(F);

impl<'a, F: FnMut(&str, Json<'a>) -> bool> Visitor<'a> for Walk<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            if !self.0("", Json(item.get())) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry::<String, &RawValue>()? {
            self.0(&key, Json(value.get()));
        }
        Ok(())
    }
}

/// Checks a value that lies inside this many lists and objects, and keeps none of it.
#[derive(Clone, Copy)]
struct Depth(u32);

impl Depth {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        match self.0 < MAX_DEPTH {
            true => Ok(Self(self.0 + 1)),
            false => Err(E::custom(format_args!(
                "JSON nested more than {MAX_DEPTH} levels deep"
            ))),
        }
    }
}

impl<'a> DeserializeSeed<'a> for Depth {
    type Value = ();

    fn deserialize<D: de::Deserializer<'a>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($visit:ident($($leaf:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $leaf)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'a> Visitor<'a> for Depth {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    accept! {
        visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        let inner = self.inner()?;
        while items.next_element_seed(inner)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<(), A::Error> {
        let inner = self.inner()?;
        while members.next_entry_seed(inner, inner)?.is_some() {}
        Ok(())
    }
}
