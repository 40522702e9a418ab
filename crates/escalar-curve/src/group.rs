//! Sums of multiples by a named method, in any coordinate system and either order.

use escalar_chain::internal::{Arity, Magnitude, Recoder, Table};
use escalar_chain::{Chain, Order};
use smallvec::SmallVec;

use crate::right_to_left::right_to_left;
use crate::{Evaluation, PointOps, evaluate};

/// A coordinate system that can also add running sums, and build its tables.
pub trait Group: PointOps<Point: Clone> {
    /// A point as it is given.
    type Input: Copy;

    /// The input as a running sum, extended.
    fn start(&self, input: &Self::Input) -> Self::Point;

    /// −p.
    fn opposite(&self, p: &Self::Point) -> Self::Point;

    /// p += q, all three extended. Returns what [`PointOps::accumulate`] does.
    fn add_point(&self, p: &mut Self::Point, q: &Self::Point) -> bool;

    /// Builds each plan's table from the next one or two `inputs`, and runs `chain` on them from left
    /// to right. `None` if a table fails, as it can for points of small order or related inputs.
    fn run(
        &self,
        chain: &Chain,
        plans: &[Table],
        inputs: &[Self::Input],
        extend: bool,
    ) -> Option<Evaluation<Self::Point>>;
}

/// \[n\]p for an extended p and n ≥ 1, by the non-adjacent form. Returns it with its repairs.
pub(crate) fn multiple<C: Group>(curve: &C, p: &C::Point, n: u32) -> Evaluation<C::Point> {
    let (mut rest, mut count, mut last) = (n, 0, None);
    if n % 2 == 1 && n > 1 {
        // 3 is 2 + 1, not 4 − 1.
        let is_above = n % 4 == 1 || n == 3;
        rest = if is_above { n - 1 } else { n + 1 };
        last = Some(if is_above {
            p.clone()
        } else {
            curve.opposite(p)
        });
    }
    while rest % 2 == 0 {
        (rest, count) = (rest / 2, count + 1);
    }
    if count == 0 {
        let (point, repairs) = (p.clone(), 0);
        return Evaluation { point, repairs };
    }
    let mut product = multiple(curve, p, rest);
    curve.scale(&mut product.point, 2, count, true);
    if let Some(last) = last {
        product.repairs += u32::from(curve.add_point(&mut product.point, &last));
    }
    product
}

/// Σ \[k\]P by `recoder`, whose `check` the scalars have passed. A recoder for one scalar computes
/// each multiple apart. `None` if a table cannot be built.
pub fn sum<C: Group>(
    curve: &C,
    recoder: &Recoder,
    order: Order,
    terms: &[(Magnitude<'_>, C::Input)],
) -> Option<Evaluation<C::Point>> {
    let is_apart = recoder.arity() == Arity::Exactly(1);
    let each = if is_apart { 1 } else { terms.len().max(1) };
    let mut total: Option<Evaluation<C::Point>> = None;
    for part in terms.chunks(each) {
        let (scalars, inputs): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) = part.iter().copied().unzip();
        let next = if order == Order::RightToLeft {
            right_to_left(curve, recoder, &scalars, &inputs)
        } else {
            let mut chain = Chain::default();
            let plans = recoder.prepare(&scalars, &mut chain);
            curve.run(&chain, &plans, &inputs, terms.len() > each)?
        };
        match &mut total {
            Some(Evaluation { point, repairs }) => {
                *repairs += next.repairs + u32::from(curve.add_point(point, &next.point));
            }
            None => total = Some(next),
        }
    }
    Some(total.unwrap_or_else(|| evaluate(curve, &Chain::default(), &[])))
}
