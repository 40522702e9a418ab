//! The one place that asks what the CPU can do, and picks a field for a prime.

use crate::AnyWidth;
use crate::field::PrimeField;
use crate::fixed_width::FixedWidth;
use crate::lanes::Vector;
use crate::modulus::{Modulus, Montgomery, P192, P224, P256, P384, P521, PseudoMersenne};
use crate::multiplier::{Multiplier, Portable};
use crate::words::trimmed;

/// A family of field implementations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Plain Rust, for every prime.
    Portable,
    /// x86-64 with `mulx`, `adcx` and `adox`, for primes of up to 576 bits.
    Adx,
}

impl Backend {
    /// Whether this CPU can run it.
    pub fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Adx => crate::adx::Adx::detect().is_some(),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Adx => false,
        }
    }
}

/// Code that is generic over the field, to be run on one that is chosen at run time.
pub trait FieldVisitor {
    /// What the code returns.
    type Output;

    /// Runs it on `field`, which belongs to `backend`.
    fn visit<F>(self, field: F, backend: Backend) -> Self::Output
    where
        F: PrimeField<Elem: Send + Sync> + Send + Sync + 'static;
}

/// Runs `visitor` on the fastest field for the odd prime `p`.
///
/// A back end that lacks the prime, or that the CPU lacks, gives way to the portable one.
pub fn with_field<V: FieldVisitor>(p: &[u64], backend: Backend, visitor: V) -> V::Output {
    let p = trimmed(p);
    if p.len() > 9 {
        return visitor.visit(AnyWidth::new(p), Backend::Portable);
    }
    match backend {
        #[cfg(target_arch = "x86_64")]
        Backend::Adx => match crate::adx::Adx::detect() {
            Some(adx) => with_fixed_width(adx, p, visitor),
            None => with_fixed_width(Portable, p, visitor),
        },
        _ => with_fixed_width(Portable, p, visitor),
    }
}

/// Each field here is a separate copy of every formula, so the portable back end gets fewer.
fn with_fixed_width<M: Multiplier, V: FieldVisitor>(m: M, p: &[u64], visitor: V) -> V::Output {
    let backend = if M::TUNED {
        Backend::Adx
    } else {
        Backend::Portable
    };
    macro_rules! visit {
        ($modulus:expr) => {
            return visitor.visit(FixedWidth::new(m, $modulus), backend)
        };
    }
    macro_rules! visit_if_equal {
        ($($modulus:expr),*) => {$(
            if p == $modulus.p() {
                visit!($modulus);
            }
        )*};
    }

    visit_if_equal!(P256, P384, P521);
    if let Some(modulus) = PseudoMersenne::new(p) {
        visit!(modulus);
    }
    if const { M::TUNED } {
        visit_if_equal!(P192, P224);
        match p.len() {
            ..=3 => visit!(Montgomery::<3>::new(p)),
            5 => visit!(Montgomery::<5>::new(p)),
            7 | 8 => visit!(Montgomery::<8>::new(p)),
            _ => {}
        }
    }
    match p.len() {
        ..=4 => visit!(Montgomery::<4>::new(p)),
        5 | 6 => visit!(Montgomery::<6>::new(p)),
        _ => visit!(Montgomery::<9>::new(p)),
    }
}

/// Code that is generic over a field of eight lanes.
pub trait VectorVisitor {
    /// What the code returns.
    type Output;

    /// Runs it on `field`.
    fn visit<F>(self, field: F) -> Self::Output
    where
        F: Vector<Elem: Send + Sync> + Send + Sync + 'static;
}

/// Whether this CPU has lanes for a prime of this many bits.
pub fn has_vectors(bits: u64) -> bool {
    #[cfg(target_arch = "x86_64")]
    let available = crate::ifma::Ifma::detect().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    let available = false;
    available && bits <= 52 * 11 - 4
}

/// Runs `visitor` on the lanes for the odd prime `p`, if [`has_vectors`] says that there are any.
#[cfg(target_arch = "x86_64")]
pub fn with_vectors<V: VectorVisitor>(p: &[u64], visitor: V) -> Option<V::Output> {
    use crate::ifma::{Any, Ifma, LaneField, Secp256k1};

    let (cpu, p) = (Ifma::detect()?, trimmed(p));
    macro_rules! visit_if {
        ($form:ty, $limbs:literal, $condition:expr) => {
            if $condition && crate::words::bit_length(p) <= LaneField::<$form, $limbs>::MAX_BITS {
                return Some(visitor.visit(LaneField::<$form, $limbs>::new(cpu, p)));
            }
        };
    }
    visit_if!(P256, 5, p == P256.p());
    visit_if!(Secp256k1, 5, p == Secp256k1.p());
    visit_if!(P384, 8, p == P384.p());
    visit_if!(P521, 11, p == P521.p());
    visit_if!(Any, 5, true);
    visit_if!(Any, 8, true);
    visit_if!(Any, 10, true);
    visit_if!(Any, 11, true);
    None
}

/// Runs `visitor` on the lanes for the odd prime `p`, if [`has_vectors`] says that there are any.
#[cfg(not(target_arch = "x86_64"))]
pub fn with_vectors<V: VectorVisitor>(_: &[u64], _: V) -> Option<V::Output> {
    None
}
