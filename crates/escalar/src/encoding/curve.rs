//! Curves from specs, X9.62 parameters and the JSON of the std-curves database.

use alloc::format;
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use der::Tag;
use escalar_chain::internal::{Spec, quoted, same_name, unknown_name};
use escalar_curve::form::Form;
use escalar_engine::{Place, catalog, form_named};
use serde_json::Value;

use super::asn1::Item;
use super::charset::decode_text;
use super::claims::Claims;
use super::hints::{self, Input};
use super::{check_size, json, number, pem};
use crate::error::{Error, Result, bail, error};
use crate::{Backend, Curve, Integer, Point};

const PRIME_FIELD: &str = "1.2.840.10045.1.1";

impl Curve {
    /// Reads a curve file: `EC PARAMETERS` as PEM or DER, one curve in the JSON of the std-curves
    /// database, or a name or spec as text.
    ///
    /// # Errors
    ///
    /// If the file is malformed, or the curve fails the checks of [`Curve::from_str`].
    pub fn decode(file: &[u8]) -> Result<Self> {
        from_file(file)
    }
}

/// Reads a name, or a spec `FORM:p=…:COEFFICIENTS[:g=x,y][:n=…][:h=…]` such as
/// `weierstrass:p=23:a=1:b=1`.
///
/// A spec is checked: p must be a prime from 5 up to 1,024 bits, the curve must not be singular,
/// G must be on it with order n, and n·h must be the number of points. Parameters that equal a
/// named curve's give that curve.
impl FromStr for Curve {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        from_text(text)
    }
}

/// The name, or else the spec.
impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => write_spec(self, f),
        }
    }
}

impl fmt::Debug for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Curve({self})")
    }
}

fn from_text(text: &str) -> Result<Curve> {
    let spec = Spec::parse(text)?;
    let form = match form_named(spec.name) {
        // Some named curves are called after their form.
        Some(form) if text.contains(':') || form == Form::Weierstrass => form,
        None if text.contains(':') => {
            let known = Form::ALL.map(|form| form.info().name);
            return Err(unknown_name("curve form", spec.name, known).into());
        }
        _ => return Curve::named(text),
    };
    let (coefficients, [p, g, n, h]) = match *form.info().coefficients {
        [a, b] => spec
            .values(["p", a, b, "g", "n", "h"])
            .map(|[p, a, b, g, n, h]| ([a, b], [p, g, n, h]))?,
        ref only => spec
            .values(["p", only[0], "g", "n", "h"])
            .map(|[p, a, g, n, h]| ([a, None], [p, g, n, h]))?,
    };
    let optional = |key: &str, value: Option<&str>| {
        let parse = |value: &str| value.parse().map_err(|e| Error::from(e).within(key));
        value.map(parse).transpose()
    };
    let required = |key: &str, value| {
        optional(key, value)?.ok_or_else(|| error!("{} needs {key}=...", form.info().name))
    };
    let p = required("p", p)?;
    let coefficients = form.info().coefficients.iter().zip(coefficients);
    let coefficients: Result<Vec<_>> = coefficients
        .map(|(key, value)| required(key, value))
        .collect();
    let equation = Claims::equation(form, &p, &coefficients?)?;
    let claims = Claims {
        generator: g.map(|g| generator(equation.parse_point(g))).transpose()?,
        order: optional("n", n)?,
        cofactor: optional("h", h)?,
    };
    claims.into_curve(&equation)
}

fn write_spec(curve: &Curve, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let parameters = curve.parameters();
    let (info, [p, a, b]) = (parameters.form.info(), parameters.equation());
    write!(f, "{}:p={p:#x}", info.name)?;
    (info.coefficients.iter().zip([a, b]))
        .try_for_each(|(key, value)| write!(f, ":{key}={value:#x}"))?;
    if let Some(generator) = curve.generator() {
        write!(f, ":g={generator}")?;
    }
    let group = [("n", &parameters.order), ("h", &parameters.cofactor)];
    let mut known = group
        .iter()
        .filter_map(|(key, value)| Some((key, value.as_ref()?)));
    known.try_for_each(|(key, value)| write!(f, ":{key}={value:#x}"))
}

fn generator(point: Result<Point>) -> Result<Place> {
    match point
        .map_err(|error| error.within("generator"))?
        .into_place()
    {
        Place::Identity => bail!("the generator is the identity"),
        Place::AtInfinity(_) => bail!("the generator is at infinity"),
        affine => Ok(affine),
    }
}

fn from_file(file: &[u8]) -> Result<Curve> {
    check_size(file)?;
    let text = decode_text(file);
    if text.starts_with('{') {
        return from_json(json::only_item(&json::parse(&text)?, "curves")?);
    }
    if pem::is_pem(&text) {
        let mut found = None;
        for block in pem::blocks(&text) {
            let der = block.der()?;
            if !matches!(block.label, "EC PARAMETERS" | "SM2 PARAMETERS")
                || found.replace(der).is_some()
            {
                bail!(
                    "expected one EC PARAMETERS block, found {}",
                    quoted(block.label)
                );
            }
        }
        return from_der(&found.unwrap_or_default());
    }
    if matches!(file[0], 0x06 | 0x30) {
        return from_der(file);
    }
    // Other files are not quoted in the error, since they may hold a private key.
    let is_spec = text
        .split(':')
        .next()
        .is_some_and(|form| form_named(form.trim()).is_some());
    from_text(&text).map_err(|error| match is_spec {
        true => error,
        false => {
            let error = error!(
                "not a curve file: expected EC PARAMETERS (PEM or DER), JSON, a name or a spec"
            );
            hints::explain(
                Input::File,
                file,
                hints::explain(Input::Text, text.as_bytes(), error),
            )
        }
    })
}

fn from_der(der: &[u8]) -> Result<Curve> {
    let item = Item::only(der)?;
    if item.tag == Tag::ObjectIdentifier {
        return from_oid(item);
    }
    let Explicit { p, a, b, g, n, h } =
        Explicit::new(item).map_err(|error| hints::explain(Input::Bytes, der, error))?;
    let equation = Claims::equation(Form::Weierstrass, &p, &[a, b])?;
    let claims = Claims {
        generator: Some(generator(Point::from_sec1(&equation, g))?),
        order: Some(n),
        cofactor: h,
    };
    claims.into_curve(&equation)
}

fn from_oid(item: Item<'_>) -> Result<Curve> {
    let oid = item.oid()?;
    let curve = catalog::with_oid(&oid).map(|entry| Curve::of_entry(entry, Backend::Auto));
    curve.ok_or_else(|| error!("the curve with OID {oid} is not in the catalog"))
}

/// The curve that a key's parameters name: `given`, or a vetted one of the catalog.
///
/// Whoever wrote the key must not choose its curve, so no other is accepted.
pub(super) fn of_key(parameters: Option<Item<'_>>, given: Option<&Curve>) -> Result<Curve> {
    let Some(item) = parameters.filter(|item| item.tag != Tag::Null) else {
        return given
            .cloned()
            .ok_or_else(|| error!("the key does not say its curve: give one"));
    };
    if item.tag == Tag::ObjectIdentifier {
        return agreeing(from_oid(item)?, given);
    }
    let Explicit { p, a, b, g, n, .. } = Explicit::new(item)?;
    let describes = |curve: &Curve| {
        (curve.parameters().form, curve.parameters().equation())
            == (Form::Weierstrass, [&p, &a, &b])
            && curve.order() == Some(&n)
            && Point::from_sec1(curve, g).is_ok_and(|g| Some(g) == curve.generator())
    };
    let found = given
        .cloned()
        .into_iter()
        .chain(Curve::catalog().filter(|curve| !curve.is_for_benchmarks_only()))
        .find(describes);
    match (found, given) {
        (Some(curve), _) => agreeing(curve, given),
        (None, Some(given)) => bail!(
            "the key's explicit parameters are not those of {}",
            given.label()
        ),
        (None, None) => bail!(
            "the key's explicit parameters match no named curve; to trust them, give that same curve"
        ),
    }
}

/// `given` if it is the key's curve, so that its back end and tables are used. A key alone cannot
/// choose a curve that nobody has vetted.
pub(super) fn agreeing(of_key: Curve, given: Option<&Curve>) -> Result<Curve> {
    match given {
        None if of_key.is_for_benchmarks_only() => bail!(
            "the key names {of_key}, a curve for benchmarks only; to trust it, give that same curve"
        ),
        None => Ok(of_key),
        Some(given) if *given == of_key => Ok(given.clone()),
        Some(given) => bail!("the key is on {}, not on {}", of_key.label(), given.label()),
    }
}

/// SpecifiedECDomain (SEC 1, appendix C.2), unchecked.
struct Explicit<'a> {
    p: Integer,
    a: Integer,
    b: Integer,
    g: &'a [u8],
    n: Integer,
    h: Option<Integer>,
}

impl<'a> Explicit<'a> {
    fn new(item: Item<'a>) -> Result<Self> {
        let members = item.members()?;
        let [_version, field, equation, g, n, ref rest @ ..] = members[..] else {
            bail!("not curve parameters: they have too few fields");
        };
        let (field_type, p) = field.algorithm()?;
        let Some(p) = p.filter(|_| field_type == PRIME_FIELD) else {
            bail!("the curve is not over a prime field");
        };
        // A seed may follow.
        let [a, b, ..] = equation.members()?[..] else {
            bail!("the curve parameters lack a coefficient");
        };
        // Some issuers leave out the zero byte that keeps an INTEGER positive.
        let number = |item: Item<'_>, tag| item.expect(tag).map(Integer::from_be_bytes);
        Ok(Self {
            p: number(p, Tag::Integer)?,
            a: number(a, Tag::OctetString)?,
            b: number(b, Tag::OctetString)?,
            g: g.expect(Tag::OctetString)?,
            n: number(n, Tag::Integer)?,
            h: rest.first().and_then(|h| number(*h, Tag::Integer).ok()),
        })
    }
}

fn from_json(curve: &Value) -> Result<Curve> {
    let choose = |path: &str, known: &[&str]| match curve.pointer(path).and_then(Value::as_str) {
        Some(found) => (known.iter().position(|name| same_name(found, name))).ok_or_else(|| {
            error!(
                "{path} is {}; supported: {}",
                quoted(found),
                known.join(", ")
            )
        }),
        None => bail!("not a curve in the std-curves format: {path} is missing"),
    };
    choose("/field/type", &["Prime"])?;
    let forms = [Form::Weierstrass, Form::Edwards, Form::TwistedEdwards];
    let form = forms[choose("/form", &["Weierstrass", "Edwards", "TwistedEdwards"])?];
    let optional = |path: &str| {
        let value = curve
            .pointer(path)
            .map(|value| value.get("raw").unwrap_or(value));
        match value {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) if text.is_empty() => Ok(None),
            Some(Value::String(text)) => {
                Ok(Some(number::from_file(text).map_err(|e| e.within(path))?))
            }
            Some(other) => match other.as_i64() {
                Some(small) => Ok(Some(Integer::from(small))),
                None => bail!("{path} must be an integer in a string"),
            },
        }
    };
    let required = |path: &str| optional(path)?.ok_or_else(|| error!("{path} is missing"));
    if form == Form::Edwards && optional("/params/c")?.is_some_and(|c| c != 1.into()) {
        bail!("/params/c must be 1");
    }
    let coefficients = form.info().coefficients.iter();
    let coefficients: Result<Vec<_>> = coefficients
        .map(|key| required(&format!("/params/{key}")))
        .collect();
    let equation = Claims::equation(form, &required("/field/p")?, &coefficients?)?;
    let generator = match (optional("/generator/x")?, optional("/generator/y")?) {
        (None, None) => None,
        _ => Some(generator(
            equation.point(required("/generator/x")?, required("/generator/y")?),
        )?),
    };
    let claims = Claims {
        generator,
        order: optional("/order")?,
        cofactor: optional("/cofactor")?,
    };
    claims.into_curve(&equation)
}
