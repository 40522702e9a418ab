//! Times `auto` under each candidate, one job at a time, for the rows of its table.

use anyhow::{Context, Result, ensure};
use escalar::ecdsa::{Signature, VerifyingKey};
use escalar::internal::{Choices, systems, with_choices};
use escalar::{Curve, Multiplier, Point};
use escalar_chain::Method;
use escalar_chain::internal::{Recoder, Split, from_bigint, method_of, recoder, to_bigint};
use num_bigint::BigInt;

use crate::compare::time::{Job, whole};
use crate::timing::{Contender, fastest, race};

/// The first line of the table.
pub const HEADING: &str = "curve,coords,one,halves,two,width";

/// The candidates for one scalar. No spec has a comma, since the table has no quoting.
pub const SINGLE: [&str; 18] = [
    "wnaf:w=5",
    "binary",
    "naf",
    "wnaf:w=4",
    "wnaf:w=6",
    "hbtns",
    "hbtf:w=6",
    "hbtf:w=12",
    "hbtf:w=18",
    "hbtf:w=24",
    "hbtf:w=36",
    "hbtf:w=48",
    "hbtf:w=72",
    "hbtf:w=108",
    "lookahead",
    "lookahead:table-size=3",
    "lookahead:table-size=5",
    "lookahead:table-size=7",
];
/// The candidates for two.
pub const JOINT: [&str; 6] = [
    "interleave:w=5",
    "interleave:w=4",
    "interleave:w=6",
    "jsf",
    "hbtjf",
    "rhbtjf",
];
/// The candidates for a scalar that the endomorphism splits.
const SPLITS: [Split; 4] = [
    Split::Eisenstein,
    Split::Glv(5),
    Split::Glv(4),
    Split::Glv(6),
];
const WIDTHS: [u32; 4] = [5, 4, 6, 7];

/// Inputs per race.
const JOBS: usize = 256;

/// The recoder of a candidate.
pub fn parse(spec: &str) -> Recoder {
    let method: Option<Method> = spec.parse().ok();
    (method.and_then(|method| recoder(&method).cloned())).expect("each candidate is a named method")
}

fn usual() -> Choices {
    Choices {
        one: parse(SINGLE[0]),
        halves: SPLITS[0],
        two: parse(JOINT[0]),
        width: WIDTHS[0],
    }
}

/// The same jobs on another copy of their curve.
fn moved(jobs: &[Job], curve: &Curve) -> Result<Vec<Job>> {
    let point = |point: &Point| Ok(curve.parse_point(&point.to_string())?);
    let job = |job: &Job| {
        Ok(Job {
            scalars: job.scalars.clone(),
            points: job.points.iter().map(point).collect::<Result<_>>()?,
            sum: point(&job.sum)?,
        })
    };
    jobs.iter().map(job).collect()
}

/// A valid signature under `key`, made without a private key: for R = \[u\]G + \[v\]Q, the values
/// r = x(R) and s = r/v sign the digest u·s.
fn signature(job: &Job, key: &Point) -> Option<(Vec<u8>, Signature)> {
    let curve = key.curve();
    let (g, order, [u, v]) = (
        curve.generator()?,
        curve.order()?,
        job.scalars.first_chunk()?,
    );
    let n = to_bigint(order);
    let commitment = Multiplier::new(curve)
        .sum_vartime(&[(u, &g), (v, key)])
        .ok()?;
    let r = to_bigint(commitment.x()?) % &n;
    let s = &r * to_bigint(v).modinv(&n)? % &n;
    // Only the leftmost bits of a digest count.
    let len = n.bits().div_ceil(8);
    let digest: BigInt = (to_bigint(u) * &s % &n) << (8 * len - n.bits());
    let digest = from_bigint(&digest).to_be_bytes(len as usize);
    Some((digest, Signature::new(from_bigint(&r), from_bigint(&s))))
}

struct Tuner<'a> {
    curve: &'a Curve,
    rounds: usize,
    products: Vec<Job>,
    sums: Vec<Job>,
}

impl Tuner<'_> {
    /// The fastest candidate. The first wins unless another is faster by more than the noise.
    fn best<T: Copy>(&self, candidates: &[T], contender: impl FnMut(T) -> Contender<'static>) -> T {
        let mut contenders: Vec<_> = candidates.iter().copied().map(contender).collect();
        let mut times = race(&mut contenders, self.rounds);
        times[0] *= 0.995;
        candidates[fastest(&times)]
    }

    fn width(&self) -> Result<u32> {
        let signed = self
            .sums
            .iter()
            .filter_map(|job| Some((&job.points[0], signature(job, &job.points[0])?)));
        let signed: Vec<_> = signed.collect();
        let mut contenders = Vec::new();
        for width in WIDTHS {
            let curve = with_choices(self.curve, Choices { width, ..usual() });
            let case = |(key, signed): &(&Point, (Vec<u8>, Signature))| {
                Ok((
                    VerifyingKey::from_sec1(&curve, &key.to_sec1(false))?,
                    signed.clone(),
                ))
            };
            let cases = signed.iter().map(case).collect::<Result<Vec<_>>>()?;
            contenders.push(Contender::new(
                "verify",
                cases,
                |(key, (digest, signature))| key.verify_digest(digest, signature).is_ok(),
            ));
        }
        Ok(self.best(&WIDTHS, |_| contenders.remove(0)))
    }

    /// The row for the tuned Jacobian engine, which other forms reach through their twin.
    fn tuned_row(&self) -> Result<(String, Contender<'static>)> {
        let curve = self.curve;
        // Without its generator, the curve's scalars are not reduced.
        let coefficients = curve
            .coefficients()
            .map(|(name, value)| format!(":{name}={value}"));
        let bare = format!(
            "{}:p={}{}",
            curve.form(),
            curve.prime(),
            coefficients.collect::<String>()
        );
        let bare = bare.parse::<Curve>()?.with_backend(curve.backend())?;
        let (products, sums) = (moved(&self.products, &bare)?, moved(&self.sums, &bare)?);
        let auto = |curve: &Curve, choices| Multiplier::new(&with_choices(curve, choices));
        let with_one = |spec| {
            whole(
                spec,
                auto(
                    &bare,
                    Choices {
                        one: parse(spec),
                        ..usual()
                    },
                ),
                &products,
            )
        };

        let one = self.best(&SINGLE, with_one);
        let two = self.best(&JOINT, |spec| {
            whole(
                spec,
                auto(
                    &bare,
                    Choices {
                        two: parse(spec),
                        ..usual()
                    },
                ),
                &sums,
            )
        });
        let (mut halves, mut width) = (SPLITS[0], WIDTHS[0]);
        if curve.form() == "weierstrass" {
            let splits = curve
                .coefficients()
                .any(|(name, value)| name == "a" && value.is_zero());
            if splits {
                let with_halves = |halves| auto(curve, Choices { halves, ..usual() });
                halves = self.best(&SPLITS, |own| {
                    whole("halves", with_halves(own), &self.products)
                });
            }
            width = self.width()?;
        }
        Ok((format!("{one},{halves},{two},{width}"), with_one(one)))
    }

    fn system_row(&self, system: &str) -> Result<(String, Contender<'static>)> {
        let multiplier = Multiplier::new(self.curve).coordinates(system.parse()?);
        let by = |spec, jobs| {
            whole(
                spec,
                multiplier.clone().method(method_of(parse(spec))),
                jobs,
            )
        };
        let one = self.best(&SINGLE, |spec| by(spec, &self.products));
        let two = self.best(&JOINT, |spec| by(spec, &self.sums));
        Ok((
            format!("{one},{},{two},{}", SPLITS[0], WIDTHS[0]),
            by(one, &self.products),
        ))
    }
}

/// A named curve's rows, the fastest system first. Of the Weierstrass curves, only those for
/// benchmarks get rows for the other systems.
pub fn rows(curve: &Curve, rounds: usize) -> Result<Vec<String>> {
    let name = curve
        .name()
        .context("the table behind auto has only named curves")?;
    let (products, sums) = (
        Job::random(curve, 1, JOBS, 1)?,
        Job::random(curve, 2, JOBS, 1)?,
    );
    let tuner = Tuner {
        curve,
        rounds: rounds.max(1),
        products,
        sums,
    };
    let is_weierstrass = curve.form() == "weierstrass";
    let tuned = if is_weierstrass {
        "std-jacobian"
    } else {
        "twin"
    };
    let others = systems(curve)
        .filter(|system| *system != tuned && (!is_weierstrass || curve.is_for_benchmarks_only()));
    let (mut rows, mut contenders) = (Vec::new(), Vec::new());
    for system in [tuned].into_iter().chain(others) {
        let (row, contender) = if system == tuned {
            tuner.tuned_row()
        } else {
            tuner.system_row(system)
        }?;
        rows.push(format!("{name},{system},{row}"));
        contenders.push(contender);
    }
    if !is_weierstrass {
        rows.swap(0, fastest(&race(&mut contenders, tuner.rounds)));
    }
    Ok(rows)
}

/// The table `before`, which may be empty, with `rows` in place of those of their curves. Curves
/// stand in the order of the catalog.
pub fn merged(before: &str, rows: &[String]) -> Result<String> {
    let mut lines = before.lines().filter(|line| !line.is_empty());
    ensure!(
        lines.next().is_none_or(|first| first == HEADING),
        "its first line is not {HEADING}"
    );
    fn curve_of(row: &str) -> Option<&str> {
        row.split(',').next()
    }
    let kept = lines.filter(|line| rows.iter().all(|row| curve_of(row) != curve_of(line)));
    let mut all: Vec<&str> = kept.chain(rows.iter().map(String::as_str)).collect();
    let catalog: Vec<Curve> = Curve::catalog().collect();
    all.sort_by_cached_key(|row| {
        catalog
            .iter()
            .position(|curve| curve.name() == curve_of(row))
    });
    Ok([HEADING]
        .into_iter()
        .chain(all)
        .map(|line| format!("{line}\n"))
        .collect())
}
