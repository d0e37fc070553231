//! The web client's API: typed here, and in TypeScript generated from here.

use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ts_rs::TS;

use super::typescript::{Declarations, Signature};
use super::{Ability, Error, Host, Result};

/// A value that the sidecar sends to every open page.
pub(crate) trait Push: Serialize + TS + 'static {
    const TOPIC: &'static str;
}

type Handler<T> =
    Box<dyn Fn(Value) -> Pin<Box<dyn Future<Output = Result<T>> + Send>> + Send + Sync>;

#[derive(Default)]
pub(super) struct Endpoints {
    calls: HashMap<&'static str, Handler<Value>>,
    downloads: HashMap<&'static str, Handler<Download>>,
    pub signatures: Vec<Signature>,
}

impl Endpoints {
    pub async fn call(&self, method: &str, params: Value) -> Result<Value> {
        self.calls.get(method).ok_or_else(|| unknown(method))?(params).await
    }

    pub async fn download(&self, method: &str, params: Value) -> Result<Download> {
        self.downloads.get(method).ok_or_else(|| unknown(method))?(params).await
    }
}

fn unknown(method: &str) -> Error {
    Error::new(format!("dshx does not know `{method}`; reload the page"))
}

/// Where a feature declares its endpoints.
pub(crate) struct Api<'a, F> {
    /// `None` while only the types are wanted.
    pub(super) feature: Option<(Arc<F>, Host)>,
    pub(super) needs: &'static [Ability],
    pub(super) endpoints: &'a mut Endpoints,
}

impl<F: Send + Sync + 'static> Api<'_, F> {
    pub fn call<P, R, Reply>(&mut self, name: &'static str, answer: fn(Arc<F>, P) -> Reply)
    where
        P: DeserializeOwned + TS + Send + 'static,
        R: Serialize + TS + 'static,
        Reply: Future<Output = Result<R>> + Send + 'static,
    {
        self.declare("Calls", name, |types| {
            format!(
                "{{ params: {}; result: {} }}",
                types.name::<P>(),
                types.name::<R>()
            )
        });
        let handler = self.handler(answer, |result| Ok(serde_json::to_value(result)?));
        self.endpoints
            .calls
            .extend(handler.map(|handler| (name, handler)));
    }

    pub fn download<P, Reply>(&mut self, name: &'static str, answer: fn(Arc<F>, P) -> Reply)
    where
        P: DeserializeOwned + TS + Send + 'static,
        Reply: Future<Output = Result<Download>> + Send + 'static,
    {
        self.declare("Downloads", name, Declarations::name::<P>);
        let handler = self.handler(answer, Ok);
        self.endpoints
            .downloads
            .extend(handler.map(|handler| (name, handler)));
    }

    pub fn push<T: Push>(&mut self) {
        self.declare("Pushes", T::TOPIC, Declarations::name::<T>);
    }

    /// Exports a type that reaches the client another way, as a tool's `meta` does.
    pub fn export<T: TS + 'static>(&mut self) {
        self.declare("", "", Declarations::name::<T>);
    }

    fn declare(
        &mut self,
        table: &'static str,
        name: &'static str,
        shape: fn(&mut Declarations) -> String,
    ) {
        self.endpoints
            .signatures
            .push(Signature { table, name, shape });
    }

    fn handler<P, R: 'static, T: 'static, Reply>(
        &self,
        answer: fn(Arc<F>, P) -> Reply,
        encode: fn(R) -> Result<T>,
    ) -> Option<Handler<T>>
    where
        P: DeserializeOwned + Send + 'static,
        Reply: Future<Output = Result<R>> + Send + 'static,
    {
        let (feature, host) = self.feature.clone()?;
        let needs = self.needs;
        Some(Box::new(move |params| {
            let feature = feature.clone();
            let is_on = host.require(needs);
            Box::pin(async move {
                is_on?;
                encode(answer(feature, serde_json::from_value(params)?).await?)
            })
        }))
    }
}

/// A private temporary file, which the shim sends as an attachment and then deletes.
#[derive(Serialize, TS)]
pub(crate) struct Download {
    path: PathBuf,
    name: String,
    mime: String,
}

impl Download {
    pub fn bytes(name: &str, mime: &str, content: Vec<u8>) -> Result<Self> {
        Self::file(name, mime, |file| {
            Ok(std::io::Write::write_all(file, &content)?)
        })
    }

    /// For content that should not be held in memory.
    pub fn file(
        name: &str,
        mime: &str,
        write: impl FnOnce(&mut File) -> Result<()>,
    ) -> Result<Self> {
        let mut file = tempfile::NamedTempFile::with_prefix("dshx-download-")?;
        write(file.as_file_mut())?;
        Ok(Self {
            path: file.keep()?.1,
            name: name.into(),
            mime: mime.into(),
        })
    }
}
