//! `VerifyingKey`, and one verification.

use anyhow::{Context, ensure};
use escalar::ecdsa;
use escalar::internal::{agreed_hash, require_hash};
use escalar_cli::shared::{Claim, DEFAULT_HASH, Key, Signed, Verdict, is_key_text};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyList, PyMapping, PyString, PyTuple, PyType};

use crate::buffer::{Buffer, PIECE};
use crate::convert::{HashName, OrRaise, SignatureFormat, bytes, error, wrong_type};
use crate::curve::{AnyCurve, Curve};
use crate::padding::damaged_digest;
use crate::point::Point;
use crate::work::sized;

const SERIALIZATION: &str = "cryptography.hazmat.primitives.serialization";

/// A validated ECDSA public key.
///
/// `key` is a Point, a public key or certificate of `cryptography`, PEM as text, a JWK as text or
/// a dict, or the bytes of any key file. A bare point needs its `curve`; any other key must be on it.
#[pyclass(module = "escalar", frozen, eq)]
#[derive(PartialEq)]
pub struct VerifyingKey(ecdsa::VerifyingKey);

/// A key as Python gave it. The rest of the reading needs no GIL.
pub enum GivenKey {
    Parsed(Box<ecdsa::VerifyingKey>),
    Point(Box<escalar::Point>),
    Sec1(Box<(escalar::Curve, PyBackedBytes)>),
    File(PyBackedBytes),
}

impl GivenKey {
    pub fn read(what: impl std::fmt::Display, key: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(key) = key.cast::<VerifyingKey>() {
            return Ok(Self::Parsed(key.get().0.clone().into()));
        }
        if let Ok(point) = key.cast::<Point>() {
            return Ok(Self::Point(point.get().0.clone().into()));
        }
        // The commonest forms come before any test that fails by raising, which takes microseconds.
        if let Ok(file) = key.cast::<PyBytes>() {
            return Ok(Self::File(file.clone().into()));
        }
        let py = key.py();
        if key.hasattr(intern!(py, "curve"))? && key.hasattr(intern!(py, "public_bytes"))? {
            return Self::from_cryptography(key);
        }
        if let Ok(text) = key.extract::<&str>()
            && is_key_text(text)
        {
            return Ok(Self::File(PyBytes::new(py, text.as_bytes()).into()));
        }
        if let Ok(jwk) = key.cast::<PyMapping>() {
            return Self::from_jwk(jwk);
        }
        match bytes(&what, key) {
            Ok(file) => Ok(Self::File(file)),
            Err(error) if key.is_instance_of::<PyString>() => Err(error),
            Err(_) if key.hasattr("private_bytes")? => Err(PyTypeError::new_err(format!(
                "{what} is a private key, which escalar never takes; give its public_key()"
            ))),
            Err(_) if key.hasattr("tbs_certificate_bytes")? => Self::from_certificate(key),
            Err(_) => Err(wrong_type(
                what,
                "an elliptic-curve public key or bytes",
                key,
            )),
        }
    }

    /// A column of structs gives None for an absent member, and an array for a list.
    fn from_jwk(jwk: &Bound<'_, PyMapping>) -> PyResult<Self> {
        let py = jwk.py();
        let (members, options) = (PyDict::new(py), PyDict::new(py));
        for member in jwk.items()? {
            let (name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = member.extract()?;
            if !value.is_none() {
                members.set_item(name, value)?;
            }
        }
        options.set_item("default", py.get_type::<PyList>())?;
        let text = (py.import("json")?).call_method("dumps", (members,), Some(&options))?;
        Ok(Self::File(text.call_method0("encode")?.extract()?))
    }

    /// Any key but an elliptic curve's is left in the DER, whose reader says what it is.
    fn from_certificate(certificate: &Bound<'_, PyAny>) -> PyResult<Self> {
        match certificate.call_method0("public_key") {
            Ok(key) if key.hasattr("curve")? => Self::from_cryptography(&key),
            _ => {
                let encoding = certificate
                    .py()
                    .import(SERIALIZATION)?
                    .getattr("Encoding")?;
                let der = certificate.call_method1("public_bytes", (encoding.getattr("DER")?,))?;
                Ok(Self::File(der.extract()?))
            }
        }
    }

    fn from_cryptography(key: &Bound<'_, PyAny>) -> PyResult<Self> {
        static FORMAT: PyOnceLock<(Py<PyAny>, Py<PyAny>)> = PyOnceLock::new();
        let py = key.py();
        let (encoding, format) = FORMAT.get_or_try_init(py, || {
            let module = py.import(SERIALIZATION)?;
            let member = |class: &str, name: &str| module.getattr(class)?.getattr(name);
            let format = member("PublicFormat", "UncompressedPoint")?;
            PyResult::Ok((member("Encoding", "X962")?.unbind(), format.unbind()))
        })?;
        let name = key
            .getattr(intern!(py, "curve"))?
            .getattr(intern!(py, "name"))?;
        let curve = escalar::Curve::named(name.extract()?).or_raise()?;
        let point = key.call_method1(intern!(py, "public_bytes"), (encoding, format))?;
        Ok(Self::Sec1((curve, point.extract()?).into()))
    }

    /// The key, which must be on `curve` if that is given.
    pub fn validate(&self, curve: Option<&escalar::Curve>) -> anyhow::Result<ecdsa::VerifyingKey> {
        let key = match self {
            Self::Parsed(key) => Ok((**key).clone()),
            Self::Point(point) => ecdsa::VerifyingKey::new((**point).clone()),
            Self::Sec1(given) => ecdsa::VerifyingKey::from_sec1(&given.0, &given.1),
            Self::File(file) => ecdsa::VerifyingKey::decode(file, curve),
        };
        let key = key.context("key")?;
        if let Some(curve) = curve {
            let own = key.curve();
            ensure!(own == curve, "the key is on {own}, not on {curve}");
        }
        Ok(key)
    }
}

#[pymethods]
impl VerifyingKey {
    #[new]
    #[pyo3(signature = (key, curve = None))]
    fn new(key: &Bound<'_, PyAny>, curve: Option<AnyCurve>) -> PyResult<Self> {
        let curve = curve.map(|curve| curve.0);
        let key = GivenKey::read("key", key)?.validate(curve.as_ref());
        key.map(Self).or_raise()
    }

    /// The key as a point.
    #[getter]
    fn point(&self) -> Point {
        Point(self.0.point().clone())
    }

    /// Its curve.
    #[getter]
    fn curve(&self) -> Curve {
        Curve(self.0.curve().clone())
    }

    /// The same key with a table, which makes each verification two to three times as fast.
    fn prepare(&self, py: Python<'_>) -> Self {
        Self(py.detach(|| self.0.prepare()))
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        Bound::new(py, self.point())?.hash()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("VerifyingKey({})", self.point().__repr__(py)?))
    }

    /// A pickle keeps the hash that the key's `alg` requires.
    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let restore = py.get_type::<Self>().getattr("_restore")?;
        let hash = self.0.required_hash().map(|hash| hash.to_string());
        Ok((restore, (self.point(), hash).into_pyobject(py)?))
    }

    #[classmethod]
    fn _restore(_: &Bound<'_, PyType>, point: &Point, hash: Option<HashName>) -> PyResult<Self> {
        let key = ecdsa::VerifyingKey::new(point.0.clone()).or_raise()?;
        require_hash(key, hash.map(|hash| hash.0))
            .map(Self)
            .or_raise()
    }
}

/// Whether an ECDSA signature is valid. It runs in variable time, on public data.
///
/// `key` is whatever VerifyingKey takes, and `signature` is DER or raw r and s. Give a `message`,
/// which is hashed with SHA-256 unless `hash` or the key's `alg` names another, or its `digest`.
/// With `low_s`, an s above n/2 is invalid. `signature_format`, "der" or "raw", refuses the other.
/// Input that cannot be read raises an Error.
#[pyfunction]
#[pyo3(signature = (key, signature, message = None, hash = None, *, digest = None, curve = None, low_s = false, signature_format = None))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn verify(
    key: &Bound<'_, PyAny>,
    signature: &Bound<'_, PyAny>,
    message: Option<&Bound<'_, PyAny>>,
    hash: Option<HashName>,
    digest: Option<&Bound<'_, PyAny>>,
    curve: Option<AnyCurve>,
    low_s: bool,
    signature_format: Option<SignatureFormat>,
) -> PyResult<bool> {
    let (py, hash) = (key.py(), hash.map(|hash| hash.0));
    let (key, signature) = (GivenKey::read("key", key)?, bytes("signature", signature)?);
    let (data, is_digest) = match (message, digest) {
        (Some(message), None) => (Buffer::new("message", message)?, false),
        (None, Some(digest)) => (Buffer::new("digest", digest)?, true),
        _ => return Err(PyTypeError::new_err("give either a message or a digest")),
    };
    let verdict = sized(py, data.len() > PIECE, 1, move |stop| {
        let key = key.validate(curve.as_ref().map(|curve| &curve.0))?;
        let signature = SignatureFormat::read(signature_format, key.curve(), &signature);
        let signature = signature.context("signature")?;
        let judge = |digest, hash| {
            let key = Key::Parsed(key.clone().into());
            let claim = Claim::new(key, signature.clone(), Signed::Digest(digest), hash);
            claim.map(|claim| claim.judge(low_s))
        };
        if !is_digest {
            let hash = agreed_hash(&key, hash)?.unwrap_or(DEFAULT_HASH);
            return judge(data.digest(hash, stop)?, Some(hash));
        }
        let digest = data.all()?;
        let holds = |other| judge(other, hash).is_ok_and(|verdict| verdict == Verdict::Valid);
        Ok(match judge(digest.to_vec(), hash)? {
            invalid @ Verdict::Invalid(_) => {
                damaged_digest(&digest, false, holds).unwrap_or(invalid)
            }
            verdict => verdict,
        })
    });
    match verdict? {
        Verdict::Error(reason) => Err(error(reason)),
        verdict => Ok(verdict == Verdict::Valid),
    }
}
