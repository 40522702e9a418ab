//! The named curves, from `catalog.txt`. They skip validation at run time; a test does it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use escalar_chain::internal::{from_bigint, same_name};
use escalar_curve::form::Form;
use num_bigint::BigInt;
use num_traits::Num;
use once_cell::race::OnceBox;

use crate::parameters::{Parameters, form_named};
use crate::place::{Place, Xy};

/// One named curve.
pub struct Entry {
    /// Its place in [`entries`].
    pub index: usize,
    /// Its name.
    pub name: &'static str,
    /// Its object identifier, in dotted form.
    pub oid: Option<&'static str>,
    /// Its paragraph of the file.
    text: &'static str,
    parameters: OnceBox<Parameters>,
}

fn value(paragraph: &'static str, key: &str) -> Option<&'static str> {
    (paragraph.lines()).find_map(|line| line.strip_prefix(key)?.strip_prefix(' '))
}

impl Entry {
    /// Its other names.
    pub fn aliases(&self) -> impl Iterator<Item = &'static str> + use<> {
        value(self.text, "aliases")
            .into_iter()
            .flat_map(|list| list.split(','))
    }

    /// Its name, and then the others.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.aliases())
    }

    /// Whether it is weak, or nobody has vetted it.
    pub fn is_for_benchmarks(&self) -> bool {
        value(self.text, "use").is_some()
    }

    /// Its numbers.
    pub fn parameters(&self) -> &Parameters {
        let read = || Box::new(self.read().expect("a test reads the whole catalog"));
        self.parameters.get_or_init(read)
    }

    fn read(&self) -> Option<Parameters> {
        let number = |key: &str| BigInt::from_str_radix(value(self.text, key)?, 16).ok();
        let integer = |key: &str| number(key).as_ref().map(from_bigint);
        let integers = |keys: &[&str]| {
            keys.iter()
                .map(|key| integer(key))
                .collect::<Option<Vec<_>>>()
        };
        let form = value(self.text, "form").map_or(Some(Form::Weierstrass), form_named)?;
        Some(Parameters {
            generator: Xy::from_values(integers(form.info().coordinates)?).map(Place::Affine),
            order_is_prime: number("n").is_some(),
            order: integer("n"),
            cofactor: integer("h"),
            ..Parameters::new(form, &integer("p")?, &integers(form.info().coefficients)?)
        })
    }
}

/// Every one.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: OnceBox<Vec<Entry>> = OnceBox::new();
    let entry = |(index, text): (usize, &'static str)| Entry {
        index,
        name: text.lines().next().unwrap_or_default(),
        oid: value(text, "oid"),
        text,
        parameters: OnceBox::new(),
    };
    let paragraphs = include_str!("catalog.txt").split("\nname ").skip(1);
    ENTRIES.get_or_init(|| Box::new(paragraphs.enumerate().map(entry).collect()))
}

/// The one with this name, alias or dotted OID.
pub fn find(name: &str) -> Option<&'static Entry> {
    let is_it = |entry: &&Entry| entry.names().any(|own| same_name(own, name));
    entries().iter().find(is_it).or_else(|| with_oid(name))
}

/// The one with this dotted OID.
pub fn with_oid(oid: &str) -> Option<&'static Entry> {
    let has_it = |entry: &&Entry| [entry.oid, value(entry.text, "other-oid")].contains(&Some(oid));
    entries().iter().find(has_it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_and_oid_leads_to_its_own_curve() {
        for entry in entries() {
            for name in entry.names().chain(entry.oid) {
                assert_eq!(find(name).unwrap().name, entry.name);
            }
        }
    }
}
