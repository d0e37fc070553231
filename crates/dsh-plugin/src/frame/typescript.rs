//! Writes `web/src/generated.ts`: every type that crosses to the shim or the web client.

use std::any::TypeId;
use std::collections::{BTreeSet, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

use super::ability::{Limit, Loss};
use super::child::{ChildEnd, ChildRun};
use super::offer::Offer;
use super::{Download, Note, Prompt, Registry, Session, Subscription, ToolInfo, ToolOutput};

/// One row of the client's `Calls`, `Downloads` or `Pushes`.
pub(super) struct Signature {
    pub table: &'static str,
    pub name: &'static str,
    pub shape: fn(&mut Declarations) -> String,
}

pub(super) struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    /// Two types of one name both appear, so that the type checker refuses them.
    declared: BTreeSet<String>,
}

impl Declarations {
    /// The TypeScript for `T`, after declaring all that it needs.
    pub fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            self.declared
                .insert(format!("export {}\n", T::decl(&self.config)));
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

/// The content of `web/src/generated.ts`. Public only for the test that keeps that file fresh.
#[doc(hidden)]
pub fn typescript() -> String {
    let mut types = Declarations {
        config: Config::new().with_large_int("number"),
        seen: HashSet::new(),
        declared: BTreeSet::new(),
    };
    types.visit::<(Offer, Subscription, Session, Prompt, Note)>();
    types.visit::<(ToolOutput, ToolInfo, ChildRun, ChildEnd, Download)>();
    types.visit::<(Loss, Limit)>();
    let signatures = Registry::new(None, crate::features::register)
        .endpoints
        .signatures;
    let rows: BTreeSet<_> = signatures
        .iter()
        .map(|row| {
            (
                row.table,
                format!("  '{}': {}\n", row.name, (row.shape)(&mut types)),
            )
        })
        .collect();

    let mut parts =
        vec!["// Generated from the Rust types by `npm run generate`. Do not edit.\n".to_owned()];
    for table in ["Calls", "Downloads", "Pushes"] {
        let rows = rows.iter().filter(|row| row.0 == table);
        let rows: String = rows.map(|row| row.1.as_str()).collect();
        parts.push(format!("export interface {table} {{\n{rows}}}\n"));
    }
    parts.extend(types.declared);
    parts.join("\n").replace(" \n", "\n")
}
