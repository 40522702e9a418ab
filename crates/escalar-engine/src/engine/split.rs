//! The engine for scalars that the endomorphism splits, on tables that need no inversion: `glv` and
//! `eisenstein`, with one chain for all its lanes. It fails only if a table does.

use alloc::sync::Arc;
use alloc::vec::Vec;

use escalar_chain::Integer;
use escalar_chain::internal::{Split, magnitude};
use escalar_curve::eisenstein::{Digits, Omega, STORED_ROWS, SplitChain};
use escalar_curve::jacobian::{Affine, Jacobian, Point};
use escalar_curve::{Group, PointOps};
use escalar_field::{Lanes, Mask};

use super::{Engine, share_of};
use crate::job::{Ask, Few, Job, Outcome, Summand, TableSource};
use crate::model::Model;
use crate::model::answer::{answer, mark_failures, to_affine};
use crate::model::weierstrass::Weierstrass;
use crate::place::Xy;
use crate::shortcuts::{Shortcuts, Splitting};
use crate::stored::Slot;

/// The elements whose results share an inversion.
const GROUP: usize = 32;

/// A search takes as long as it saves on about this many elements.
const ELEMENTS_TO_SEARCH: usize = 256;

/// This many sums with a multiple of G are left to interleaved NAFs. Their tables then share an inversion,
/// which costs less than taking each of G's points to a table's Z.
const SUMS_TO_SHARE: usize = 16;

pub(crate) struct SplitEngine<F: Lanes> {
    model: Weierstrass<F>,
    omega: Omega<F::Elem>,
    shortcuts: Arc<Shortcuts>,
    generator: Slot,
}

/// A multiple that many points share: each chain runs on the result of the one before, and then a unit
/// times the point may be added.
pub(crate) struct Product(Few<SplitChain>, Option<usize>);

impl Product {
    fn new(splitting: Splitting<'_>, k: &Integer, elements: usize) -> Self {
        let chain = match splitting.method {
            Split::Eisenstein if elements >= ELEMENTS_TO_SEARCH => {
                searched(&splitting.halves(k), Digits::Four)
            }
            _ => recoded(splitting, k),
        };
        Self(Few::from_iter([chain]), None)
    }

    /// One that kills just the points that n kills. On a BLS12 curve that is z² plus a unit, for the
    /// curve's sparse seed z (Scott, ePrint 2021/1130).
    fn annihilator(shortcuts: &Shortcuts) -> Option<Self> {
        let modulus = shortcuts
            .endomorphism
            .as_ref()?
            .subgroup
            .as_ref()?
            .modulus();
        Some(match modulus.as_square_plus_unit() {
            Some((z, unit)) => Self(
                Few::from_elem(searched(&[z, Integer::default()], Digits::Units), 2),
                Some(unit),
            ),
            None => Self(
                Few::from_iter([searched(&modulus.coordinates(), Digits::Four)]),
                None,
            ),
        })
    }
}

fn searched(k: &[Integer; 2], digits: Digits) -> SplitChain {
    SplitChain::search(k.each_ref().map(magnitude), digits)
}

pub(crate) fn recoded(splitting: Splitting<'_>, k: &Integer) -> SplitChain {
    let halves = splitting.halves(k);
    match (splitting.method, halves.each_ref().map(magnitude)) {
        (Split::Glv(width), halves) => SplitChain::glv(halves, width),
        (Split::Eisenstein, halves) => SplitChain::lookahead(halves),
    }
}

/// Whether the job asks of each point if n kills it.
fn is_subgroup_check(shortcuts: &Shortcuts, job: &Job<'_>) -> bool {
    let is_by_n = |first: &Summand<'_>| shortcuts.parameters.order.as_ref() == Some(first.k);
    let shares_k = job.same_scalar || job.summands.len() == 1;
    matches!(job.ask, Ask::IsIdentity) && shares_k && job.summands.first().is_some_and(is_by_n)
}

/// How to split the job's scalars, if it is one for this engine: its sums have one fresh summand, or
/// the user has named `eisenstein`, and at most G is stored.
fn splitting<'a>(shortcuts: &'a Shortcuts, job: &Job<'_>) -> Option<Splitting<'a>> {
    let sum = job.sum(0).iter();
    let fresh = sum.clone().filter(|summand| summand.is_fresh()).count();
    let suits = fresh == 1 || fresh > 1 && job.route.split() == Some(Split::Eisenstein);
    let has_key = sum
        .clone()
        .any(|summand| matches!(summand.table, TableSource::Key(_)));
    (suits && !has_key).then(|| shortcuts.splitting(job, &|i| job.summands[i].is_fresh()))?
}

impl<F: Lanes + 'static> SplitEngine<F> {
    /// `None` if the curve lacks the endomorphism.
    pub(crate) fn new(f: F, shortcuts: &Arc<Shortcuts>) -> Option<Self> {
        shortcuts.endomorphism.as_ref()?;
        let model = Weierstrass::new(f, shortcuts, true);
        Some(Self {
            omega: model.omega,
            model,
            shortcuts: shortcuts.clone(),
            generator: Slot::default(),
        })
    }

    fn run_product(
        &self,
        ops: &Jacobian<F>,
        Product(chains, unit): &Product,
        points: &[&Xy],
    ) -> (Point<F::Elem>, Mask) {
        let p = self.model.load(points);
        let (first, failed) = self.omega.evaluate(ops, &chains[0], &p, &[]);
        let mut sum = first.point;
        for chain in &chains[1..] {
            // The sum is an affine point of an isomorphic curve.
            let Point { x, y, z } = sum;
            sum = self
                .omega
                .evaluate(ops, chain, &Affine { x, y }, &[])
                .0
                .point;
            sum.z = ops.f.mul_cold(&sum.z, &z);
        }
        if let Some(unit) = *unit {
            ops.accumulate(
                &mut sum,
                &self.omega.times_unit(ops, &p, unit),
                false,
                false,
            );
        }
        (sum, failed)
    }

    /// One sum. Its multiple of G follows the chain of its first fresh summand.
    fn run_sum(
        &self,
        ops: &Jacobian<F>,
        splitting: Splitting<'_>,
        sum: &[Summand<'_>],
        repairs: &mut u32,
    ) -> Option<Point<F::Elem>> {
        let (mut generator, mut total) = (sum.iter().find(|summand| !summand.is_fresh()), None);
        for summand in sum.iter().filter(|summand| summand.is_fresh()) {
            let (mut chain, mut stored) = (recoded(splitting, summand.k), &[][..]);
            if let Some(Summand { k, point, .. }) = generator.take() {
                stored = self.generator.get(|| self.grid(point.xy()?))?;
                chain.follow(
                    self.shortcuts
                        .halves_for_generator(k)?
                        .each_ref()
                        .map(magnitude),
                );
            }
            let p = self.model.load(&[summand.point.xy()?]);
            let (next, 0) = self.omega.evaluate(ops, &chain, &p, stored) else {
                return None;
            };
            *repairs += next.repairs;
            match &mut total {
                Some(total) => *repairs += u32::from(ops.add_point(total, &next.point)),
                None => total = Some(next.point),
            }
        }
        total
    }

    /// \[a + bω\]G for 0 ≤ b < a ≤ `STORED_ROWS`; `None` if G's order is too small.
    fn grid(&self, generator: &Xy) -> Option<Vec<Affine<F::Elem>>> {
        let (ops, g) = (self.model.ops(), self.model.load(&[generator]));
        let (mut points, mut first, image) = (Vec::new(), ops.identity(), self.model.image(&g));
        for a in 1..=STORED_ROWS {
            ops.accumulate(&mut first, &g, false, false);
            let mut point = first;
            for _ in 0..a {
                points.push(point);
                ops.accumulate(&mut point, &image, false, false);
            }
        }
        let affine = to_affine(&self.model, &points);
        affine
            .identity
            .iter()
            .all(|&lanes| lanes == 0)
            .then_some(affine.points)
    }
}

impl<F: Lanes + 'static> Engine for SplitEngine<F> {
    fn takes(&self, job: &Job<'_>) -> usize {
        let suits_lanes = F::LANES == 1 || job.same_scalar;
        let is_left = job.sums() >= SUMS_TO_SHARE
            && !job.same_scalar
            && job.route.split().is_none()
            && !job.sum(0).iter().all(Summand::is_fresh);
        match suits_lanes
            && !is_left
            && (is_subgroup_check(&self.shortcuts, job)
                || splitting(&self.shortcuts, job).is_some())
        {
            true => share_of(job.sums(), F::LANES),
            false => 0,
        }
    }

    fn run(&self, job: &Job<'_>, out: &mut [Outcome]) -> u32 {
        let (shortcuts, ops, mut repairs) = (&*self.shortcuts, &self.model.ops_nearby(), 0);
        let (splitting, own) = (splitting(shortcuts, job), &mut None);
        let product = match splitting {
            _ if is_subgroup_check(shortcuts, job) => shortcuts
                .annihilator
                .get(|| Product::annihilator(shortcuts)),
            Some(splitting) if job.same_scalar => Some(&*own.insert(Product::new(
                splitting,
                job.summands[0].k,
                job.sums().div_ceil(F::LANES),
            ))),
            _ => None,
        };
        for (job, out) in job.in_parts(out, GROUP * F::LANES) {
            let (mut sums, mut failed) = (Few::new(), Few::new());
            if let Some(product) = product {
                for points in job.points().chunks(F::LANES) {
                    let (sum, lanes) = self.run_product(ops, product, points);
                    sums.push(sum);
                    failed.push(lanes);
                }
            } else if const { F::LANES == 1 } {
                for i in 0..job.sums() {
                    let sum = splitting.and_then(|splitting| {
                        self.run_sum(ops, splitting, job.sum(i), &mut repairs)
                    });
                    sums.push(sum.unwrap_or(ops.identity()));
                    failed.push(sum.is_none().into());
                }
            }
            answer(&self.model, &shortcuts.parameters, job.ask, &sums, out);
            mark_failures(&failed, F::LANES, out);
        }
        repairs
    }
}
