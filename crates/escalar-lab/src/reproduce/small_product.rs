//! RMD15's "int·big": a small integer times an element, by a product. The library only adds.

/// The words of the longest prime that is timed.
const WORDS: usize = 9;

/// n·x mod p, for x < p, n < 2^8, and a NIST prime p.
///
/// Such a p lies just under a power of 2, so the top word gives the quotient, or one less.
#[inline(always)]
pub(super) fn small_product(x: &[u64], n: u32, p: &[u64]) -> [u64; WORDS] {
    let p = &p[..x.len()];
    let less = |quotient: u32| {
        let (mut words, mut carry) = ([0; WORDS], 0i128);
        for ((word, &x), &p) in words.iter_mut().zip(x).zip(p) {
            carry += i128::from(x) * i128::from(n) - i128::from(p) * i128::from(quotient);
            (*word, carry) = (carry as u64, carry >> 64);
        }
        (words, carry)
    };
    let top = x.len() - 1;
    let quotient = ((u128::from(x[top]) * u128::from(n)) >> (p[top].ilog2() + 1)) as u32;
    match less(quotient) {
        (words, 0) if words[..=top].iter().rev().lt(p.iter().rev()) => words,
        _ => less(quotient + 1).0,
    }
}

#[cfg(test)]
mod tests {
    use escalar::Curve;
    use escalar_chain::internal::to_bigint;
    use num_bigint::BigInt;

    use super::*;

    #[test]
    fn it_agrees_with_num_bigint_around_each_multiple_of_p() {
        for name in ["P-256", "P-384", "P-521"] {
            let p = to_bigint(Curve::named(name).unwrap().prime());
            let len = p.iter_u64_digits().len();
            let words = |x: &BigInt| {
                x.iter_u64_digits()
                    .chain([0; WORDS])
                    .take(len)
                    .collect::<Vec<_>>()
            };
            for (n, multiple) in (2..=9).flat_map(|n| (0..=n).map(move |multiple| (n, multiple))) {
                for offset in -1..=1 {
                    let x = (&p * multiple / n + offset + &p) % &p;
                    let product = small_product(&words(&x), n, &words(&p));
                    assert_eq!(product[..len], words(&(&x * n % &p)), "{n}·{x} on {name}");
                }
            }
        }
    }
}
