//! Curves from specs, X9.62 parameters and the JSON of the std-curves database.

use core::fmt;

use der::Tag;
use escalar_chain::internal::{Spec, quoted, same_name, unknown_name};
use serde_json::Value;

use super::asn1::Item;
use super::text::decode_text;
use super::{check_size, json, number, pem};
use crate::curve::{Claims, Parameters, Xy, by_oid, with_equation};
use crate::error::{Result, bail, error};
use crate::{Curve, Integer, Point};

const FORM: &str = "weierstrass";
const PRIME_FIELD: &str = "1.2.840.10045.1.1";

pub(crate) fn from_text(text: &str) -> Result<Curve> {
    let spec = Spec::parse(text)?;
    if !same_name(spec.name, FORM) {
        if text.contains(':') {
            return Err(unknown_name("curve form", spec.name, [FORM]).into());
        }
        return Curve::named(text);
    }
    let [p, a, b, g, n, h] = spec.values(["p", "a", "b", "g", "n", "h"])?;
    let optional = |key: &str, value: Option<&str>| {
        let parse = |value: &str| value.parse().map_err(|e| crate::Error::from(e).within(key));
        value.map(parse).transpose()
    };
    let required =
        |key, value| optional(key, value)?.ok_or_else(|| error!("{FORM} needs {key}=..."));
    let equation = Claims::equation(&required("p", p)?, &required("a", a)?, &required("b", b)?)?;
    let claims = Claims {
        generator: g.map(|g| generator(equation.parse_point(g))).transpose()?,
        order: optional("n", n)?,
        cofactor: optional("h", h)?,
    };
    claims.into_curve(&equation)
}

pub(crate) fn write_spec(parameters: &Parameters, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let [p, a, b] = parameters.equation();
    write!(f, "{FORM}:p={p:#x}:a={a:#x}:b={b:#x}")?;
    if let Some(Xy { x, y }) = &parameters.generator {
        write!(f, ":g={x:#x},{y:#x}")?;
    }
    let group = [("n", &parameters.order), ("h", &parameters.cofactor)];
    let mut known = group
        .iter()
        .filter_map(|(key, value)| Some((key, value.as_ref()?)));
    known.try_for_each(|(key, value)| write!(f, ":{key}={value:#x}"))
}

fn generator(point: Result<Point>) -> Result<Xy> {
    let point = point.map_err(|error| error.within("generator"))?;
    point
        .xy()
        .cloned()
        .ok_or_else(|| error!("the generator is the identity"))
}

pub(crate) fn from_file(file: &[u8]) -> Result<Curve> {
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
        .is_some_and(|form| same_name(form.trim(), FORM));
    from_text(&text).map_err(|error| match is_spec {
        true => error,
        false => {
            error!("not a curve file: expected EC PARAMETERS (PEM or DER), JSON, a name or a spec")
        }
    })
}

fn from_der(der: &[u8]) -> Result<Curve> {
    let item = Item::only(der)?;
    super::key::refuse_other_keys(item)?;
    if item.tag == Tag::ObjectIdentifier {
        return from_oid(item);
    }
    let Explicit { p, a, b, g, n, h } = Explicit::new(item)?;
    let equation = Claims::equation(&p, &a, &b)?;
    let claims = Claims {
        generator: Some(generator(Point::from_sec1(&equation, g))?),
        order: Some(n),
        cofactor: h,
    };
    claims.into_curve(&equation)
}

fn from_oid(item: Item<'_>) -> Result<Curve> {
    let oid = item.oid()?;
    by_oid(&oid).ok_or_else(|| error!("the curve with OID {oid} is not in the catalog"))
}

/// The curve that a key's parameters name: `given`, or one of the catalog.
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
        curve.parameters().equation() == [&p, &a, &b]
            && curve.order() == Some(&n)
            && Point::from_sec1(curve, g).is_ok_and(|g| Some(g) == curve.generator())
    };
    let found = given
        .cloned()
        .into_iter()
        .chain(with_equation([&p, &a, &b]))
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

/// `given` if it is the key's curve, so that its back end and tables are used.
pub(super) fn agreeing(of_key: Curve, given: Option<&Curve>) -> Result<Curve> {
    match given {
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
    for (path, expected) in [("/field/type", "Prime"), ("/form", "Weierstrass")] {
        match curve.pointer(path).and_then(Value::as_str) {
            Some(found) if same_name(found, expected) => {}
            Some(found) => bail!("{path} is {}; only {expected} is supported", quoted(found)),
            None => bail!("not a curve in the std-curves format: {path} is missing"),
        }
    }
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
    let [p, a, b] = ["/field/p", "/params/a", "/params/b"].map(required);
    let equation = Claims::equation(&p?, &a?, &b?)?;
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
