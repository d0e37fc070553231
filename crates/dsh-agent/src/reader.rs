//! The sandbox of an agent that is one program with its commands, above all one that may only read.

use std::io;
use std::path::Path;

use dsh_evidence::record::Confined;
use dsh_sandbox::{Backend, Lack, Sandbox, User};
use dsh_words::{AcpFact, ConsultFact, GeneralFact, Message};
use tempfile::TempDir;

use crate::vendor::real;
use crate::{Access, Environment, Finished, Task};

/// The task's sandbox, or else a reader's, with the folder that must last as long as it.
pub(crate) fn sandbox_of_program(
    task: &Task,
    environment: &Environment,
) -> io::Result<(Sandbox, Option<TempDir>)> {
    let mut scratch = None;
    let mut sandbox = match &task.sandbox {
        Some(sandbox) => sandbox.clone(),
        None if task.access == Access::ReadOnly => {
            let folder = tempfile::Builder::new().prefix("dshx-agent-").tempdir()?;
            sandbox(task, environment, scratch.insert(folder).path())?
        }
        None => Sandbox::new(Backend::Unconfined),
    };
    for file in &task.hidden {
        sandbox.hide(file);
    }
    Ok((sandbox, scratch))
}

/// Notes what confined the run, and gives a reader that the sandbox stopped its way out.
pub(crate) fn conclude(finished: &mut Finished, sandbox: &Sandbox, task: &Task) {
    let is_reader = task.access == Access::ReadOnly;
    if let Some(failure) = finished.failure.as_mut().filter(|_| is_reader)
        && let Some(way_out) = way_out(sandbox, task, &failure.message)
    {
        let (cause, detail) = (failure.message.clone(), way_out.into());
        failure.message = GeneralFact::WithDetail { cause, detail }.into();
    }
    if *sandbox.backend() != Backend::Unconfined {
        finished.confined = Confined::Fully;
    } else if is_reader {
        finished.warn(AcpFact::Unconfined);
    }
}

/// It keeps the network and the key variables, since it may ask a model. Its temporary files and
/// caches are in `scratch`.
fn sandbox(task: &Task, environment: &Environment, scratch: &Path) -> io::Result<Sandbox> {
    let choice = &task.sandbox_choice;
    if choice.off {
        return Ok(Sandbox::new(Backend::Unconfined));
    }
    let user = User::new(environment.iter());
    let backend = Backend::probe(&user, scratch).map_err(|cause| {
        let cause = cause.to_string();
        io::Error::other(Message::from(ConsultFact::NoSandbox { cause }))
    })?;
    let mut sandbox = Sandbox::new(backend);
    sandbox.protect(&user).private_temp(&user, scratch)?;
    sandbox.lend_caches(&user, scratch, false)?;
    sandbox.allow_read(&task.root);
    let find = |path: &String| {
        let found = environment.expand_home(path.as_ref());
        found.filter(|found| found.exists()).ok_or_else(|| {
            let path = path.clone();
            io::Error::other(Message::from(ConsultFact::NothingToAllow { path }))
        })
    };
    for path in &choice.allow_read {
        sandbox.allow_read(find(path)?);
    }
    for path in &choice.allow_write {
        sandbox.allow_write(find(path)?);
    }
    Ok(sandbox)
}

/// The way out, if the `errors` of a failed command show that the sandbox was in its way.
fn way_out(sandbox: &Sandbox, task: &Task, errors: &str) -> Option<ConsultFact> {
    let is_secret = |path: &Path| task.hidden.iter().any(|it| path.starts_with(real(it)));
    let name = |path: &Path| path.display().to_string();
    Some(match sandbox.blame(errors)? {
        Lack::Read(path) if is_secret(&path) => ConsultFact::SecretHidden { path: name(&path) },
        Lack::Read(path) => ConsultFact::PathHidden { path: name(&path) },
        Lack::Write(_) => ConsultFact::WriteRefused,
        _ => return None,
    })
}

/// What kept a program from starting, with the fact if the cause is one of ours.
pub(crate) fn message_of(error: io::Error) -> Message {
    error.downcast().unwrap_or_else(Message::verbatim)
}
