//! `Curve`.

use std::path::PathBuf;

use escalar::{Backend, Coordinates, Integer, Method, Multiplier, Order};
use escalar_chain::internal::{Arity, Recoder, recoder};
use num_bigint::BigInt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};
use rayon::prelude::*;

use crate::chain::{Chain, is_slow};
use crate::convert::{Count, Int, Named, OrRaise, bytes, call_repr, error, int, ints, wrong_type};
use crate::point::Point;
use crate::work::{self, sized};

/// The points that a thread takes between two looks at a signal, for scalars of `PART_BITS`.
const PART: usize = 4096;
const PART_BITS: u64 = 256;

/// Longer scalars take as long on fewer points. The least fills the lanes.
fn part_for(scalars: &[Integer]) -> usize {
    let bits = scalars.iter().map(Integer::bits).max().unwrap_or(0);
    (PART / bits.div_ceil(PART_BITS).max(1) as usize)
        .next_multiple_of(8)
        .max(8)
}

/// An elliptic curve over a prime field.
///
/// `curve` is a name such as "P-256", a spec such as "weierstrass:p=23:a=1:b=1", the path or the
/// bytes of a file of parameters, or a curve of `cryptography`. `backend` is as for the command's
/// `--backend`: "auto", or a name such as "portable".
#[pyclass(module = "escalar", frozen, eq, hash)]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Curve(pub escalar::Curve);

/// Whatever `Curve()` takes.
pub struct AnyCurve(pub escalar::Curve);

impl<'py> FromPyObject<'_, 'py> for AnyCurve {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let curve = if let Ok(curve) = value.cast::<Curve>() {
            curve.get().0.clone()
        } else if let Ok(file) = bytes("curve", &value) {
            escalar::Curve::decode(&file).or_raise()?
        } else if let Ok(text) = value.extract::<PathBuf>() {
            let text = text
                .to_str()
                .ok_or_else(|| error("the path is not UTF-8"))?;
            // To the command, a dash is standard input.
            let text = if text == "-" { "./-" } else { text };
            escalar_cli::shared::curve(text, Backend::Auto).or_raise()?
        } else if let Ok(name) = value.getattr("name") {
            escalar::Curve::named(name.extract()?).or_raise()?
        } else {
            let wanted = "a name, a spec, a path, bytes or a Curve";
            return Err(wrong_type("curve", wanted, &value));
        };
        Ok(Self(curve))
    }
}

/// A spec, or a chain that was found before.
pub struct AnyMethod(Method);

impl<'py> FromPyObject<'_, 'py> for AnyMethod {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(match value.cast::<Chain>() {
            Ok(chain) => chain.get().stored.method(),
            Err(_) => value.extract::<Named<Method>>()?.0,
        }))
    }
}

#[pymethods]
impl Curve {
    #[new]
    #[pyo3(signature = (curve, backend = None))]
    fn new(curve: AnyCurve, backend: Option<Named<Backend>>) -> PyResult<Self> {
        match backend {
            Some(Named(backend)) => curve.0.with_backend(backend).map(Self).or_raise(),
            None => Ok(Self(curve.0)),
        }
    }

    /// The name in the catalog, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The form of its equation, such as "weierstrass".
    #[getter]
    fn form(&self) -> &str {
        self.0.form()
    }

    /// The prime.
    #[getter]
    fn p(&self) -> BigInt {
        int(self.0.prime())
    }

    /// The coefficients of its equation, by name.
    #[getter]
    fn coefficients<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = PyDict::new(py);
        (self.0.coefficients()).try_for_each(|(name, value)| all.set_item(name, int(value)))?;
        Ok(all)
    }

    /// The order n of the generator, or None if it is not known.
    #[getter]
    fn order(&self) -> Option<BigInt> {
        self.0.order().map(int)
    }

    /// The number of points over n, or None if it is not known.
    #[getter]
    fn cofactor(&self) -> Option<BigInt> {
        self.0.cofactor().map(int)
    }

    /// The field arithmetic in use, which is never "auto".
    #[getter]
    fn backend(&self) -> String {
        self.0.backend().to_string()
    }

    /// G. It is an Error if the curve was given none.
    #[getter]
    fn generator(&self) -> PyResult<Point> {
        let generator = self.0.generator().map(Point);
        generator.ok_or_else(|| error("the curve has no generator; give it one with :g=x,y"))
    }

    /// The neutral element.
    #[getter]
    fn identity(&self) -> Point {
        Point(self.0.identity())
    }

    /// The point with these affine coordinates: x and y, or s, c and d on a Jacobi intersection.
    #[pyo3(signature = (x, y, d = None))]
    fn point(&self, x: Int, y: Int, d: Option<Int>) -> PyResult<Point> {
        let coordinates = [x, y].into_iter().chain(d).map(|value| value.0);
        self.0.point_at(coordinates).map(Point).or_raise()
    }

    /// Reads what Point.to_bytes writes: SEC 1, or the curve's own standard form.
    fn point_from_bytes(&self, data: &Bound<'_, PyAny>) -> PyResult<Point> {
        let point = escalar::Point::from_sec1(&self.0, &bytes("data", data)?);
        point.map(Point).or_raise()
    }

    /// Reads what str(point) writes, "G", or the hex of an encoding.
    fn parse_point(&self, text: &str) -> PyResult<Point> {
        self.0.parse_point(text).map(Point).or_raise()
    }

    /// k * P for each point P, in variable time: k must be public.
    ///
    /// k is one int, a Chain for one, or an int for each point. A point is a Point or its bytes.
    /// By default there is a thread per core.
    #[pyo3(signature = (k, points, *, method = None, threads = None))]
    fn mul_many(
        &self,
        k: &Bound<'_, PyAny>,
        points: &Bound<'_, PyAny>,
        method: Option<AnyMethod>,
        threads: Option<Count<usize>>,
    ) -> PyResult<Vec<Point>> {
        let (py, threads) = (k.py(), work::threads(threads)?);
        let points = self.points(points)?;
        let (scalars, method) = match (k.cast::<Chain>(), method) {
            (Ok(_), Some(_)) => return Err(error("a Chain is its own method; give no other")),
            (Ok(chain), None) => {
                let stored = &chain.get().stored;
                let [k] = stored.scalars() else {
                    return Err(error("the chain must be for one scalar"));
                };
                (Scalars::One(k.clone()), stored.method())
            }
            (_, method) => (
                Scalars::read(k, points.len())?,
                method.map_or(Method::AUTO, |method| method.0),
            ),
        };
        let is_long = points.len() > 64 || is_slow(&method, scalars.all());
        // Searching anew for each scalar takes far longer than multiplying.
        let part = match (&scalars, recoder(&method)) {
            (Scalars::Each(_), Some(Recoder::Optimal(_))) => threads,
            (_, Some(Recoder::Optimal(_))) => PART * threads,
            _ => part_for(scalars.all()) * threads,
        };
        let multiplier = Multiplier::new(&self.0).method(method).parallel(is_long);
        sized(py, is_long, threads, move |stop| {
            let mut products = Vec::with_capacity(points.len());
            for points in points.chunks(part).take_while(|_| !stop.is_requested()) {
                let next = match &scalars {
                    Scalars::One(k) => multiplier.mul_points_vartime(k, points)?,
                    Scalars::Each(all) => {
                        let terms: Vec<_> = all[products.len()..].iter().zip(points).collect();
                        multiplier.mul_each_vartime(&terms)?
                    }
                };
                products.extend(next.into_iter().map(Point));
            }
            Ok(products)
        })
    }

    /// For each point, whether it is a multiple of G, as the identity is.
    ///
    /// A point is a Point or its bytes; one that is not on the curve is an Error. By default there is
    /// a thread per core.
    #[pyo3(signature = (points, *, threads = None))]
    fn in_subgroup(
        &self,
        points: &Bound<'_, PyAny>,
        threads: Option<Count<usize>>,
    ) -> PyResult<Vec<bool>> {
        let (py, threads, curve) = (points.py(), work::threads(threads)?, self.0.clone());
        let points = self.points(points)?;
        let is_long = points.len() > 64;
        curve.in_subgroup(&[]).or_raise()?;
        sized(py, is_long, threads, move |stop| {
            let check = |part| {
                if stop.is_requested() {
                    Ok(Vec::new())
                } else {
                    curve.in_subgroup(part)
                }
            };
            let parts: Result<Vec<_>, _> = match is_long {
                true => points.par_chunks(256).map(check).collect(),
                false => points.chunks(256).map(check).collect(),
            };
            Ok(parts?.concat())
        })
    }

    /// The sum of k * P over the pairs (k, P), in variable time: the scalars must be public.
    ///
    /// `method` is a spec or a Chain. It, `coords` and `order` are those of `escalar mul`.
    #[pyo3(signature = (terms, *, method = None, coords = None, order = None))]
    fn sum_vartime(
        &self,
        terms: &Bound<'_, PyAny>,
        method: Option<AnyMethod>,
        coords: Option<Named<Coordinates>>,
        order: Option<Named<Order>>,
    ) -> PyResult<Point> {
        let (mut scalars, mut points) = (Vec::new(), Vec::new());
        for term in terms.try_iter()? {
            let (Int(k), point): (Int, Bound<'_, Point>) = term?.extract()?;
            scalars.push(k);
            points.push(point.get().0.clone());
        }
        let method = method.map_or(Method::AUTO, |method| method.0);
        let is_long = is_slow(&method, &scalars);
        let part = match recoder(&method).map(Recoder::arity) {
            Some(Arity::Exactly(together @ 2..)) => together.max(scalars.len()),
            _ => part_for(&scalars),
        };
        let mut multiplier = (Multiplier::new(&self.0).method(method))
            .order(order.map(|order| order.0).unwrap_or_default());
        if let Some(Named(coordinates)) = coords {
            multiplier = multiplier.coordinates(coordinates);
        }
        sized(terms.py(), is_long, 1, move |stop| {
            let terms: Vec<_> = scalars.iter().zip(&points).collect();
            let (first, rest) = terms.split_at(part.min(terms.len()));
            let mut sum = multiplier.sum_vartime(first)?;
            for terms in rest.chunks(part).take_while(|_| !stop.is_requested()) {
                sum = sum.add_vartime(&multiplier.sum_vartime(terms)?)?;
            }
            Ok(Point(sum))
        })
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    pub fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        call_repr(py, "Curve", &self.0)
    }

    /// The back end stays behind: the other machine may lack it.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((
            py.get_type::<Self>(),
            PyTuple::new(py, [self.0.to_string()])?,
        ))
    }
}

impl Curve {
    fn points(&self, all: &Bound<'_, PyAny>) -> PyResult<Vec<escalar::Point>> {
        if all.is_instance_of::<PyString>() || all.hasattr("isdisjoint")? {
            return Err(wrong_type("points", "points in order", all));
        }
        let (mut points, mut encoded) = (Vec::new(), Vec::new());
        for (i, item) in all.try_iter()?.enumerate() {
            let item = item?;
            points.push(match item.cast::<Point>() {
                Ok(point) if *point.get().0.curve() == self.0 => point.get().0.clone(),
                Ok(point) => {
                    let (own, other) = (&self.0, point.get().0.curve());
                    return Err(error(format!("points[{i}] is on {other}, not on {own}")));
                }
                Err(_) => {
                    encoded.push((
                        i,
                        bytes(format_args!("points[{i}], if not a Point,"), &item)?,
                    ));
                    self.0.identity()
                }
            });
        }
        for part in encoded.chunks(PART) {
            let encodings: Vec<&[u8]> = part.iter().map(|(_, bytes)| &bytes[..]).collect();
            let decoded =
                (all.py()).detach(|| escalar::Point::from_sec1_batch(&self.0, &encodings));
            for ((i, _), point) in part.iter().zip(decoded) {
                points[*i] = point.map_err(|cause| error(format!("points[{i}]: {cause}")))?;
            }
            all.py().check_signals()?;
        }
        Ok(points)
    }
}

/// The scalars of `mul_many`.
enum Scalars {
    One(Integer),
    Each(Vec<Integer>),
}

impl Scalars {
    fn read(k: &Bound<'_, PyAny>, points: usize) -> PyResult<Self> {
        if let Ok(Int(k)) = k.extract() {
            return Ok(Self::One(k));
        }
        let all = ints("k", "an int, a Chain or a sequence of ints", k)?;
        match all.len() {
            count if count == points => Ok(Self::Each(all)),
            count => Err(error(format!(
                "there are {count} scalars for {points} points"
            ))),
        }
    }

    fn all(&self) -> &[Integer] {
        match self {
            Self::One(k) => std::slice::from_ref(k),
            Self::Each(all) => all,
        }
    }
}

/// The names of the curves in the catalog.
#[pyfunction]
pub fn curves() -> Vec<String> {
    escalar::Curve::catalog()
        .map(|curve| curve.to_string())
        .collect()
}
