//! The named curves, from `catalog.txt`. They skip validation at run time; a test does it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use escalar_chain::internal::{from_bigint, same_name, unknown_name};
use escalar_curve::form::Form;
use num_bigint::BigInt;
use num_traits::Num;
use once_cell::race::OnceBox;

use super::{Curve, Handle, Inner, Parameters, Xy, form_named};
use crate::Backend;
use crate::error::Result;

pub(crate) struct Entry {
    pub name: &'static str,
    pub oid: Option<&'static str>,
    /// Its paragraph of the file.
    text: &'static str,
    curves: [OnceBox<Inner>; Backend::NAMES.len()],
}

fn value(paragraph: &'static str, key: &str) -> Option<&'static str> {
    (paragraph.lines()).find_map(|line| line.strip_prefix(key)?.strip_prefix(' '))
}

impl Entry {
    pub(super) fn aliases(&self) -> impl Iterator<Item = &'static str> + use<> {
        value(self.text, "aliases")
            .into_iter()
            .flat_map(|list| list.split(','))
    }

    fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.aliases())
    }

    pub(super) fn is_for_benchmarks(&self) -> bool {
        value(self.text, "use").is_some()
    }

    fn parameters(&self) -> Option<Parameters> {
        let number = |key: &str| BigInt::from_str_radix(value(self.text, key)?, 16).ok();
        let integer = |key: &str| number(key).as_ref().map(from_bigint);
        let integers = |keys: &[&str]| {
            keys.iter()
                .map(|key| integer(key))
                .collect::<Option<Vec<_>>>()
        };
        let form = value(self.text, "form").map_or(Some(Form::Weierstrass), form_named)?;
        Some(Parameters {
            generator: Xy::from_values(integers(form.info().coordinates)?),
            order_is_prime: number("n").is_some(),
            order: integer("n"),
            cofactor: integer("h"),
            ..Parameters::new(form, &integer("p")?, &integers(form.info().coefficients)?)
        })
    }

    pub(super) fn curve(&'static self, backend: Backend) -> Curve {
        let parameters = || self.parameters().expect("a test reads the whole catalog");
        let build = || Box::new(Inner::new(parameters(), Some(self), backend));
        Curve(Handle::Named(
            self.curves[backend as usize].get_or_init(build),
        ))
    }
}

fn entries() -> &'static [Entry] {
    static ENTRIES: OnceBox<Vec<Entry>> = OnceBox::new();
    let entry = |text: &'static str| Entry {
        name: text.lines().next().unwrap_or_default(),
        oid: value(text, "oid"),
        text,
        curves: Default::default(),
    };
    let paragraphs = include_str!("catalog.txt").split("\nname ").skip(1);
    ENTRIES.get_or_init(|| Box::new(paragraphs.map(entry).collect()))
}

pub(super) fn all() -> impl Iterator<Item = Curve> {
    entries().iter().map(|entry| entry.curve(Backend::Auto))
}

pub(super) fn by_name(name: &str) -> Result<Curve> {
    let is_it = |entry: &&Entry| entry.names().any(|known| same_name(known, name));
    let found = entries()
        .iter()
        .find(is_it)
        .map(|entry| entry.curve(Backend::Auto));
    (found.or_else(|| by_oid(name)))
        .ok_or_else(|| unknown_name("curve", name, entries().iter().flat_map(Entry::names)).into())
}

pub(crate) fn by_oid(oid: &str) -> Option<Curve> {
    let has_it = |entry: &&Entry| [entry.oid, value(entry.text, "other-oid")].contains(&Some(oid));
    let entry = entries().iter().find(has_it)?;
    Some(entry.curve(Backend::Auto))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_and_oid_leads_to_its_own_curve() {
        for entry in entries() {
            for name in entry.names().chain(entry.oid) {
                assert_eq!(by_name(name).unwrap().name(), Some(entry.name));
            }
        }
    }
}
