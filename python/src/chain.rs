//! `Chain`, and the two ways to make one.

use std::time::Duration;

use escalar::chain::{Search, StoredChain};
use escalar::internal::decode_text;
use escalar::{Coordinates, Integer, Method};
use escalar_chain::internal::{
    self, Costs, Goal, Recoder, Stage, contents, method_of, recoder, set_seed, store,
};
use escalar_cli::shared::Summary;
use escalar_lab::emit::{Identifier, Language, emit};
use escalar_lab::staircase::staircase;
use num_bigint::BigInt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde_json::Value;

use crate::convert::{Count, Int, Named, OrRaise, bytes, error, int, ints};
use crate::curve::AnyCurve;
use crate::lab::given_setup;
use crate::work::{long, sized};

/// Whether recoding or multiplying may take more than a few milliseconds.
pub fn is_slow<'a>(method: &Method, scalars: impl IntoIterator<Item = &'a Integer>) -> bool {
    let bits: u64 = scalars.into_iter().map(Integer::bits).sum();
    bits > 1 << 13 || matches!(recoder(method), Some(Recoder::Optimal(_)))
}

/// One or more public scalars as a chain of multiplications and additions.
///
/// It comes from recode or search, or from the text or bytes of a chain file, which is checked.
/// It prints as a sum, and draws itself in a notebook.
#[pyclass(module = "escalar", frozen)]
pub struct Chain {
    pub stored: StoredChain,
    /// The file and the text as the search gave them, if this came through a pickle: reading a
    /// chain drops what it claims.
    pickled: Option<(String, String)>,
}

impl From<StoredChain> for Chain {
    fn from(stored: StoredChain) -> Self {
        let pickled = None;
        Self { stored, pickled }
    }
}

impl Chain {
    fn only(&self) -> PyResult<&Stage> {
        match &contents(&self.stored).stages[..] {
            [only] => Ok(only),
            _ => Err(error(
                "a product has several chains; to_json() has them all",
            )),
        }
    }

    fn file(&self) -> PyResult<Value> {
        serde_json::from_str(&self.to_json()).or_raise()
    }
}

#[pymethods]
impl Chain {
    #[new]
    fn new(json: &Bound<'_, PyAny>) -> PyResult<Self> {
        let read = |file: &[u8]| {
            decode_text(file)
                .parse::<StoredChain>()
                .map(Self::from)
                .or_raise()
        };
        match json.extract::<&str>() {
            Ok(text) => read(text.as_bytes()),
            Err(_) => read(&bytes("json", json)?),
        }
    }

    /// The scalars that it makes.
    #[getter]
    fn scalars(&self) -> Vec<BigInt> {
        self.stored.scalars().iter().map(int).collect()
    }

    /// The spec of the method that made it.
    #[getter]
    fn method(&self) -> &str {
        &contents(&self.stored).method
    }

    /// The bases, such as [2, 3].
    #[getter]
    fn bases(&self) -> PyResult<Vec<u32>> {
        Ok(self.only()?.chain().bases().into())
    }

    /// [digits, exponents] for each term, most significant first: a digit per scalar, and an
    /// exponent per base.
    #[getter]
    fn terms(&self) -> PyResult<Vec<[Vec<i64>; 2]>> {
        let chain = self.only()?.chain();
        let terms = chain.terms().map(|term| {
            let digits = term.digits().iter().map(|&digit| digit.into());
            [
                digits.collect(),
                term.exponents().iter().map(|&e| e.into()).collect(),
            ]
        });
        Ok(terms.collect())
    }

    /// The count of "dbl", "tpl", "add" and any other operation, with the table left out.
    #[getter]
    fn operations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let json = self.file()?["operations"].to_string();
        py.import("json")?.call_method1("loads", (json,))
    }

    /// The points of its table, besides the inputs.
    #[getter]
    fn table_points(&self) -> usize {
        contents(&self.stored).table_points()
    }

    /// Its cost in field multiplications, table included. None unless a search made it.
    #[getter]
    fn cost(&self) -> PyResult<Option<f64>> {
        Ok(self.file()?["cost"].as_f64())
    }

    /// Whether a search proved it cheapest for its bases and table size.
    #[getter]
    fn exact(&self) -> PyResult<bool> {
        Ok(self.file()?["exact"] == true)
    }

    /// The chain file.
    fn to_json(&self) -> String {
        (self.pickled.as_ref()).map_or_else(|| self.stored.to_json(), |(json, _)| json.clone())
    }

    /// The chain as a staircase over its exponents.
    fn to_svg(&self) -> PyResult<String> {
        staircase(&self.stored).or_raise()
    }

    /// Straight-line code in "rust", "c", "go" or "python". Only Go has a package.
    #[pyo3(signature = (language, name = "multiply", package = "main"))]
    fn emit(&self, language: Named<Language>, name: &str, package: &str) -> PyResult<String> {
        let [name, package] = [name, package].map(|text| text.parse::<Identifier>().or_raise());
        emit(&self.stored, language.0, &name?, &package?).or_raise()
    }

    /// None, where there is nothing to draw, makes a notebook show the text.
    fn _repr_svg_(&self) -> Option<String> {
        self.to_svg().ok()
    }

    fn __str__(&self) -> String {
        let own = || Summary(&self.stored).to_string();
        (self.pickled.as_ref()).map_or_else(own, |(_, text)| text.clone())
    }

    fn __repr__(&self) -> String {
        let file = contents(&self.stored);
        let terms: usize = file
            .stages
            .iter()
            .map(|stage| stage.chain().terms().len())
            .sum();
        let scalars = file.scalars.iter().map(|k| escalar_lab::abridged(k, 40));
        let scalars = scalars.collect::<Vec<_>>().join(", ");
        format!(
            "<Chain of {terms} terms for {scalars}, by {}>",
            file.method.escape_debug()
        )
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.to_json() == other.to_json()
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.to_json().into_pyobject(py)?.hash()
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<'_, PyType>, json: String, text: String) -> PyResult<Self> {
        Ok(Self {
            stored: json.parse().or_raise()?,
            pickled: Some((json, text)),
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String, String))> {
        let unpickle = py.get_type::<Self>().getattr("_unpickle")?;
        Ok((unpickle, (self.to_json(), self.__str__())))
    }
}

/// One `int`, or a sequence of them.
fn integers(what: &str, k: &Bound<'_, PyAny>) -> PyResult<Vec<Integer>> {
    match k.extract() {
        Ok(Int(k)) => Ok(vec![k]),
        Err(_) => ints(what, "an int, or a sequence of ints", k),
    }
}

/// Writes a public scalar, or a sequence of them, as a Chain.
///
/// `method` is a spec such as "hbtf:w=18". The methods "lookahead" and "optimal" steer by the
/// costs of `curve` or by `costs`. `seed` is for a method with random choices.
#[pyfunction]
#[pyo3(signature = (k, method = "auto", *, curve = None, coords = None, costs = None, seed = None))]
pub fn recode(
    k: &Bound<'_, PyAny>,
    method: &str,
    curve: Option<AnyCurve>,
    coords: Option<Named<Coordinates>>,
    costs: Option<Named<Costs>>,
    seed: Option<Count<u64>>,
) -> PyResult<Chain> {
    let (scalars, mut method) = (integers("k", k)?, method.parse::<Method>().or_raise()?);
    seed.inspect(|seed| set_seed(&mut method, seed.0));
    let costs = given_setup(curve.as_ref(), coords, costs)?.map(|setup| setup.costs);
    if let (Some(costs), Some(own)) = (costs, recoder(&method)) {
        method = (own.with_costs(|| costs).or_raise()?).map_or(method.clone(), method_of);
    }
    sized(k.py(), is_slow(&method, &scalars), 1, move |_| {
        Ok(store(&method, &scalars)?.into())
    })
}

/// The cheapest Chain for a fixed public scalar, for a pair, or for a product of `factors`.
///
/// Give a `curve`, whose formulas are counted, or `costs` such as "bblp07-jacobian-3". `bases` are
/// any of 2, 3, 5 and 7; (2, 3) by default. `table_size` is the most points besides the inputs, 32
/// by default; with 0 the result is proved cheapest. `effort` multiplies the number of tables
/// tried. After `time_limit` seconds it returns its best chain so far.
#[pyfunction]
#[pyo3(signature = (
    k = None, *, factors = None, curve = None, coords = None, costs = None, bases = None,
    table_size = None, effort = None, seed = None, time_limit = None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn search(
    py: Python<'_>,
    k: Option<&Bound<'_, PyAny>>,
    factors: Option<&Bound<'_, PyAny>>,
    curve: Option<AnyCurve>,
    coords: Option<Named<Coordinates>>,
    costs: Option<Named<Costs>>,
    bases: Option<Vec<Count<u32>>>,
    table_size: Option<Count<u32>>,
    effort: Option<Count<u32>>,
    seed: Option<Count<u64>>,
    time_limit: Option<f64>,
) -> PyResult<Chain> {
    let (all, is_product) = match (k, factors) {
        (Some(k), None) => (integers("k", k)?, false),
        (None, Some(factors)) => (integers("factors", factors)?, true),
        _ => return Err(PyTypeError::new_err("give either k or factors")),
    };
    let costs = given_setup(curve.as_ref(), coords, costs)?.map(|setup| setup.costs);
    let costs = costs.ok_or_else(|| PyTypeError::new_err("a search needs a curve or costs"))?;
    let mut settings = Search::new(&costs.to_string()).or_raise()?;
    if let Some(bases) = bases {
        settings = settings.bases(&bases.iter().map(|base| base.0).collect::<Vec<_>>());
    }
    if let Some(Count(size)) = table_size {
        settings = settings.table_size(size);
    }
    if let Some(Count(effort)) = effort {
        settings = settings.effort(effort);
    }
    if let Some(Count(seed)) = seed {
        settings = settings.seed(seed);
    }
    if let Some(seconds) = time_limit {
        let limit = Duration::try_from_secs_f64(seconds);
        settings = settings.time_limit(
            limit.map_err(|_| error("time_limit must be 0 seconds or more, and finite"))?,
        );
    }
    long(py, 1, move |stop| {
        let goal = if is_product {
            Goal::Factors(&all)
        } else {
            Goal::Scalars(&all)
        };
        Ok(internal::search(&settings, goal, &mut |_| !stop.is_requested())?.into())
    })
}
