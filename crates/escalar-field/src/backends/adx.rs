//! The rows of a product on x86-64: `mulx` feeding two carry chains, `adcx` and `adox`.
//!
//! Compilers do not emit the second chain, so a row is assembly. One small block per row leaves
//! register allocation to the compiler and serves every width and every reduction.

#![allow(unsafe_code)]

use core::arch::asm;

use crate::word_ops::{Portable, WordOps};

cpufeatures::new!(cpu, "bmi1", "bmi2", "adx");

/// Proof that this CPU has BMI1, BMI2 and ADX.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Adx(());

impl Adx {
    pub(crate) fn detect() -> Option<Self> {
        cpu::get().then_some(Self(()))
    }
}

#[target_feature(enable = "bmi1,bmi2,adx")]
#[inline(never)]
fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// acc[0..=last] += a[0..=last]·b. Low halves ride the carry flag and high halves the overflow
/// flag. Nine words take 13 registers, which every x86-64 target leaves free.
macro_rules! row {
    ($acc:ident, $a:ident, $b:ident; $($i:literal $next:literal),*; $last:literal) => {{
        let top;
        // SAFETY: an `Adx` exists, so the CPU has these instructions. The block reads
        // `$a[0..=$last]`, which the caller's match on the length puts in bounds.
        unsafe {
            asm!(
                "xor {low:e}, {low:e}",
                $(
                    concat!("mulx {top}, {low}, [{a} + 8*", $i, "]"),
                    concat!("adcx {", $i, "}, {low}"),
                    concat!("adox {", $next, "}, {top}"),
                )*
                concat!("mulx {top}, {low}, [{a} + 8*", $last, "]"),
                concat!("adcx {", $last, "}, {low}"),
                "mov {low:e}, 0",
                "adox {top}, {low}",
                "adcx {top}, {low}",
                $(inout(reg) $acc[$i],)*
                inout(reg) $acc[$last],
                a = in(reg) $a.as_ptr(),
                low = out(reg) _,
                top = out(reg) top,
                in("rdx") $b,
                options(pure, readonly, nostack),
            );
        }
        top
    }};
}

impl WordOps for Adx {
    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: an `Adx` exists only where `detect` found these features.
        unsafe { with_features(kernel) }
    }

    #[inline(always)]
    fn mul_add_row<const N: usize, const FROM: usize>(
        self,
        acc: &mut [u64],
        a: &[u64; N],
        b: u64,
    ) -> u64 {
        // A short row gains less from the second chain than it loses by going through memory.
        if const { N <= 3 || N <= FROM + 2 } {
            return Portable.mul_add_row::<N, FROM>(acc, a, b);
        }
        let a = &a[FROM..];
        match const { N.saturating_sub(FROM) } {
            3 => row!(acc, a, b; 0 1, 1 2; 2),
            4 => row!(acc, a, b; 0 1, 1 2, 2 3; 3),
            5 => row!(acc, a, b; 0 1, 1 2, 2 3, 3 4; 4),
            6 => row!(acc, a, b; 0 1, 1 2, 2 3, 3 4, 4 5; 5),
            7 => row!(acc, a, b; 0 1, 1 2, 2 3, 3 4, 4 5, 5 6; 6),
            8 => row!(acc, a, b; 0 1, 1 2, 2 3, 3 4, 4 5, 5 6, 6 7; 7),
            9 => row!(acc, a, b; 0 1, 1 2, 2 3, 3 4, 4 5, 5 6, 6 7, 7 8; 8),
            _ => unreachable!("rows have at most 9 words"),
        }
    }
}
