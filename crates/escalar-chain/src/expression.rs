//! Integers as people type them.
//!
//! ```text
//! sum     = product (("+" | "-") product)*
//! product = signed ("*" signed)*
//! signed  = ("+" | "-") signed | atom ("^" signed)?
//! atom    = "(" sum ")" | decimal | "0x" hex
//! ```

use alloc::format;
use alloc::vec::Vec;

use num_bigint::{BigInt, Sign};

use crate::error::{Error, error};
use crate::internal::MAX_SCALAR_BITS;
use crate::spec::quoted;

const MAX_DEPTH: usize = 64;
const MAX_OPERATORS: usize = 256;

pub(crate) fn evaluate(text: &str) -> Result<BigInt, Error> {
    let mut parser = Parser {
        text,
        rest: text,
        depth: 0,
        operators: 0,
    };
    let value = parser.sum()?;
    match parser.peek() {
        None => Ok(value),
        Some(_) => Err(parser.unexpected("an operator")),
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
    operators: usize,
}

impl Parser<'_> {
    fn fail(&self, cause: &str) -> Error {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let position = read.trim_start().chars().count() + 1;
        error!(
            "bad integer {} at character {position}: {cause}",
            quoted(self.text.trim())
        )
    }

    fn unexpected(&mut self, expected: &str) -> Error {
        let cause = match self.peek() {
            None => format!("expected {expected}"),
            Some('.' | ',') => "an integer has no decimal point or thousands separator".into(),
            Some(found) if found.is_ascii_hexdigit() && found.is_alphabetic() => {
                format!("expected {expected}, found {found:?} (hex needs the prefix 0x)")
            }
            Some(found) => format!("expected {expected}, found {found:?}"),
        };
        self.fail(&cause)
    }

    fn too_large(&self) -> Error {
        self.fail("a value exceeds the limit of 2^20 bits")
    }

    fn bounded(&self, value: BigInt) -> Result<BigInt, Error> {
        if value.bits() > MAX_SCALAR_BITS {
            return Err(self.too_large());
        }
        Ok(value)
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    /// Takes the next character if it is one of `operators`. U+2212 is a minus sign too.
    fn operator(&mut self, operators: &[char]) -> Result<Option<char>, Error> {
        let Some(next) = self.peek() else {
            return Ok(None);
        };
        let operator = if next == '\u{2212}' { '-' } else { next };
        if !operators.contains(&operator) {
            return Ok(None);
        }
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            return Err(self.fail("more than 256 operators"));
        }
        self.rest = &self.rest[next.len_utf8()..];
        Ok(Some(operator))
    }

    fn sum(&mut self) -> Result<BigInt, Error> {
        let mut value = self.product()?;
        while let Some(operator) = self.operator(&['+', '-'])? {
            let term = self.product()?;
            value = self.bounded(if operator == '+' {
                value + term
            } else {
                value - term
            })?;
        }
        Ok(value)
    }

    fn product(&mut self) -> Result<BigInt, Error> {
        let mut value = self.signed()?;
        while self.operator(&['*'])?.is_some() {
            let factor = self.signed()?;
            value = self.bounded(value * factor)?;
        }
        Ok(value)
    }

    fn signed(&mut self) -> Result<BigInt, Error> {
        if let Some(sign) = self.operator(&['+', '-'])? {
            let value = self.signed()?;
            return Ok(if sign == '-' { -value } else { value });
        }
        let base = self.atom()?;
        if self.operator(&['^'])?.is_none() {
            return Ok(base);
        }
        let exponent = self.signed()?;
        self.power(&base, &exponent)
    }

    fn power(&self, base: &BigInt, exponent: &BigInt) -> Result<BigInt, Error> {
        match exponent.sign() {
            Sign::Minus => return Err(self.fail("a negative exponent")),
            Sign::NoSign => return Ok(BigInt::from(1)),
            Sign::Plus => {}
        }
        if base.bits() <= 1 {
            return Ok(base.pow(if exponent.bit(0) { 1 } else { 2 }));
        }
        // Refuse by a lower bound first, which keeps the work under twice the limit.
        match u32::try_from(exponent) {
            Ok(exponent) if (base.bits() - 1) * u64::from(exponent) < MAX_SCALAR_BITS => {
                self.bounded(base.pow(exponent))
            }
            _ => Err(self.too_large()),
        }
    }

    fn atom(&mut self) -> Result<BigInt, Error> {
        if self.peek() != Some('(') {
            return self.number();
        }
        if self.depth == MAX_DEPTH {
            return Err(self.fail("more than 64 levels of parentheses"));
        }
        self.rest = &self.rest[1..];
        self.depth += 1;
        let value = self.sum()?;
        self.depth -= 1;
        if self.peek() != Some(')') {
            return Err(self.unexpected("')'"));
        }
        self.rest = &self.rest[1..];
        Ok(value)
    }

    /// Hex may be split by colons and white space, as OpenSSL and the standards print it.
    fn number(&mut self) -> Result<BigInt, Error> {
        let hex = self
            .rest
            .strip_prefix("0x")
            .or(self.rest.strip_prefix("0X"));
        let (radix, body) = hex.map_or((10, self.rest), |body| (16, body));
        let splits = |c: char| c == '_' || radix == 16 && (c == ':' || c.is_whitespace());
        let end = body.find(|c: char| !c.is_digit(radix) && !splits(c));
        let (literal, rest) = body.split_at(end.unwrap_or(body.len()));
        if !literal.starts_with(|c: char| c.is_digit(radix)) {
            self.rest = body;
            return Err(self.unexpected(if radix == 16 {
                "hex digits"
            } else {
                "a number"
            }));
        }
        let digits: Vec<u8> = (literal.chars())
            .filter_map(|c| Some(c.to_digit(radix)? as u8))
            .skip_while(|&digit| digit == 0)
            .collect();
        // Decimal conversion is quadratic, and a digit is worth more than three bits.
        if digits.len() as u64 > MAX_SCALAR_BITS / 3 {
            return Err(self.too_large());
        }
        let value = BigInt::from_radix_be(Sign::Plus, &digits, radix).unwrap_or_default();
        let value = self.bounded(value)?;
        self.rest = rest;
        Ok(value)
    }
}
