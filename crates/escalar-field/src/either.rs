//! Two fields with the same elements, of which one computes the products.
//!
//! Where products are calls anyway, a branch before each costs next to nothing, and the formulas are
//! compiled once for both.

use crate::field::{Field, PrimeField};

#[derive(Clone, Debug)]
pub(crate) struct Either<A, B> {
    /// For the products, if the CPU has it.
    pub tuned: Option<A>,
    pub plain: B,
}

macro_rules! on_plain {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $name(&self, $($argument: $type),*) -> $result {
            self.plain.$name($($argument),*)
        }
    )*};
}

macro_rules! on_either {
    ($($name:ident($($argument:ident),*);)*) => {$(
        #[inline(always)]
        fn $name(&self, $($argument: &B::Elem),*) -> B::Elem {
            match &self.tuned {
                Some(f) => f.$name($($argument),*),
                None => self.plain.$name($($argument),*),
            }
        }
    )*};
}

impl<A: Field<Elem = B::Elem>, B: Field> Field for Either<A, B> {
    type Elem = B::Elem;

    #[inline(always)]
    fn enter<R>(&self, kernel: impl FnOnce() -> R) -> R {
        // A narrow product is inlined in its kernel, and needs the CPU's features there.
        if const { size_of::<B::Elem>() <= 32 }
            && let Some(f) = &self.tuned
        {
            return f.enter(kernel);
        }
        self.plain.enter(kernel)
    }

    on_plain! {
        zero() -> B::Elem;
        one() -> B::Elem;
        add(a: &B::Elem, b: &B::Elem) -> B::Elem;
        sub(a: &B::Elem, b: &B::Elem) -> B::Elem;
        half(a: &B::Elem) -> B::Elem;
    }

    on_either! {
        mul(a, b);
        sqr(a);
        mul_sub_mul(a, b, c, d);
        mul_sub_sqr(a, b, c);
    }
}

impl<A: PrimeField<Elem = B::Elem>, B: PrimeField> PrimeField for Either<A, B> {
    fn element(&self, value: &[u64]) -> B::Elem {
        let tuned = self.tuned.as_ref().map(|f| f.element(value));
        tuned.unwrap_or_else(|| self.plain.element(value))
    }

    on_plain! {
        modulus() -> &[u64];
        value(a: &B::Elem) -> B::Elem;
        invert(a: &B::Elem) -> B::Elem;
    }
}
