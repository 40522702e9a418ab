//! One coordinate system on one curve: its engines, each compiled for the curve's field.

use alloc::boxed::Box;
use alloc::sync::Arc;

use escalar_chain::internal::magnitude;
use escalar_curve::systems::{Kind, Picks};
use escalar_field::{
    Backend, Counts, Emulated, FieldVisitor, PrimeField, Vector, VectorVisitor, with_field,
    with_general_field, with_narrow_field, with_narrow_vectors, with_vectors,
};
use once_cell::race::OnceBox;

use crate::auto::Choices;
use crate::costs::{counting_field, with_counted_formulas};
use crate::engine::Engine;
use crate::engine::lanes::LaneEngine;
use crate::engine::listed::ListedEngine;
use crate::engine::serial::SerialEngine;
use crate::job::{Job, Outcome};
use crate::model::edwards::Edwards;
use crate::model::weierstrass::Weierstrass;
use crate::parameters::Parameters;
use crate::shortcuts::Shortcuts;

pub(crate) type AnyEngine = Box<dyn Engine + Send + Sync>;

/// Builds a system's engine with lanes, if it has one.
pub(crate) type LaneBuilder = fn(&System) -> Option<AnyEngine>;

enum Formulas {
    Weierstrass,
    Edwards,
    Listed(Kind, Arc<Picks>),
}

pub(crate) struct System {
    pub shortcuts: Arc<Shortcuts>,
    formulas: Formulas,
    backend: Backend,
    serial: OnceBox<AnyEngine>,
    lanes: OnceBox<Option<AnyEngine>>,
}

/// Builds an engine for tuned formulas. Each list of fields is compiled for its own model alone.
struct OnWeierstrass(Arc<Shortcuts>);
struct OnEdwards(Arc<Shortcuts>);

macro_rules! build_on {
    ($($builder:ident => $model:ident),*) => {$(
        impl FieldVisitor for $builder {
            type Output = AnyEngine;

            fn visit<F: PrimeField + Send + Sync + 'static>(self, f: F) -> AnyEngine {
                Box::new(SerialEngine::<$model<F>>::new(f, self.0))
            }
        }

        impl VectorVisitor for $builder {
            type Output = AnyEngine;

            fn visit<F: Vector + Send + Sync + 'static>(self, f: F) -> AnyEngine {
                Box::new(LaneEngine::<$model<F>>::new(f, self.0))
            }
        }
    )*};
}
build_on!(OnWeierstrass => Weierstrass, OnEdwards => Edwards);

struct OnListed(Arc<Shortcuts>, Kind, Arc<Picks>);

impl FieldVisitor for OnListed {
    type Output = AnyEngine;

    fn visit<F: PrimeField + Send + Sync + 'static>(self, f: F) -> AnyEngine {
        Box::new(ListedEngine::new(f, self.0, self.1, self.2))
    }
}

impl System {
    pub(crate) fn new(
        parameters: &Parameters,
        kind: Kind,
        choices: Choices,
        backend: Backend,
    ) -> Self {
        let formulas = match kind {
            Kind::StdJacobian => Formulas::Weierstrass,
            Kind::Extended if parameters.is_tuned_edwards() => Formulas::Edwards,
            _ => Formulas::Listed(
                kind,
                Arc::new(with_counted_formulas(parameters, kind, Picks::new)),
            ),
        };
        Self {
            shortcuts: Arc::new(Shortcuts::new(parameters, kind, choices)),
            formulas,
            backend,
            serial: OnceBox::new(),
            lanes: OnceBox::new(),
        }
    }

    pub(crate) fn is_listed(&self) -> bool {
        matches!(self.formulas, Formulas::Listed(..))
    }

    fn prime(&self) -> &[u64] {
        magnitude(&self.shortcuts.parameters.p).words
    }

    /// The engine with one lane.
    pub(crate) fn serial(&self) -> &dyn Engine {
        let build = || {
            let (p, backend, shortcuts) = (self.prime(), self.backend, self.shortcuts.clone());
            Box::new(match &self.formulas {
                Formulas::Weierstrass => with_field(p, backend, OnWeierstrass(shortcuts)),
                Formulas::Edwards => with_narrow_field(p, backend, OnEdwards(shortcuts)),
                Formulas::Listed(kind, picks) => {
                    with_general_field(p, backend, OnListed(shortcuts, *kind, picks.clone()))
                }
            })
        };
        self.serial.get_or_init(build).as_ref()
    }

    /// The engine with lanes, as `build` first made it.
    pub(crate) fn lanes(&self, build: LaneBuilder) -> Option<&dyn Engine> {
        let engine = self.lanes.get_or_init(|| Box::new(build(self)));
        Some(engine.as_deref()?)
    }

    /// A [`LaneBuilder`] for the back end's own lanes.
    pub(crate) fn real_lanes(&self) -> Option<AnyEngine> {
        let (p, backend, shortcuts) = (self.prime(), self.backend, self.shortcuts.clone());
        match self.formulas {
            Formulas::Weierstrass => with_vectors(p, backend, OnWeierstrass(shortcuts)),
            Formulas::Edwards => with_narrow_vectors(p, backend, OnEdwards(shortcuts)),
            Formulas::Listed(..) => None,
        }
    }

    /// A [`LaneBuilder`] for tests. Only a program that names it compiles it.
    pub(crate) fn emulated_lanes<const N: usize>(&self) -> Option<AnyEngine> {
        let (f, shortcuts) = (Emulated::<N>::new(self.prime()), self.shortcuts.clone());
        match self.formulas {
            Formulas::Weierstrass => Some(VectorVisitor::visit(OnWeierstrass(shortcuts), f)),
            Formulas::Edwards => Some(VectorVisitor::visit(OnEdwards(shortcuts), f)),
            Formulas::Listed(..) => None,
        }
    }

    /// Runs one sum as [`Self::serial`] would, on the counting field. Returns its repairs and counts.
    pub(crate) fn count(&self, job: &Job<'_>, out: &mut [Outcome]) -> (u32, Counts) {
        let (f, shortcuts) = (
            counting_field(&self.shortcuts.parameters),
            self.shortcuts.clone(),
        );
        // Setting the curve up is not part of the sum.
        let counted = |run: &mut dyn FnMut() -> u32| {
            f.take();
            (run(), f.take())
        };
        match &self.formulas {
            Formulas::Weierstrass => {
                let engine = SerialEngine::<Weierstrass<_>>::new(f.clone(), shortcuts);
                counted(&mut || engine.run_group(job, out))
            }
            Formulas::Edwards => {
                let engine = SerialEngine::<Edwards<_>>::new(f.clone(), shortcuts);
                counted(&mut || engine.run_group(job, out))
            }
            Formulas::Listed(kind, picks) => {
                let engine = ListedEngine::new(f.clone(), shortcuts, *kind, picks.clone());
                counted(&mut || engine.run(job, out))
            }
        }
    }
}
