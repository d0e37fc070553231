//! The features of one sidecar.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::FutureExt;

use super::api::Endpoints;
use super::{Ability, Api, Feature, Host};

pub(crate) struct Registry {
    /// `None` while only the types of the API are wanted.
    host: Option<Host>,
    pub(super) features: Vec<Entry>,
    pub(super) endpoints: Endpoints,
}

pub(super) struct Entry {
    pub name: &'static str,
    pub feature: Arc<dyn Feature>,
    needs: &'static [Ability],
    has_failed: AtomicBool,
}

impl Entry {
    pub fn is_on(&self, host: &Host) -> bool {
        !self.has_failed.load(Ordering::Relaxed) && host.require(self.needs).is_ok()
    }

    /// Awaits one of the feature's hooks. A panic gives the default answer, and turns the feature off.
    pub async fn guard<T: Default>(&self, host: &Host, hook: impl Future<Output = T>) -> T {
        let answer = AssertUnwindSafe(hook).catch_unwind().await;
        answer.inspect_err(|_| self.fail(host)).unwrap_or_default()
    }

    /// Calls a hook that returns nothing. A panic turns the feature off.
    pub fn guard_sync(&self, host: &Host, hook: impl FnOnce(&dyn Feature)) {
        if catch_unwind(AssertUnwindSafe(|| hook(&*self.feature))).is_err() {
            self.fail(host);
        }
    }

    /// Turns the feature off. Its API stays, so that the page can still adopt finished results.
    fn fail(&self, host: &Host) {
        if !self.has_failed.swap(true, Ordering::Relaxed) {
            host.0.peer.notify("feature.failed", [self.name]);
            let refreshed = host.clone();
            host.spawn(async move { refreshed.refresh_all().await });
        }
    }
}

impl Registry {
    pub(super) fn new(host: Option<Host>, register: fn(&mut Self)) -> Self {
        let mut registry = Self {
            host,
            features: Vec::new(),
            endpoints: Endpoints::default(),
        };
        register(&mut registry);
        registry
    }

    /// Without one of `needs`, the feature has no tools, commands or hooks, and its calls say why.
    pub fn add<F: Feature>(
        &mut self,
        name: &'static str,
        create: fn(Host) -> F,
        needs: &'static [Ability],
    ) {
        let feature = self.host.clone().map(create).map(Arc::new);
        if let Some(feature) = feature.clone() {
            self.features.push(Entry {
                name,
                feature,
                needs,
                has_failed: AtomicBool::new(false),
            });
        }
        F::api(&mut Api {
            feature: feature.zip(self.host.clone()),
            needs,
            endpoints: &mut self.endpoints,
        });
    }

    pub(super) fn needing(&self, ability: Ability) -> Vec<&'static str> {
        let entries = self.features.iter();
        let needing = entries.filter(|entry| entry.needs.contains(&ability));
        needing.map(|entry| entry.name).collect()
    }
}

impl Host {
    /// The features that are on, in the registry's order.
    pub(super) fn features(&self) -> impl Iterator<Item = &Arc<dyn Feature>> {
        let entries = self.registry().features.iter();
        let on = entries.filter(|entry| entry.is_on(self));
        on.map(|entry| &entry.feature)
    }
}
