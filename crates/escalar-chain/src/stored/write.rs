//! Writes a chain file.

use alloc::format;
use alloc::string::{String, ToString};

use serde_core::ser::{Serialize, SerializeMap, Serializer};

use super::{Contents, FORMAT, Routine, Stage};
use crate::Integer;
use crate::costs::{Costs, Operation};
use crate::routine::Instruction;

/// Part of a file. The wrapper keeps serde's trait off the crate's own types.
pub(super) struct Written<'a, T>(pub(super) &'a T);

/// A list that is written as it is made.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.clone())
    }
}

impl Serialize for Written<'_, Instruction> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match *self.0 {
            Instruction::Mul(base, u) => ("mul", base, u).serialize(to),
            Instruction::Add(u, v) => ("add", u, v).serialize(to),
            Instruction::Sub(u, v) => ("sub", u, v).serialize(to),
            Instruction::Neg(u) => ("neg", u).serialize(to),
        }
    }
}

fn scalars<M: SerializeMap>(object: &mut M, scalars: &[Integer]) -> Result<(), M::Error> {
    object.serialize_entry("scalars", &List(scalars.iter().map(Integer::to_string)))
}

fn terms<M: SerializeMap>(object: &mut M, stage: &Stage) -> Result<(), M::Error> {
    object.serialize_entry("bases", &stage.terms.bases)?;
    object.serialize_entry("terms", &List(stage.terms.iter()))
}

fn program<M: SerializeMap>(object: &mut M, routine: Option<&Routine>) -> Result<(), M::Error> {
    routine.map_or(Ok(()), |routine| {
        object.serialize_entry("program", &List(routine.instructions.iter().map(Written)))
    })
}

impl Serialize for Written<'_, Stage> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut object = to.serialize_map(None)?;
        scalars(&mut object, &self.0.scalars)?;
        terms(&mut object, self.0)?;
        program(&mut object, self.0.routine.as_ref())?;
        object.end()
    }
}

/// The counts of a file's operations, by name.
struct Operations<'a>(&'a Contents);

impl Serialize for Operations<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let name = |base| match Operation::for_base(base) {
            Some(operation) => String::from(operation.name()),
            None => format!("mul{base}"),
        };
        let (multiplications, additions) = self.0.operations();
        let named = (multiplications.into_iter()).map(|(base, count)| (name(base), count));
        to.collect_map(named.chain([("add".into(), additions)]))
    }
}

impl Serialize for Written<'_, Contents> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (file, mut object) = (self.0, to.serialize_map(None)?);
        object.serialize_entry("format", &FORMAT)?;
        object.serialize_entry("method", &file.method)?;
        scalars(&mut object, &file.scalars)?;
        match &file.stages[..] {
            [only] => terms(&mut object, only)?,
            stages => object.serialize_entry("chains", &List(stages.iter().map(Written)))?,
        }
        object.serialize_entry("operations", &Operations(file))?;
        object.serialize_entry("table_points", &file.table_points())?;
        if let Some(verdict) = &file.verdict {
            object.serialize_entry("costs", &verdict.costs.to_string())?;
            object.serialize_entry("cost", &(verdict.cost as f64 / f64::from(Costs::UNIT)))?;
            object.serialize_entry("exact", &verdict.is_exact)?;
            object.serialize_entry("space", &verdict.space)?;
        }
        program(&mut object, file.routine.as_ref())?;
        object.end()
    }
}
