//! What only `auto`, `glv` and `eisenstein` may do: reduce a scalar, split it, use stored tables, and compute where
//! a = −3. All is decided here, on plain integers, for any field.

mod endomorphism;
mod isomorphism;
mod lattice;

use alloc::borrow::Cow;
use alloc::vec::Vec;

use escalar_chain::Integer;
use escalar_chain::internal::{Magnitude, Recoder, Split, from_bigint, magnitude, to_bigint};
use escalar_curve::systems::Kind;
use num_integer::Integer as _;

use crate::auto::{Choices, width_for_length};
use crate::job::{Few, Job, Summand, TableSource};
use crate::parameters::Parameters;
use crate::place::Xy;
use crate::stored::{GeneratorTables, Holder, Slot, TableSize};
use endomorphism::Endomorphism;
use lattice::Lattice;

/// A shorter multiple of G is cheaper than building its table.
const FEWEST_STORED_BITS: u64 = 33;

/// For one coordinate system on one curve.
pub(crate) struct Shortcuts {
    pub parameters: Parameters,
    choices: Choices,
    /// The u for which (x, y) ↦ (u²x, u³y) leads to a curve with a = −3, if a is not special yet.
    pub isomorphism: Option<Integer>,
    pub endomorphism: Option<Endomorphism>,
    /// For the chain of a subgroup check, which every engine shares.
    pub annihilator: Slot,
}

/// How the scalars of a job are split.
#[derive(Clone, Copy)]
pub(crate) struct Splitting<'a> {
    pub method: Split,
    lattice: &'a Lattice,
}

impl Splitting<'_> {
    /// The a and b for which \[k\]P = \[a\]P + \[b\]ωP.
    pub(crate) fn halves(self, k: &Integer) -> [Integer; 2] {
        self.lattice.split(k)
    }
}

/// The summands whose tables are built for their job. Each scalar is whole, or else each is split
/// into a part for its point and a part for that point's image.
pub(crate) struct Parts<'a> {
    pub points: Few<&'a Xy>,
    /// The parts of each scalar: 1 or 2.
    pub each: usize,
    /// What to do with two.
    pub method: Option<Split>,
    scalars: Few<Cow<'a, Integer>>,
    /// The length of the longest whole scalar.
    whole_bits: u64,
}

impl Parts<'_> {
    pub(crate) fn scalar(&self, point: usize, part: usize) -> Magnitude<'_> {
        magnitude(&self.scalars[point * self.each + part])
    }

    /// Every part, point by point.
    pub(crate) fn scalars(&self) -> Vec<Magnitude<'_>> {
        self.scalars.iter().map(|k| magnitude(k)).collect()
    }

    /// The length of the longest part.
    pub(crate) fn bits(&self) -> u64 {
        self.scalars.iter().map(|k| k.bits()).max().unwrap_or(0)
    }
}

impl Shortcuts {
    pub(crate) fn new(parameters: &Parameters, kind: Kind, choices: Choices) -> Self {
        let (isomorphism, endomorphism) = match kind {
            Kind::StdJacobian => (
                isomorphism::find(parameters),
                Endomorphism::find(parameters),
            ),
            _ => (None, None),
        };
        Self {
            parameters: parameters.clone(),
            choices,
            isomorphism,
            endomorphism,
            annihilator: Slot::default(),
        }
    }

    /// Calls `run` on the job as `auto` would have it: points that must be in G's subgroup are marked
    /// and their scalars reduced, one G in each sum has its stored table, and a sum that stands alone
    /// has lost what is plainly the identity.
    pub(crate) fn simplify(&self, job: &Job<'_>, may_store: bool, run: &mut dyn FnMut(&Job<'_>)) {
        // A shared chain reduces its one scalar itself.
        if !job.route.is_free() || job.same_scalar {
            return run(job);
        }
        let is_generator =
            |summand: &Summand<'_>| self.parameters.generator.as_ref() == Some(summand.point);
        let mut reduced = Vec::new();
        let mut summands = Few::from_slice(job.summands);
        for (i, summand) in summands.iter_mut().enumerate() {
            summand.in_subgroup = summand.in_subgroup
                || self.parameters.is_prime_order_group()
                || is_generator(summand);
            reduced.extend(self.reduced(summand).map(|k| (i, k)));
        }
        reduced.iter().for_each(|(i, k)| summands[*i].k = k);

        // A named method runs on G alone as on any other point.
        let can_store = may_store
            && self.stored_bits().is_some()
            && (job.route.recoder.is_none() || job.per_sum > 1);
        for sum in summands
            .chunks_mut(job.per_sum.max(1))
            .filter(|_| can_store)
        {
            let mut long = sum
                .iter_mut()
                .filter(|own| own.k.bits() >= FEWEST_STORED_BITS);
            if let Some(generator) = long.find(|own| is_generator(own)) {
                generator.table = TableSource::Generator;
            }
        }
        let mut per_sum = job.per_sum;
        if job.sums() == 1 {
            summands.retain(|summand| !summand.is_trivial());
            per_sum = summands.len();
        }
        run(&Job {
            summands: &summands,
            per_sum,
            ..*job
        });
    }

    /// k mod n, if that is right for the point and k is not below n in size already.
    pub(crate) fn reduced(&self, &Summand { k, in_subgroup, .. }: &Summand<'_>) -> Option<Integer> {
        let n = self.parameters.order.as_ref().filter(|_| in_subgroup)?;
        let is_long = k.bits() >= n.bits() && (k.is_negative() || k >= n);
        is_long.then(|| from_bigint(&to_bigint(k).mod_floor(&to_bigint(n))))
    }

    /// How to split the scalars of the summands whose index `is_fresh`, if a named method asks for that
    /// or it pays.
    pub(crate) fn splitting(
        &self,
        job: &Job<'_>,
        is_fresh: &dyn Fn(usize) -> bool,
    ) -> Option<Splitting<'_>> {
        let maps = self.endomorphism.as_ref().filter(|_| job.route.is_free())?;
        let (mut count, mut bits, mut in_subgroup) = (0, 0, true);
        for summand in (0..job.summands.len())
            .filter(|&i| is_fresh(i))
            .map(|i| &job.summands[i])
        {
            (count, bits, in_subgroup) = (
                count + 1,
                bits.max(summand.k.bits()),
                in_subgroup && summand.in_subgroup,
            );
        }
        let lattice = maps
            .subgroup
            .as_ref()
            .filter(|_| in_subgroup)
            .unwrap_or(&maps.whole);
        // A bit takes a doubling, which costs what the additions of four scalars do. Halves have the
        // norm's bits, and half its doublings.
        let per_sum = count / job.sums() as u64;
        let pays = self.parameters.p.bits() >= 96
            && (2 + per_sum) * lattice.bits() < (4 + per_sum) * (bits + 2);
        let method = job.route.split().or(pays.then_some(self.choices.halves))?;
        Some(Splitting { method, lattice })
    }

    /// The halves of a multiple of G.
    pub(crate) fn halves_for_generator(&self, k: &Integer) -> Option<[Integer; 2]> {
        Some(self.endomorphism.as_ref()?.subgroup.as_ref()?.split(k))
    }

    /// The parts of those simplified summands whose index `is_fresh`.
    pub(crate) fn parts<'a>(&self, job: &Job<'a>, is_fresh: &dyn Fn(usize) -> bool) -> Parts<'a> {
        let splitting = self.splitting(job, is_fresh);
        let (mut points, mut scalars, mut whole_bits) = (Few::new(), Few::new(), 0);
        for summand in (0..job.summands.len())
            .filter(|&i| is_fresh(i))
            .map(|i| &job.summands[i])
        {
            points.extend(summand.point.xy());
            whole_bits = whole_bits.max(summand.k.bits());
            match splitting {
                Some(splitting) => scalars.extend(splitting.halves(summand.k).map(Cow::Owned)),
                None => scalars.push(Cow::Borrowed(summand.k)),
            }
        }
        Parts {
            points,
            each: 1 + usize::from(splitting.is_some()),
            method: splitting.map(|own| own.method),
            scalars,
            whole_bits: splitting.map_or(whole_bits, |own| own.lattice.bits()),
        }
    }

    /// The width of the parts' NAFs; `None` if [`Self::recoder`] has something faster for the job.
    pub(crate) fn naf_width(&self, job: &Job<'_>, parts: &Parts<'_>) -> Option<u32> {
        let is_all_fresh = job.sums() == 1 && parts.points.len() == job.per_sum;
        if let Some(Split::Glv(width)) = job.route.split() {
            return Some(width);
        }
        match (parts.each, job.per_sum) {
            _ if !self.is_as_measured(parts.whole_bits) => Some(width_for_length(parts.whole_bits)),
            (1, 1 | 2) if is_all_fresh => {
                match [&self.choices.one, &self.choices.two][job.per_sum - 1] {
                    Recoder::Wnaf(width) => Some(*width),
                    Recoder::Interleave(widths) => Some(widths[0]),
                    _ => None,
                }
            }
            _ => Some(self.choices.width),
        }
    }

    /// The job's own recoder, or else the one that was measured for a sum of such whole scalars.
    pub(crate) fn recoder<'a>(&'a self, job: &Job<'a>) -> Cow<'a, Recoder> {
        let bits = job
            .summands
            .iter()
            .map(|own| own.k.bits())
            .max()
            .unwrap_or(0);
        let width = match (job.route.recoder, job.per_sum) {
            (Some(named), _) => return Cow::Borrowed(named),
            _ if !self.is_as_measured(bits) => width_for_length(bits),
            (_, 1) => return Cow::Borrowed(&self.choices.one),
            (_, 2) => return Cow::Borrowed(&self.choices.two),
            _ => self.choices.width,
        };
        Cow::Owned(Recoder::Interleave([width][..].into()))
    }

    /// Where the table of a summand of `sum` is stored, its size, and the length of its scalars.
    pub(crate) fn stored<'a>(
        &self,
        generator: &'a GeneratorTables,
        holder: Holder,
        summand: &Summand<'a>,
        sum: &[Summand<'_>],
    ) -> Option<(&'a Slot, TableSize, u64)> {
        let (slot, size) = match (summand.table, &self.endomorphism) {
            (TableSource::Fresh, _) => return None,
            (TableSource::Key(tables), _) => (tables.slot(holder), TableSize::PREPARED_KEY),
            _ if !sum.iter().any(Summand::is_fresh) => {
                (&generator.alone, TableSize::GENERATOR_ALONE)
            }
            (_, Some(_)) => (&generator.beside_a_point, TableSize::BESIDE_HALVES),
            (_, None) => (&generator.beside_a_point, TableSize::BESIDE_A_POINT),
        };
        Some((slot, size, self.stored_bits()?))
    }

    /// The length of the scalars that stored tables take; `None` if n is unknown or tiny.
    fn stored_bits(&self) -> Option<u64> {
        let bits = self.parameters.order.as_ref()?.bits();
        (bits >= FEWEST_STORED_BITS).then_some(bits)
    }

    /// Whether scalars of this length are near enough to those on which `auto` was measured.
    fn is_as_measured(&self, bits: u64) -> bool {
        let size = self.parameters.p.bits();
        size >= 96 && (size * 9 / 16..=2 * size).contains(&bits)
    }
}
