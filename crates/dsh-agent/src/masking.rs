//! The one place where a redactor learns the user's secrets.

use dsh_evidence::Home;
use dsh_evidence::redact::Redactor;

use crate::Environment;
use crate::keys::Keys;

/// Masks the secrets that are known now: those of this process's environment, the model keys in
/// `home`, and those that earlier runs were given. For text that leaves the machine, add
/// [`Redactor::for_sharing`].
///
/// Call it for each job, as the user may save a key at any time.
pub fn redactor(home: &Home) -> Redactor {
    let mut environment = Environment::current();
    environment.set("DSH_HOME", home.path());
    Redactor::exact()
        .with_env(environment.iter())
        .with_values(Keys::of(&environment).into_values())
        .with_remembered(home)
}
