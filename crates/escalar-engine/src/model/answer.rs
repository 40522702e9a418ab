//! From running sums to outcomes.

use alloc::vec::Vec;

use escalar_chain::Integer;
use escalar_chain::internal::{from_words, magnitude};
use escalar_curve::affine_batch::Sums;
use escalar_curve::jacobian::Affine;
use escalar_field::words::{add_assign, padded};
use escalar_field::{Field, Lanes, MAX_WORDS, Mask, invert_all};

use super::{Elem, Model, Sum, integers};
use crate::job::{Ask, Few, Outcome};
use crate::parameters::Parameters;
use crate::place::{Place, Xy};

/// Answers for each lane of `sums`, as far as `out` goes.
#[inline(never)]
pub(crate) fn answer<M: Model>(
    model: &M,
    parameters: &Parameters,
    ask: Ask<'_>,
    sums: &[Sum<M>],
    out: &mut [Outcome],
) {
    // Where few x are congruent to a value, trying each is cheaper than dividing.
    let order = parameters.order.as_ref();
    match (ask, order.filter(|n| parameters.p.bits() <= n.bits() + 3)) {
        (Ask::XModN(values), Some(n)) => compare_xs(model, [&parameters.p, n], values, sums, out),
        (Ask::IsIdentity, _) => {
            for (sum, out) in sums.iter().zip(out.chunks_mut(M::Field::LANES)) {
                let [x, _, z] = model.leave(sum);
                let infinite = model.field().zeros(&z);
                write_verdicts(infinite, failures(model.field(), &x, infinite), out);
            }
        }
        // One point needs none of the lists, which take a twentieth of a multiple of G.
        _ if const { M::Field::LANES == 1 } && sums.len() == 1 => {
            out[0] = Outcome::Point(
                only_point(model, &sums[0]).map_or(Place::Identity, |xy| parameters.place(xy)),
            );
        }
        _ => unload(model.field(), parameters, &to_affine(model, sums), out),
    }
}

fn only_point<M: Model>(model: &M, sum: &Sum<M>) -> Option<Xy> {
    let (f, [x, y, z]) = (model.field(), model.leave(sum));
    let [for_x, for_y] = (f.zeros(&z) == 0).then(|| model.powers(&f.invert_lanes(&z)))?;
    let mut xy = Xy::new(Integer::default(), Integer::default());
    for (value, element) in [
        (&mut xy.x, f.mul_cold(&x, &for_x)),
        (&mut xy.y, f.mul_cold(&y, &for_y)),
    ] {
        f.store(&element, |_, words| *value = from_words(words));
    }
    Some(xy)
}

fn compare_xs<M: Model>(
    model: &M,
    [p, n]: [&Integer; 2],
    values: &[&Integer],
    sums: &[Sum<M>],
    out: &mut [Outcome],
) {
    let f = model.field();
    let words = |value: &Integer| padded::<MAX_WORDS>(magnitude(value).words);
    let (p, n) = (words(p), words(n));
    let lanes = values
        .chunks(M::Field::LANES)
        .zip(out.chunks_mut(M::Field::LANES));
    for (sum, (values, out)) in sums.iter().zip(lanes) {
        let [x, _, z] = model.leave(sum);
        let (divisor, infinite) = (model.powers(&z)[0], f.zeros(&z));
        let (mut candidates, mut holds): (Few<_>, _) =
            (values.iter().map(|value| words(value)).collect(), 0);
        loop {
            let is_below_p = |x: &[u64; MAX_WORDS]| x.iter().rev().lt(p.iter().rev());
            let open =
                M::Field::lanes_where(|lane| candidates.get(lane).is_some_and(is_below_p)) & !holds;
            if open == 0 {
                break;
            }
            let tried = f.load(|lane| {
                if has(open, lane) {
                    &candidates[lane]
                } else {
                    &[]
                }
            });
            holds |= open & f.equal(&f.mul_cold(&tried, &divisor), &x);
            candidates.iter_mut().for_each(|x| _ = add_assign(x, &n));
        }
        write_verdicts(holds & !infinite, failures(f, &x, infinite), out);
    }
}

fn write_verdicts(holds: Mask, failed: Mask, out: &mut [Outcome]) {
    for (lane, outcome) in out.iter_mut().enumerate() {
        *outcome = if has(failed, lane) {
            Outcome::Redo
        } else {
            Outcome::Holds(has(holds, lane))
        };
    }
}

/// The lanes with X = Z = 0. With one lane there are none, since the evaluator repairs them.
fn failures<F: Lanes>(f: &F, x: &F::Elem, infinite: Mask) -> Mask {
    if F::LANES > 1 && infinite != 0 {
        infinite & f.zeros(x)
    } else {
        0
    }
}

/// The sums on the given curve, with one inversion for all.
#[inline(never)]
pub(crate) fn to_affine<M: Model>(model: &M, sums: &[Sum<M>]) -> Sums<Elem<M>> {
    let f = model.field();
    let (mut points, mut inverses) = (Vec::with_capacity(sums.len()), Few::new());
    let (mut identity, mut failed) = (Vec::new(), Vec::new());
    for sum in sums {
        let [x, y, z] = model.leave(sum);
        let infinite = f.zeros(&z);
        points.push(Affine { x, y });
        inverses.push(z);
        identity.push(infinite);
        failed.push(failures(f, &x, infinite));
    }
    if identity.iter().any(|&lanes| lanes != M::Field::ALL) {
        invert_all(f, &mut inverses);
        for (point, inverse) in points.iter_mut().zip(&inverses) {
            let [for_x, for_y] = model.powers(inverse);
            (point.x, point.y) = (f.mul_cold(&point.x, &for_x), f.mul_cold(&point.y, &for_y));
        }
    }
    Sums {
        points,
        identity,
        failed,
    }
}

/// Gives the points of affine sums.
#[inline(never)]
pub(crate) fn unload<F: Lanes>(
    f: &F,
    parameters: &Parameters,
    sums: &Sums<F::Elem>,
    out: &mut [Outcome],
) {
    for (i, out) in out.chunks_mut(F::LANES).enumerate() {
        let Affine { x, y } = &sums.points[i];
        write_points(
            parameters,
            [integers(f, x), integers(f, y)],
            sums.identity[i],
            out,
        );
    }
    mark_failures(&sums.failed, F::LANES, out);
}

fn write_points(
    parameters: &Parameters,
    [xs, ys]: [Few<Integer>; 2],
    identity: Mask,
    out: &mut [Outcome],
) {
    for (lane, (outcome, (x, y))) in out.iter_mut().zip(xs.into_iter().zip(ys)).enumerate() {
        *outcome = Outcome::Point(match has(identity, lane) {
            true => Place::Identity,
            false => parameters.place(Xy::new(x, y)),
        });
    }
}

/// Asks for the sums in the `failed` lanes of each element to be redone.
pub(crate) fn mark_failures(failed: &[Mask], lanes: usize, out: &mut [Outcome]) {
    for (&failed, out) in failed.iter().zip(out.chunks_mut(lanes)) {
        for lane in (0..out.len()).filter(|&lane| has(failed, lane)) {
            out[lane] = Outcome::Redo;
        }
    }
}

fn has(mask: Mask, lane: usize) -> bool {
    mask >> lane & 1 == 1
}
