//! The one place that asks what the CPU can do, and picks a field for a prime.
//!
//! Each field that is named here is another compiled copy of the formulas and the engines.

#[cfg(target_arch = "x86_64")]
mod adx;
#[cfg(target_arch = "x86_64")]
mod ifma;

use crate::AnyWidth;
use crate::either::Either;
use crate::field::PrimeField;
use crate::fixed_width::FixedWidth;
use crate::lanes::Vector;
use crate::modulus::{Modulus, Montgomery, P256, P384, P521, P25519, PseudoMersenne};
use crate::word_ops::Portable;
use crate::words::trimmed;

/// A family of field implementations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Plain Rust.
    Portable,
    /// x86-64 with `mulx`, `adcx` and `adox`.
    Adx,
    /// `Adx`, and eight lanes of AVX-512 IFMA.
    Ifma,
}

impl Backend {
    /// Every one, the slowest first.
    pub const ALL: [Self; 3] = [Self::Portable, Self::Adx, Self::Ifma];

    /// Whether this CPU can run it.
    pub fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Adx => adx::Adx::detect().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Ifma => Self::Adx.is_available() && ifma::Ifma::detect().is_some(),
            #[cfg(not(target_arch = "x86_64"))]
            _ => false,
        }
    }

    /// The fastest that this CPU can run.
    pub fn fastest() -> Self {
        let mut available = Self::ALL.into_iter().filter(|own| own.is_available());
        available.next_back().unwrap_or(Self::Portable)
    }

    /// This one, or the one that it gives way to on a prime of this many bits.
    pub fn for_prime(self, bits: u64) -> Self {
        match self {
            Self::Ifma if bits > 568 => Self::Adx.for_prime(bits),
            Self::Adx if bits > 576 => Self::Portable,
            _ => self,
        }
    }

    /// Whether it has lanes.
    pub fn has_lanes(self) -> bool {
        !matches!(self, Self::Portable | Self::Adx)
    }
}

/// Code that is generic over the field, to be run on one that is chosen at run time.
pub trait FieldVisitor {
    /// What the code returns.
    type Output;

    /// Runs it on `field`.
    fn visit<F: PrimeField + Send + Sync + 'static>(self, field: F) -> Self::Output;
}

/// Runs `visitor` on the field of `modulus`, compiled apart for ADX and for plain Rust.
fn apart<V: FieldVisitor, const N: usize>(
    modulus: impl Modulus<N>,
    backend: Backend,
    visitor: V,
) -> V::Output {
    match tuned_ops(backend) {
        Some(ops) => visitor.visit(FixedWidth::new(ops, modulus)),
        None => visitor.visit(FixedWidth::new(Portable, modulus)),
    }
}

/// The same with one copy for both, where products are calls.
fn either<V: FieldVisitor, const N: usize>(
    modulus: impl Modulus<N>,
    backend: Backend,
    visitor: V,
) -> V::Output {
    let plain = FixedWidth::new(Portable, modulus.clone());
    if const { !cfg!(target_arch = "x86_64") } {
        return visitor.visit(plain);
    }
    let tuned = tuned_ops(backend).map(|ops| FixedWidth::new(ops, modulus));
    visitor.visit(Either { tuned, plain })
}

#[cfg(target_arch = "x86_64")]
fn tuned_ops(backend: Backend) -> Option<adx::Adx> {
    adx::Adx::detect().filter(|_| backend != Backend::Portable)
}

#[cfg(not(target_arch = "x86_64"))]
fn tuned_ops(_: Backend) -> Option<Portable> {
    None
}

/// Runs `visitor` on the fastest field with one lane for the odd prime `p`.
///
/// A back end that lacks the prime, or that the CPU lacks, gives way to the portable one.
pub fn with_field<V: FieldVisitor>(p: &[u64], backend: Backend, visitor: V) -> V::Output {
    let p = trimmed(p);
    // The portable back end does without these.
    #[cfg(target_arch = "x86_64")]
    if let Some(ops) = tuned_ops(backend) {
        use crate::modulus::{P192, P224};
        match p.len() {
            _ if p == P192.p() => return visitor.visit(FixedWidth::new(ops, P192)),
            _ if p == P224.p() => return visitor.visit(FixedWidth::new(ops, P224)),
            ..=3 => return visitor.visit(FixedWidth::new(ops, Montgomery::<3>::new(p))),
            5 => return visitor.visit(FixedWidth::new(ops, Montgomery::<5>::new(p))),
            7 | 8 => return visitor.visit(FixedWidth::new(ops, Montgomery::<8>::new(p))),
            _ => {}
        }
    }
    match (PseudoMersenne::new(p), p.len()) {
        (Some(modulus), _) => apart(modulus, backend, visitor),
        _ if p == P256.p() => apart(P256, backend, visitor),
        _ if p == P384.p() => either(P384, backend, visitor),
        _ if p == P521.p() => either(P521, backend, visitor),
        (_, ..=4) => apart(Montgomery::<4>::new(p), backend, visitor),
        _ => with_wide_field(p, backend, visitor),
    }
}

/// The same with few widths and no special primes, for code whose products are all calls.
pub fn with_general_field<V: FieldVisitor>(p: &[u64], backend: Backend, visitor: V) -> V::Output {
    let p = trimmed(p);
    match p.len() {
        ..=4 => either(Montgomery::<4>::new(p), backend, visitor),
        7 => either(Montgomery::<7>::new(p), backend, visitor),
        _ => with_wide_field(p, backend, visitor),
    }
}

fn with_wide_field<V: FieldVisitor>(p: &[u64], backend: Backend, visitor: V) -> V::Output {
    match p.len() {
        ..=6 => either(Montgomery::<6>::new(p), backend, visitor),
        7..=9 => either(Montgomery::<9>::new(p), backend, visitor),
        _ => visitor.visit(AnyWidth::new(p)),
    }
}

/// The same for an odd prime of up to 256 bits. 2^255 − 19 and 2^256 − c have their own reductions.
pub fn with_narrow_field<V: FieldVisitor>(p: &[u64], backend: Backend, visitor: V) -> V::Output {
    let p = trimmed(p);
    match PseudoMersenne::new(p) {
        Some(modulus) => apart(modulus, backend, visitor),
        None if p == P25519.p() => apart(P25519, backend, visitor),
        None => apart(Montgomery::<4>::new(p), backend, visitor),
    }
}

/// Code that is generic over a field with several lanes.
pub trait VectorVisitor {
    /// What the code returns.
    type Output;

    /// Runs it on `field`.
    fn visit<F: Vector + Send + Sync + 'static>(self, field: F) -> Self::Output;
}

/// Runs `$visitor` on the first of the listed lanes of `$backend` whose condition holds and that can
/// hold `$p`.
macro_rules! first_lanes {
    ($p:ident, $backend:ident, $visitor:ident;
     $($name:ident in $module:ident: $($prime:ident $limbs:literal $(if $condition:expr)?),*;)*) => {{
        let $p = trimmed($p);
        $(#[cfg(target_arch = "x86_64")]
        if $backend == Backend::$name {
            use $module::*;
            let (cpu, bits) = ($name::detect()?, crate::words::bit_length($p));
            $(if bits <= LaneField::<$prime, $limbs>::MAX_BITS $(&& $condition)? {
                return Some($visitor.visit(LaneField::<$prime, $limbs>::new(cpu, $p)));
            })*
        })*
        let _ = ($p, $backend, $visitor);
        None
    }};
}

/// Runs `visitor` on the lanes of `backend` for the odd prime `p`, if it has any.
pub fn with_vectors<V: VectorVisitor>(
    p: &[u64],
    backend: Backend,
    visitor: V,
) -> Option<V::Output> {
    first_lanes! { p, backend, visitor;
        Ifma in ifma:
            P256 5 if p == P256.p(),
            Secp256k1 5 if p == Secp256k1.p(),
            P384 8 if p == P384.p(),
            P521 11 if p == P521.p(),
            Any 5, Any 8, Any 10, Any 11;
    }
}

/// The lanes that go with [`with_narrow_field`].
pub fn with_narrow_vectors<V: VectorVisitor>(
    p: &[u64],
    backend: Backend,
    visitor: V,
) -> Option<V::Output> {
    first_lanes! { p, backend, visitor;
        Ifma in ifma: P25519 5 if p == P25519.p(), Any 5;
    }
}
