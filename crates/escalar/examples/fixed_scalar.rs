//! Finds a chain for BN254's seed, stores it as text, and runs it on points.

use escalar::chain::{Search, StoredChain};
use escalar::{Curve, Error, Multiplier};

fn main() -> Result<(), Error> {
    let curve = Curve::named("BN254")?;
    let points = [curve.parse_point("1,2")?, curve.parse_point("O")?];

    let seed = "0x44e992b44a6909f1".parse()?;
    let search = Search::new("dbl=6:tpl=9:add=15:readd=13.2:madd=10.2")?;
    let file = search.run(&[seed])?.to_json();

    let chain: StoredChain = file.parse()?;
    let multiplier = Multiplier::new(&curve).method(chain.method());
    let multiples = multiplier.mul_points_vartime(&chain.scalars()[0], &points)?;

    assert_eq!(multiples[0], points[0].mul_vartime(&chain.scalars()[0]));
    assert!(multiples[1].is_identity());
    println!("{}", multiples[0]);
    Ok(())
}
