//! The named curves, from `catalog.txt`. They skip validation at run time; a test does it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use escalar_chain::internal::{from_bigint, same_name, unknown_name};
use num_bigint::BigInt;
use num_traits::Num;
use once_cell::race::OnceBox;

use super::{Curve, Handle, Inner, Parameters, Xy};
use crate::error::Result;
use crate::{Backend, Integer};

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

    fn parameters(&self) -> Parameters {
        let [p, a, b, x, y, n, h] = ["p", "a", "b", "x", "y", "n", "h"].map(|key| {
            let number = value(self.text, key).and_then(|hex| BigInt::from_str_radix(hex, 16).ok());
            number.expect("a test reads the whole catalog")
        });
        let a = (a + &p) % &p;
        let [p, a, b, x, y, n, h] = [p, a, b, x, y, n, h].each_ref().map(from_bigint);
        Parameters {
            p,
            a,
            b,
            generator: Some(Xy { x, y }),
            order: Some(n),
            cofactor: Some(h),
            order_is_prime: true,
        }
    }

    pub(super) fn curve(&'static self, backend: Backend) -> Curve {
        let build = || Box::new(Inner::new(self.parameters(), Some(self), backend));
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
    let entry = entries().iter().find(|entry| entry.oid == Some(oid))?;
    Some(entry.curve(Backend::Auto))
}

/// The named curve with this p, a and b. No two share them.
pub(crate) fn with_equation(equation: [&Integer; 3]) -> Option<Curve> {
    all().find(|curve| curve.parameters().equation() == equation)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve::Claims;

    #[test]
    fn every_curve_passes_the_checks_for_custom_ones() {
        for curve in all() {
            let known = curve.parameters().clone();
            let equation = Claims::equation(&known.p, &known.a, &known.b).unwrap();
            let claims = Claims {
                generator: known.generator,
                order: known.order,
                cofactor: known.cofactor,
            };
            assert!(claims.check(&equation).unwrap().order_is_prime, "{curve}");
        }
    }

    #[test]
    fn every_name_and_oid_leads_to_its_own_curve() {
        for entry in entries() {
            for name in entry.names().chain(entry.oid) {
                assert_eq!(by_name(name).unwrap().name(), Some(entry.name));
            }
        }
    }
}
