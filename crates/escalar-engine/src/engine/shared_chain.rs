//! One whole scalar, many points: a chain is chosen once, and drives every lane.

use alloc::vec::Vec;

use escalar_chain::internal::{Recoder, Table, Workload, magnitude, recoder};
use escalar_chain::{Chain, Method};
use escalar_curve::evaluate;
use escalar_curve::form::Form;
use escalar_field::Lanes;

use crate::job::{Job, Outcome, Summand};
use crate::model::Model;
use crate::model::answer::{answer, mark_failures, unload};
use crate::model::tables::FreshTables;
use crate::shortcuts::Shortcuts;

/// The elements that share an inversion. An affine step has one, so it needs many.
const AFFINE_BLOCK: usize = 256;
const PROJECTIVE_BLOCK: usize = 16;
/// The table slots in a block, which bounds its memory.
const BLOCK_SLOTS: usize = 4096;

/// Many points pay for trying each of these on the scalar.
const CANDIDATES: &str = "naf binary wnaf:w=3 wnaf:w=4 wnaf:w=5 wnaf:w=6 \
                          hbtf:w=6 hbtf:w=12 hbtf:w=18 hbtf:w=24 hbtf:w=36 hbtf:w=48";
const POINTS_TO_COMPARE: usize = 64;

/// Times on a Weierstrass curve in tenths of a multiplication, additions included.
const INVERSION: u64 = 1300;
const TABLE_POINT: u64 = 110;
/// A doubling, a tripling and an addition.
const JACOBIAN: [u64; 3] = [78, 142, 120];
const JACOBIAN_A_ZERO: [u64; 3] = [64, 105, 120];
const AFFINE: [u64; 3] = [73, 140, 67];
/// A block of lanes is several times as large, and waits for the second-level cache.
const AFFINE_IN_LANES: [u64; 3] = [88, 166, 78];

struct SharedChain {
    chain: Chain,
    table: Table,
    /// How many elements run together.
    block: usize,
    is_affine: bool,
    /// The estimated time per element.
    cost: u64,
}

impl SharedChain {
    /// The job's chain, for this many lanes.
    fn new(shortcuts: &Shortcuts, job: &Job<'_>, lanes: usize) -> Self {
        let (parameters, mut first) = (&shortcuts.parameters, job.summands[0]);
        let is_free = job.route.is_free();
        first.in_subgroup = is_free && parameters.is_prime_order_group();
        let reduced = shortcuts.reduced(&first);
        let k = reduced.as_ref().unwrap_or(first.k);
        let summands = [Summand { k, ..first }];
        let alone = Job::new(&summands, 1, job.route);

        let elements = job.sums().div_ceil(lanes);
        let is_weierstrass = parameters.form == Form::Weierstrass;
        let projective = if parameters.a.is_zero() {
            JACOBIAN_A_ZERO
        } else {
            JACOBIAN
        };
        let affine = if lanes > 1 { AFFINE_IN_LANES } else { AFFINE };
        let plan = |recoder: &Recoder| {
            let mut chain = Chain::default();
            let mut tables = recoder.prepare(&[magnitude(k)], &mut chain);
            let [doublings, triplings, additions] = chain.operations(&tables);
            let steps = |[double, triple, add]: [u64; 3]| {
                doublings * double + triplings * triple + additions * add
            };
            let even_blocks = |most: usize| {
                let most = most.min(BLOCK_SLOTS / tables[0].slots()).max(1);
                elements.div_ceil(elements.div_ceil(most))
            };
            let in_affine =
                steps(affine) + steps([1, 2, 1]) * INVERSION / even_blocks(AFFINE_BLOCK) as u64;
            let is_affine = is_weierstrass && in_affine < steps(projective);
            Self {
                block: even_blocks(if is_affine {
                    AFFINE_BLOCK
                } else {
                    PROJECTIVE_BLOCK
                }),
                cost: in_affine.min(steps(projective))
                    + (tables[0].slots() as u64 - 1) * TABLE_POINT,
                chain,
                table: tables.swap_remove(0),
                is_affine,
            }
        };

        let usual = plan(&shortcuts.recoder(&alone));
        if !is_free || !is_weierstrass || job.sums() < POINTS_TO_COMPARE || k.bits() > 4096 {
            return usual;
        }
        let others = CANDIDATES.split(' ').map(|spec| {
            let method: Option<Method> = spec.parse().ok();
            plan(
                method
                    .as_ref()
                    .and_then(recoder)
                    .expect("each candidate is a method"),
            )
        });
        others.fold(
            usual,
            |best, other| if other.cost < best.cost { other } else { best },
        )
    }
}

pub(super) fn run<M: Model>(model: &M, shortcuts: &Shortcuts, job: &Job<'_>, out: &mut [Outcome]) {
    let (lanes, parameters) = (M::Field::LANES, &shortcuts.parameters);
    let shared = SharedChain::new(shortcuts, job, lanes);
    let (ops, chain) = (&model.ops_nearby(), &shared.chain);
    for (job, out) in job.in_parts(out, shared.block * lanes) {
        let tables = FreshTables::new(model, &job.points(), &shared.table, 1);
        let addends: Vec<_> = (0..tables.failed.len())
            .map(|element| tables.get(element, 0))
            .collect();
        if shared.is_affine
            && let Some(sums) = model.evaluate_in_affine(chain, &addends)
        {
            unload(model.field(), parameters, &sums, out);
        } else {
            let mut sums = Vec::with_capacity(tables.failed.len());
            for addends in addends.chunks(1) {
                sums.push(evaluate(ops, chain, addends).point);
            }
            answer(model, parameters, job.ask, &sums, out);
        }
        mark_failures(&tables.failed, lanes, out);
    }
}
