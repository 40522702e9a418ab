//! From scalars and points to chains, tables and their sum, over one field.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use escalar_chain::Chain;
use escalar_chain::internal::{
    Arity, Magnitude, Recoder, Row, Table, from_bigint, from_words, interleave, magnitude,
    to_bigint,
};
use escalar_curve::jacobian::{Affine, CoefficientA, Jacobian, Point, Tables};
use escalar_curve::{Evaluation, evaluate};
use escalar_field::{PrimeField, SquareRoots};
use num_integer::Integer as _;
use smallvec::SmallVec;

use super::Summand;
use super::fixed_base::FixedBase;
use super::glv::Lattice;
use crate::Integer;
use crate::auto::{Choices, width_for_length};
use crate::curve::{Parameters, Xy};

type Sum<E> = Evaluation<Point<E>>;
type Few<T> = SmallVec<[T; 4]>;

/// A scalar and a point that has no stored table.
pub(super) type Variable<'a, E> = (Magnitude<'a>, Affine<E>);

/// A scalar in [0, n) and the stored table of its point.
pub(super) type Fixed<'a, E> = (Magnitude<'a>, &'a FixedBase<E>);

pub(super) struct Arithmetic<F: PrimeField> {
    pub parameters: Parameters,
    pub choices: Choices,
    /// The curve as given.
    pub given: Jacobian<F>,
    /// Where `auto` computes: an isomorphic curve with a = −3 if there is one, else the same.
    pub fast: Jacobian<F>,
    /// u, u² and u³, where (x, y) ↦ (u²x, u³y) leads to `fast`.
    isomorphism: Option<(F::Elem, [F::Elem; 2])>,
    /// The lattice of λ, and the β for which \[λ\](x, y) = (βx, y) on G's subgroup.
    endomorphism: Option<(Lattice, F::Elem)>,
}

impl<F: PrimeField> Arithmetic<F> {
    pub(super) fn new(f: F, parameters: &Parameters, choices: Choices) -> Self {
        let a = f.element(magnitude(&parameters.a).words);
        let given = Jacobian::new(f, a);
        let isomorphism = scale_to_minus_three(&given).map(|u| (u, given.square_and_cube(&u)));
        let mut fast = given.clone();
        if isomorphism.is_some() {
            fast.a = CoefficientA::MinusThree;
        }
        let mut arithmetic = Self {
            parameters: parameters.clone(),
            choices,
            given,
            fast,
            isomorphism,
            endomorphism: None,
        };
        arithmetic.endomorphism = arithmetic.find_endomorphism();
        arithmetic
    }

    /// β is read off \[λ\]G, since (x, y) ↦ (βx, y) is the only automorphism of order 3.
    fn find_endomorphism(&self) -> Option<(Lattice, F::Elem)> {
        let (lambda, lattice) = Lattice::for_curve(&self.parameters)?;
        let g = self.affine(self.parameters.generator.as_ref()?);
        let image = self.plain(&self.given, &[(magnitude(&lambda), g)]);
        let image = self.given.to_affine(&image.point)?;
        let beta = self.given.product(&image.x, &self.given.f.invert(&g.x));
        (image.y == g.y).then_some((lattice, beta))
    }

    pub(super) fn has_endomorphism(&self) -> bool {
        self.endomorphism.is_some()
    }

    pub(super) fn element(&self, value: &Integer) -> F::Elem {
        self.given.f.element(magnitude(value).words)
    }

    pub(super) fn integer(&self, element: &F::Elem) -> Integer {
        from_words(self.given.f.value(element).as_ref())
    }

    pub(super) fn affine(&self, Xy { x, y }: &Xy) -> Affine<F::Elem> {
        let (x, y) = (self.element(x), self.element(y));
        Affine { x, y }
    }

    /// The point's image on `fast`.
    pub(super) fn to_fast(&self, xy: &Xy) -> Affine<F::Elem> {
        let p = self.affine(xy);
        (self.isomorphism.as_ref()).map_or(p, |(_, powers)| self.given.rescale(&p.x, &p.y, powers))
    }

    /// The sum by `recoder`, or else by `auto`. `generator_table` is told whether G stands alone.
    pub(super) fn sum<'a>(
        &self,
        recoder: Option<&Recoder>,
        terms: &[Summand<'_>],
        generator_table: impl FnOnce(bool) -> Option<&'a FixedBase<F::Elem>>,
    ) -> Evaluation<Option<Xy>>
    where
        F::Elem: 'a,
    {
        let Evaluation { point, repairs } = match recoder {
            Some(recoder) => self.sum_as_given(recoder, terms),
            None => self.sum_auto(terms, generator_table),
        };
        let point = self.given.to_affine(&point).map(|Affine { x, y }| Xy {
            x: self.integer(&x),
            y: self.integer(&y),
        });
        Evaluation { point, repairs }
    }

    fn sum_as_given(&self, recoder: &Recoder, terms: &[Summand<'_>]) -> Sum<F::Elem> {
        let finite = terms
            .iter()
            .filter_map(|t| Some((magnitude(t.k), self.affine(t.point?))));
        let finite: Few<_> = finite.collect();
        if recoder.arity() == Arity::Exactly(1) {
            let each = finite
                .iter()
                .map(|term| self.run(&self.given, recoder, &[*term]));
            let sum = each.reduce(|sum, next| Evaluation {
                point: self.given.add_exact(&sum.point, &next.point),
                repairs: sum.repairs + next.repairs,
            });
            return sum.unwrap_or_else(|| self.plain(&self.given, &[]));
        }
        if finite.len() < terms.len() {
            // A table cannot hold the identity.
            return repaired(self.plain(&self.given, &finite));
        }
        self.run(&self.given, recoder, &finite)
    }

    fn sum_auto<'a>(
        &self,
        terms: &[Summand<'_>],
        generator_table: impl FnOnce(bool) -> Option<&'a FixedBase<F::Elem>>,
    ) -> Sum<F::Elem>
    where
        F::Elem: 'a,
    {
        let parameters = &self.parameters;
        let is_generator = |xy: &Xy| parameters.generator.as_ref() == Some(xy);
        let in_subgroup = |xy: &Xy| parameters.is_prime_order_group() || is_generator(xy);
        let mut reduced = Few::new();
        for &Summand { k, point } in terms {
            let Some(xy) = point else { continue };
            let k = match &parameters.order {
                Some(n) if in_subgroup(xy) => below_in_size(k, n),
                _ => Cow::Borrowed(k),
            };
            reduced.extend((!k.is_zero()).then_some((k, xy)));
        }

        // A short multiple of G is cheaper than building its table.
        let stored = |(k, xy): &(Cow<'_, Integer>, &Xy)| k.bits() > 32 && is_generator(xy);
        let fixed = reduced.iter().position(stored).and_then(|i| {
            let table = generator_table(reduced.len() == 1)?;
            Some((reduced.remove(i).0, table))
        });
        let fixed = fixed.as_ref().map(|(k, table)| (magnitude(k), *table));
        let variable: Few<_> = reduced
            .iter()
            .map(|(k, xy)| (magnitude(k), self.to_fast(xy)))
            .collect();
        let split = reduced.iter().all(|(_, xy)| in_subgroup(xy));
        self.sum_on_fast(&variable, fixed.as_slice(), split)
    }

    /// `auto`, from points on `fast` to a sum on `given`. `in_subgroup` says that the variable
    /// points are multiples of G and their scalars are below n in size.
    pub(super) fn sum_on_fast(
        &self,
        variable: &[Variable<'_, F::Elem>],
        fixed: &[Fixed<'_, F::Elem>],
        in_subgroup: bool,
    ) -> Sum<F::Elem> {
        let Choices {
            one,
            halves,
            two,
            width,
        } = &self.choices;
        let bits = variable.iter().map(|(k, _)| k.bits()).max().unwrap_or(0);
        let size = self.parameters.p.bits();
        let as_measured = size >= 96 && (size * 9 / 16..=2 * size).contains(&bits);
        let endomorphism = self
            .endomorphism
            .as_ref()
            .filter(|_| in_subgroup && as_measured);

        let mut sum = match (variable, fixed, endomorphism) {
            _ if !as_measured => self.interleaved(variable, width_for_length(bits), fixed, None),
            ([_], [], None) => self.run(&self.fast, one, variable),
            ([_, _], [], None) => self.run(&self.fast, two, variable),
            ([(k, p)], [], Some((lattice, beta))) => match halves {
                Recoder::Interleave(widths) => {
                    self.interleaved(variable, widths[0], &[], endomorphism)
                }
                joint => {
                    let [k1, k2] = lattice.split(*k);
                    let terms = [(magnitude(&k1), *p), (magnitude(&k2), self.image(p, beta))];
                    self.run(&self.fast, joint, &terms)
                }
            },
            _ => self.interleaved(variable, *width, fixed, endomorphism),
        };
        if let Some((u, _)) = &self.isomorphism {
            sum.point.z = self.given.product(&sum.point.z, u);
        }
        sum
    }

    fn image(&self, p: &Affine<F::Elem>, beta: &F::Elem) -> Affine<F::Elem> {
        let x = self.fast.product(&p.x, beta);
        Affine { x, y: p.y }
    }

    /// One chain of `recoder`, with its tables.
    fn run(
        &self,
        curve: &Jacobian<F>,
        recoder: &Recoder,
        terms: &[Variable<'_, F::Elem>],
    ) -> Sum<F::Elem> {
        let (scalars, points): (Few<_>, Few<_>) = terms.iter().copied().unzip();
        let Some(tables) = Tables::build(curve, &recoder.tables(terms.len()), &points) else {
            return repaired(self.plain(curve, terms));
        };
        let mut chain = Chain::default();
        recoder.recode_into(&scalars, &mut chain);
        evaluate(curve, &chain, &tables.addends().collect::<Few<_>>())
    }

    /// The complete path: NAFs need no table, and the evaluator repairs its own additions.
    fn plain(&self, curve: &Jacobian<F>, terms: &[Variable<'_, F::Elem>]) -> Sum<F::Elem> {
        self.run(curve, &Recoder::Interleave([2][..].into()), terms)
    }

    /// Interleaved NAFs on `fast`. With an endomorphism, each variable scalar becomes two halves,
    /// and the second half's table is the image of the first's.
    fn interleaved(
        &self,
        variable: &[Variable<'_, F::Elem>],
        width: u32,
        fixed: &[Fixed<'_, F::Elem>],
        endomorphism: Option<&(Lattice, F::Elem)>,
    ) -> Sum<F::Elem> {
        let points: Few<_> = variable.iter().map(|(_, point)| *point).collect();
        let plans: Few<_> = points.iter().map(|_| Table::for_width(width)).collect();
        let Some(tables) = Tables::build(&self.fast, &plans, &points) else {
            return repaired(self.interleaved(variable, 2, fixed, endomorphism));
        };

        let halves: Vec<[Integer; 2]>;
        let mut rows = Few::new();
        let mut images = None;
        if let Some((lattice, beta)) = endomorphism {
            halves = variable.iter().map(|(k, _)| lattice.split(*k)).collect();
            for half in 0..2 {
                rows.extend(
                    halves
                        .iter()
                        .map(|k| Row::whole(magnitude(&k[half]), width)),
                );
            }
            images = Some(tables.map(|point| self.image(point, beta)));
        } else {
            rows.extend(variable.iter().map(|(k, _)| Row::whole(*k, width)));
        }
        rows.extend(fixed.iter().map(|(k, table)| table.row(*k)));
        let mut chain = Chain::default();
        interleave(&rows, &mut chain);

        let stored = fixed.iter().map(|(_, table)| table.tables());
        let all = [&tables].into_iter().chain(&images).chain(stored);
        let addends: SmallVec<[_; 16]> = all.flat_map(Tables::addends).collect();
        evaluate(&self.fast, &chain, &addends)
    }
}

fn repaired<P>(sum: Evaluation<P>) -> Evaluation<P> {
    let repairs = sum.repairs + 1;
    Evaluation { repairs, ..sum }
}

/// An integer that is congruent to k and smaller than n in size.
fn below_in_size<'a>(k: &'a Integer, n: &Integer) -> Cow<'a, Integer> {
    if k.bits() < n.bits() || !k.is_negative() && k < n {
        return Cow::Borrowed(k);
    }
    Cow::Owned(from_bigint(&to_bigint(k).mod_floor(&to_bigint(n))))
}

/// A u with a·u⁴ = −3, if a is not special already.
fn scale_to_minus_three<F: PrimeField>(curve: &Jacobian<F>) -> Option<F::Elem> {
    let (f, CoefficientA::Any(a)) = (&curve.f, &curve.a) else {
        return None;
    };
    let roots = SquareRoots::new(f);
    let minus_three = f.neg(&f.triple(&f.one()));
    let uu = roots.sqrt(f, &curve.product(&minus_three, &f.invert(a)))?;
    roots.sqrt(f, &uu).or_else(|| roots.sqrt(f, &f.neg(&uu)))
}
