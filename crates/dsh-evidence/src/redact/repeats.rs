//! A secret is found where its name stands, and may be repeated where none does.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Redactor;
use super::value::is_snake_case;

/// What the pattern rules have found, shared by a redactor's clones.
pub(super) type Notes = Arc<Mutex<BTreeSet<String>>>;

impl Redactor {
    /// From now on, this redactor and its clones note each value that the pattern rules find.
    ///
    /// ```
    /// use dsh_evidence::redact::Redactor;
    ///
    /// let noting = Redactor::new().noting();
    /// noting.mask("DB_PASSWORD=tr0ub4dor");
    /// let redactor = noting.with_noted().unwrap();
    /// assert_eq!(redactor.mask("I used tr0ub4dor."), "I used [REDACTED:known_secret].");
    /// ```
    #[must_use]
    pub fn noting(mut self) -> Self {
        self.notes = Some(Notes::default());
        self
    }

    /// A redactor that also masks the noted values wherever they stand; `None` if there are none.
    pub fn with_noted(&self) -> Option<Self> {
        let noted = self.noted();
        (!noted.is_empty()).then(|| self.clone().with_values(noted))
    }

    fn noted(&self) -> BTreeSet<String> {
        let copy = |notes: &Notes| notes.lock().clone();
        self.notes.as_ref().map(copy).unwrap_or_default()
    }

    /// Masks a text by the pattern rules too, and then where it repeats what they found.
    pub fn mask_with_repeats(&self, text: &str) -> String {
        let noting = self.clone().with_rules().noting();
        let masked = noting.mask(text);
        let noted = noting.noted();
        noted.iter().for_each(|value| self.note(value));
        Self::exact().with_values(noted).mask(&masked).into_owned()
    }

    /// Turns the pattern rules on, and masks what they find in `text` wherever it is repeated.
    #[must_use]
    pub(crate) fn with_secrets_in(self, text: &str) -> Self {
        let noting = self.clone().with_rules().noting();
        noting.mask(text);
        let mut redactor = noting.with_noted().unwrap_or(noting);
        redactor.notes = self.notes;
        redactor
    }

    pub(super) fn note(&self, value: &str) {
        // A rule may take a name in code for a secret, and that must not spread.
        if let Some(notes) = self.notes.as_ref().filter(|_| !is_snake_case(value)) {
            let mut noted = notes.lock();
            noted.insert(value.to_owned());
        }
    }
}
