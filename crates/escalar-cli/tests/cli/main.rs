//! The command, run as users run it. Keys and signatures come from OpenSSL.

mod batch;
mod certificates;
mod chain_files;
mod curves;
mod key_limits;
mod keys;
mod lab;
mod methods;
mod mul;
mod mul_batch;
mod refusals;
mod search;
mod shapes;
mod signatures;
mod stored;
mod streams;
mod subgroup;
mod support;
mod usage;
