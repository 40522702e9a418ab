//! Every method. A new one implements [`Family`] in its own file, and gets a variant of
//! [`Recoder`], an arm of `visit` and a row of [`METHODS`].

use smallvec::SmallVec;

use super::Family;
use crate::error::Error;
use crate::recode;
use crate::spec::Spec;

/// A method other than `auto`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are the rows of `METHODS`")]
pub enum Recoder {
    Binary,
    Naf,
    Wnaf(u32),
    FixedWindow(recode::radix::FixedWindow),
    SlidingWindow(recode::radix::SlidingWindow),
    FracWnaf(recode::radix::FracWnaf),
    Wmbnaf(recode::wmbnaf::Wmbnaf),
    BinaryTernary,
    Greedy(recode::greedy::Greedy),
    Mbns(recode::mbns::Mbns),
    Tree(recode::tree::Tree),
    Jdbc,
    Hbtns,
    Hbtf(recode::hybrid::Hbtf),
    Jsf,
    Hbtjf,
    Rhbtjf,
    /// One width for all scalars, or one for each.
    Interleave(SmallVec<[u32; 4]>),
    Split(recode::Split),
    Lookahead(recode::lookahead::Lookahead),
    Optimal(crate::search::optimal::Optimal),
    /// It has no row: no spec can name it.
    Stored(crate::StoredChain),
}

impl Recoder {
    #[inline]
    pub(crate) fn visit<T>(&self, visit: impl FnOnce(&dyn Family) -> T) -> T {
        match self {
            Self::Binary => visit(&recode::window::Binary),
            Self::Naf => visit(&recode::window::Naf),
            Self::Wnaf(w) => visit(&recode::window::Wnaf(*w)),
            Self::FixedWindow(form) => visit(form),
            Self::SlidingWindow(form) => visit(form),
            Self::FracWnaf(form) => visit(form),
            Self::Wmbnaf(form) => visit(form),
            Self::BinaryTernary => visit(&recode::hybrid::BinaryTernary),
            Self::Greedy(form) => visit(form),
            Self::Mbns(form) => visit(form),
            Self::Tree(form) => visit(form),
            Self::Jdbc => visit(&recode::jdbc::Jdbc),
            Self::Hbtns => visit(&recode::hybrid::Hbtns),
            Self::Hbtf(form) => visit(form),
            Self::Jsf => visit(&recode::jsf::Jsf),
            Self::Hbtjf => visit(&recode::hybrid::Hbtjf),
            Self::Rhbtjf => visit(&recode::hybrid::Rhbtjf),
            Self::Interleave(widths) => visit(&recode::window::Interleave(widths)),
            Self::Split(form) => visit(form),
            Self::Lookahead(form) => visit(form),
            Self::Optimal(form) => visit(form),
            Self::Stored(stored) => visit(crate::stored::contents(stored)),
        }
    }
}

/// A row of the list of methods.
#[derive(Debug)]
pub struct MethodInfo {
    /// The name.
    pub name: &'static str,
    /// Where it comes from, and what it does.
    pub about: &'static str,
    pub(super) parse: fn(&Spec<'_>) -> Result<Option<Recoder>, Error>,
}

/// For a method with no parameters.
fn plain(spec: &Spec<'_>, recoder: Recoder) -> Result<Option<Recoder>, Error> {
    spec.values([]).map(|[]| Some(recoder))
}

/// Every method.
pub const METHODS: &[MethodInfo] = &[
    MethodInfo {
        name: "auto",
        about: "the fastest measured method for the curve and the job",
        parse: |spec| spec.values([]).map(|[]| None),
    },
    MethodInfo {
        name: "binary",
        about: "double and add",
        parse: |spec| plain(spec, Recoder::Binary),
    },
    MethodInfo {
        name: "naf",
        about: "non-adjacent form",
        parse: |spec| plain(spec, Recoder::Naf),
    },
    MethodInfo {
        name: "wnaf",
        about: "width-w NAF, w from 2 to 14",
        parse: |spec| Ok(Some(Recoder::Wnaf(recode::window::parse_width(spec)?))),
    },
    MethodInfo {
        name: "wnaf3",
        about: "width-w NAF in radix 3, w from 1 to 8",
        parse: |spec| Ok(Some(Recoder::Wmbnaf(spec.try_into()?))),
    },
    MethodInfo {
        name: "fixed-window",
        about: "unsigned windows of w bits at fixed places, w from 1 to 12 (Brauer)",
        parse: |spec| Ok(Some(Recoder::FixedWindow(spec.try_into()?))),
    },
    MethodInfo {
        name: "sliding-window",
        about: "unsigned odd windows of up to w bits, w from 1 to 13 (Thurber)",
        parse: |spec| Ok(Some(Recoder::SlidingWindow(spec.try_into()?))),
    },
    MethodInfo {
        name: "frac-wnaf",
        about: "fractional windows: a wNAF with odd digits up to m",
        parse: |spec| Ok(Some(Recoder::FracWnaf(spec.try_into()?))),
    },
    MethodInfo {
        name: "wmbnaf",
        about: "window multibase NAF, for any bases (Longa)",
        parse: |spec| Ok(Some(Recoder::Wmbnaf(spec.try_into()?))),
    },
    MethodInfo {
        name: "binary-ternary",
        about: "binary/ternary method (Ciet, Joye, Lauter and Montgomery)",
        parse: |spec| plain(spec, Recoder::BinaryTernary),
    },
    MethodInfo {
        name: "hbtns",
        about: "hybrid binary-ternary number system (ADI11, Algorithm 1)",
        parse: |spec| plain(spec, Recoder::Hbtns),
    },
    MethodInfo {
        name: "hbtf",
        about: "window hybrid binary-ternary form, w = 2^b*3^t (ADI11, Algorithm 2)",
        parse: |spec| Ok(Some(Recoder::Hbtf(spec.try_into()?))),
    },
    MethodInfo {
        name: "greedy-chain",
        about: "greedy chain with any digits, in up to three bases (DI06, Algorithm 1; BBLP07)",
        parse: |spec| Ok(Some(Recoder::Greedy(spec.try_into()?))),
    },
    MethodInfo {
        name: "greedy-dbns",
        about: "greedy double-base expansion that is not a chain (DI06)",
        parse: |spec| Ok(Some(Recoder::Greedy(spec.try_into()?))),
    },
    MethodInfo {
        name: "window-chain",
        about: "greedy chain whose digits are powers up to 2^w1 and 3^w2 (DI06)",
        parse: |spec| Ok(Some(Recoder::Greedy(spec.try_into()?))),
    },
    MethodInfo {
        name: "mbns",
        about: "multi-base recoding on the fly, with digits 1 and -1 (CT13)",
        parse: |spec| Ok(Some(Recoder::Mbns(spec.try_into()?))),
    },
    MethodInfo {
        name: "tree",
        about: "tree search that keeps the least remainders (Doche and Habsieger)",
        parse: |spec| Ok(Some(Recoder::Tree(spec.try_into()?))),
    },
    MethodInfo {
        name: "jsf",
        about: "joint sparse form (Solinas)",
        parse: |spec| plain(spec, Recoder::Jsf),
    },
    MethodInfo {
        name: "hbtjf",
        about: "hybrid binary-ternary joint form (ADI11, Algorithm 3)",
        parse: |spec| plain(spec, Recoder::Hbtjf),
    },
    MethodInfo {
        name: "rhbtjf",
        about: "reduced hybrid binary-ternary joint form (ADI11, Algorithm 4)",
        parse: |spec| plain(spec, Recoder::Rhbtjf),
    },
    MethodInfo {
        name: "jdbc",
        about: "joint double-base chain (Doche, Kohel and Sica)",
        parse: |spec| plain(spec, Recoder::Jdbc),
    },
    MethodInfo {
        name: "interleave",
        about: "a wNAF per scalar, sharing the doublings; w=5,4 gives each its own width",
        parse: |spec| {
            let widths = recode::window::parse_widths(spec)?;
            Ok(Some(Recoder::Interleave(widths)))
        },
    },
    MethodInfo {
        name: "glv",
        about: "on y^2 = x^3 + b, a wNAF for each half of the scalar (Gallant, Lambert and Vanstone)",
        parse: |spec| {
            let width = recode::window::parse_width(spec)?;
            Ok(Some(Recoder::Split(recode::Split::Glv(width))))
        },
    },
    MethodInfo {
        name: "eisenstein",
        about: "on y^2 = x^3 + b, both halves as one chain in the bases 2 and sqrt(-3)",
        parse: |spec| plain(spec, Recoder::Split(recode::Split::Eisenstein)),
    },
    MethodInfo {
        name: "lookahead",
        about: "each step from a table of residues, found by value iteration on the costs",
        parse: |spec| Ok(Some(Recoder::Lookahead(spec.try_into()?))),
    },
    MethodInfo {
        name: "optimal",
        about: "what search finds; about a second per scalar, unless table-size=0",
        parse: |spec| Ok(Some(Recoder::Optimal(spec.try_into()?))),
    },
];
