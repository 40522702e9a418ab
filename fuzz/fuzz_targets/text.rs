//! Integers, methods, curve specs and points: what parses must print and parse back the same.

#![no_main]

use std::fmt::{Debug, Display};
use std::str::FromStr;

use escalar::ecdsa::Hash;
use escalar::internal::{integer_from_file, point_from_file};
use escalar::{Curve, Integer, Method};

fn round_trip<T: FromStr<Err: Debug> + Display + PartialEq + Debug>(value: T) {
    assert_eq!(value.to_string().parse::<T>().unwrap(), value);
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let integers = [text.parse::<Integer>().ok(), integer_from_file(text).ok()];
    integers
        .into_iter()
        .flatten()
        .filter(|k| k.bits() < 4096)
        .for_each(round_trip);
    text.parse::<Hash>().into_iter().for_each(round_trip);
    text.parse::<Curve>().into_iter().for_each(round_trip);
    if let Ok(method) = text.parse::<Method>() {
        let scalars = [Integer::from(u128::MAX / 7), Integer::from(-1225)];
        for scalars in [&scalars[..1], &scalars] {
            assert!(
                method
                    .recode(scalars)
                    .ok()
                    .is_none_or(|chain| chain.scalars() == scalars)
            );
        }
        round_trip(method);
    }
    for curve in ["secp112r2", "BLS12-381"].map(|name| Curve::named(name).unwrap()) {
        for point in [curve.parse_point(text), point_from_file(&curve, text)]
            .into_iter()
            .flatten()
        {
            assert_eq!(curve.parse_point(&point.to_string()), Ok(point));
        }
    }
});
