//! RMD15's composite operations in affine coordinates, counted and timed on the same code.

use std::collections::HashMap;
use std::hint::black_box;

use anyhow::{Context, Result, bail, ensure};
use escalar::{Backend, Curve, Integer, Point};
use escalar_chain::internal::magnitude;
use escalar_curve::form::{Affine, Equation, Form};
use escalar_curve::systems::{Constants, Formulas, Kind, Operation, Value};
use escalar_curve::{Handle, Number};
use escalar_field::{
    AnyWidth, Counting, Counts, FieldVisitor, OutOfLine, PrimeField, with_general_field,
};

use super::small_product::small_product;
use crate::sample::Draw;
use crate::timing::{Contender, race};

/// Inputs per race.
const POINTS: usize = 64;
/// Q is this multiple of P, so that one multiplication gives the answer to expect.
const Q_OVER_P: u32 = 1_000_003;

/// A way to compute a multiple of P, or a multiple of P plus Q.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Way {
    /// nP by plain doublings and additions.
    Classical(u32),
    /// nP + Q by n plain additions.
    ClassicalSum(u32),
    /// 2^d·P by Sakai and Sakurai's general formula.
    Direct(u32),
    /// 4P by the paper's Algorithm 1.
    Quadruple,
    /// 3P as 4P − P.
    FromQuadruple,
    /// 3P by Ciet and others.
    Ciet,
    /// nP + Q by the same.
    CietSum(u32),
    /// Every odd multiple up to nP, by Dahmen and others.
    Dahmen(u32),
}

impl Way {
    /// The result, as a multiple of P.
    fn multiple(self) -> u32 {
        match self {
            Self::Classical(n) | Self::Dahmen(n) => n,
            Self::ClassicalSum(n) | Self::CietSum(n) => n + Q_OVER_P,
            Self::Direct(d) => 1 << d,
            Self::Quadruple => 4,
            Self::FromQuadruple | Self::Ciet => 3,
        }
    }

    /// Each operation with the source of its formula, and whether it adds Q and not P.
    fn steps(self) -> Vec<(Operation, &'static str, bool)> {
        const CIET: &str = "Ciet, Joye, Lauter, Montgomery";
        let (double, add) = ((Operation::Multiple(2), "classical", false), |q| {
            (Operation::Mixed, "classical", q)
        });
        match self {
            Self::Classical(n) => {
                let bits = (0..n.ilog2()).rev();
                bits.flat_map(|bit| {
                    [double]
                        .into_iter()
                        .chain((n >> bit & 1 == 1).then(|| add(false)))
                })
                .collect()
            }
            Self::ClassicalSum(n) => (0..n).map(|i| add(i == 0)).collect(),
            Self::Direct(d) => vec![(Operation::Multiple(1 << d), "Sakai, Sakurai", false)],
            Self::Quadruple => vec![(Operation::Multiple(4), "RMD15, Algorithm 1", false)],
            Self::FromQuadruple => vec![(Operation::Multiple(3), "4P - P", false)],
            Self::Ciet => vec![(Operation::Multiple(3), CIET, false)],
            Self::CietSum(n) => vec![(Operation::Merged(n), CIET, true)],
            Self::Dahmen(n) => vec![(
                Operation::OddMultiples(n.div_ceil(2)),
                "Dahmen, Okeya, Schepers",
                false,
            )],
        }
    }

    /// The way as a function of P and Q. It gives `None` if a formula fails.
    fn on<'a, F: Handle>(
        self,
        formulas: &'a Formulas<'a, F>,
    ) -> Result<impl Fn(&[Value<F>; 2]) -> Option<Affine<F>> + 'a> {
        let find = |(operation, source, adds_q): (Operation, &str, bool)| {
            let found = formulas.able_to(operation).find(|(_, own)| *own == source);
            Ok((
                found
                    .with_context(|| format!("no {operation} by {source}"))?
                    .0,
                operation,
                adds_q,
            ))
        };
        let steps = self
            .steps()
            .into_iter()
            .map(find)
            .collect::<Result<Vec<_>>>()?;
        Ok(move |inputs: &[Value<F>; 2]| {
            let mut sum = inputs[0];
            for &(formula, operation, adds_q) in &steps {
                sum = match operation {
                    Operation::OddMultiples(k) => {
                        formulas.odd_multiples(formula, &sum, k)?.pop()?
                    }
                    _ => formulas.run(
                        formula,
                        operation,
                        [&sum, &inputs[usize::from(adds_q)]],
                        false,
                    ),
                };
            }
            formulas.leave(&sum)?
        })
    }

    /// Its field operations.
    pub fn count(self) -> Result<Counts> {
        let curve = Curve::named("P-256")?;
        let field = Counting::new(AnyWidth::new(magnitude(curve.prime()).words));
        let f = OutOfLine(&field);
        let constants = constants(f);
        let formulas = Formulas::affine(f, &constants);
        let g = curve.generator().context("no generator")?;
        let (way, inputs) = (
            self.on(&formulas)?,
            [1, Q_OVER_P].map(|n| formulas.enter(times(f, &g, n))),
        );
        field.take();
        way(&inputs).context("the formula failed")?;
        Ok(field.take())
    }
}

/// Those of the NIST curves, which have a = −3. No formula reads b.
fn constants<F: Handle>(f: F) -> Constants<F::Elem> {
    Kind::Affine.constants(&Equation::new(
        Form::Weierstrass,
        [-Number::new(f, &[3]); 2],
    ))
}

/// nP, by the library.
fn times<F: Handle>(f: F, point: &Point, n: u32) -> Affine<F> {
    let product = point.mul_vartime(&Integer::from(n));
    [product.x(), product.y(), product.x()]
        .map(|own| Number::new(f, own.map_or(&[][..], |own| magnitude(own).words)))
}

/// Something to time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Task {
    Way(Way),
    /// One M.
    Product,
    /// nX by additions.
    SmallSum(u32),
    /// nX by a product with one word.
    SmallProduct(u32),
    /// This many inverses, by Montgomery's trick.
    Inverses(u32),
}

/// The time of each task on a NIST curve's prime, in units of [`Task::Product`].
pub(super) fn measure(
    curve: &Curve,
    tasks: &[Task],
    rounds: usize,
    seed: u64,
) -> Result<HashMap<Task, f64>> {
    let g = curve.generator().context("no generator")?;
    let sample = Draw::new(128, POINTS, seed).sample()?;
    let points: Vec<Point> = sample
        .cases()
        .iter()
        .map(|k| g.mul_vartime(&k[0]))
        .collect();
    let backend = match curve.backend() {
        Backend::Portable => escalar_field::Backend::Portable,
        _ => escalar_field::Backend::Adx,
    };
    let tasks = [&[Task::Product], tasks].concat();
    let times = with_general_field(
        magnitude(curve.prime()).words,
        backend,
        Timer {
            points: &points,
            tasks: &tasks,
            rounds,
        },
    )?;
    Ok(tasks
        .into_iter()
        .zip(times.iter().map(|time| time / times[0]))
        .collect())
}

struct Timer<'a> {
    points: &'a [Point],
    tasks: &'a [Task],
    rounds: usize,
}

impl FieldVisitor for Timer<'_> {
    type Output = Result<Vec<f64>>;

    fn visit<F: PrimeField>(self, field: F) -> Self::Output {
        // Each field is another copy of every formula, so only those of the NIST primes get one.
        if const { matches!(size_of::<F::Elem>() / 8, 4 | 6 | 9) } {
            self.run(OutOfLine(&field))
        } else {
            bail!("no timings for a prime of this size")
        }
    }
}

impl Timer<'_> {
    fn run<F: Handle>(&self, f: F) -> Result<Vec<f64>> {
        let constants = constants(f);
        let formulas = Formulas::affine(f, &constants);
        let inputs = self
            .points
            .iter()
            .map(|p| [1, Q_OVER_P].map(|n| formulas.enter(times(f, p, n))));
        let inputs: Vec<_> = inputs.collect();
        let elements: Vec<F::Elem> = self
            .points
            .iter()
            .map(|p| times(f, p, 1)[0].value)
            .collect();
        let mut contenders = Vec::new();
        for &task in self.tasks {
            let name = format!("{task:?}");
            contenders.push(match task {
                Task::Way(way) => {
                    let (run, answers) = (
                        way.on(&formulas)?,
                        self.points.iter().map(|p| times(f, p, way.multiple())),
                    );
                    Contender::new(name, inputs.iter().zip(answers), move |(inputs, answer)| {
                        run(inputs).is_some_and(|sum| sum[..2] == answer[..2])
                    })
                }
                Task::Product => each_element(name, &elements, move |x| f.mul(x, black_box(x))),
                Task::SmallSum(n) => {
                    each_element(name, &elements, move |x| f.mul_small_constant(x, n))
                }
                Task::SmallProduct(n) => {
                    let product = move |x: &F::Elem| small_product(x.as_ref(), n, f.modulus());
                    let is_right = |x| product(x).starts_with(f.times(x, n).as_ref());
                    ensure!(elements.iter().all(is_right), "{name} is wrong");
                    each_element(name, &elements, product)
                }
                Task::Inverses(count) => {
                    Contender::new(name, elements.chunks_exact(count as usize), move |own| {
                        escalar_field::invert_all(&f, black_box(&mut own.to_vec()))
                    })
                }
            });
        }
        Ok(race(&mut contenders, self.rounds))
    }
}

fn each_element<'a, E, T>(
    name: String,
    elements: &'a [E],
    work: impl Fn(&E) -> T + 'a,
) -> Contender<'a> {
    let all = move |elements: &&[E]| {
        elements
            .iter()
            .for_each(|x| _ = black_box(work(black_box(x))));
        true
    };
    Contender::new(name, [elements], all).per(elements.len())
}
