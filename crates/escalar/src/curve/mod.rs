//! Curves as run-time values.

mod catalog;
mod parameters;
mod primality;

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::str::FromStr;

use escalar_field::{AnyWidth, has_vectors};
use once_cell::race::OnceBox;

pub(crate) use catalog::{by_oid, with_equation};
pub(crate) use parameters::{Claims, Parameters, Xy};

use crate::auto::Choices;
use crate::engine::{self, BatchEngine, Engine, Setup};
use crate::error::{Error, Result, bail};
use crate::{Backend, Integer, Point, encoding};

/// An elliptic curve y² = x³ + ax + b over a prime field, with an optional generator.
///
/// It is cheap to clone, and clones share their precomputed tables. Curves are equal if p, a, b,
/// the generator and its order agree.
///
/// ```
/// use escalar::Curve;
///
/// assert_eq!(Curve::named("prime256v1")?.name(), Some("P-256"));
///
/// let classroom: Curve = "weierstrass:p=23:a=1:b=1".parse()?;
/// let point = classroom.point(3.into(), 10.into())?;
/// assert_eq!(point.mul_vartime(&2.into()), classroom.parse_point("7,12")?);
/// # Ok::<(), escalar::Error>(())
/// ```
#[derive(Clone)]
pub struct Curve(Handle);

/// Named curves live for ever, so threads that clone them do not contend for a counter.
#[derive(Clone)]
enum Handle {
    Named(&'static Inner),
    Custom(Arc<Inner>),
}

struct Inner {
    parameters: Parameters,
    entry: Option<&'static catalog::Entry>,
    backend: Backend,
    setup: OnceBox<Arc<Setup>>,
    engine: OnceBox<Box<dyn Engine>>,
    lanes: OnceBox<Option<Box<dyn BatchEngine>>>,
    scalars: OnceBox<AnyWidth>,
}

impl Inner {
    fn new(
        parameters: Parameters,
        entry: Option<&'static catalog::Entry>,
        backend: Backend,
    ) -> Self {
        Self {
            parameters,
            entry,
            backend,
            setup: OnceBox::new(),
            engine: OnceBox::new(),
            lanes: OnceBox::new(),
            scalars: OnceBox::new(),
        }
    }
}

impl Curve {
    /// The curve with this name, alias or dotted OID. Case is ignored and `_` equals `-`.
    ///
    /// # Errors
    ///
    /// If there is none. The error lists the nearest names.
    pub fn named(name: &str) -> Result<Self> {
        catalog::by_name(name.trim())
    }

    /// Every named curve.
    pub fn catalog() -> impl Iterator<Item = Self> {
        catalog::all()
    }

    /// Reads a curve file: `EC PARAMETERS` as PEM or DER, one curve in the JSON of the std-curves
    /// database, or a name or spec as text.
    ///
    /// # Errors
    ///
    /// If the file is malformed, or the curve fails the checks of [`Curve::from_str`].
    pub fn decode(file: &[u8]) -> Result<Self> {
        encoding::curve::from_file(file)
    }

    /// The same curve on another back end.
    ///
    /// # Errors
    ///
    /// If this CPU lacks that back end.
    pub fn with_backend(&self, backend: Backend) -> Result<Self> {
        backend.check()?;
        let inner = self.inner();
        Ok(match inner.entry {
            _ if inner.backend == backend => self.clone(),
            Some(entry) => entry.curve(backend),
            None => Self::custom(inner.parameters.clone(), backend),
        })
    }

    /// The back end in use, which is never `Auto`.
    pub fn backend(&self) -> Backend {
        if self.has_lanes() {
            Backend::Ifma
        } else {
            self.engine().backend()
        }
    }

    /// The name in the catalog, if it is there.
    pub fn name(&self) -> Option<&str> {
        self.inner().entry.map(|entry| entry.name)
    }

    /// Its other names.
    pub fn aliases(&self) -> impl Iterator<Item = &'static str> {
        self.inner()
            .entry
            .into_iter()
            .flat_map(|entry| entry.aliases())
    }

    /// The object identifier, in dotted form.
    pub fn oid(&self) -> Option<&str> {
        self.inner().entry?.oid
    }

    /// The prime p.
    pub fn prime(&self) -> &Integer {
        &self.parameters().p
    }

    /// Each coefficient of the equation, by name, in [0, p).
    pub fn coefficients(&self) -> impl Iterator<Item = (&str, &Integer)> {
        [("a", &self.parameters().a), ("b", &self.parameters().b)].into_iter()
    }

    /// The generator G, if one was given.
    pub fn generator(&self) -> Option<Point> {
        let xy = self.parameters().generator.clone()?;
        Some(Point::trusted(self, Some(xy)))
    }

    /// The order n of G, if known.
    pub fn order(&self) -> Option<&Integer> {
        self.parameters().order.as_ref()
    }

    /// The number of points over n, if known.
    pub fn cofactor(&self) -> Option<&Integer> {
        self.parameters().cofactor.as_ref()
    }

    /// The point at infinity, O.
    pub fn identity(&self) -> Point {
        Point::trusted(self, None)
    }

    /// The point (x, y). It need not be in the generator's subgroup.
    ///
    /// # Errors
    ///
    /// If a coordinate is not in [0, p), or the point is not on the curve.
    pub fn point(&self, x: Integer, y: Integer) -> Result<Point> {
        self.check_coordinate("x", &x)?;
        self.check_coordinate("y", &y)?;
        let xy = Xy { x, y };
        if !self.engine().contains(&xy) {
            bail!("the point is not on {}", self.label());
        }
        Ok(Point::trusted(self, Some(xy)))
    }

    /// Reads `G`, `O`, two integers `x,y` (a negative one counts back from p), or the hex of an
    /// encoding that [`Point::from_sec1`] takes.
    ///
    /// # Errors
    ///
    /// If the text is none of these, or the point is not on the curve.
    pub fn parse_point(&self, text: &str) -> Result<Point> {
        encoding::point::from_text(self, text)
    }

    pub(crate) fn check_coordinate(&self, name: &str, value: &Integer) -> Result<()> {
        if value.is_negative() || value >= self.prime() {
            bail!("the coordinate {name} is out of range: it must be from 0 and below p");
        }
        Ok(())
    }

    /// How errors speak of it.
    pub(crate) fn label(&self) -> &str {
        self.name().unwrap_or("the custom curve")
    }

    fn custom(parameters: Parameters, backend: Backend) -> Self {
        Self(Handle::Custom(Arc::new(Inner::new(
            parameters, None, backend,
        ))))
    }

    fn inner(&self) -> &Inner {
        match &self.0 {
            Handle::Named(inner) => inner,
            Handle::Custom(inner) => inner,
        }
    }

    pub(crate) fn parameters(&self) -> &Parameters {
        &self.inner().parameters
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        self.setup_with(|| Choices::for_curve(self.parameters()))
    }

    fn setup_with(&self, choices: impl FnOnce() -> Choices) -> &Arc<Setup> {
        let build = || Box::new(Arc::new(Setup::new(self.parameters(), choices())));
        self.inner().setup.get_or_init(build)
    }

    pub(crate) fn engine(&self) -> &dyn Engine {
        let build = || Box::new(engine::build(self.setup(), self.inner().backend));
        self.inner().engine.get_or_init(build).as_ref()
    }

    pub(crate) fn has_lanes(&self) -> bool {
        matches!(self.inner().backend, Backend::Auto | Backend::Ifma)
            && has_vectors(self.prime().bits())
    }

    pub(crate) fn lanes(&self) -> Option<&dyn BatchEngine> {
        let build = || {
            Box::new(
                self.has_lanes()
                    .then(|| engine::build_lanes(self.setup()))
                    .flatten(),
            )
        };
        self.inner().lanes.get_or_init(build).as_deref()
    }

    /// Whether work on the other curve can run on this one's engines, with its stored tables.
    pub(crate) fn shares_engines(&self, other: &Self) -> bool {
        self.inner().backend == other.inner().backend && self == other
    }

    /// Arithmetic modulo `order`, which must be this curve's and an odd prime.
    pub(crate) fn scalars(&self, order: &[u64]) -> &AnyWidth {
        self.inner()
            .scalars
            .get_or_init(|| Box::new(AnyWidth::new(order)))
    }
}

/// The same curve with another meaning of `auto`, so that each can be timed.
pub fn with_choices(curve: &Curve, choices: Choices) -> Curve {
    let copy = Curve::custom(curve.parameters().clone(), curve.inner().backend);
    copy.setup_with(|| choices);
    copy
}

/// Reads a name, or a spec `weierstrass:p=…:a=…:b=…[:g=x,y][:n=…][:h=…]`.
///
/// A spec is checked: p must be a prime from 5 up to 1,024 bits, the curve must not be singular,
/// G must be on it with order n, and n·h must be the number of points. Parameters that equal a
/// named curve's give that curve.
impl FromStr for Curve {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        encoding::curve::from_text(text)
    }
}

/// The name, or else the spec.
impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => encoding::curve::write_spec(self.parameters(), f),
        }
    }
}

impl fmt::Debug for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Curve({self})")
    }
}

impl PartialEq for Curve {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.inner(), other.inner()) || self.parameters() == other.parameters()
    }
}

impl Eq for Curve {}

impl Hash for Curve {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.prime(), &self.parameters().b).hash(state);
    }
}
