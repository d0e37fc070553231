//! The features of one sidecar.

use std::sync::Arc;

use super::api::Endpoints;
use super::{Api, Feature, Host};

pub(crate) struct Registry {
    /// `None` while only the types of the API are wanted.
    host: Option<Host>,
    pub(super) features: Vec<(&'static str, Arc<dyn Feature>)>,
    pub(super) endpoints: Endpoints,
}

impl Registry {
    pub(super) fn new(host: Option<Host>) -> Self {
        let mut registry = Self {
            host,
            features: Vec::new(),
            endpoints: Endpoints::default(),
        };
        crate::features::register(&mut registry);
        registry
    }

    pub fn add<F: Feature>(&mut self, name: &'static str, create: fn(Host) -> F) {
        let feature = self.host.clone().map(create).map(Arc::new);
        if let Some(feature) = &feature {
            self.features.push((name, feature.clone()));
        }
        F::api(&mut Api {
            feature,
            endpoints: &mut self.endpoints,
        });
    }
}
