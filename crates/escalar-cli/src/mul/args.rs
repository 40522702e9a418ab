//! The arguments of `escalar mul`.

use std::path::PathBuf;

use clap::Args;
use escalar::chain::StoredChain;
use escalar::{Coordinates, Curve, Integer, Method, Multiplier, Order};
use escalar_chain::internal::{Recoder, magnitude, recoder};

#[derive(Args)]
pub struct Mul {
    /// A name, a file, or a spec such as weierstrass:p=23:a=1:b=1
    #[arg(long, required_unless_present = "batch")]
    pub curve: Option<String>,
    /// How to recode the scalars; see `escalar list methods`
    #[arg(long, default_value_t)]
    pub method: Method,
    /// Run this chain file, from `search` or `recode`. It stands for the scalars, so TERMS are points
    #[arg(long, value_name = "FILE", conflicts_with_all = ["method", "batch"])]
    pub chain: Option<PathBuf>,
    /// jacobian, std-jacobian, affine, projective, inverted or extended, as the curve's form allows
    #[arg(long, value_name = "NAME")]
    pub coords: Option<Coordinates>,
    /// left-to-right, or right-to-left, which needs no table
    #[arg(long, default_value_t)]
    pub order: Order,
    /// Also count the field operations
    #[arg(long, conflicts_with_all = ["points", "batch"])]
    pub count: bool,
    /// Multiply each point of this file, one per line, by K
    #[arg(long, value_name = "FILE")]
    pub points: Option<PathBuf>,
    /// CSV, TSV or JSON Lines with the columns scalar and point; optionally curve and id
    #[arg(long, value_name = "FILE", conflicts_with_all = ["points", "terms"])]
    pub batch: Option<PathBuf>,
    /// Add up the products of the rows of such a file, and print the one point
    #[arg(long, value_name = "FILE", conflicts_with_all = ["points", "batch", "terms", "chain", "count"])]
    pub sum: Option<PathBuf>,
    /// K [P [L Q ...]]. An integer is decimal, 0x hex or an expression. A point is G (the default),
    /// O, x,y (s,c,d on a Jacobi intersection), hex or a key file
    #[arg(required_unless_present_any = ["batch", "chain", "sum"], value_name = "TERMS")]
    pub terms: Vec<String>,
}

/// How to multiply, on whatever curve.
#[derive(Clone)]
pub struct Settings {
    pub method: Method,
    coordinates: Option<Coordinates>,
    order: Order,
}

impl Mul {
    pub fn settings(&self, chain: Option<&StoredChain>) -> Settings {
        Settings {
            method: chain.map_or(self.method.clone(), StoredChain::method),
            coordinates: self.coords,
            order: self.order,
        }
    }
}

impl Settings {
    /// An error if the coordinates, or a method that splits scalars, do not suit the curve.
    pub fn multiplier(&self, curve: &Curve) -> Result<Multiplier, escalar::Error> {
        let multiplier = Multiplier::new(curve).order(self.order);
        let mut multiplier =
            (self.coordinates.into_iter()).fold(multiplier, Multiplier::coordinates);
        if let Some(Recoder::Split(_)) = recoder(&self.method) {
            multiplier = multiplier.method(self.method.clone());
        }
        multiplier.mul_each_vartime(&[])?;
        Ok(multiplier.method(self.method.clone()))
    }

    /// An error if the method cannot take k alone.
    pub fn check(&self, k: &Integer) -> Result<(), escalar_chain::Error> {
        match recoder(&self.method) {
            None | Some(Recoder::Split(_)) => Ok(()),
            Some(recoder) => recoder.check(&[magnitude(k)]),
        }
    }
}
