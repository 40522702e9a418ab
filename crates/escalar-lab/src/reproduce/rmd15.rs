//! RMD15: composite operations in affine coordinates, by count and by time.

use std::cmp::Ordering;
use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use escalar::Method;
use escalar_field::Counts;

use super::affine::{Task, Way, measure};
use super::{Ours, Published, Run, saving, verdicts};
use crate::interval::Interval;
use crate::plot::{self, Series};
use crate::sample::{Draw, Estimate};

/// The paper's I/M. It takes S = M, except in Table 1.
const INVERSION: f64 = 22.0;
const ODD: [u32; 6] = [3, 5, 7, 15, 21, 31];
const INVERSES: [u32; 5] = [1, 2, 4, 8, 16];
/// The n of the paper's nX.
const SMALL: [u32; 6] = [2, 3, 4, 5, 6, 8];
/// The primes. P-192 and P-224 would run on the same four-word code as P-256.
const SIZES: [u64; 3] = [256, 384, 521];

/// The paper counts a multiplication by a as M.
fn without_inversions(Counts { m, s, d, .. }: Counts, square: f64) -> f64 {
    (m + d) as f64 + square * s as f64
}

fn cost(way: Way) -> Result<f64> {
    way.count()
        .map(|counts| without_inversions(counts, 1.0) + INVERSION * counts.i as f64)
}

/// I + (10d − 11)M + 4dS, as the paper quotes it for the odd multiples up to 2d − 1.
fn quoted_dahmen(n: u32) -> f64 {
    INVERSION + f64::from(14 * n.div_ceil(2) - 11)
}

/// One repeat's times on one prime, in units of that field's own M.
type Repeat = HashMap<Task, f64>;

/// By repeat, and then by prime.
struct Times(Vec<Vec<Repeat>>);

impl Times {
    fn new(run: &Run<'_>) -> Result<Self> {
        let mut ways = vec![Way::Quadruple, Way::FromQuadruple, Way::Ciet];
        ways.extend((1..=8).flat_map(|d| [Way::Direct(d), Way::Classical(1 << d)]));
        ways.extend(
            ODD.into_iter()
                .flat_map(|n| [Way::Dahmen(n), Way::Classical(n)]),
        );
        ways.extend(
            [2, 3]
                .into_iter()
                .flat_map(|n| [Way::CietSum(n), Way::ClassicalSum(n)]),
        );
        let tasks = ways
            .into_iter()
            .map(Task::Way)
            .chain(SMALL.map(Task::SmallSum))
            .chain(SMALL.map(Task::SmallProduct));
        let tasks: Vec<Task> = tasks.chain(INVERSES.map(Task::Inverses)).collect();
        let time = |bits: u64, seed| {
            let curve = run.curve(&format!("P-{bits}"))?;
            measure(&curve, &tasks, run.settings.rounds(), seed)
        };
        let all = |seed| SIZES.into_iter().map(|bits| time(bits, seed)).collect();
        run.repeat(0.0..1.0, all).map(Self)
    }

    /// A value on each prime.
    fn each(&self, value: impl Fn(&Repeat) -> f64) -> [Interval; SIZES.len()] {
        std::array::from_fn(|prime| Interval::of(self.0.iter().map(|primes| value(&primes[prime]))))
    }

    /// Its mean over the primes.
    fn mean(&self, value: impl Fn(&Repeat) -> f64) -> Interval {
        Interval::of(
            self.0
                .iter()
                .map(|primes| primes.iter().map(&value).sum::<f64>() / SIZES.len() as f64),
        )
    }

    /// For each prime, its name and the value at each of `places`.
    fn by_prime<T: Copy>(
        &self,
        places: &[T],
        value: impl Fn(&Repeat, T) -> f64,
    ) -> [(String, Vec<Interval>); SIZES.len()] {
        let all: Vec<_> = places
            .iter()
            .map(|&place| self.each(|times| value(times, place)))
            .collect();
        std::array::from_fn(|prime| {
            (
                format!("time, {} bits", SIZES[prime]),
                all.iter().map(|each| each[prime]).collect(),
            )
        })
    }

    /// A line for each prime.
    fn lines(&self, xs: &[u32], value: impl Fn(&Repeat, u32) -> f64) -> [Series; SIZES.len()] {
        let line = |(name, ys): (String, Vec<Interval>)| {
            Series::measured(name, xs.iter().map(|&x| f64::from(x)).zip(ys))
        };
        self.by_prime(xs, value).map(line)
    }

    /// A row per way: its count, and its time on each prime.
    fn beside_counts(&self, ways: &[(&str, Way)]) -> Result<String> {
        let mut series = vec![Series::of_rows(
            "count, I = 22M",
            ways.iter()
                .map(|(_, way)| cost(*way))
                .collect::<Result<Vec<_>>>()?,
        )];
        let timed = self.by_prime(ways, |times, (_, way)| times[&Task::Way(way)]);
        series.extend(timed.map(|(name, values)| Series::measured_rows(name, values)));
        let names: Vec<String> = ways.iter().map(|(name, _)| (*name).into()).collect();
        plot::dots("cost or time, in M", &names, &series)
    }
}

fn direct_saving(times: &Repeat, d: u32) -> f64 {
    saving(
        times[&Task::Way(Way::Direct(d))],
        times[&Task::Way(Way::Classical(1 << d))],
    )
}

/// How often a 4-NAF doubles `length` times at once, where longer runs go in fours and a rest.
fn runs(draw: Draw, length: u32) -> Result<Estimate> {
    let method: Method = "wnaf:w=4".parse()?;
    let count = |case: &Vec<_>| {
        let chain = method.recode(case)?;
        let exponents: Vec<u32> = chain
            .terms()
            .map(|term| term.exponents()[0])
            .chain([0])
            .collect();
        let gaps = exponents.windows(2).map(|pair| pair[0] - pair[1]);
        Ok(f64::from(
            gaps.map(|gap| {
                if length == 4 {
                    gap / 4
                } else {
                    u32::from(gap % 4 == length)
                }
            })
            .sum::<u32>(),
        ))
    };
    let counts = draw
        .sample()?
        .cases()
        .iter()
        .map(count)
        .collect::<Result<Vec<_>>>()?;
    Ok(Estimate::of(counts.into_iter()))
}

fn table_3(run: &Run<'_>, cell: &Published) -> Result<Ours> {
    let (kind, multiple) = cell.quantity.split_once("runs_").context("no multiple")?;
    let printed = || Published::of("RMD15").filter(|other| other.quantity.starts_with("runs_"));
    let own = || printed().filter(|other| other.quantity == format!("runs_{multiple}"));
    let sum = own().map(Published::number).sum::<Result<f64>>()?;
    Ok(match kind {
        "mean_" => (sum / own().count() as f64).into(),
        "percent_" => Ours::rounded(
            100.0 * sum / printed().map(Published::number).sum::<Result<f64>>()?,
            1,
        ),
        _ => {
            let length = multiple.trim_end_matches('P').parse::<u32>()?.ilog2();
            runs(
                Draw {
                    top_bit: true,
                    ..run.for_cell(cell.length()?)
                },
                length,
            )?
            .into()
        }
    })
}

fn cell(run: &Run<'_>, times: &Times, cell: &Published) -> Result<Ours> {
    let (composite, classical) = match (cell.table, cell.method) {
        ("Table 3", _) => return table_3(run, cell),
        ("Table 6", "binary") => return Ok(cost(Way::Classical(cell.get("k")?))?.into()),
        ("Table 6", method) => {
            let small_multiples = if method.ends_with("plus_2") { 2.0 } else { 0.0 };
            return Ok((quoted_dahmen(cell.get("k")?) + small_multiples).into());
        }
        ("Table 7", _) => {
            let n = cell.text("op").trim_end_matches("P+Q").parse()?;
            (Way::CietSum(n), Way::ClassicalSum(n))
        }
        _ => (
            Way::Direct(cell.get("d")?),
            Way::Classical(1 << cell.get::<u32>("d")?),
        ),
    };
    let counts = if cell.method == "classical" {
        classical
    } else {
        composite
    }
    .count()?;
    Ok(match cell.quantity {
        "count_M" => ((counts.m + counts.d) as f64).into(),
        "count_S" => (counts.s as f64).into(),
        "count_I" => (counts.i as f64).into(),
        "cost_M" => cost(composite)?.into(),
        "classical_cost_M" => cost(classical)?.into(),
        "saving_percent" => Ours::rounded(saving(cost(composite)?, cost(classical)?), 1),
        "time_saving_percent" => {
            let d = cell.get("d")?;
            Ours::timed(times.mean(|times| direct_saving(times, d)), 1)
        }
        "break_even_I" => {
            let (plain, square) = (classical.count()?, cell.get("S")?);
            let extra = without_inversions(counts, square) - without_inversions(plain, square);
            Ours::rounded(extra / (plain.i - counts.i) as f64, 1)
        }
        other => bail!("no rule for {other}"),
    })
}

fn doubling_figures(run: &mut Run<'_>, times: &Times) -> Result<()> {
    let counted = (1..=8).map(|d| {
        Ok((
            f64::from(d),
            saving(cost(Way::Direct(d))?, cost(Way::Classical(1 << d))?),
        ))
    });
    let printed = Published::of("RMD15").filter(|cell| cell.quantity == "time_saving_percent");
    let mut series = vec![Series::new(
        "count, I = 22M",
        counted.collect::<Result<Vec<_>>>()?,
    )];
    series.extend(times.lines(&Vec::from_iter(1..=8), direct_saving));
    let printed = printed
        .map(|cell| Ok((cell.get("d")?, cell.number()?)))
        .collect::<Result<Vec<_>>>()?;
    series.push(Series::new("time, published", printed));
    run.figure(
        "figure-1",
        "Figure 1 and Table 5. What Sakai and Sakurai's 2^d·P, with one inversion, saves over d \
         plain doublings.",
        plot::lines(["d, the number of doublings", "saving in %"], &series)?,
    );
    let ways = [
        ("two doublings", Way::Classical(4)),
        ("general 2^d·P", Way::Direct(2)),
        ("Algorithm 1", Way::Quadruple),
    ];
    run.figure(
        "figure-2",
        "Figure 2. Three ways to 4P. Algorithm 1 runs with its sign corrected. The paper finds it \
         the quickest.",
        times.beside_counts(&ways)?,
    );
    Ok(())
}

fn odd_figures(run: &mut Run<'_>, times: &Times) -> Result<()> {
    let counted = |way: fn(u32) -> Way| {
        ODD.iter()
            .map(|&n| Ok((f64::from(n), cost(way(n))?)))
            .collect::<Result<Vec<_>>>()
    };
    let series = [
        Series::new("classical, kP alone", counted(Way::Classical)?),
        Series::new("Dahmen, our count", counted(Way::Dahmen)?),
        Series::new(
            "Dahmen, as quoted",
            ODD.map(|n| (f64::from(n), quoted_dahmen(n))),
        )
        .reference(),
    ];
    run.figure(
        "figure-3",
        "Figure 3. Odd multiples by count. The two are unlike: Dahmen's method also yields every \
         smaller odd multiple.",
        plot::lines(["k, the odd multiple", "cost in M, I = 22M"], &series)?,
    );
    let ratios = ODD.iter().map(|&n| {
        Ok((
            f64::from(n),
            cost(Way::Dahmen(n))? / cost(Way::Classical(n))?,
        ))
    });
    let mut series = vec![Series::new(
        "count, I = 22M",
        ratios.collect::<Result<Vec<_>>>()?,
    )];
    series.extend(times.lines(&ODD, dahmen_ratio));
    let savings = ODD.map(|n| times.each(|times| saving(dahmen_ratio(times, n), 1.0)));
    run.figure(
        "figure-4",
        format!(
            "Figure 4. The same by time. Below 1, Dahmen's whole table is quicker than the one \
             classical point. {}",
            beside_the_papers_figure_4(savings[..3].as_flattened())
        ),
        plot::lines(["k, the odd multiple", "Dahmen / classical"], &series)?,
    );
    Ok(())
}

fn dahmen_ratio(times: &Repeat, n: u32) -> f64 {
    times[&Task::Way(Way::Dahmen(n))] / times[&Task::Way(Way::Classical(n))]
}

/// `savings` are those of Dahmen's method for 3P, 5P and 7P, on each prime.
fn beside_the_papers_figure_4(savings: &[Interval]) -> String {
    let count = |verdict| {
        savings
            .iter()
            .filter(|own| own.verdict() == verdict)
            .count()
    };
    let conclusion = match (count(Ordering::Greater), count(Ordering::Less)) {
        (0, losses) if losses == savings.len() => "That agrees with the paper.",
        (0, _) => "That does not settle it.",
        _ => "That contradicts the paper, which timed other field arithmetic, MIRACL's.",
    };
    format!(
        "The paper finds Dahmen's method slower even for 3P, 5P and 7P, where its count is lower. \
         Of our {} timings of those, it is {}. {conclusion}",
        savings.len(),
        verdicts(savings.iter().copied())
    )
}

fn field_figures(run: &mut Run<'_>, times: &Times) -> Result<()> {
    let sizes = SIZES.map(|bits| format!("{bits} bits"));
    let small = |times: &Repeat, task: fn(u32) -> Task| {
        SMALL.map(|n| times[&task(n)]).iter().sum::<f64>() / SMALL.len() as f64
    };
    let by = |name, task| Series::measured_rows(name, times.each(|times| small(times, task)));
    run.figure(
        "figure-5",
        format!(
            "Figure 5. The product of an element by a small integer, over the product of two \
             elements. Both are reduced mod p. Our mean over the primes is {:.2}; the paper's, \
             over its five, is 0.31. escalar's formulas never use this product, so it is written \
             for this figure, in plain Rust.",
            times.mean(|times| small(times, Task::SmallProduct))
        ),
        plot::dots(
            "time of nX by a product, in M",
            &sizes,
            &[by("nX", Task::SmallProduct)],
        )?,
    );
    let savings = times.each(|times| {
        saving(
            small(times, Task::SmallSum),
            small(times, Task::SmallProduct),
        )
    });
    run.figure(
        "figure-6",
        format!(
            "Figure 6. nX by that product and by additions, as a mean over n = 2, 3, 4, 5, 6 and 8. \
             The paper finds little difference. Of our {} timings, adding is {}.",
            SIZES.len(),
            verdicts(savings)
        ),
        plot::dots(
            "time of nX, in M",
            &sizes,
            &[by("by a product", Task::SmallProduct), by("by additions", Task::SmallSum)],
        )?,
    );
    let mut series = vec![Series::new(
        "by formula, I = 22M",
        INVERSES.map(|n| (f64::from(n), INVERSION + 3.0 * f64::from(n - 1))),
    )];
    series.extend(times.lines(&INVERSES, |times, n| times[&Task::Inverses(n)]));
    run.figure(
        "figure-7",
        "Figure 7. Several inverses at once, by Montgomery's trick: one inversion, and 3M for \
         each further one.",
        plot::lines(["inverses", "cost or time of all, in M"], &series)?,
    );
    Ok(())
}

fn tripling_figures(run: &mut Run<'_>, times: &Times) -> Result<()> {
    let ways = [
        ("2P + P", Way::Classical(3)),
        ("4P − P", Way::FromQuadruple),
        ("Dahmen", Way::Dahmen(3)),
        ("Ciet", Way::Ciet),
    ];
    let costs = ways
        .iter()
        .map(|(_, way)| cost(*way))
        .collect::<Result<Vec<_>>>()?;
    let figure = plot::dots(
        "cost in M, I = 22M",
        &ways.map(|(name, _)| name.into()),
        &[Series::of_rows("count", costs)],
    )?;
    run.figure("figure-8", "Figure 8. Four ways to 3P, by count.", figure);
    run.figure(
        "figure-9",
        "Figure 9. The same by time. The paper finds Ciet's the quickest, and 4P − P the slowest.",
        times.beside_counts(&ways)?,
    );
    let ways = [
        ("2P + Q, classical", Way::ClassicalSum(2)),
        ("2P + Q, Ciet", Way::CietSum(2)),
        ("3P + Q, classical", Way::ClassicalSum(3)),
        ("3P + Q, Ciet", Way::CietSum(3)),
    ];
    run.figure(
        "figure-10",
        "Figure 10. Ciet's merged operations beside plain additions. The paper finds Ciet's \
         quicker.",
        times.beside_counts(&ways)?,
    );
    Ok(())
}

pub(super) fn run(run: &mut Run<'_>) -> Result<()> {
    let times = Times::new(run)?;
    run.cells(1.0, |run, published| cell(run, &times, published).map(Some))?;
    run.text(
        "In affine coordinates every operation inverts, so formulas that merge several \
         operations trade inversions for products. The paper asks whether the counts predict \
         real time. Here both come from the same code, on the NIST primes, and a time is given \
         in that field's own multiplications. The 192-bit and 224-bit primes are left out, since \
         they would run on the 256-bit code.",
    );
    doubling_figures(run, &times)?;
    odd_figures(run, &times)?;
    field_figures(run, &times)?;
    tripling_figures(run, &times)?;
    let [short, .., long] = times.each(|times| times[&Task::Inverses(1)]);
    run.section.finding = format!(
        "An inversion here takes ({short:.0})M at 256 bits and ({long:.0})M at 521, where the paper \
         has 22M. Computing 16P at once saves {:.0}% by its count, and {:.0}% of the time.",
        saving(cost(Way::Direct(4))?, cost(Way::Classical(16))?),
        times.mean(|times| direct_saving(times, 4))
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figure_4_says_when_it_contradicts_the_paper() {
        let text = |means: [f64; 2]| {
            beside_the_papers_figure_4(&means.map(|mean| Interval { mean, margin: 2.0 }))
        };
        assert!(text([30.0, -9.0]).contains("contradicts the paper"));
        assert!(text([-30.0, -9.0]).contains("agrees with the paper"));
        assert!(text([2.0, -9.0]).contains("faster in 0, slower in 1 and too close to call in 1"));
        assert!(text([2.0, -9.0]).contains("does not settle"));
    }
}
