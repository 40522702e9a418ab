//! What is compared: a method of ours, or someone's chains.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use escalar::{Curve, Multiplier};
use escalar_chain::internal::{Arity, Costs, Recoder, chains_from_json, contents, quoted, recoder};
use escalar_chain::{Integer, Method, StoredChain};
use rayon::prelude::*;

use super::Setup;
use crate::accounting::Tally;
use crate::sample::Sample;

/// The most names in one file, and the most characters kept of each.
const MOST_NAMES: usize = 64;
const LONGEST_NAME: usize = 200;

/// One row of a comparison.
#[derive(Clone, Debug)]
pub enum Entrant {
    /// One that takes costs, and has none in its spec, gets those of the comparison.
    Method(Method),
    /// A chain for each case of the sample, in its order.
    Chains {
        /// Anyone's text.
        name: String,
        /// The chains.
        chains: Vec<StoredChain>,
    },
}

impl Entrant {
    /// The caller's own recoder. It runs here, once per case, on the caller's thread.
    pub fn from_recoder(
        name: &str,
        sample: &Sample,
        mut recode: impl FnMut(&[Integer]) -> Result<StoredChain>,
    ) -> Result<Self> {
        let chain = |(number, case): (usize, &Vec<Integer>)| {
            recode(case).with_context(|| format!("{}, case {number}", quoted(name)))
        };
        let chains = (1..)
            .zip(sample.cases())
            .map(chain)
            .collect::<Result<_>>()?;
        Ok(Self::Chains {
            name: name.into(),
            chains,
        })
    }

    /// Reads chain files that follow one another, or a JSON list of them. Where several methods
    /// have the same scalars, each is an entrant. Where no two chains have, they are one
    /// entrant, whose name says that it is a mix. `fallback` names chains with no one method.
    pub fn from_json(text: &str, fallback: &str) -> Result<Vec<Self>> {
        let all = chains_from_json(text)?;
        ensure!(!all.is_empty(), "there are no chains");
        let entrant = |name: &str, chains| {
            let name = if name.trim().is_empty() {
                fallback
            } else {
                name
            };
            Self::Chains {
                name: name.chars().take(LONGEST_NAME).collect(),
                chains,
            }
        };
        let method = |chain| contents(chain).method.as_str();
        let mut seen = BTreeSet::new();
        let names: Vec<&str> = all
            .iter()
            .map(method)
            .filter(|name| seen.insert(*name))
            .collect();
        let scalars: BTreeSet<_> = all.iter().map(StoredChain::scalars).collect();
        if names.len() > 1 && scalars.len() == all.len() {
            let name = format!("{} methods mixed, in {fallback}", names.len());
            return Ok(vec![entrant(&name, all.clone())]);
        }
        ensure!(
            names.len() <= MOST_NAMES,
            "it has more than {MOST_NAMES} methods"
        );
        let own = |name| {
            all.iter()
                .filter(|chain| method(chain) == name)
                .cloned()
                .collect()
        };
        Ok(names
            .into_iter()
            .map(|name| entrant(name, own(name)))
            .collect())
    }

    /// How many scalars per case these entrants call for: two if any is made for sums.
    pub fn scalars_for(entrants: &[Self]) -> usize {
        let wanted = |entrant: &Self| match entrant {
            Self::Chains { chains, .. } => chains.first().map(|chain| chain.scalars().len()),
            Self::Method(method) => match (recoder(method)?, recoder(method)?.arity()) {
                (_, Arity::Exactly(count)) => Some(count),
                (Recoder::Interleave(_), _) => Some(2),
                _ => None,
            },
        };
        entrants.iter().filter_map(wanted).max().unwrap_or(1)
    }

    pub(super) fn name(&self, scalars: usize) -> String {
        match self {
            Self::Method(method) if recoder(method).is_none() => {
                format!("auto (counted as {})", Recoder::usual(scalars))
            }
            Self::Method(method) => method.to_string(),
            Self::Chains { name, .. } => name.clone(),
        }
    }

    /// The operations of the first `count` cases.
    pub(super) fn tallies(
        &self,
        setup: &Setup,
        cases: &[Vec<Integer>],
        count: usize,
    ) -> Result<Vec<Tally>> {
        let Setup {
            accounting, order, ..
        } = *setup;
        match self {
            Self::Method(method) if is_split(method) => {
                let g = setup.curve.as_ref().and_then(Curve::generator);
                let g = g.context("it needs a curve y^2 = x^3 + b with a generator")?;
                ensure!(
                    cases[0].len() == 1,
                    "it is compared on one scalar at a time"
                );
                let multiplier = Multiplier::new(g.curve())
                    .method(method.clone())
                    .order(order.unwrap_or_default());
                let multiplier =
                    (setup.coordinates.into_iter()).fold(multiplier, Multiplier::coordinates);
                let tally = |case: &Vec<Integer>| {
                    crate::threads::check()?;
                    Tally::of_split(&multiplier, &g, &case[0])
                };
                cases[..count].par_iter().map(tally).collect()
            }
            Self::Method(method) => {
                let recoder = bound(method, cases[0].len(), &setup.costs)?;
                accounting.tallies(&recoder, order, &cases[..count])
            }
            Self::Chains { chains, .. } => {
                let (own, wanted) = (chains.len(), cases.len());
                ensure!(
                    own == wanted,
                    "it has {own} chains, where the comparison has {wanted} cases"
                );
                let stray = chains
                    .iter()
                    .zip(cases)
                    .position(|(chain, case)| chain.scalars() != case);
                if let Some(i) = stray {
                    anyhow::bail!(
                        "its chain {} is for other scalars than that case of the comparison; every \
                         method needs the same scalars, in the same order",
                        i + 1
                    );
                }
                let tally = |chain: &StoredChain| {
                    accounting.tally(&Recoder::Stored(chain.clone()), order, chain.scalars())
                };
                let results: Vec<_> = chains[..count].par_iter().map(tally).collect();
                results.into_iter().collect()
            }
        }
    }
}

/// Whether it is `glv` or `eisenstein`, whose chains only a curve can write.
pub(super) fn is_split(method: &Method) -> bool {
    matches!(recoder(method), Some(Recoder::Split(_)))
}

/// The recoder of `method` under these costs.
pub(crate) fn bound(method: &Method, scalars: usize, costs: &Costs) -> Result<Recoder> {
    let recoder = recoder(method).cloned().unwrap_or(Recoder::usual(scalars));
    Ok(recoder.with_costs(|| *costs)?.unwrap_or(recoder))
}
