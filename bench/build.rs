//! Links Intel's crypto_mb from where `run` has installed it. A lint needs no library.

fn main() {
    println!("cargo::rerun-if-env-changed=CRYPTO_MB");
    if let Ok(prefix) = std::env::var("CRYPTO_MB") {
        println!("cargo::rustc-link-search=native={prefix}/lib");
        println!("cargo::rustc-link-lib=static=crypto_mb");
    }
}
