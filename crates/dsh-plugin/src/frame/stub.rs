//! Stands in for the decoder and redactor of `dsh-evidence` until they exist. It decodes nothing.

#[derive(Default)]
pub struct Decoder;
impl Decoder {
    pub fn new() -> Self {
        Self
    }
    pub fn decode(&mut self, _: &[u8]) -> Result<Vec<dsh_evidence::Event>, ()> {
        Ok(vec![])
    }
}
pub struct Redactor;
impl Redactor {
    pub fn new() -> Self {
        Self
    }
    pub fn with_env(self, _: std::env::VarsOs) -> Self {
        self
    }
}
