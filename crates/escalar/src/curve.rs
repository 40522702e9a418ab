//! Curves as run-time values. `point.rs` has the methods that make points, and `encoding/` those that
//! read or print.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use escalar_chain::internal::{magnitude, unknown_name};
use escalar_curve::form::Form;
use escalar_engine::catalog::{self, Entry};
use escalar_engine::{Choices, Dispatcher, Parameters};
use escalar_field::{self as field, AnyWidth};
use once_cell::race::OnceBox;

use crate::error::{Result, bail};
use crate::{Backend, Integer};

/// An elliptic curve over a prime field, with an optional generator.
///
/// | Form | Equation |
/// |---|---|
/// | `weierstrass` | y² = x³ + ax + b |
/// | `3dik` | y² = x³ + 3u(x + 1)² |
/// | `edwards` | x² + y² = 1 + dx²y² |
/// | `twisted-edwards` | ax² + y² = 1 + dx²y² |
/// | `jacobi-quartic` | y² = x⁴ + 2ax² + 1 |
/// | `jacobi-intersection` | s² + c² = 1 and as² + d² = 1 |
/// | `hessian` | x³ + y³ + 1 = 3dxy |
/// | `twisted-hessian` | ax³ + y³ + 1 = dxy |
///
/// It is cheap to clone, and clones share their precomputed tables. Curves are equal if the form,
/// p, the coefficients, the generator and its order agree.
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
    dispatcher: Arc<Dispatcher>,
    entry: Option<&'static Entry>,
    scalars: OnceBox<AnyWidth>,
}

impl Inner {
    fn new(dispatcher: impl Into<Arc<Dispatcher>>, entry: Option<&'static Entry>) -> Self {
        let (dispatcher, scalars) = (dispatcher.into(), OnceBox::new());
        Self {
            dispatcher,
            entry,
            scalars,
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
        let (name, known) = (
            name.trim(),
            catalog::entries().iter().flat_map(Entry::names),
        );
        let entry = catalog::find(name).ok_or_else(|| unknown_name("curve", name, known))?;
        Ok(Self::of_entry(entry, Backend::Auto))
    }

    /// Every named curve.
    pub fn catalog() -> impl Iterator<Item = Self> {
        catalog::entries()
            .iter()
            .map(|entry| Self::of_entry(entry, Backend::Auto))
    }

    /// The same curve on another back end.
    ///
    /// # Errors
    ///
    /// If this CPU lacks that back end.
    pub fn with_backend(&self, backend: Backend) -> Result<Self> {
        backend.check()?;
        Ok(match self.inner().entry {
            _ if self.dispatcher().backend() == backend.fields() => self.clone(),
            Some(entry) => Self::of_entry(entry, backend),
            None => Self::custom(self.parameters().clone(), backend),
        })
    }

    /// The back end in use, which is never `Auto`.
    pub fn backend(&self) -> Backend {
        Backend::of(self.dispatcher().backend().for_prime(self.prime().bits()))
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

    /// Whether it is a named curve that is fit only for tests and benchmarks: it is weak, or nobody
    /// has vetted it.
    pub fn is_for_benchmarks_only(&self) -> bool {
        self.inner().entry.is_some_and(Entry::is_for_benchmarks)
    }

    /// The name of its form of equation, such as `weierstrass`.
    pub fn form(&self) -> &'static str {
        self.parameters().form.info().name
    }

    /// The names of a point's affine coordinates: x and y, or s, c and d.
    pub fn coordinate_names(&self) -> &'static [&'static str] {
        self.parameters().form.info().coordinates
    }

    /// The prime p.
    pub fn prime(&self) -> &Integer {
        &self.parameters().p
    }

    /// Each coefficient of the equation, by name, in [0, p).
    pub fn coefficients(&self) -> impl Iterator<Item = (&str, &Integer)> {
        let Parameters { form, a, b, .. } = self.parameters();
        form.info().coefficients.iter().copied().zip([a, b])
    }

    /// The order n of G, if known.
    pub fn order(&self) -> Option<&Integer> {
        self.parameters().order.as_ref()
    }

    /// The number of points over n, if known.
    pub fn cofactor(&self) -> Option<&Integer> {
        self.parameters().cofactor.as_ref()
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

    pub(crate) fn of_entry(entry: &'static Entry, backend: Backend) -> Self {
        type OnEachBackend = [OnceBox<Inner>; field::Backend::ALL.len()];
        static NAMED: OnceBox<Vec<OnEachBackend>> = OnceBox::new();
        let empty = || {
            catalog::entries()
                .iter()
                .map(|_| Default::default())
                .collect()
        };
        let (named, fields) = (NAMED.get_or_init(|| Box::new(empty())), backend.fields());
        let build = || {
            Box::new(Inner::new(
                Dispatcher::new(entry.parameters().clone(), fields),
                Some(entry),
            ))
        };
        Self(Handle::Named(
            named[entry.index][fields as usize].get_or_init(build),
        ))
    }

    pub(crate) fn custom(parameters: Parameters, backend: Backend) -> Self {
        Self::over(Dispatcher::new(parameters, backend.fields()), None)
    }

    fn over(dispatcher: impl Into<Arc<Dispatcher>>, entry: Option<&'static Entry>) -> Self {
        Self(Handle::Custom(Arc::new(Inner::new(dispatcher, entry))))
    }

    /// The curve itself if it is a short Weierstrass one, or else its twin.
    pub(crate) fn as_weierstrass(&self) -> Self {
        match self.parameters().form {
            Form::Weierstrass => self.clone(),
            _ => Self::over(self.dispatcher().twin().clone(), None),
        }
    }

    fn inner(&self) -> &Inner {
        match &self.0 {
            Handle::Named(inner) => inner,
            Handle::Custom(inner) => inner,
        }
    }

    pub(crate) fn dispatcher(&self) -> &Dispatcher {
        &self.inner().dispatcher
    }

    pub(crate) fn parameters(&self) -> &Parameters {
        self.dispatcher().parameters()
    }

    /// Arithmetic modulo `n`, which must be this curve's order and an odd prime.
    pub(crate) fn scalars(&self, n: &Integer) -> &AnyWidth {
        let build = || Box::new(AnyWidth::new(magnitude(n).words));
        self.inner().scalars.get_or_init(build)
    }
}

/// The same curve with another meaning of `auto`, so that each can be timed. On other forms than
/// Weierstrass's, `auto` then runs on the twin.
pub fn with_choices(curve: &Curve, choices: Choices) -> Curve {
    Curve::over(curve.dispatcher().with_choices(choices), None)
}

/// The same curve with N emulated lanes, which check their bounds. They are slow, and for tests.
pub fn with_emulated_lanes<const N: usize>(curve: &Curve) -> Curve {
    Curve::over(
        curve.dispatcher().with_emulated_lanes::<N>(),
        curve.inner().entry,
    )
}

impl PartialEq for Curve {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.inner(), other.inner()) || self.parameters() == other.parameters()
    }
}

impl Eq for Curve {}

impl Hash for Curve {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.prime(), &self.parameters().a, &self.parameters().b).hash(state);
    }
}
