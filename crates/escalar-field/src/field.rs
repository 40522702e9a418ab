//! The traits that formulas are written against.

use core::fmt::Debug;

/// The longest sum that [`Field::normalize`] takes.
pub const MAX_TERMS: u32 = 16;

/// The operations that a branch-free curve formula may use.
pub trait Field: Clone {
    /// An element, in whatever representation the field prefers.
    type Elem: Copy + Debug + Send + Sync + 'static;

    /// Runs `kernel` out of line, with this field's CPU features switched on.
    ///
    /// Features do not pass through calls, so the closure must be `#[inline(always)]`, as must
    /// everything between it and the field operations.
    fn enter<R>(&self, kernel: impl FnOnce() -> R) -> R;

    /// 0.
    fn zero(&self) -> Self::Elem;
    /// 1.
    fn one(&self) -> Self::Elem;
    /// a + b.
    fn add(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;
    /// a − b.
    fn sub(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;
    /// a / 2.
    fn half(&self, a: &Self::Elem) -> Self::Elem;
    /// a·b, counted as M.
    fn mul(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem;
    /// a², counted as S.
    fn sqr(&self, a: &Self::Elem) -> Self::Elem;

    /// Makes the result of `add`, `sub` and their kin fit to be multiplied or stored. A field that
    /// leaves carries pending settles them here; the others have nothing to do.
    ///
    /// `a` may be a signed sum of up to [`MAX_TERMS`] products or normalized elements.
    #[inline(always)]
    fn normalize(&self, a: &Self::Elem) -> Self::Elem {
        *a
    }

    /// −a.
    #[inline(always)]
    fn neg(&self, a: &Self::Elem) -> Self::Elem {
        self.sub(&self.zero(), a)
    }

    /// 2a.
    #[inline(always)]
    fn double(&self, a: &Self::Elem) -> Self::Elem {
        self.add(a, a)
    }

    /// 3a.
    #[inline(always)]
    fn triple(&self, a: &Self::Elem) -> Self::Elem {
        self.add(&self.double(a), a)
    }

    /// k·a for a small k ≥ 1, by additions. It counts as a sum of k terms.
    #[inline(always)]
    fn times(&self, a: &Self::Elem, k: u32) -> Self::Elem {
        let mut multiple = *a;
        for bit in (0..k.ilog2()).rev() {
            multiple = self.double(&multiple);
            if k >> bit & 1 == 1 {
                multiple = self.add(&multiple, a);
            }
        }
        multiple
    }

    /// a·b, which like a sum must be normalized before it is multiplied or stored.
    #[inline(always)]
    fn mul_loose(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        self.mul(a, b)
    }

    /// a², which like a sum must be normalized before it is multiplied or stored.
    #[inline(always)]
    fn sqr_loose(&self, a: &Self::Elem) -> Self::Elem {
        self.sqr(a)
    }

    /// a·b as a call, which needs no [`Field::enter`], for code that runs a few times per scalar.
    fn mul_cold(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        self.enter(
            #[inline(always)]
            || self.mul(a, b),
        )
    }

    /// a times a constant of the curve, counted as D.
    #[inline(always)]
    fn mul_constant(&self, a: &Self::Elem, constant: &Self::Elem) -> Self::Elem {
        self.mul(a, constant)
    }

    /// [`Field::times`] for a constant of the curve, counted as D.
    #[inline(always)]
    fn mul_small_constant(&self, a: &Self::Elem, constant: u32) -> Self::Elem {
        self.times(a, constant)
    }

    /// a·b − c·d, counted as 2M. A field may reduce once instead of twice.
    #[inline(always)]
    fn mul_sub_mul(
        &self,
        a: &Self::Elem,
        b: &Self::Elem,
        c: &Self::Elem,
        d: &Self::Elem,
    ) -> Self::Elem {
        self.sub(&self.mul(a, b), &self.mul(c, d))
    }

    /// a·b − c², counted as M + S. A field may reduce once instead of twice.
    #[inline(always)]
    fn mul_sub_sqr(&self, a: &Self::Elem, b: &Self::Elem, c: &Self::Elem) -> Self::Elem {
        self.sub(&self.mul(a, b), &self.sqr(c))
    }
}

/// A field whose elements are single, fully reduced residues, so that code may branch on them.
pub trait PrimeField: Field<Elem: PartialEq + AsRef<[u64]>> {
    /// The prime, possibly with leading zero words.
    fn modulus(&self) -> &[u64];

    /// The element with this value, which must be below the prime.
    fn element(&self, value: &[u64]) -> Self::Elem;

    /// The value of `a`, as words to be read through `as_ref`.
    fn value(&self, a: &Self::Elem) -> Self::Elem;

    /// 1/a, counted as I. Zero gives zero.
    fn invert(&self, a: &Self::Elem) -> Self::Elem;

    /// Whether a = 0.
    #[inline(always)]
    fn is_zero(&self, a: &Self::Elem) -> bool {
        a.as_ref().iter().all(|&word| word == 0)
    }
}
