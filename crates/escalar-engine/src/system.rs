//! One coordinate system on one curve: its engines, each compiled for the curve's field.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use escalar_chain::internal::magnitude;
use escalar_curve::systems::{Kind, Picks};
use escalar_field::{
    AnyWidth, Backend, Counting, Emulated, FieldVisitor, PrimeField, Vector, VectorVisitor,
    with_field, with_general_field, with_narrow_field, with_narrow_vectors, with_vectors,
};
use once_cell::race::OnceBox;

use crate::auto::Choices;
use crate::costs::with_counted_formulas;
use crate::engine::Engine;
use crate::engine::buckets::BucketEngine;
use crate::engine::lanes::LaneEngine;
use crate::engine::listed::ListedEngine;
use crate::engine::serial::SerialEngine;
use crate::engine::split::SplitEngine;
use crate::model::edwards::Edwards;
use crate::model::weierstrass::Weierstrass;
use crate::parameters::Parameters;
use crate::shortcuts::Shortcuts;

/// Engines on one field, the most special first.
pub(crate) type Engines = Vec<Box<dyn Engine + Send + Sync>>;

/// Builds a system's engines with lanes, if it has any.
pub(crate) type LaneBuilder = fn(&System) -> Option<Engines>;

enum Formulas {
    Weierstrass,
    Edwards,
    Listed(Kind, Arc<Picks>),
}

pub(crate) struct System {
    pub shortcuts: Arc<Shortcuts>,
    formulas: Formulas,
    backend: Backend,
    serial: OnceBox<Engines>,
    lanes: OnceBox<Engines>,
}

// Each list of fields is compiled for its own builder alone.
struct OnWeierstrass(Arc<Shortcuts>);
struct OnEdwards(Arc<Shortcuts>);
struct OnListed(Arc<Shortcuts>, Kind, Arc<Picks>);

impl OnWeierstrass {
    fn before<F: Vector + Send + Sync + 'static>(
        self,
        f: F,
        general: impl Engine + Send + Sync + 'static,
    ) -> Engines {
        let mut engines: Engines = vec![Box::new(BucketEngine::new(f.clone(), self.0.clone()))];
        if let Some(split) = SplitEngine::new(f, &self.0) {
            engines.push(Box::new(split));
        }
        engines.push(Box::new(general));
        engines
    }
}

impl FieldVisitor for OnWeierstrass {
    type Output = Engines;

    fn visit<F: PrimeField + Send + Sync + 'static>(self, f: F) -> Engines {
        let general = SerialEngine::<Weierstrass<F>>::new(f.clone(), self.0.clone());
        self.before(f, general)
    }
}

impl VectorVisitor for OnWeierstrass {
    type Output = Engines;

    fn visit<F: Vector + Send + Sync + 'static>(self, f: F) -> Engines {
        let general = LaneEngine::<Weierstrass<F>>::new(f.clone(), self.0.clone());
        self.before(f, general)
    }
}

impl FieldVisitor for OnEdwards {
    type Output = Engines;

    fn visit<F: PrimeField + Send + Sync + 'static>(self, f: F) -> Engines {
        vec![Box::new(SerialEngine::<Edwards<F>>::new(f, self.0))]
    }
}

impl VectorVisitor for OnEdwards {
    type Output = Engines;

    fn visit<F: Vector + Send + Sync + 'static>(self, f: F) -> Engines {
        vec![Box::new(LaneEngine::<Edwards<F>>::new(f, self.0))]
    }
}

impl FieldVisitor for OnListed {
    type Output = Engines;

    fn visit<F: PrimeField + Send + Sync + 'static>(self, f: F) -> Engines {
        vec![Box::new(ListedEngine::new(f, self.0, self.1, self.2))]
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

    /// The engines with one lane. The last takes every sum that stands alone.
    pub(crate) fn serial(&self) -> &Engines {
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
        self.serial.get_or_init(build)
    }

    /// The engines with lanes, as `build` first made them.
    pub(crate) fn lanes(&self, build: LaneBuilder) -> &Engines {
        self.lanes
            .get_or_init(|| Box::new(build(self).unwrap_or_default()))
    }

    /// A [`LaneBuilder`] for the back end's own lanes.
    pub(crate) fn real_lanes(&self) -> Option<Engines> {
        let (p, backend, shortcuts) = (self.prime(), self.backend, self.shortcuts.clone());
        match self.formulas {
            Formulas::Weierstrass => with_vectors(p, backend, OnWeierstrass(shortcuts)),
            Formulas::Edwards => with_narrow_vectors(p, backend, OnEdwards(shortcuts)),
            Formulas::Listed(..) => None,
        }
    }

    /// A [`LaneBuilder`] for tests. Only a program that names it compiles it.
    pub(crate) fn emulated_lanes<const N: usize>(&self) -> Option<Engines> {
        let (f, shortcuts) = (Emulated::<N>::new(self.prime()), self.shortcuts.clone());
        match self.formulas {
            Formulas::Weierstrass => Some(VectorVisitor::visit(OnWeierstrass(shortcuts), f)),
            Formulas::Edwards => Some(VectorVisitor::visit(OnEdwards(shortcuts), f)),
            Formulas::Listed(..) => None,
        }
    }

    /// What [`Self::serial`] has, on the counting field.
    pub(crate) fn counting(&self, f: &Counting<AnyWidth>) -> Vec<Box<dyn Engine>> {
        let (f, shortcuts) = (f.clone(), self.shortcuts.clone());
        match &self.formulas {
            Formulas::Weierstrass => {
                let mut engines: Vec<Box<dyn Engine>> =
                    vec![Box::new(BucketEngine::new(f.clone(), shortcuts.clone()))];
                engines
                    .extend(SplitEngine::new(f.clone(), &shortcuts).map(|own| Box::new(own) as _));
                engines.push(Box::new(SerialEngine::<Weierstrass<_>>::new(f, shortcuts)));
                engines
            }
            Formulas::Edwards => vec![Box::new(SerialEngine::<Edwards<_>>::new(f, shortcuts))],
            Formulas::Listed(kind, picks) => vec![Box::new(ListedEngine::new(
                f,
                shortcuts,
                *kind,
                picks.clone(),
            ))],
        }
    }
}
